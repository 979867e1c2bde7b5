//! Builds the model of a program for every front end. A front end says what each block does and
//! where it goes. The builder drops what cannot run, puts locals in SSA form, finds dominators and
//! loops, and writes the rows. It trusts nothing: an operand that does not dominate its use
//! becomes an unknown value.

mod control;
mod dominance;
mod dominators;
mod graph;
mod groups;
mod loops;
mod phis;
mod rename;
mod rows;
mod values;

use shadelog_facts::{
    Access, BarrierScope, Expr, Facts, Function, Node, Operator, Relation, ScalarKind, Space, Stmt,
    Symbols, TooLarge, Type, Value, Variable,
};

use control::Body;
pub use control::Label;
pub use dominance::Dominance;
use dominators::{Span, Tree};
use graph::Graph;
use loops::Loops;
use values::{Detail, Values};
pub use values::{Literal, Of, Val};

/// The most steps spent on what can outgrow a module's text: phis, their inputs, and the like.
const STEPS: usize = 20_000_000;

/// The model of one module, function after function.
pub struct Builder<'f> {
    facts: &'f mut Facts,
    values: Values,
    /// The function under way.
    body: Option<Body>,
    /// The blocks of the functions that have ended.
    blocks: u32,
    budget: Budget,
    too_large: Option<TooLarge>,
}

/// The steps that are left.
pub struct Budget(pub usize);

impl Budget {
    /// Takes `steps`, and fails once none are left.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.saturating_sub(steps);
        (self.0 > 0).then_some(())
    }
}

impl<'f> Builder<'f> {
    /// A builder that writes to `facts`.
    pub fn new(facts: &'f mut Facts) -> Self {
        Self {
            facts,
            values: Values::default(),
            body: None,
            blocks: 0,
            budget: Budget(STEPS),
            too_large: None,
        }
    }

    /// Makes room for about `count` values. Growing to that size would copy them.
    pub fn expect_values(&mut self, count: usize) {
        use Relation::{Instruction, MadeFrom, Operand, Operation, ValueType};
        self.values.reserve(count);
        for relation in [Operation, Instruction, ValueType, MadeFrom] {
            self.facts.expect_rows(relation, count);
        }
        self.facts.expect_rows(Operand, 2 * count);
    }

    /// The facts, for their symbols and nodes.
    pub fn facts(&mut self) -> &mut Facts {
        self.facts
    }

    /// The table that the facts' symbols refer to.
    pub fn symbols(&self) -> &Symbols {
        self.facts.symbols()
    }

    /// Whether the model has grown too large, so that more functions are of no use.
    pub fn is_exhausted(&self) -> bool {
        self.budget.0 == 0
    }

    /// Ends the module.
    pub fn finish(mut self) -> Result<(), TooLarge> {
        rows::unplaced(&mut self.values, self.facts);
        self.too_large.map_or(Ok(()), Err)
    }

    /// Starts a function, in its entry block.
    pub fn begin(&mut self, function: Function) {
        self.body = Some(Body::new(function));
    }

    /// Ends the function, and writes its rows.
    pub fn end(&mut self) {
        if let Some(body) = self.body.take()
            && self.too_large.is_none()
            && let function = body.function
            && self.complete(body).is_none()
        {
            self.too_large = Some(TooLarge(function));
        }
    }

    fn complete(&mut self, mut body: Body) -> Option<()> {
        self.budget.spend(0)?;
        let graph = Graph::new(&mut body);
        let tree = Tree::new(&graph, self.blocks);
        self.blocks += graph.len() as u32;
        let (values, budget) = (&mut self.values, &mut self.budget);
        let code = graph.by_block(body.phis.iter().chain(&body.arrivals).chain(&body.code));
        let phis = phis::place(&body, &graph, &tree, &code, values, budget)?;
        let ssa = rename::rename(&body, &graph, &tree, (&phis, &code), values, budget)?;
        let loops = Loops::new(&graph, &tree);
        let blocks = rows::blocks(&body, &graph, &tree, &loops, self.facts);
        rows::loops(&graph, &tree, &loops, &blocks, self.facts, budget)?;
        rows::code(&body, &graph, &blocks, ssa, values, self.facts);
        Some(())
    }
}

