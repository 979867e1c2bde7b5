//! Facts about the text that names types and address spaces.

use rustc_hash::FxHashMap;
use shadelog_facts::{Node, Relation, Symbol};

use super::Writer;
use crate::arena::List;
use crate::check::types::{Type, TypeId, UNKNOWN};
use crate::syntax::ast::{Expr, ExprId, ExprKind};

/// The first place of each predeclared word.
type Words = FxHashMap<Symbol, ExprId>;

impl Writer<'_> {
    /// `names` has the spelling of each type.
    pub(super) fn written_types(&mut self, names: &[String]) {
        let program = self.program;
        let mut words = Words::default();
        let mut is_seen = vec![false; names.len()];
        for &(id, ty) in program.specifiers.iter().filter(|(_, ty)| *ty != UNKNOWN) {
            if self.facts.wants(Relation::TypeMention) {
                let (node, text) = (self.nodes.expr(id), self.facts.symbol(program.text(id)));
                self.facts.type_mention(node, self.nodes.ty(ty), text);
            }
            if !std::mem::replace(&mut is_seen[ty.index()], true) {
                self.facts
                    .first_written(self.nodes.ty(ty), self.nodes.expr(id));
                self.words_of_type(&mut words, id, ty, names);
            }
            if let Type::Pointer(..) = program.types.all[ty]
                && let template = self.template(id)
                && !template.is_empty()
            {
                let node = self.nodes.expr(id);
                self.facts.written_pointer(node, self.nodes.ty(ty));
                self.word_at(&mut words, program.ast.nth(template, 0));
                self.written_access(&mut words, node.into(), program.ast.nth(template, 2));
            }
        }
        for (id, _) in program.vars.iter().filter(|(_, info)| info.is_checked) {
            let (var, node) = (program.ast.vars[id], self.nodes.var(id));
            self.written_type(node, var.ty);
            if let Some(space) = program.ast.nth(var.template, 0) {
                self.facts.written_space(node, self.nodes.expr(space));
                self.word_at(&mut words, Some(space));
                self.written_access(&mut words, node.into(), program.ast.nth(var.template, 1));
            }
        }
        if self.facts.wants(Relation::TypeWord) {
            self.suffixes(&mut words, names);
            let mut words = Vec::from_iter(words);
            words.sort_unstable_by_key(|&(word, id)| (id.index(), word.0));
            for (word, id) in words {
                self.facts.type_word(word, self.nodes.expr(id));
            }
        }
    }

    pub(super) fn written_type(&mut self, node: impl Into<Node>, ty: Option<ExprId>) {
        if let Some(ty) = ty {
            self.facts.written_type(node, self.nodes.expr(ty));
        }
    }

    fn written_access(&mut self, words: &mut Words, holder: Node, access: Option<ExprId>) {
        if let Some(access) = access {
            self.facts.written_access(holder, self.nodes.expr(access));
        }
        self.word_at(words, access);
    }

    fn template(&self, id: ExprId) -> List<Expr> {
        match self.program.ast.exprs[id].kind {
            ExprKind::Path(path) => self.program.ast.paths[path].template,
            _ => List::EMPTY,
        }
    }

    fn words_of_type(&mut self, words: &mut Words, id: ExprId, ty: TypeId, names: &[String]) {
        let (types, name) = (&self.program.types, &*names[ty.index()]);
        let word = match types.all[ty] {
            Type::Struct(record) if types.records[record].decl.is_some() => return,
            Type::Vector(..) | Type::Matrix(..) => types.leaf(ty).map_or(name, |leaf| leaf.name()),
            Type::Atomic(_) => name,
            _ => name.split('<').next().unwrap_or(name),
        };
        self.word(words, word, id);
        if matches!(types.all[ty], Type::Texture(texture) if texture.access.is_some()) {
            for argument in self.program.ast.items(self.template(id)) {
                self.word_at(words, Some(argument));
            }
        }
    }

    /// The scalars that literals name.
    fn suffixes(&mut self, words: &mut Words, names: &[String]) {
        let program = self.program;
        let mut is_seen = vec![false; names.len()];
        for (id, expr) in program.ast.exprs.iter() {
            if let ExprKind::Number = expr.kind
                && let ty = program.exprs[id].ty
                && ty != UNKNOWN
                && !std::mem::replace(&mut is_seen[ty.index()], true)
            {
                self.word(words, &names[ty.index()], id);
            }
        }
    }

    fn word_at(&mut self, words: &mut Words, id: Option<ExprId>) {
        if let Some(id) = id {
            self.word(words, self.program.text(id), id);
        }
    }

    fn word(&mut self, words: &mut Words, word: &str, id: ExprId) {
        let first = words.entry(self.facts.symbol(word)).or_insert(id);
        if id.index() < first.index() {
            *first = id;
        }
    }
}
