//! Facts about what the checker could not make fit, and about what it could not read.

use shadelog_facts::{Node, Relation, Symbol};

use super::Writer;
use super::spelling::Spellings;
use crate::check::constants::Value;
use crate::check::misfit::{Asker, Misfit, Nearest, Wanted};
use crate::check::program::{Class, Meaning};
use crate::check::types::{Type, UNKNOWN};
use crate::syntax::ast::{Decl, ExprId, ExprKind};

impl Writer<'_> {
    /// `type_names` has the name of each type.
    pub(super) fn typing(&mut self, type_names: &[String]) {
        self.unknowns();
        self.demands();
        self.grammar();
        if !self.program.misfits.is_empty() {
            let spellings = Spellings::new(self.program, type_names);
            for misfit in &self.program.misfits {
                self.misfit(misfit, &spellings);
            }
        }
    }

    fn unknowns(&mut self) {
        let program = self.program;
        if program.incomplete.is_empty() && program.doubted.is_empty() {
            return;
        }
        let reason = self.facts.symbol("named in code that has an error");
        for &declared in &program.decls {
            let node = self.nodes.declared(declared);
            if program.incomplete.contains(&declared.decl) {
                self.facts.incomplete(node);
            }
            match declared.decl {
                Decl::Var(_) => continue,
                Decl::Function(id) if program.functions[id].result == Some(UNKNOWN) => {
                    self.facts.unknown_code(node);
                }
                _ => {}
            }
            if program.doubted.contains(&declared.decl) {
                self.facts.kept(node, reason);
            }
        }
        for (id, _) in program.vars.iter().filter(|(_, info)| info.is_checked) {
            if program.doubted.contains(&Decl::Var(id)) {
                self.facts.kept(self.nodes.var(id), reason);
            }
        }
    }

    /// The places that ask more of a value than its type.
    fn demands(&mut self) {
        let program = self.program;
        for &condition in &program.assertions {
            self.facts.assertion(self.nodes.expr(condition));
        }
        for &(ty, length) in &program.lengths {
            (self.facts).written_length(self.nodes.expr(ty), self.nodes.expr(length));
        }
        for &(id, ty) in &program.specifiers {
            if let (Type::Buffer(_), ExprKind::Path(_)) =
                (program.types.all[ty], program.ast.exprs[id].kind)
            {
                self.facts.written_buffer(self.nodes.expr(id));
            }
        }
        if !self.facts.wants(Relation::NamedArgument) {
            return;
        }
        for &(id, name) in &program.named_arguments {
            let (node, name) = (self.nodes.expr(id), self.facts.symbol(name));
            self.facts.named_argument(node, name);
            let info = &program.exprs[id];
            let value = info
                .value
                .filter(|_| program.types.shape(info.ty).is_some());
            let lanes = value.map(|value| program.values.lanes(value));
            for (lane, value) in (0..).zip(lanes.iter().flat_map(|lanes| lanes.iter())) {
                if let &Value::Int(value) = value {
                    let nearest = value.clamp(i32::MIN.into(), i32::MAX.into());
                    self.facts.argument_lane(node, lane, nearest as i32);
                }
            }
        }
    }

    /// What the parser takes in, though the specification's grammar does not.
    fn grammar(&mut self) {
        let program = self.program;
        for &(breach, id) in &program.ast.breaches {
            self.facts.breach(self.nodes.attribute(id), breach);
        }
        for (_, case) in program
            .ast
            .cases
            .iter()
            .filter(|(_, case)| case.defaults > 0)
        {
            if program.stmts[case.body].function.is_some() {
                let count = case.defaults.try_into().unwrap_or(i32::MAX);
                self.facts
                    .default_selectors(self.nodes.stmt(case.body), count);
            }
        }
    }

    /// What the typing rules need to know of any expression.
    #[inline]
    pub(super) fn typing_of(&mut self, id: ExprId) {
        let (ast, info, node) = (
            &self.program.ast,
            &self.program.exprs[id],
            self.nodes.expr(id),
        );
        if info.class == Class::Override {
            self.facts.override_expression(node);
        }
        if info.meaning == Meaning::Unknown {
            self.facts.unknown_code(node);
        }
        if let ExprKind::Binary(outer) = ast.exprs[id].kind {
            for operand in [outer.left, outer.right] {
                if matches!(ast.exprs[operand].kind, ExprKind::Binary(inner) if !inner.parenthesized)
                {
                    self.facts.bare_operand(node, self.nodes.expr(operand));
                }
            }
        }
    }

    fn asker(&self, asker: Asker) -> Node {
        match asker {
            Asker::Expr(id) => self.nodes.expr(id).into(),
            Asker::Stmt(id) => self.nodes.stmt(id).into(),
            Asker::Var(id) => self.nodes.var(id).into(),
            Asker::Function(id) => self.nodes.function(id).into(),
            Asker::Field(id) => self.nodes.field(id).into(),
        }
    }

    fn misfit(&mut self, misfit: &Misfit, spellings: &Spellings) {
        match *misfit {
            Misfit::Mismatch {
                value,
                purpose,
                by,
                ref wanted,
            } => {
                let (node, found) = (self.nodes.expr(value), spellings.of_value(value));
                let words = match wanted {
                    Wanted::Words(words) => words.clone(),
                    &Wanted::Type(ty) => {
                        let name = spellings.of_wanted(ty, by);
                        let symbol = self.facts.symbol(&name);
                        self.facts.wanted_type(node, self.nodes.ty(ty), symbol);
                        format!("`{name}`")
                    }
                };
                let [found, words] = [found, words].map(|text| self.facts.symbol(&text));
                self.facts
                    .mismatch(node, purpose, self.asker(by), found, words);
            }
            Misfit::Overload {
                user,
                ref name,
                ref nearest,
            } => {
                let signature = self.signature(user, name, nearest, spellings);
                let name = self.facts.symbol(name);
                self.facts
                    .nearest_overload(self.asker(user), name, signature);
            }
            Misfit::Count {
                at,
                ref name,
                counted,
                given,
                wanted: (fewest, most),
            } => {
                let [given, fewest, most] =
                    [given, fewest, most].map(|n| n.try_into().unwrap_or(i32::MAX));
                let name = self.facts.symbol(name);
                self.facts
                    .miscount(self.asker(at), name, counted, given, fewest, most);
            }
            Misfit::Evaluation(at, ref failed) => {
                let [what, scalar] =
                    [&failed.what, failed.scalar.name()].map(|text| self.facts.symbol(text));
                self.facts
                    .evaluation_fails(self.nodes.expr(at), failed.failure, what, scalar);
            }
            Misfit::Valueless(call) => self.facts.valueless(self.nodes.expr(call)),
            Misfit::Unconstructible(call) => {
                let name = self.facts.symbol(&spellings.of_value(call));
                self.facts.no_constructor(self.nodes.expr(call), name);
            }
            Misfit::Swizzle(id, fault) => self.facts.faulty_swizzle(self.nodes.expr(id), fault),
            Misfit::HiddenWord(word) => self.facts.hidden_word(self.nodes.expr(word)),
            Misfit::Redeclared(later, earlier) => {
                (self.facts).redeclares(self.nodes.var(later), self.nodes.var(earlier));
            }
        }
    }

    fn signature(
        &mut self,
        user: Asker,
        name: &str,
        nearest: &Nearest,
        spellings: &Spellings,
    ) -> Symbol {
        let spell = |wanted: &Wanted| match wanted {
            &Wanted::Type(ty) => spellings.of_type(ty),
            Wanted::Words(words) => words.replace('`', ""),
        };
        let is_call = match user {
            Asker::Expr(id) => matches!(self.program.ast.exprs[id].kind, ExprKind::Call(..)),
            _ => false,
        };
        let text = match &nearest.parameters[..] {
            [(_, only)] if !is_call => format!("{name}{}", spell(only)),
            [(_, left), (_, right)] if !is_call => {
                format!("{} {name} {}", spell(left), spell(right))
            }
            parameters => {
                let each = parameters
                    .iter()
                    .map(|(name, wanted)| format!("{name}: {}", spell(wanted)));
                let bare = name.split('<').next().unwrap_or(name);
                let name = match &nearest.template {
                    Some(template) => &format!("{bare}<{}>", spell(template)),
                    None if self.is_builtin(user) => bare,
                    None => name,
                };
                format!("{name}({})", each.collect::<Vec<_>>().join(", "))
            }
        };
        self.facts.symbol(&text)
    }

    fn is_builtin(&self, user: Asker) -> bool {
        matches!(user, Asker::Expr(id) if matches!(self.program.exprs[id].meaning, Meaning::Builtin(..)))
    }
}
