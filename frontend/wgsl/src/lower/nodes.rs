//! Each arena takes a run of node ids, so that an id is an index plus a constant.

use shadelog_facts as facts;
use shadelog_facts::{Facts, Node};

use crate::arena::Id;
use crate::check::assumptions::Assumed;
use crate::check::program::{Declared, Program};
use crate::check::types::{Field, Type};
use crate::syntax::ast::{Alias, Attribute, Decl, Expr, Function, Stmt, Var};

macro_rules! nodes {
    ($($method:ident: $thing:ident($item:ident) => $node:ty, $wrap:expr, $($arena:ident).+;)*) => {
        /// Where each run of ids starts and ends.
        pub(crate) struct Nodes {
            $($method: (u32, u32),)*
        }

        /// What an id stands for.
        pub(crate) enum Thing {
            $($thing(Id<$item>),)*
        }

        impl Nodes {
            pub fn reserve(program: &Program, facts: &mut Facts) -> Self {
                let mut run = |count| (facts.reserve(count).0, facts.node_count() as u32);
                Self { $($method: run(program.$($arena).+.len()),)* }
            }

            $(
                #[inline]
                pub fn $method(&self, id: Id<$item>) -> $node {
                    $wrap(Node(self.$method.0 + id.index() as u32))
                }
            )*

            pub fn thing(&self, Node(id): Node) -> Option<Thing> {
                $(
                    let (start, end) = self.$method;
                    if (start..end).contains(&id) {
                        return Some(Thing::$thing(Id::new((id - start) as usize)));
                    }
                )*
                None
            }
        }
    };
}

nodes! {
    ty: Type(Type) => facts::Type, facts::Type, types.all;
    field: Field(Field) => facts::Member, facts::Member, types.fields;
    alias: Alias(Alias) => Node, Node::from, ast.aliases;
    function: Function(Function) => facts::Function, facts::Function, ast.functions;
    attribute: Attribute(Attribute) => facts::Attribute, facts::Attribute, ast.attributes;
    var: Var(Var) => facts::Variable, facts::Variable, ast.vars;
    stmt: Stmt(Stmt) => facts::Stmt, facts::Stmt, ast.stmts;
    expr: Expr(Expr) => facts::Expr, facts::Expr, ast.exprs;
    assumed: Assumed(Assumed) => Node, Node::from, assumed;
    end: ClosingBrace(Function) => Node, Node::from, ast.functions;
}

impl Nodes {
    pub fn declared(&self, declared: Declared) -> Node {
        match declared.decl {
            Decl::Var(id) => self.var(id).into(),
            Decl::Function(id) => self.function(id).into(),
            Decl::Struct(_) => self.ty(declared.ty).into(),
            Decl::Alias(id) => self.alias(id),
        }
    }
}
