//! Attributes, and the diagnostic filters among them.

use shadelog_facts::{Stage, Symbol, Symbols};

use super::program::{Filter, Holder, Program};
use super::{Checked, Checker};
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Attribute, Decl, Expr, ExprId, ExprKind, Item};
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

    /// An argument of `attribute`, if it is a name with no parentheses around it.
    pub fn bare_word(&self, attribute: Attribute, id: ExprId) -> Option<Symbol> {
        let expr = self.ast.exprs[id];
        let ExprKind::Name(name) = expr.kind else {
            return None;
        };
        let rest = Span::new(expr.span.end, expr.span.end.max(attribute.span.end - 1));
        let rest = self.sources.text(rest);
        let next = skip_trivia(rest, 0, 0, &mut Vec::new()).unwrap_or(0);
        (!rest[next..].starts_with(')')).then_some(name)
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
            }
        }
    }

    /// Notes where a directive or an attribute may stand in text that was `dropped` or skipped.
    pub(super) fn assess_heads(
        &mut self,
        items: &[(Item, List<Attribute>, Span)],
        dropped: &[Span],
    ) {
        let out = &mut self.out;
        let (mut is_at_top, mut is_open) = (true, false);
        for (item, _, whole) in items {
            let follows_open_text = std::mem::take(&mut is_open);
            match *item {
                Item::Skipped => {
                    out.has_skipped_directive |= is_at_top;
                    let text = out.sources.text(*whole);
                    is_open = !text.ends_with([';', '}']) || !text.contains(';');
                }
                Item::Decl(decl) => {
                    is_at_top = false;
                    let end = match decl {
                        Decl::Function(id) => out.ast.stmts[out.ast.functions[id].body].span.start,
                        _ => whole.end,
                    };
                    let touches = |span: &Span| span.start < end && span.end > whole.start;
                    if follows_open_text || dropped.iter().any(touches) {
                        out.damaged_heads.insert(decl);
                    }
                }
                _ => {}
            }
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
        let word = |id| Some(self.name(self.out.bare_word(attribute, id)?));
        let Expr { kind, span } = self.out.ast.exprs[rule];
        let rule = match kind {
            ExprKind::Member(tool, rule) => {
                word(tool).map(|tool| format!("{tool}.{}", self.name(rule)))
            }
            ExprKind::Unknown => return Ok(outer),
            _ => word(rule).map(str::to_owned),
        };
        let expected =
            "expected the name of a rule, such as `derivative_uniformity` or `tool.rule`";
        let rule = rule.ok_or_else(|| Fault::new(span, expected))?;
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
