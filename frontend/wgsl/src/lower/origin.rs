//! The way back from a node to its text.

use shadelog_facts::{Facts, Location, Mention, Node, Origin, TooLarge};

use super::nodes::{Nodes, Thing};
use crate::check::program::Program;
use crate::check::types::Type;
use crate::fault::excerpt;
use crate::span::Span;

pub(super) struct Places {
    pub program: Program,
    pub nodes: Nodes,
    /// The spelling of each type.
    pub type_names: Vec<String>,
}

impl Places {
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