/// Values that are in no block. They can be made at any time, and used in every function.
impl Builder<'_> {
    /// A scalar constant.
    pub fn literal(&mut self, literal: Literal, of: Of) -> Val {
        self.values.add_literal(literal, of)
    }

    /// The literal that picks the member or component at `position`. All its uses share it.
    pub fn index(&mut self, position: u32, of: Of) -> Val {
        self.values.index(position, of)
    }

    /// An operation on values that are in no block.
    pub fn constant(&mut self, op: Operator, operands: &[Val], of: Of) -> Val {
        self.unplaced(op, operands, Detail::None, of)
    }

    /// The pointer to a variable that stays plain memory.
    pub fn global(&mut self, variable: Variable, of: Of) -> Val {
        let pointer = self.unplaced(Operator::Variable, &[], Detail::Root(variable), of);
        self.values[pointer].root = Some(pointer);
        pointer
    }

    /// States the initializer of a variable at module scope.
    pub fn initial_value(&mut self, variable: Variable, x: Val) {
        let x = self.unplaced_node(x);
        self.facts.initial_value(variable, x);
    }

    /// States the size of an entry point's workgroups along `axis`.
    pub fn workgroup_size(&mut self, function: Function, axis: i32, size: Val) {
        let size = self.unplaced_node(size);
        self.facts.workgroup_size_value(function, axis, size);
    }

    /// States the length of an array type that overrides set.
    pub fn element_count(&mut self, ty: Type, length: Val) {
        let length = self.unplaced_node(length);
        self.facts.element_count_value(ty, length);
    }

    /// Names what declares the override `v`.
    pub fn declared_as(&mut self, v: Val, declaration: Node) {
        self.values[v].detail = Detail::Declared(declaration, None);
    }

    /// The kind that `v` was made with.
    pub fn kind(&self, v: Val) -> ScalarKind {
        self.values[v].of.kind
    }

    fn unplaced_node(&mut self, v: Val) -> Value {
        let v = self.values.seen_from(v, Span::MODULE);
        self.values.node(v, self.facts)
    }

    fn unplaced(&mut self, op: Operator, operands: &[Val], detail: Detail, of: Of) -> Val {
        let v = self.values.add(op, operands, detail, of);
        self.values.settle(v, Span::MODULE)
    }
}

