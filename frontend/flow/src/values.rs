//! Local variables in SSA form. A log of changes lets a join cost only what was assigned on the
//! way to it, however many variables are in scope.

use shadelog_facts::{Facts, Node};

/// A variable whose value the graph tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Local(u32);

#[derive(Default)]
pub(crate) struct Values {
    locals: Vec<Tracked>,
    /// Each change, with the value before it. Undoing is logged too, as joins must see it.
    log: Vec<(Local, Node)>,
    scans: u32,
    /// The work done so far. It grows with variables times the square of their depth.
    pub steps: usize,
    /// The steps after which no more work is done.
    pub budget: Option<usize>,
}

struct Tracked {
    variable: Node,
    value: Node,
    /// The last scan of the log that met this variable.
    scan: u32,
}

/// A moment of the walk.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    log: usize,
    locals: usize,
}

/// A place where paths meet.
pub(crate) struct Join {
    /// Variables from this one on are out of scope at the join.
    locals: usize,
    /// The length of the log when the last path arrived.
    arrived: Option<usize>,
    /// The values of each variable that changed between two arrivals.
    incoming: Vec<(Local, Node)>,
}

impl Join {
    pub(crate) fn is_reached(&self) -> bool {
        self.arrived.is_some()
    }
}

impl Values {
    pub(crate) fn declare(&mut self, variable: Node, value: Node) -> Local {
        self.locals.push(Tracked {
            variable,
            value,
            scan: 0,
        });
        Local(self.locals.len() as u32 - 1)
    }

    pub(crate) fn variable(&self, local: Local) -> Node {
        self.locals[local.0 as usize].variable
    }

    pub(crate) fn get(&self, local: Local) -> Node {
        self.locals[local.0 as usize].value
    }

    pub(crate) fn set(&mut self, local: Local, value: Node) {
        let old = std::mem::replace(&mut self.locals[local.0 as usize].value, value);
        if old != value {
            self.log.push((local, old));
        }
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.budget.is_some_and(|budget| self.steps > budget)
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark {
            log: self.log.len(),
            locals: self.locals.len(),
        }
    }

    /// Gives each variable the value that it had at `mark`.
    pub(crate) fn restore(&mut self, mark: Mark) {
        for (local, old) in self.changed_since(mark) {
            self.set(local, old);
        }
    }

    /// A join for the variables declared so far.
    pub(crate) fn join(&self) -> Join {
        Join {
            locals: self.locals.len(),
            arrived: None,
            incoming: Vec::new(),
        }
    }

    /// A join for all variables, as a `continuing` block sees those of its loop's body.
    pub(crate) fn open_join(&self) -> Join {
        Join {
            locals: usize::MAX,
            ..self.join()
        }
    }

    /// Takes the current values to `join`.
    pub(crate) fn arrive(&mut self, join: &mut Join) {
        if let Some(log) = join.arrived.replace(self.log.len()) {
            for (local, old) in self.changed_since(Mark {
                log,
                locals: join.locals,
            }) {
                join.incoming
                    .extend([(local, old), (local, self.get(local))]);
            }
        }
    }

    /// Goes on from `join`, with a new node for each variable that arrived with several values.
    pub(crate) fn resume(&mut self, facts: &mut Facts, mut join: Join) {
        let Some(log) = join.arrived else { return };
        self.restore(Mark {
            log,
            locals: join.locals,
        });
        join.incoming.sort_unstable();
        join.incoming.dedup();
        for values in join.incoming.chunk_by(|a, b| a.0 == b.0) {
            let local = values[0].0;
            let node = facts.node_at(self.variable(local));
            for &(_, value) in values {
                facts.depends(node, value);
            }
            self.set(local, node);
        }
    }

    /// The variables that differ from what they were at `mark`, with their values then.
    fn changed_since(&mut self, mark: Mark) -> Vec<(Local, Node)> {
        self.scans += 1;
        self.steps += self.log.len() - mark.log;
        let mut changed = Vec::new();
        if self.is_exhausted() {
            return changed;
        }
        for &(local, old) in &self.log[mark.log..] {
            let tracked = &mut self.locals[local.0 as usize];
            let first = std::mem::replace(&mut tracked.scan, self.scans) != self.scans;
            if first && tracked.value != old && (local.0 as usize) < mark.locals {
                changed.push((local, old));
            }
        }
        changed
    }
}
