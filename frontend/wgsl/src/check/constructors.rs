//! Calls of types: zero values, conversions, and values made of their parts.

use shadelog_facts::{Counted, Purpose};

use super::Checker;
use super::calls::CallSite;
use super::constants::{Arithmetic, Lanes, Outcome, ValueId};
use super::conversions::Use;
use super::generators::Generator;
use super::misfit::{Asker, Misfit, Wanted};
use super::names::Resolved;
use super::overloads::{Bindings, table};
use super::program::{ExprInfo, Meaning};
use super::types::{Length, Scalar, Shape, Type, TypeId, UNKNOWN};

/// A type, and the value if it is a constant.
type Made = (TypeId, Option<ValueId>);

impl Checker<'_> {
    /// `None` if the type is unknown.
    pub(super) fn construct(&mut self, site: CallSite, callee: Resolved) -> Option<ExprInfo> {
        let (ty, value) = match (callee, site.template.is_empty()) {
            (Resolved::Generator(_, Generator::Vector(rows)), true) => {
                self.numeric(site, (1, rows), None)?
            }
            (Resolved::Generator(_, Generator::Matrix(columns, rows)), true) => {
                self.numeric(site, (columns, rows), None)?
            }
            (Resolved::Generator(_, Generator::Array), true) => self.inferred_array(site)?,
            _ => {
                let ty = self.specified(site.callee, callee, site.template);
                (ty, self.written(site, ty))
            }
        };
        (ty != UNKNOWN).then_some(ExprInfo {
            meaning: Meaning::Construct,
            ..ExprInfo::plain(ty, site.class, value.filter(|_| !self.cx.is_unevaluated))
        })
    }

    fn written(&mut self, site: CallSite, ty: TypeId) -> Option<ValueId> {
        let types = &self.out.types;
        if !types.is_constructible(ty) {
            self.out.misfits.push(Misfit::Unconstructible(site.id));
            return None;
        }
        let parts: Vec<_> = match (types.all[ty], types.shape(ty)) {
            (Type::Unknown | Type::Cooperative(_), _) => return None,
            (_, shape) if site.arguments.is_empty() => return Some(self.out.values.zero(shape)),
            (_, Some(shape)) => {
                return self
                    .numeric(site, (shape.columns, shape.rows), Some(shape.scalar))?
                    .1;
            }
            (Type::Array(element, Length::Fixed(count)), _) => {
                self.count_parts(site, count as usize)?;
                return self.elements(site, element);
            }
            (Type::Struct(record), _) => {
                let fields = types.records[record].fields();
                self.count_parts(site, fields.len())?;
                let member = |(field, &argument)| {
                    let ty = self.out.types.fields[field].ty;
                    self.coerce(argument, ty, Purpose::Member, Asker::Field(field))
                };
                fields.zip(site.arguments).map(member).collect()
            }
            _ => return None,
        };
        self.composed(parts)
    }

    fn count_parts(&mut self, site: CallSite, wanted: usize) -> Option<()> {
        if site.arguments.len() == wanted {
            return Some(());
        }
        self.out.misfits.push(Misfit::Count {
            at: Asker::Expr(site.id),
            name: self.callee_text(site.id),
            counted: Counted::Arguments,
            given: site.arguments.len(),
            wanted: (wanted, wanted),
        });
        None
    }

    fn elements(&mut self, site: CallSite, element: TypeId) -> Option<ValueId> {
        let convert = |&id| self.coerce(id, element, Purpose::Element, Asker::Expr(site.id));
        let parts = site.arguments.iter().map(convert).collect();
        self.composed(parts)
    }

    fn composed(&mut self, parts: Vec<Option<ValueId>>) -> Option<ValueId> {
        let parts = parts.into_iter().collect::<Option<Vec<_>>>()?;
        Some(self.out.values.composite(&parts))
    }

    /// `array(…)`, whose elements have the type that all the arguments convert to.
    fn inferred_array(&mut self, site: CallSite) -> Option<Made> {
        let Some(&first) = site.arguments.first() else {
            self.count_parts(site, 1);
            return None;
        };
        let mut element = self.out.exprs[first].ty;
        for &argument in site.arguments {
            let own = self.out.exprs[argument].ty;
            let Some(common) = self.out.types.common(element, own) else {
                let by = Asker::Expr(site.id);
                self.mismatch(argument, Purpose::Element, by, Wanted::Type(element));
                return None;
            };
            element = Some(common).filter(|&common| common != UNKNOWN)?;
        }
        if !self.out.types.is_constructible(element) {
            let wanted = "a type whose values can be copied";
            self.mismatch(first, Purpose::Element, Asker::Expr(site.id), wanted);
            return None;
        }
        // No argument is abstract beside one that is not a constant, as that is concrete.
        let length = Length::Fixed(site.arguments.len() as u32);
        let ty = self.out.types.intern(Type::Array(element, length));
        Some((ty, self.elements(site, element)))
    }

    /// A scalar, a vector or a matrix, with the scalar type that is written, if one is.
    fn numeric(
        &mut self,
        site: CallSite,
        (columns, rows): (u8, u8),
        scalar: Option<Scalar>,
    ) -> Option<Made> {
        let (overloads, matrix) = match (columns, rows) {
            (1, 1) => (table::SCALAR_CONSTRUCTOR, None),
            (1, _) if site.arguments.is_empty() => {
                let ty = self.out.types.vector(rows, Scalar::AbstractInt);
                return Some((ty, Some(self.out.values.zero(self.out.types.shape(ty)))));
            }
            (1, _) => (table::VECTOR_CONSTRUCTORS[usize::from(rows) - 2], None),
            _ => (table::MATRIX_CONSTRUCTOR, Some((columns, rows))),
        };
        let applied = self.apply(&Use {
            user: Asker::Expr(site.id),
            operator: None,
            overloads,
            template: None,
            given: Bindings::given(matrix, scalar),
            arguments: site.arguments,
            class: site.class,
        })?;
        if applied.values[..site.arguments.len()].contains(&None) {
            return Some((applied.ty, None));
        }
        let shape: Shape = self.out.types.shape(applied.ty)?;
        let to = Arithmetic(shape.scalar);
        let given = site.arguments.iter().enumerate();
        let lanes: Outcome<Lanes> = given
            .filter_map(|(position, &id)| self.operand(&applied, position, id))
            .flat_map(|part| {
                (0..part.lanes.len()).map(move |n| to.convert(part.lanes[n], part.shape.scalar))
            })
            .collect();
        let lanes = lanes.map(|lanes| (0..shape.lanes()).map(|n| lanes.spread(n)).collect());
        Some((applied.ty, self.assembled(site.id, lanes, applied.ty)))
    }
}
