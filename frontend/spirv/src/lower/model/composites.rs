//! Vectors, matrices, arrays and structs as values.

use rspirv::spirv::Op;
use shadelog_facts::Operator;
use shadelog_model::Val;

use super::Model;
use crate::code::Instruction;

/// No vector has more components.
const WIDEST: u32 = 16;

impl<'a> Model<'a> {
    pub(super) fn composite(&mut self, it: Instruction<'a>, op: Op, words: &[u32]) -> Option<Val> {
        let (code, of) = (&self.spirv.code, self.of(it));
        let input = |position: usize| code.definition(*words.get(position)?);
        match op {
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
                self.construct(it)
            }
            Op::CompositeExtract => self
                .descend(it, input(0)?, &words[1..])?
                .pop()
                .map(|it| it.0),
            Op::CompositeInsert => {
                let (part, whole, path) = (input(0)?, input(1)?, &words[2..]);
                let wholes = self.descend(it, whole, path.split_last()?.1)?;
                let steps = wholes.into_iter().zip(path).rev();
                Some(steps.fold(self.value(part), |part, ((whole, ty), &index)| {
                    let operands = [whole, self.index(index, it), part];
                    self.builder
                        .push(Operator::Insert, &operands, self.typed(it, Some(ty)))
                }))
            }
            Op::VectorExtractDynamic => {
                let operands = self.values([input(0)?, input(1)?].into_iter());
                Some(self.builder.push(Operator::Extract, &operands, of))
            }
            Op::VectorInsertDynamic => {
                let operands = self.values([input(0)?, input(2)?, input(1)?].into_iter());
                Some(self.builder.push(Operator::Insert, &operands, of))
            }
            Op::VectorShuffle => self.shuffle(it, [input(0)?, input(1)?], &words[2..]),
            // An instruction that samples looks up the sampler for itself.
            Op::CopyLogical | Op::SampledImage | Op::Image => Some(self.value(input(0)?)),
            _ => None,
        }
    }

    fn construct(&mut self, it: Instruction<'a>) -> Option<Val> {
        let is_vector = it.ty()?.op() == Op::TypeVector;
        let mut parts = Vec::new();
        for input in it.inputs() {
            match width(input).filter(|_| is_vector) {
                Some(width) => {
                    for index in 0..width {
                        parts.push(self.component(it, input, index)?);
                    }
                }
                None => parts.push(self.value(input)),
            }
        }
        let (op, parts) = match is_vector && parts.windows(2).all(|pair| pair[0] == pair[1]) {
            true => (Operator::Splat, parts.get(..1)?),
            false => (Operator::Construct, &parts[..]),
        };
        Some(self.builder.push(op, parts, self.of(it)))
    }

    fn shuffle(
        &mut self,
        it: Instruction<'a>,
        vectors: [Instruction<'a>; 2],
        picks: &[u32],
    ) -> Option<Val> {
        let widths = [width(vectors[0])?, width(vectors[1])?];
        let source = |&pick: &u32| match pick.checked_sub(widths[0]) {
            None => Some((vectors[0], pick)),
            Some(pick) => (pick < widths[1]).then_some((vectors[1], pick)),
        };
        let sources = Vec::from_iter(picks.iter().map(source));
        if let Some((only, _)) = *sources.first()?
            && sources
                .iter()
                .all(|it| it.is_some_and(|(vector, _)| vector.index == only.index))
        {
            let mut operands = vec![self.value(only)];
            operands.extend(
                sources
                    .iter()
                    .flatten()
                    .map(|&(_, pick)| self.index(pick, it)),
            );
            return Some(self.builder.push(Operator::Swizzle, &operands, self.of(it)));
        }
        let scalar = self.typed(it, it.ty()?.input(0));
        let parts = sources.into_iter().map(|source| match source {
            Some((vector, pick)) => self.component(it, vector, pick),
            None => Some(self.builder.constant(Operator::Undefined, &[], scalar)),
        });
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        Some(self.builder.push(Operator::Construct, &parts, self.of(it)))
    }

    fn component(&mut self, user: Instruction, vector: Instruction<'a>, index: u32) -> Option<Val> {
        self.descend(user, vector, &[index])?.pop().map(|it| it.0)
    }

    /// `whole`, and each part on the way down `path`, with their types.
    fn descend(
        &mut self,
        user: Instruction,
        whole: Instruction<'a>,
        path: &[u32],
    ) -> Option<Vec<(Val, Instruction<'a>)>> {
        let mut way = vec![(self.value(whole), whole.ty()?)];
        for &index in path {
            let (outer, ty) = way[way.len() - 1];
            let (operands, ty) = ([outer, self.index(index, user)], ty.part(Some(index))?);
            way.push((
                self.builder
                    .push(Operator::Extract, &operands, self.typed(user, Some(ty))),
                ty,
            ));
        }
        Some(way)
    }
}

/// The number of components of a value that is a vector.
fn width(value: Instruction) -> Option<u32> {
    let ty = value.ty().filter(|ty| ty.op() == Op::TypeVector)?;
    Some(ty.operand(1).min(WIDEST))
}