/// Instructions, which go at the end of the current block. Outside a function they are in none.
impl Builder<'_> {
    /// The pointer to a local variable. That is put in SSA form if it is only loaded and stored.
    pub fn local(&mut self, variable: Variable, of: Of) -> Val {
        let Some(body) = &mut self.body else {
            return self.global(variable, of);
        };
        let detail = Detail::Local(variable, body.locals.len() as u32);
        let pointer = self.values.add(Operator::Variable, &[], detail, of);
        self.values[pointer].root = Some(pointer);
        body.locals.push(control::Local {
            pointer,
            variable,
            escapes: false,
        });
        pointer
    }

    /// A parameter that is no pointer.
    pub fn parameter(&mut self, variable: Variable, of: Of) -> Val {
        let detail = Detail::Declared(variable.into(), None);
        self.arrival(Operator::Parameter, detail, of)
    }

    /// A parameter that is a pointer.
    pub fn pointer_parameter(&mut self, variable: Variable, of: Of) -> Val {
        let pointer = self.arrival(Operator::Parameter, Detail::Root(variable), of);
        self.values[pointer].root = Some(pointer);
        pointer
    }

    /// An input of the stage, with its name in WGSL if it is a built-in value.
    pub fn input(&mut self, declaration: Node, builtin: Option<&str>, of: Of) -> Val {
        // Many entry points may share one large struct.
        self.budget.spend(8);
        let builtin = builtin.map(|name| self.facts.symbol(name));
        self.arrival(Operator::Input, Detail::Declared(declaration, builtin), of)
    }

    /// An operation on parameters and inputs, which joins them in the entry block.
    pub fn on_entry(&mut self, op: Operator, operands: &[Val], of: Of) -> Val {
        let Some(body) = &mut self.body else {
            return self.constant(op, operands, of);
        };
        let v = self.values.add(op, operands, Detail::None, of);
        body.arrivals.push((Label::ENTRY, v));
        v
    }

    /// An instruction that its operator and operands describe in full.
    pub fn push(&mut self, op: Operator, operands: &[Val], of: Of) -> Val {
        self.instruction(op, operands, Detail::None, of)
    }

    /// Reads through `pointer`.
    pub fn load(&mut self, pointer: Val, of: Of) -> Val {
        self.push(Operator::Load, &[pointer], of)
    }

    /// Writes `x` through `pointer`.
    pub fn store(&mut self, pointer: Val, x: Val, source: Node) -> Val {
        self.push(Operator::Store, &[pointer, x], Of::untyped(source))
    }

    /// Gives a local that has no initializer its first value.
    pub fn declare(&mut self, pointer: Val, x: Val, source: Node) -> Val {
        self.push(Operator::Declare, &[pointer, x], Of::untyped(source))
    }

    /// An atomic access through the first of `operands`.
    pub fn atomic(&mut self, name: &str, access: Access, operands: &[Val], of: Of) -> Val {
        let detail = Detail::Atomic(self.facts.symbol(name), access);
        self.instruction(Operator::Atomic, operands, detail, of)
    }

    /// A call of a function of the module.
    pub fn call(&mut self, callee: Function, arguments: &[Val], of: Of) -> Val {
        self.instruction(Operator::Call, arguments, Detail::Callee(callee), of)
    }

    /// A call of a built-in function.
    pub fn intrinsic(&mut self, name: &str, arguments: &[Val], of: Of) -> Val {
        let detail = Detail::Intrinsic(self.facts.symbol(name));
        self.instruction(Operator::Intrinsic, arguments, detail, of)
    }

    /// A barrier at which `scope` waits, and which orders `memory`.
    pub fn barrier(&mut self, scope: BarrierScope, memory: &[Space], source: Node) -> Val {
        let detail = Detail::Barrier(scope, values::ORDERED.map(|it| memory.contains(&it)));
        self.instruction(Operator::Barrier, &[], detail, Of::untyped(source))
    }

    /// A value that depends on the edge by which the current block was entered.
    pub fn phi(&mut self, of: Of) -> Val {
        let Some(body) = &mut self.body else {
            return self.constant(Operator::Unknown, &[], of);
        };
        let phi = self.values.add(Operator::Phi, &[], Detail::None, of);
        body.phis.push((body.current, phi));
        phi
    }

    /// What `phi` is after the block `from`.
    pub fn phi_input(&mut self, phi: Val, from: Label, x: Val) {
        if let Some(body) = &mut self.body {
            body.expose(x, &self.values);
            body.phi_inputs.insert((phi, from), x);
        }
    }

    /// States that `statement` starts here.
    pub fn statement(&mut self, statement: Stmt) {
        if let Some(body) = &mut self.body {
            body.statements.push((body.current, statement));
        }
    }

    /// States that the expression `e` gives `v`.
    pub fn expression(&mut self, e: Expr, v: Val) {
        match &mut self.body {
            Some(body) => body.expressions.push((body.current, (e, v))),
            None => {
                let v = self.unplaced_node(v);
                self.facts.expression_value(e, v);
            }
        }
    }

    fn arrival(&mut self, op: Operator, detail: Detail, of: Of) -> Val {
        let Some(body) = &mut self.body else {
            return self.unplaced(op, &[], detail, of);
        };
        let v = self.values.add(op, &[], detail, of);
        body.arrivals.push((Label::ENTRY, v));
        v
    }

    fn instruction(&mut self, op: Operator, operands: &[Val], detail: Detail, of: Of) -> Val {
        let Some(body) = &mut self.body else {
            return self.unplaced(op, operands, detail, of);
        };
        let addresses = usize::from(values::is_step(op) || values::is_plain_access(op));
        for &operand in operands.iter().skip(addresses) {
            body.expose(operand, &self.values);
        }
        let v = self.values.add(op, operands, detail, of);
        body.code.push((body.current, v));
        v
    }
}
