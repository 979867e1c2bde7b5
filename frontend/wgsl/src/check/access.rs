//! Parts of values and of memory: elements, members and swizzles.

use shadelog_facts::{Failure, Purpose, SwizzleFault, Symbol};

use super::Checker;
use super::constants::{Arithmetic, Value, ValueId};
use super::misfit::{Asker, Misfit};
use super::program::{Class, ExprInfo, View};
use super::types::{Length, Scalar, Type, TypeId, UNKNOWN};
use crate::fault::{Fault, excerpt};
use crate::span::Span;
use crate::syntax::ast::{ExprId, ExprKind};

const LETTERS: &[u8; 8] = b"xyzwrgba";

/// The lane that a letter of a swizzle picks.
pub(crate) fn lane(letter: u8) -> Option<usize> {
    Some(LETTERS.iter().position(|&known| known == letter)? % 4)
}

impl Checker<'_> {
    /// Checks what stands before `[` or `.`, where a pointer stands for its memory.
    fn base(&mut self, id: ExprId) -> ExprInfo {
        let base = self.expr(id);
        match self.out.types.all[base.ty] {
            Type::Pointer(_, pointee, _) => ExprInfo::reference(pointee, base.view),
            _ => base,
        }
    }

    /// The part of `base` that has the type `ty`, and that is at `position` if that is known.
    fn part(&mut self, base: ExprInfo, ty: TypeId, position: Option<usize>) -> ExprInfo {
        if base.class == Class::Reference {
            let view = base.view.map(|view| View {
                is_whole: false,
                ..view
            });
            return ExprInfo::reference(ty, view);
        }
        let value = (base.value.zip(position)).and_then(|(whole, n)| self.part_value(whole, ty, n));
        ExprInfo::plain(ty, base.class, value)
    }

    fn part_value(&mut self, whole: ValueId, ty: TypeId, position: usize) -> Option<ValueId> {
        let values = &mut self.out.values;
        match values.all[whole] {
            _ if ty == UNKNOWN || self.cx.is_unevaluated => None,
            Value::Zero => Some(values.zero(self.out.types.shape(ty))),
            _ => values.parts(whole)?.get(position).copied(),
        }
    }

    pub(super) fn index(&mut self, id: ExprId, base_id: ExprId, index: ExprId) -> ExprInfo {
        let (mut base, class) = (self.base(base_id), self.value(index).class);
        if base.class != Class::Reference {
            if class != Class::Const {
                (base.ty, base.value) = (self.concretize(base_id).0, None);
            }
            base.class = base.class.join(class);
        }
        let (element, length) = match self.out.types.all[base.ty] {
            Type::Vector(count, inner) | Type::Matrix(count, inner) => {
                (inner, Length::Fixed(count.into()))
            }
            Type::Array(inner, length) | Type::BindingArray(inner, length) => (inner, length),
            _ => {
                let wanted = "an array, a vector or a matrix";
                self.mismatch(base_id, Purpose::Indexed, Asker::Expr(id), wanted);
                (UNKNOWN, Length::Runtime)
            }
        };
        let position = self.position(id, index, length);
        self.part(base, element, position)
    }

    /// The value of the checked `index`, if it is a constant within `length`.
    fn position(&mut self, id: ExprId, index: ExprId, length: Length) -> Option<usize> {
        let (ty, value) = self.concretize(index);
        if !self.out.types.is_integer(ty) {
            self.mismatch(index, Purpose::Index, Asker::Expr(id), "an integer");
            return None;
        }
        let position = self.out.values.int(value?)?;
        let end = match length {
            Length::Fixed(count) => count.into(),
            _ => i64::MAX,
        };
        let outcome = match position {
            0.. if position < end => Ok(position as usize),
            _ => Arithmetic(Scalar::I32).fail(Failure::Bounds, position.to_string()),
        };
        self.evaluated(index, outcome)
    }

    pub(super) fn member(&mut self, id: ExprId, base_id: ExprId, name: Symbol) -> ExprInfo {
        let base = self.base(base_id);
        let (types, text) = (&self.out.types, self.facts.symbols().text(name));
        let end = self.out.ast.exprs[id].span.end;
        let lacking = |what: String| {
            let span = Span::new(end - text.len() as u32, end);
            Fault::new(span, format!("{what} `{}`", excerpt(text)))
        };
        let fault = match types.all[base.ty] {
            Type::Unknown => None,
            Type::Struct(record) => match types.field(record, name) {
                Some((position, field)) => return self.part(base, field.ty, Some(position)),
                None => self.has_room().then(|| {
                    let record = types.records[record];
                    let fields = record.fields();
                    let names = fields.map(|field| self.name(types.fields[field].name));
                    lacking(format!("`{}` has no member", self.name(record.name)))
                        .suggest(text, names)
                }),
            },
            Type::Vector(size, scalar) => {
                let mut lanes = [0; 4];
                let mut letters = text.bytes().enumerate();
                let fits = letters.all(|(n, letter)| {
                    let picked = lane(letter).filter(|&lane| lane < size.into());
                    lanes
                        .get_mut(n)
                        .zip(picked)
                        .map(|(slot, lane)| *slot = lane)
                        .is_some()
                });
                if fits {
                    let (count, is_colour) = (text.len(), |letter| letter < b'w');
                    if text.bytes().any(is_colour) && !text.bytes().all(is_colour) {
                        (self.out.misfits).push(Misfit::Swizzle(id, SwizzleFault::Mixed));
                    }
                    return self.swizzled(base, size, scalar, &lanes[..count]);
                }
                Some(lacking(format!("a `vec{size}` has no component")))
            }
            _ => Some(lacking(
                "only structs and vectors have members such as".to_owned(),
            )),
        };
        fault.into_iter().for_each(|fault| self.report(fault));
        self.part(base, UNKNOWN, None)
    }

    fn swizzled(&mut self, base: ExprInfo, size: u8, scalar: TypeId, lanes: &[usize]) -> ExprInfo {
        if let [only] = *lanes {
            return self.part(base, scalar, Some(only));
        }
        let ty = (self.out.types).intern(Type::Vector(lanes.len() as u8, scalar));
        let mut info = self.part(base, ty, None);
        // Tint takes a store to all components for a store to the vector.
        if (0..size.into()).all(|lane| lanes.contains(&lane)) {
            info.view = base.view;
        }
        info.value = base.value.and_then(|whole| {
            let parts = lanes.iter().map(|&n| self.part_value(whole, scalar, n));
            let parts = parts.collect::<Option<Vec<_>>>()?;
            Some(self.out.values.composite(&parts))
        });
        info
    }

    /// The vector, or the pointer to one, of which the checked expression `id` is a swizzle, with
    /// the swizzle's letters.
    fn swizzle_of(&self, id: ExprId) -> Option<(ExprId, &str)> {
        let ExprKind::Member(base, letters) = self.out.ast.exprs[id].kind else {
            return None;
        };
        let types = &self.out.types;
        let ty = match types.all[self.out.exprs[base].ty] {
            Type::Pointer(_, pointee, _) => types.all[pointee],
            other => other,
        };
        matches!(ty, Type::Vector(..)).then(|| (base, self.name(letters)))
    }

    /// Whether a store to the checked expression `target` goes to one component twice.
    pub(super) fn repeats_component(&self, target: ExprId) -> bool {
        let Some(Type::Vector(size, _)) = Some(self.out.types.all[self.out.exprs[target].ty])
        else {
            return false;
        };
        let (mut lanes, mut rest) = ([0, 1, 2, 3], target);
        let lanes = &mut lanes[..size.into()];
        while let Some((base, letters)) = self.swizzle_of(rest) {
            for picked in lanes.iter_mut() {
                *picked = letters
                    .as_bytes()
                    .get(*picked)
                    .copied()
                    .and_then(lane)
                    .unwrap_or(0);
            }
            rest = base;
        }
        (1..lanes.len()).any(|n| lanes[..n].contains(&lanes[n]))
    }

    /// Whether the checked expression `id` is a component of a swizzle of several.
    pub(super) fn is_within_swizzle(&self, id: ExprId) -> bool {
        match self.out.ast.exprs[id].kind {
            ExprKind::Member(base, _) | ExprKind::Index(base, _) => self.swizzle_of(base).is_some(),
            _ => false,
        }
    }
}
