//! Removes items from a module and renumbers the rest. Which items is for the rules to say.

use std::cell::Cell;
use std::hash::Hash;
use std::mem::take;

use naga::{FastIndexMap, Function, Handle, Module, Range, Statement};
use shadelog_facts::{InputError, Node};

use crate::Ir;
use crate::handles::{Held, Holder, Walk};
use crate::index::{Arena, Body, Index, Run};

/// A copy of `ir` with only the items whose nodes, as [`lower`](crate::lower) numbers them, are
/// `live`. Fails if what stays holds a broken handle, or the handle of something that goes.
pub fn compact(ir: &Ir, live: impl Fn(Node) -> bool) -> Result<Ir, InputError> {
    let index = Index::of(ir);
    let renumbering = |run: Run| Renumbering::new(run.iter().map(&live));
    let (functions, entry_points) = index.bodies.split_at(ir.functions.len());
    let compactor = Compactor {
        types: renumbering(index.types),
        constants: renumbering(index.constants),
        overrides: renumbering(index.overrides),
        global_variables: renumbering(index.global_variables),
        global_expressions: renumbering(index.global_expressions),
        functions: Renumbering::new(functions.iter().map(|body| live(body.id.0))),
        fault: Cell::new(None),
    };
    let expressions = |body: &Body| renumbering(body.expressions);
    let compacted = ir.edited(|module| {
        for ((_, function), body) in module.functions.iter_mut().zip(functions) {
            if live(body.id.0) {
                compactor.function(function, &expressions(body));
            }
        }
        for (entry, body) in module.entry_points.iter_mut().zip(entry_points) {
            compactor.rewrite(entry);
            compactor.function(&mut entry.function, &expressions(body));
        }
        compactor.module(module);
    });
    match compactor.fault.take() {
        Some(fault) => Err(InputError::new(format!(
            "cannot compact the module: {fault}"
        ))),
        None => Ok(compacted),
    }
}

/// For each index of an arena and for its length, how many earlier entries stay.
struct Renumbering(Vec<u32>);

impl Renumbering {
    fn new(stays: impl Iterator<Item = bool>) -> Self {
        let counts = stays.scan(0, |count, stays| {
            *count += u32::from(stays);
            Some(*count)
        });
        Self(std::iter::once(0).chain(counts).collect())
    }

    /// The new index of an entry that stays.
    fn get(&self, index: usize) -> Option<u32> {
        let (&before, &after) = self.0.get(index).zip(self.0.get(index + 1))?;
        (before < after).then_some(before)
    }

    /// The entries of `old` that stay. Like naga, it writes an empty range as `0..0`.
    fn range(&self, old: std::ops::Range<u32>) -> Option<std::ops::Range<u32>> {
        if old.start == old.end {
            return Some(0..0);
        }
        let counts = self.0.get(old.start as usize..=old.end as usize)?;
        let new = *counts.first()?..*counts.last()?;
        Some(if new.is_empty() { 0..0 } else { new })
    }

    fn retain<T>(&self, arena: &mut naga::Arena<T>, mut rewrite: impl FnMut(&mut T)) {
        for (handle, mut item, span) in take(arena).drain() {
            if self.get(handle.index()).is_some() {
                rewrite(&mut item);
                arena.append(item, span);
            }
        }
    }
}

struct Compactor {
    types: Renumbering,
    constants: Renumbering,
    overrides: Renumbering,
    global_variables: Renumbering,
    global_expressions: Renumbering,
    functions: Renumbering,
    fault: Cell<Option<String>>,
}

