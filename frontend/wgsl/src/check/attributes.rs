//! Attributes, and the diagnostic filters among them.

use shadelog_facts::{Stage, Symbols};

use super::program::{Filter, Holder, Program};
use super::{Checked, Checker};
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Attribute, ExprId, ExprKind};
use crate::syntax::trivia::skip_trivia;

/// The attributes whose arguments are expressions.
const WITH_EXPRESSIONS: [&str; 14] = [
    "group",
    "binding",
    "location",
    "workgroup_size",
    "align",
    "size",
    "id",
    "blend_src",
    "subgroup_size",
    "color",
    "input_attachment_index",
    "mesh",
    "payload",
    "incoming_payload",
];

/// Those whose arguments are words, or that have none.
const WITH_WORDS: [&str; 21] = [
    "builtin",
    "interpolate",
    "vertex",
    "fragment",
    "compute",
    "diagnostic",
    "invariant",
    "must_use",
    "if",
    "elif",
    "else",
    "const",
    "task",
    "early_depth_test",
    "per_primitive",
    "coherent",
    "volatile",
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
];

/// Whether some compiler knows an attribute of this name.
pub(crate) fn is_known(name: &str) -> bool {
    WITH_EXPRESSIONS.contains(&name) || WITH_WORDS.contains(&name)
}

impl Program {
    /// The text of an expression.
    pub fn text(&self, id: ExprId) -> &str {
        self.sources.text(self.ast.exprs[id].span)
    }

    pub fn attribute(
        &self,
        symbols: &Symbols,
        list: List<Attribute>,
        name: &str,
    ) -> Option<Attribute> {
        self.ast
            .items(list)
            .map(|id| self.ast.attributes[id])
            .find(|a| symbols.text(a.name) == name)
    }

    /// The first argument of the attribute `name`.
    pub fn attribute_argument(
        &self,
        symbols: &Symbols,
        list: List<Attribute>,
        name: &str,
    ) -> Option<ExprId> {
        self.ast
            .nth(self.attribute(symbols, list, name)?.arguments, 0)
    }

    pub fn attribute_int(
        &self,
        symbols: &Symbols,
        list: List<Attribute>,
        name: &str,
    ) -> Option<i64> {
        self.int(self.attribute_argument(symbols, list, name)?)
    }
}

impl Checker<'_> {
    pub(super) fn check_attributes(&mut self, list: List<Attribute>) {
        for position in list.positions() {
            let attribute = self.out.ast.attributes[self.out.ast.item(position)];
            let name = self.name(attribute.name);
            if WITH_EXPRESSIONS.contains(&name) {
                for position in attribute.arguments.positions() {
                    self.value(self.out.ast.item(position));
                }
            } else if !WITH_WORDS.contains(&name) {
                let fault = Fault::new(attribute.span, format!("unknown attribute `@{name}`"));
                self.report(fault.suggest(name, WITH_EXPRESSIONS.into_iter().chain(WITH_WORDS)));
                self.out.doubted.extend(self.cx.decl);
                self.doubt_names(attribute.span);
            } else if matches!(name, "builtin" | "interpolate") {
                for position in attribute.arguments.positions() {
                    let word = self.bare_word(attribute, self.out.ast.item(position));
                    let outcome = word.map(drop);
                    self.recover(outcome);
                }
            }
        }
    }

    /// An argument that the grammar wants to be a name, with no parentheses around it.
    fn bare_word(&self, attribute: Attribute, id: ExprId) -> Checked<&str> {
        let expr = self.out.ast.exprs[id];
        let rest = Span::new(expr.span.end, attribute.span.end - 1);
        let rest = self.out.sources.text(rest);
        let next = skip_trivia(rest, 0, 0, &mut Vec::new()).unwrap_or(0);
        match expr.kind {
            ExprKind::Name(name) if !rest[next..].starts_with(')') => Ok(self.name(name)),
            _ => Err(Fault::new(expr.span, "expected just a name here").into()),
        }
    }

    pub(super) fn attach(&mut self, list: List<Attribute>, holder: Holder) {
        self.out
            .attributes
            .extend(self.out.ast.items(list).map(|id| (id, holder)));
    }

    pub(super) fn stage(&self, list: List<Attribute>) -> Option<Stage> {
        self.out
            .ast
            .items(list)
            .find_map(|id| match self.name(self.out.ast.attributes[id].name) {
                "ray_generation" | "any_hit" | "closest_hit" | "miss" => Some(Stage::Other),
                name => Stage::from_word(name),
            })
    }

    /// Puts the filters among `list` in force for the current context.
    pub(super) fn enter_filters(&mut self, list: List<Attribute>) -> Checked<()> {
        for position in list.positions() {
            self.cx.filter = self.filter(self.out.ast.item(position), self.cx.filter)?;
        }
        Ok(())
    }

    /// Records `id` if it is a filter, and returns the innermost filter after it.
    pub(super) fn filter(
        &mut self,
        id: Id<Attribute>,
        outer: Option<Id<Attribute>>,
    ) -> Checked<Option<Id<Attribute>>> {
        let Some((severity, rule)) = self.diagnostic_control(id)? else {
            return Ok(outer);
        };
        let attribute = self.out.ast.attributes[id];
        let rule = match self.out.ast.exprs[rule].kind {
            ExprKind::Member(tool, rule) => {
                format!("{}.{}", self.bare_word(attribute, tool)?, self.name(rule))
            }
            _ => self.bare_word(attribute, rule)?.to_owned(),
        };
        let rule = self.facts.symbol(&rule);
        self.out.filters.push(Filter {
            attribute: id,
            rule,
            severity,
            outer,
        });
        Ok(Some(id))
    }

    /// The severity and the rule of a `diagnostic` attribute or directive.
    pub(super) fn diagnostic_control(
        &self,
        id: Id<Attribute>,
    ) -> Checked<Option<(&'static str, ExprId)>> {
        let Attribute {
            name,
            arguments,
            span,
        } = self.out.ast.attributes[id];
        if self.name(name) != "diagnostic" {
            return Ok(None);
        }
        let [Some(severity), Some(rule), None] = [0, 1, 2].map(|n| self.out.ast.nth(arguments, n))
        else {
            let message =
                "expected a severity and a rule, as in `diagnostic(off, derivative_uniformity)`";
            return Err(Fault::new(span, message).into());
        };
        let severities = ["off", "info", "warning", "error"].map(|word| (word, word));
        Ok(Some((self.word(severity, "severity", severities)?, rule)))
    }
}
