//! Collects what stands at module scope.

use shadelog_facts::Breach;

use super::{Builder, Mark};
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::*;
use crate::syntax::conditions::Chain;
use crate::syntax::errors::stray_word;

/// Longer module paths would make a tree of imports quadratic.
const LONGEST_PATH: usize = 64;

impl Builder<'_> {
    pub fn begin_items(&mut self) {
        self.blocks.push((Chain::default(), self.items.len()));
    }

    pub fn item(&mut self, item: Item) {
        self.items.push((item, List::EMPTY, Span::default()));
        self.is_single = true;
    }

    pub fn end_item(&mut self, attributes: List<Attribute>, whole: Span) {
        let block = self.blocks.len() - 1;
        let is_single = std::mem::take(&mut self.is_single);
        if is_single {
            self.mark_items(block, attributes);
        }
        if is_single && let Some((item, on_item, span)) = self.items.last_mut() {
            (*on_item, *span) = (attributes, whole);
            match *item {
                Item::Decl(Decl::Var(id)) => self.ast.vars[id].attributes = attributes,
                Item::Decl(Decl::Function(id)) => self.ast.functions[id].attributes = attributes,
                _ => {}
            }
        }
        let (chain, _) = &mut self.blocks[block];
        let stays = self
            .conditions
            .keeps(self.ast, chain, attributes, whole.end);
        if stays {
            self.place_item(is_single, attributes, whole);
        }
        let (_, settled) = &mut self.blocks[block];
        if !stays {
            for (item, ..) in self.items.drain(*settled..) {
                if let Item::Import(import) = item {
                    self.disabled_imports.push(import);
                }
            }
        }
        *settled = self.items.len();
    }

    /// Notes what the specification would not let stand as the item at `span` does. Unless it is
    /// single, it is a `;` or a block.
    fn place_item(&mut self, is_single: bool, attributes: List<Attribute>, span: Span) {
        let last = self
            .items
            .last()
            .filter(|_| is_single)
            .map(|(item, ..)| item);
        match last {
            Some(Item::Decl(Decl::Var(_) | Decl::Function(_))) => {
                return self.is_past_directives = true;
            }
            Some(Item::Import(_) | Item::Skipped) => return,
            Some(&(Item::Diagnostic(attribute) | Item::Directive(Directive { attribute, .. }))) => {
                if self.is_past_directives {
                    self.ast.breaches.push((Breach::Directive, attribute));
                }
            }
            None if self.conditions.text(span).ends_with('}') => {
                if attributes.is_empty() {
                    let brace = self.attribute(
                        self.diagnostic,
                        List::EMPTY,
                        Span::new(span.start, span.start + 1),
                    );
                    self.ast.breaches.push((Breach::Braces, brace));
                }
            }
            _ => self.is_past_directives = true,
        }
        self.refuse(attributes);
    }

    /// One of the names after the `enable` or `requires` at `keyword`.
    pub fn directive(&mut self, keyword: Span, Ident { name, span }: Ident) {
        let directive = Directive {
            is_enable: self.conditions.text(keyword) == "enable",
            attribute: self.attribute(name, List::EMPTY, span),
        };
        self.item(Item::Directive(directive));
    }

    /// Gives the items of one statement, of which an `import` may have many, what precedes it.
    fn mark_items(&mut self, block: usize, attributes: List<Attribute>) {
        let (visibility, word) = self.visibility.take().unwrap_or_default();
        for (item, ..) in &mut self.items[self.blocks[block].1..] {
            match item {
                Item::Decl(decl) if visibility != Visibility::Package => {
                    self.ast.visibilities.insert(*decl, visibility);
                }
                Item::Import(import) => {
                    import.visibility = visibility;
                    import.is_conditional = block > 0;
                    self.conditions.import(self.ast, import, attributes, word);
                }
                _ => {}
            }
        }
    }

    pub fn end_items(&mut self) {
        self.blocks.pop();
    }

    pub fn diagnostic(&mut self, arguments: List<Expr>, span: Span) {
        let attribute = self.attribute(self.diagnostic, arguments, span);
        self.item(Item::Diagnostic(attribute));
    }

    pub fn visibility(&mut self, word: Ident) {
        let text = self.conditions.text(word.span);
        match text {
            "public" => self.visibility = Some((Visibility::Public, word.span)),
            "private" => self.visibility = Some((Visibility::Private, word.span)),
            _ => self.conditions.faults.push(stray_word(word.span, text)),
        }
    }

    pub fn enter_module(&mut self, module: Ident) {
        self.prefix.push(module);
        if self.prefix.len() == LONGEST_PATH {
            let message = format!("this import has more than {LONGEST_PATH} segments");
            self.conditions
                .faults
                .push(Fault::new(module.span, message));
        }
    }

    pub fn leave_modules(&mut self, count: usize) {
        self.prefix.truncate(self.prefix.len() - count);
    }

    pub fn import(&mut self, last: Ident, alias: Option<Ident>) {
        let path = self
            .prefix
            .iter()
            .take(LONGEST_PATH)
            .copied()
            .chain([last])
            .collect();
        self.item(Item::Import(Import::new(path, alias.or(Some(last)))));
    }

    pub fn import_all(&mut self, star: Span) {
        if self.prefix.is_empty() {
            let message = "expected a module before `*`, as in `import package::noise::*;`";
            return (self.conditions.faults).push(Fault::new(star, message));
        }
        let path = self.prefix.iter().take(LONGEST_PATH).copied().collect();
        self.item(Item::Import(Import::new(path, None)));
    }

    pub fn structure(&mut self, ident: Ident, members: Mark) -> Decl {
        let members = self.enabled(members, |ast, id: Id<Member>| {
            (
                ast.members[id].attributes,
                ast.exprs[ast.members[id].ty].span,
            )
        });
        Decl::Struct(self.ast.structs.push(Struct { ident, members }))
    }

    /// Gives `function` those of its parameters that are not turned off.
    pub fn function(&mut self, function: Function, parameters: Mark) -> Id<Function> {
        let parameters = self.enabled(parameters, |ast, id: VarId| {
            let Var {
                attributes,
                ty,
                ident,
                ..
            } = ast.vars[id];
            (attributes, ty.map_or(ident.span, |ty| ast.exprs[ty].span))
        });
        (self.conditions).forbid(self.ast, function.result_attributes, "a result");
        self.ast.functions.push(Function {
            parameters,
            ..function
        })
    }
}