impl Compactor {
    /// Compacts all but the insides of functions.
    fn module(&self, module: &mut Module) {
        let old_types = take(&mut module.types);
        for (handle, ty) in old_types.iter() {
            if self.types.get(handle.index()).is_some() {
                let mut ty = ty.clone();
                self.rewrite(&mut ty);
                module.types.insert(ty, old_types.get_span(handle));
            }
        }
        self.rewrite(&mut module.special_types);
        self.constants
            .retain(&mut module.constants, |item| self.rewrite(item));
        self.overrides
            .retain(&mut module.overrides, |item| self.rewrite(item));
        self.global_variables
            .retain(&mut module.global_variables, |item| self.rewrite(item));
        self.global_expressions
            .retain(&mut module.global_expressions, |item| self.rewrite(item));
        self.functions.retain(&mut module.functions, |_| {});
        if let Some(docs) = &mut module.doc_comments {
            rekey(&mut docs.types, &self.types, Arena::Types, |key| key);
            rekey(&mut docs.struct_members, &self.types, Arena::Types, |key| {
                &mut key.0
            });
            rekey(
                &mut docs.functions,
                &self.functions,
                Arena::Functions,
                |key| key,
            );
            rekey(
                &mut docs.constants,
                &self.constants,
                Arena::Constants,
                |key| key,
            );
            rekey(
                &mut docs.global_variables,
                &self.global_variables,
                Arena::GlobalVariables,
                |key| key,
            );
        }
    }

    fn function(&self, function: &mut Function, expressions: &Renumbering) {
        let mut renumber = |held| self.renumber(held, expressions);
        let walk = &mut Walk(&mut renumber);
        function
            .arguments
            .iter_mut()
            .for_each(|argument| argument.walk(walk));
        function
            .result
            .iter_mut()
            .for_each(|result| result.walk(walk));
        function
            .local_variables
            .iter_mut()
            .for_each(|(_, local)| local.walk(walk));
        expressions.retain(&mut function.expressions, |expression| {
            expression.walk(walk)
        });
        rekey(
            &mut function.named_expressions,
            expressions,
            Arena::Expressions,
            |key| key,
        );

        let mut blocks = vec![&mut function.body];
        while let Some(block) = blocks.pop() {
            for statement in block.iter_mut() {
                statement.walk(walk);
                match statement {
                    Statement::Emit(range) => match expressions.range(range.index_range()) {
                        Some(new) => *range = Range::from_index_range(new, &function.expressions),
                        None => self.fault.set(Some(format!(
                            "`Emit({range:?})` is not a range of its function's expressions"
                        ))),
                    },
                    Statement::Block(block) => blocks.push(block),
                    Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                    Statement::Loop {
                        body, continuing, ..
                    } => blocks.extend([body, continuing]),
                    Statement::Switch { cases, .. } => {
                        blocks.extend(cases.iter_mut().map(|case| &mut case.body))
                    }
                    _ => {}
                }
            }
        }
    }

    /// Renumbers the handles of something outside any function.
    fn rewrite(&self, holder: &mut impl Holder) {
        holder.walk(&mut Walk(&mut |held| {
            self.renumber(held, &self.global_expressions)
        }));
    }

    fn renumber(&self, held: Held, expressions: &Renumbering) -> u32 {
        let renumbering = match held.arena {
            Arena::Types => &self.types,
            Arena::Constants => &self.constants,
            Arena::Overrides => &self.overrides,
            Arena::GlobalVariables => &self.global_variables,
            Arena::GlobalExpressions => &self.global_expressions,
            Arena::Functions => &self.functions,
            Arena::Expressions => expressions,
            Arena::DiagnosticFilters
            | Arena::EntryPoints
            | Arena::Arguments
            | Arena::LocalVariables => return held.index,
        };
        renumbering.get(held.index as usize).unwrap_or_else(|| {
            self.fault.set(Some(format!(
                "an item that stays refers to `{held}`, which does not"
            )));
            held.index
        })
    }
}

/// Keeps the entries whose keys name something that stays, under its new handle.
fn rekey<K: Hash + Eq, T, V>(
    map: &mut FastIndexMap<K, V>,
    renumbering: &Renumbering,
    arena: Arena,
    handle: impl Fn(&mut K) -> &mut Handle<T>,
) {
    for (mut key, value) in take(map) {
        if let Some(index) = renumbering.get(handle(&mut key).index()) {
            Walk(&mut |_| index).handle(arena, handle(&mut key));
            map.insert(key, value);
        }
    }
}
