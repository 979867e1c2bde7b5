//! Runs each statement for all the invocations that reach it.

use naga::{
    AddressSpace, AtomicFunction, Barrier, BinaryOperator, Binding, Block, BuiltIn, EntryPoint,
    Expression, Function, Handle, MathFunction, Module, ShaderStage, Span, Statement, SwitchValue,
    Type, TypeInner,
};
use rustc_hash::FxHashMap;

use crate::expressions::Scope;
use crate::memory::Actor;
use crate::shadow::{Cell, Kind, Shadow};
use crate::value::{Value, binary};
use crate::{Dispatch, Fault, Kernel, Outcome, Race, math, unsupported};

/// The most statements that the invocations of a dispatch may run, in all.
const STEPS: usize = 20_000_000;

/// Invocations of the workgroup, in order.
pub type Lanes = Vec<usize>;

pub struct Machine<'a> {
    pub module: &'a Module,
    pub dispatch: &'a Dispatch<'a>,
    pub size: [u32; 3],
    pub group: [u32; 3],
    pub workgroup_epoch: u32,
    pub storage_epoch: u32,
    /// For each invocation, a place for each module-scope variable, and then the locals in scope.
    pub own: Vec<Vec<Value>>,
    /// By the path to a scalar.
    pub stored: FxHashMap<Cell, Value>,
    pub shadow: Shadow,
    pub left_range: bool,
    steps: usize,
}

/// One call, for each invocation.
pub struct Frame<'a> {
    function: &'a Function,
    pub arguments: Vec<Vec<Value>>,
    pub values: Vec<Vec<Option<Value>>>,
    pub first_local: usize,
    results: Vec<Option<Value>>,
    /// Those that have left the innermost loop or switch, and the round of the innermost loop.
    broken: Lanes,
    continued: Lanes,
}

impl<'a> Machine<'a> {
    pub fn run(kernel: &'a Kernel, dispatch: &'a Dispatch<'a>) -> Result<Outcome, Fault> {
        let module = &kernel.module;
        let is_it = |it: &&EntryPoint| {
            it.stage == ShaderStage::Compute && dispatch.entry.is_none_or(|name| name == it.name)
        };
        let entry = module
            .entry_points
            .iter()
            .find(is_it)
            .expect("there is no such entry point");
        let (group, workgroup_epoch, storage_epoch, own, stored, shadow, left_range, steps) =
            Default::default();
        let size = entry.workgroup_size;
        let mut this = Self {
            module,
            dispatch,
            size,
            group,
            workgroup_epoch,
            storage_epoch,
            own,
            stored,
            shadow,
            left_range,
            steps,
        };
        for (axis, size) in entry
            .workgroup_size_overrides
            .into_iter()
            .flatten()
            .enumerate()
        {
            if let Some(size) = size {
                this.size[axis] = this.constant(size)?.bits();
            }
        }
        let mut groups: Vec<_> = dispatch.watched.iter().map(|it| it.group).collect();
        groups.dedup();
        if groups.is_empty() {
            groups.extend(
                (0..dispatch.groups.iter().product()).map(|it| coordinates(it, dispatch.groups)),
            );
        }
        groups
            .into_iter()
            .try_for_each(|group| this.workgroup(&entry.function, group))?;

        let line = |at: Span| at.location(&kernel.text).line_number;
        let races = this
            .shadow
            .races
            .iter()
            .map(|((variable, path), accesses)| Race {
                variable: this.name(*variable).into(),
                path: path.clone(),
                accesses: accesses.map(|it| (it.by, line(it.at))),
                is_atomic: accesses.iter().any(|it| it.kind == Kind::AtomicStore),
            });
        let stored = this
            .stored
            .iter()
            .map(|((variable, path), it)| ((this.name(*variable).into(), path.clone()), it.bits()));
        Ok(Outcome {
            races: races.collect(),
            stored: stored.collect(),
            left_range: this.left_range,
        })
    }

