//! The names and decorations of each id, with decoration groups dissolved.

use std::ops::Range;

use rspirv::spirv::{Decoration as Which, LinkageType, Op};
use rustc_hash::FxHashMap;

use super::{Fault, Spirv};
use crate::code::{Code, Id, Instruction, string};

/// The words of decorations that groups may multiply out to.
const MAX_GROUPED: usize = 4_000_000;
/// The words of a name that are read. One name can be asked for very often.
const LONGEST_NAME: usize = 256;

/// An id, or a member of it.
pub type Target = (Id, Option<u32>);

#[derive(Default)]
pub struct Annotations {
    /// The instruction that names each target.
    names: FxHashMap<Target, usize>,
    /// Each target with an instruction that decorates it, in order of target, then of decoration.
    decorations: Vec<(Target, usize)>,
    /// The stretch of those that each id has, if any.
    stretches: FxHashMap<Id, Range<usize>>,
}

/// One decoration of one target.
#[derive(Clone, Copy)]
pub struct Decoration<'a> {
    pub member: Option<u32>,
    /// The instruction that spells it out, whose own target may be a group.
    pub instruction: Instruction<'a>,
}

impl<'a> Decoration<'a> {
    /// The place in the instruction's words of the word that says which decoration this is.
    pub fn start(self) -> usize {
        2 + usize::from(target(self.instruction).1.is_some())
    }

    /// That word, and the operands after it.
    pub fn words(self) -> &'a [u32] {
        &self.instruction.words()[self.start()..]
    }

    pub fn is(self, which: Which) -> bool {
        self.words()[0] == which as u32
    }
}

impl Annotations {
    pub fn new(code: &Code) -> Result<Self, Fault> {
        let mut this = Self::default();
        let mut applications = Vec::new();
        for instruction in code.iter() {
            match instruction.op() {
                Op::Name | Op::MemberName => {
                    this.names
                        .entry(target(instruction))
                        .or_insert(instruction.index);
                }
                Op::GroupDecorate | Op::GroupMemberDecorate => applications.push(instruction),
                Op::DecorationGroup => {}
                op if op.is_annotation() => {
                    this.decorations
                        .push((target(instruction), instruction.index));
                }
                _ => {}
            }
        }
        this.decorations.sort_unstable();
        this.find_stretches();

        let (mut grouped, mut size) = (Vec::new(), 0);
        for application in applications {
            let group = this.rows(application.operand(0));
            let width = 1 + usize::from(application.op() == Op::GroupMemberDecorate);
            for words in application.operands()[1..].chunks(width) {
                let target = (words[0], words.get(1).copied());
                grouped.extend(group.iter().map(|&(_, index)| (target, index)));
                size += group
                    .iter()
                    .map(|row| code.at(row.1).words().len())
                    .sum::<usize>();
                if size > MAX_GROUPED {
                    let message =
                        format!("groups apply more than {MAX_GROUPED} words of decorations");
                    return Err(Fault(application.index, message));
                }
            }
        }
        this.decorations.extend(grouped);
        let key = |&((id, member), index): &(Target, usize)| {
            let instruction = code.at(index);
            (
                id,
                member,
                Decoration {
                    member,
                    instruction,
                }
                .words(),
            )
        };
        this.decorations.sort_by_key(key);
        this.decorations.dedup_by_key(|row| key(row));
        this.find_stretches();
        Ok(this)
    }

    fn find_stretches(&mut self) {
        let mut end = 0;
        for own in self.decorations.chunk_by(|a, b| a.0.0 == b.0.0) {
            self.stretches.insert(own[0].0.0, end..end + own.len());
            end += own.len();
        }
    }

    fn rows(&self, id: Id) -> &[(Target, usize)] {
        self.stretches
            .get(&id)
            .map_or(&[], |it| &self.decorations[it.clone()])
    }
}

/// What a name or a decoration stands on.
fn target(instruction: Instruction) -> Target {
    use Op::*;
    let on_member = matches!(
        instruction.op(),
        MemberName | MemberDecorate | MemberDecorateString | MemberDecorateIdEXT
    );
    (
        instruction.operand(0),
        on_member.then(|| instruction.operand(1)),
    )
}

impl Spirv {
    /// What `OpName` or `OpMemberName` calls a target, unless that is empty.
    pub(crate) fn name(&self, id: Id, member: Option<u32>) -> Option<String> {
        let naming = self.code.at(*self.annotations.names.get(&(id, member))?);
        let words = &naming.operands()[1 + usize::from(member.is_some())..];
        let name = string(&words[..words.len().min(LONGEST_NAME)]);
        Some(name).filter(|name| !name.is_empty())
    }

    /// The decorations of `id` and then of its members, in an order that does not depend on the
    /// module's.
    pub(crate) fn decorations(&self, id: Id) -> impl Iterator<Item = Decoration<'_>> {
        self.annotations.rows(id).iter().map(|row| self.row(row))
    }

    /// The operands of the decoration `which`, if the target has it.
    pub(crate) fn decoration(&self, id: Id, member: Option<u32>, which: Which) -> Option<&[u32]> {
        let rows = self.annotations.rows(id);
        let key = |row: &(Target, usize)| (row.0, self.row(row).words()[0]);
        let wanted = ((id, member), which as u32);
        let found = rows.get(rows.partition_point(|row| key(row) < wanted))?;
        (key(found) == wanted).then(|| &self.row(found).words()[1..])
    }

    /// The first operand of the decoration `which`, if the target has it.
    pub(crate) fn decorated(&self, id: Id, member: Option<u32>, which: Which) -> Option<u32> {
        self.decoration(id, member, which)?.first().copied()
    }

    /// The name under which `id` is imported or exported.
    pub(crate) fn linkage(&self, id: Id) -> Option<(String, LinkageType)> {
        let operands = self.decoration(id, None, Which::LinkageAttributes)?;
        Some((string(operands), LinkageType::from_u32(*operands.last()?)?))
    }

    fn row(&self, &((_, member), index): &(Target, usize)) -> Decoration<'_> {
        let instruction = self.code.at(index);
        Decoration {
            member,
            instruction,
        }
    }
}
