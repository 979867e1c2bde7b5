//! Builds the dependence graph of the WGSL specification's uniformity analysis while a front end
//! walks structured code. It states dependences and judges nothing.
//!
//! The front end makes a node for each value, and makes values that have no operands depend on
//! [`Flow::control`]. It skips statements while [`Flow::is_live`] is false. Where Tint departs from
//! the specification's text, the graph follows Tint: `docs/uniformity.md` lists the places.

mod behaviors;
mod branches;
mod calls;
mod loops;
mod slots;
mod values;

use shadelog_facts::{Facts, Function, Node, Role};

pub use behaviors::Behaviors;
pub use branches::{Arm, Block, Branch};
pub use calls::{Call, Pointee};
pub use loops::{Loop, LoopKind};
pub use slots::{Slot, Slots};
pub use values::Local;
use values::{Join, Values};

/// The state of the walk through one function.
pub struct Flow {
    function: Function,
    control: Node,
    /// The ways in which the statements so far in the current block can end.
    exits: Behaviors,
    values: Values,
    /// The loops and switches around the walk, innermost last.
    targets: Vec<Target>,
    result: Option<Node>,
    /// For each pointer parameter: its contents, and the node that the caller sees afterwards.
    outputs: Vec<(Local, Node)>,
    /// Where the function's exits meet, if it has pointer parameters.
    returns: Option<Join>,
}

/// Where the `break`s and `continue`s of a loop or a switch go.
struct Target {
    breaks: Join,
    /// `None` for a switch, which a `continue` passes through.
    continues: Option<Join>,
}

impl Flow {
    /// Starts on the body of `function`.
    pub fn new(facts: &mut Facts, function: Function) -> Self {
        let control = facts.node_at(function);
        facts.control_state(control);
        facts.receives(function, Slot::CONTROL, control);
        Self {
            function,
            control,
            exits: Behaviors::NEXT,
            values: Values::default(),
            targets: Vec::new(),
            result: None,
            outputs: Vec::new(),
            returns: None,
        }
    }

    /// Bounds the work. Past `steps` the graph is left unfinished, and must be thrown away.
    pub fn set_budget(&mut self, steps: usize) {
        self.values.budget = Some(steps);
    }

    /// Whether the budget has run out.
    pub fn is_exhausted(&self) -> bool {
        self.values.is_exhausted()
    }

    /// The node that says whether all invocations are here together.
    #[inline]
    pub fn control(&self) -> Node {
        self.control
    }

    /// Whether the next statement can be reached.
    pub fn is_live(&self) -> bool {
        self.exits.has(Behaviors::NEXT)
    }

    /// Declares the parameter at `position`, whose value is the node `parameter`.
    pub fn parameter(&mut self, facts: &mut Facts, position: usize, parameter: Node) {
        facts.receives(self.function, Slot::value(position), parameter);
    }

    /// Tracks what the pointer parameter at `position` points to, as a local variable.
    pub fn pointee(&mut self, facts: &mut Facts, position: usize, parameter: Node) -> Local {
        let slot = Slot::contents(position);
        let (before, after) = (facts.node_at(parameter), facts.node_at(parameter));
        facts.receives(self.function, slot, before);
        facts.hands_back(self.function, slot, after);
        let local = self.declare(parameter, before);
        self.outputs.push((local, after));
        self.returns = Some(self.values.join());
        local
    }

    /// Tracks the local variable `variable`, which starts with `value`.
    pub fn declare(&mut self, variable: Node, value: Node) -> Local {
        self.values.declare(variable, value)
    }

    /// The node for what `local` holds now.
    pub fn load(&self, local: Local) -> Node {
        self.values.get(local)
    }

    /// Records a store to `local` at `at`.
    pub fn store(&mut self, facts: &mut Facts, at: Node, local: Local, store: Store) {
        let role = if store.old.is_some() {
            Role::AssignPart
        } else {
            Role::Assign
        };
        let node = point(facts, at, role, self.values.variable(local));
        let sources = [
            Some(store.value),
            store.address,
            store.old,
            Some(self.control),
        ];
        depend_on_each(facts, node, sources);
        self.values.set(local, node);
    }

    /// Gives `local` a value at `at` of which nothing is known, and which so depends on nothing.
    pub fn forget(&mut self, facts: &mut Facts, at: Node, local: Local) {
        let node = facts.node_at(at);
        facts.forgotten(node);
        self.values.set(local, node);
    }

    /// A `return` at `at`, with the node of its value if it has one.
    pub fn leave(&mut self, facts: &mut Facts, at: Node, value: Option<Node>) {
        if let Some(value) = value {
            let function = self.function;
            let result = *self.result.get_or_insert_with(|| {
                let result = facts.node_at(function);
                facts.hands_back(function, Slot::RESULT, result);
                result
            });
            let given = point(facts, at, Role::Result, function.into());
            depend_on_each(facts, given, [Some(value), Some(self.control)]);
            facts.depends(result, given);
        }
        self.hand_back();
        self.jump(facts, at, Role::Return, Behaviors::RETURN);
    }

    /// Ends the function, and returns the steps that it took.
    pub fn finish(mut self, facts: &mut Facts) -> usize {
        // Tint takes the end of the body for an exit even where it cannot be reached.
        self.hand_back();
        if let Some(returns) = self.returns {
            self.values.resume(facts, returns);
        }
        for (local, output) in self.outputs {
            facts.depends(output, self.values.get(local));
        }
        self.values.steps
    }

    fn hand_back(&mut self) {
        if let Some(returns) = &mut self.returns {
            self.values.arrive(returns);
        }
    }

    /// Passes control through a point of its own, so that a story can name the jump.
    fn jump(&mut self, facts: &mut Facts, at: Node, role: Role, exit: Behaviors) {
        let node = point(facts, at, role, at);
        facts.control_state(node);
        facts.depends(node, self.control);
        self.control = node;
        self.exits = self.exits.then(exit);
    }
}

/// What goes into a store.
#[derive(Clone, Copy)]
pub struct Store {
    /// The value stored.
    pub value: Node,
    /// What the place depends on: indices, and the pointer parameter that it starts from.
    pub address: Option<Node>,
    /// What the variable held, if the store replaces only a part of it.
    pub old: Option<Node>,
}

/// Makes `node` depend on each of `sources` once.
pub fn depend_on_each<const N: usize>(facts: &mut Facts, node: Node, sources: [Option<Node>; N]) {
    for (index, source) in sources.iter().enumerate() {
        if let Some(on) = source.filter(|_| !sources[..index].contains(source)) {
            facts.depends(node, on);
        }
    }
}

fn point(facts: &mut Facts, at: Node, role: Role, subject: Node) -> Node {
    let node = facts.node_at(at);
    facts.point(node, role, subject);
    node
}