    fn workgroup(&mut self, function: &'a Function, group: [u32; 3]) -> Result<(), Fault> {
        let (module, lanes) = (
            self.module,
            Lanes::from_iter(0..self.size.iter().product::<u32>() as usize),
        );
        let privates = module
            .global_variables
            .iter()
            .map(|(_, it)| match (it.space, it.init) {
                (_, Some(init)) => self.constant(init),
                (AddressSpace::Private, _) => self.zero(&module.types[it.ty].inner),
                _ => Ok(Value::Bool(false)),
            });
        self.own = vec![privates.collect::<Result<_, _>>()?; lanes.len()];
        self.group = group;
        let inputs = |&lane: &usize| {
            function
                .arguments
                .iter()
                .map(|it| self.input(lane as u32, it.ty, &it.binding))
                .collect()
        };
        let arguments = lanes.iter().map(inputs).collect::<Result<_, _>>()?;
        self.call(function, arguments, lanes)?;
        let outlives =
            |cell: &Cell| module.global_variables[cell.0].space != AddressSpace::WorkGroup;
        self.stored.retain(|cell, _| outlives(cell));
        self.shadow.accesses.retain(|cell, _| outlives(cell));
        Ok(())
    }

    fn input(
        &self,
        lane: u32,
        of: Handle<Type>,
        binding: &Option<Binding>,
    ) -> Result<Value, Fault> {
        let vector = |numbers: [u32; 3]| Value::from_iter(numbers.map(Value::Uint));
        let (local, width) = (coordinates(lane, self.size), self.dispatch.subgroup_size);
        Ok(match (binding, &self.module.types[of].inner) {
            (Some(Binding::BuiltIn(name)), _) => match name {
                BuiltIn::LocalInvocationIndex => Value::Uint(lane),
                BuiltIn::LocalInvocationId => vector(local),
                BuiltIn::GlobalInvocationId => {
                    vector([0, 1, 2].map(|it| self.group[it] * self.size[it] + local[it]))
                }
                BuiltIn::WorkGroupId => vector(self.group),
                BuiltIn::NumWorkGroups => vector(self.dispatch.groups),
                BuiltIn::SubgroupSize => Value::Uint(width),
                BuiltIn::SubgroupId => Value::Uint(lane / width),
                BuiltIn::SubgroupInvocationId => Value::Uint(lane % width),
                BuiltIn::NumSubgroups => {
                    Value::Uint(self.size.iter().product::<u32>().div_ceil(width))
                }
                _ => return unsupported(name),
            },
            (_, TypeInner::Struct { members, .. }) => {
                return members
                    .iter()
                    .map(|it| self.input(lane, it.ty, &it.binding))
                    .collect();
            }
            _ => return unsupported(binding),
        })
    }

    fn call(
        &mut self,
        function: &'a Function,
        arguments: Vec<Vec<Value>>,
        lanes: Lanes,
    ) -> Result<Vec<Option<Value>>, Fault> {
        let count = self.own.len();
        let mut frame = Frame {
            function,
            arguments,
            values: vec![vec![None; function.expressions.len()]; count],
            first_local: self.own[0].len(),
            results: vec![None; count],
            broken: Lanes::new(),
            continued: Lanes::new(),
        };
        for (_, local) in function.local_variables.iter() {
            let start = match local.init {
                Some(init) => self.get(&frame, 0, init)?,
                None => self.zero(&self.module.types[local.ty].inner)?,
            };
            self.own.iter_mut().for_each(|own| own.push(start.clone()));
        }
        self.block(&mut frame, &function.body, lanes)?;
        self.own
            .iter_mut()
            .for_each(|own| own.truncate(frame.first_local));
        Ok(frame.results)
    }

    pub fn get(
        &mut self,
        frame: &Frame,
        lane: usize,
        handle: Handle<Expression>,
    ) -> Result<Value, Fault> {
        self.value(frame.scope(lane), handle)
    }

