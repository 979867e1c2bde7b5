//! The way back from a node to its text.

use shadelog_facts::{Change, Facts, Fragment, Location, Mention, Node, Origin, Splice, TooLarge};

use super::nodes::{Nodes, Thing};
use crate::check::program::Program;
use crate::check::types::Type;
use crate::edit::{Editor, Surroundings};
use crate::fault::excerpt;
use crate::span::Span;

pub(super) struct Places {
    pub program: Program,
    pub nodes: Nodes,
    /// The spelling of each type.
    pub type_names: Vec<String>,
    pub surroundings: Surroundings,
}

impl Places {
    fn edit<T>(&self, work: impl FnOnce(Editor) -> T) -> T {
        work(Editor {
            program: &self.program,
            nodes: &self.nodes,
            surroundings: &self.surroundings,
            place: &|node| self.span(node),
            describe: &|node| self.describe(node),
        })
    }

    /// A declaration's place is its name.
    fn span(&self, node: Node) -> Option<Span> {
        let Program { ast, types, .. } = &self.program;
        Some(match self.nodes.thing(node)? {
            Thing::Expr(id) => ast.exprs[id].span,
            Thing::Stmt(id) => ast.header(id),
            Thing::Var(id) => ast.vars[id].ident.span,
            Thing::Function(id) => ast.functions[id].ident.span,
            Thing::ClosingBrace(id) => {
                let end = ast.stmts[ast.functions[id].body].span.end;
                Span::new(end - 1, end)
            }
            Thing::Assumed(id) => self.program.assumed[id].span,
            Thing::Alias(id) => ast.aliases[id].ident.span,
            Thing::Attribute(id) => ast.attributes[id].span,
            Thing::Field(id) => ast.members[types.fields[id].decl?].ident.span,
            Thing::Type(id) => match types.all[id] {
                Type::Struct(record) => ast.structs[types.records[record].decl?].ident.span,
                _ => return None,
            },
        })
    }
}

impl Origin for Places {
    fn value(&self, node: Node) -> Option<String> {
        self.constant(node)
    }

    fn mentions(&self) -> Vec<Mention> {
        self.names()
    }

    fn locate(&self, node: Node) -> Option<Location> {
        let mut location = self.program.sources.locate(self.span(node)?);
        location.span.end = location.span.start + location.text().trim_end().len();
        Some(location)
    }

    fn model(&self, facts: &mut Facts) -> Result<(), TooLarge> {
        super::model::lower(&self.program, &self.nodes, facts)
    }

    fn extent(&self, node: Node) -> Option<Location> {
        (self.edit(|editor| editor.whole(node))).or_else(|| self.locate(node))
    }

    fn rewrite(&self, change: &Change) -> Option<Vec<Splice>> {
        Some(vec![self.edit(|editor| editor.rewrite(change))?])
    }

    fn spell(&self, code: &[Fragment]) -> Option<String> {
        self.edit(|editor| editor.spell(code))
    }

    fn describe(&self, node: Node) -> Option<String> {
        match self.nodes.thing(node)? {
            Thing::Type(id) => Some(self.type_names[id.index()].clone()),
            Thing::Expr(_) | Thing::Stmt(_) => {
                Some(excerpt(self.program.sources.text(self.span(node)?)))
            }
            _ => Some(self.program.sources.text(self.span(node)?).to_owned()),
        }
    }
}