    /// Those of `lanes` for which `condition` holds, and the others.
    fn split(
        &mut self,
        frame: &Frame,
        lanes: Lanes,
        condition: Handle<Expression>,
    ) -> Result<[Lanes; 2], Fault> {
        let mut sides = [Lanes::new(), Lanes::new()];
        for lane in lanes {
            sides[usize::from(!self.get(frame, lane, condition)?.holds())].push(lane);
        }
        Ok(sides)
    }

    /// Gives the invocations that reach the end.
    fn block(
        &mut self,
        frame: &mut Frame<'a>,
        block: &Block,
        mut lanes: Lanes,
    ) -> Result<Lanes, Fault> {
        self.steps += 1;
        for (statement, &at) in block.span_iter() {
            if lanes.is_empty() {
                break;
            }
            self.steps += lanes.len();
            lanes = self.statement(frame, statement, at, lanes)?;
        }
        if self.steps > STEPS {
            Err(Fault::Endless)
        } else {
            Ok(lanes)
        }
    }

    fn statement(
        &mut self,
        frame: &mut Frame<'a>,
        statement: &Statement,
        at: Span,
        mut lanes: Lanes,
    ) -> Result<Lanes, Fault> {
        match *statement {
            Statement::Block(ref inner) => return self.block(frame, inner, lanes),
            Statement::If {
                condition,
                ref accept,
                ref reject,
            } => {
                let [then, otherwise] = self.split(frame, lanes, condition)?;
                return Ok(merge(
                    self.block(frame, accept, then)?,
                    self.block(frame, reject, otherwise)?,
                ));
            }
            Statement::Switch {
                selector,
                ref cases,
            } => {
                let mut entering = vec![Lanes::new(); cases.len()];
                for lane in lanes {
                    let value = match self.get(frame, lane, selector)? {
                        Value::Int(number) => SwitchValue::I32(number),
                        other => SwitchValue::U32(other.bits()),
                    };
                    let find = |value| cases.iter().position(|it| it.value == value);
                    entering[find(value)
                        .or(find(SwitchValue::Default))
                        .expect("a switch has a default")]
                    .push(lane);
                }
                let (outer, mut falling) = (std::mem::take(&mut frame.broken), Lanes::new());
                for (case, lanes) in cases.iter().zip(entering) {
                    falling = self.block(frame, &case.body, merge(falling, lanes))?;
                    if !case.fall_through {
                        frame.broken.append(&mut falling);
                    }
                }
                return Ok(merge(std::mem::replace(&mut frame.broken, outer), falling));
            }
            Statement::Loop {
                ref body,
                ref continuing,
                break_if,
            } => {
                let outer = (
                    std::mem::take(&mut frame.broken),
                    std::mem::take(&mut frame.continued),
                );
                while !lanes.is_empty() {
                    let through = merge(
                        self.block(frame, body, lanes)?,
                        std::mem::take(&mut frame.continued),
                    );
                    lanes = self.block(frame, continuing, through)?;
                    if let Some(condition) = break_if {
                        let [leaving, staying] = self.split(frame, lanes, condition)?;
                        frame.broken.extend(leaving);
                        lanes = staying;
                    }
                }
                frame.continued = outer.1;
                return Ok(merge(std::mem::replace(&mut frame.broken, outer.0), lanes));
            }
            Statement::Break => frame.broken.append(&mut lanes),
            Statement::Continue => frame.continued.append(&mut lanes),
            Statement::Return { value } => {
                for lane in std::mem::take(&mut lanes) {
                    frame.results[lane] = value.map(|it| self.get(frame, lane, it)).transpose()?;
                }
            }
            Statement::ControlBarrier(barrier) => self.barrier(barrier, &lanes)?,
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.barrier(Barrier::WORK_GROUP, &lanes)?;
                for &lane in &lanes {
                    let pointer = self.get(frame, lane, pointer)?;
                    frame.values[lane][result.index()] =
                        Some(self.access(Actor { lane, at }, &pointer, None)?);
                }
                self.barrier(Barrier::WORK_GROUP, &lanes)?;
            }
            Statement::Call {
                function,
                ref arguments,
                result,
            } => {
                let mut given = vec![Vec::new(); self.own.len()];
                for &lane in &lanes {
                    given[lane] = arguments
                        .iter()
                        .map(|&it| self.get(frame, lane, it))
                        .collect::<Result<_, _>>()?;
                }
                let mut results =
                    self.call(&self.module.functions[function], given, lanes.clone())?;
                for (&lane, result) in lanes.iter().zip(result.iter().cycle()) {
                    frame.values[lane][result.index()] = results[lane].take();
                }
            }
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. } => {
                let width = self.dispatch.subgroup_size as usize;
                (lanes.chunk_by(|a, b| a / width == b / width))
                    .try_for_each(|it| self.subgroup(frame, statement, it))?;
            }
            _ => lanes
                .iter()
                .try_for_each(|&lane| self.alone(frame, statement, Actor { lane, at }))?,
        }
        Ok(lanes)
    }

    fn barrier(&mut self, barrier: Barrier, lanes: &Lanes) -> Result<(), Fault> {
        self.workgroup_epoch += u32::from(barrier.contains(Barrier::WORK_GROUP));
        self.storage_epoch += u32::from(barrier.contains(Barrier::STORAGE));
        if lanes.len() == self.own.len() {
            Ok(())
        } else {
            Err(Fault::Divergent)
        }
    }

    /// Runs a statement in which invocations have no part in common.
    fn alone(
        &mut self,
        frame: &mut Frame,
        statement: &Statement,
        actor: Actor,
    ) -> Result<(), Fault> {
        let lane = actor.lane;
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    frame.values[lane][handle.index()] =
                        Some(self.evaluate(frame.scope(lane), handle)?);
                }
            }
            Statement::Store { pointer, value } => {
                let (pointer, value) = (
                    self.get(frame, lane, pointer)?,
                    self.get(frame, lane, value)?,
                );
                self.access(actor, &pointer, Some(&value))?;
            }
            Statement::Atomic {
                pointer,
                fun,
                value,
                result,
            } => {
                let (pointer, value) = (
                    self.get(frame, lane, pointer)?,
                    self.get(frame, lane, value)?,
                );
                let old = self.access(actor, &pointer, None)?;
                let mut given = old.clone();
                let new = match fun {
                    AtomicFunction::Add => binary(BinaryOperator::Add, &old, &value)?,
                    AtomicFunction::Subtract => binary(BinaryOperator::Subtract, &old, &value)?,
                    AtomicFunction::And => binary(BinaryOperator::And, &old, &value)?,
                    AtomicFunction::InclusiveOr => {
                        binary(BinaryOperator::InclusiveOr, &old, &value)?
                    }
                    AtomicFunction::ExclusiveOr => {
                        binary(BinaryOperator::ExclusiveOr, &old, &value)?
                    }
                    AtomicFunction::Min => math::apply(MathFunction::Min, &[old, value])?,
                    AtomicFunction::Max => math::apply(MathFunction::Max, &[old, value])?,
                    AtomicFunction::Exchange { compare: None } => value,
                    AtomicFunction::Exchange {
                        compare: Some(expected),
                    } => {
                        let is_expected = self.get(frame, lane, expected)? == old;
                        given = Value::from_iter([given, Value::Bool(is_expected)]);
                        if is_expected { value } else { old }
                    }
                };
                self.access_as(Kind::AtomicUpdate, actor, &pointer, Some(&new))?;
                if let Some(result) = result {
                    frame.values[lane][result.index()] = Some(given);
                }
            }
            _ => return unsupported(statement),
        }
        Ok(())
    }
}

impl Frame<'_> {
    fn scope(&self, lane: usize) -> Scope<'_> {
        Scope {
            expressions: &self.function.expressions,
            frame: Some(self),
            lane,
        }
    }
}

fn merge(mut a: Lanes, b: Lanes) -> Lanes {
    a.extend(b);
    a.sort_unstable();
    a
}

fn coordinates(index: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [index % x, index / x % y, index / x / y]
}
