//! The values that the host gives to overrides.

use super::Checker;
use super::constants::{Arithmetic, Value, ValueId};
use super::types::{Scalar, TypeId};
use crate::HostValue;
use crate::fault::Fault;
use crate::syntax::ast::Ident;

impl Checker<'_> {
    /// The value that the pipeline sets the override `name` to, as one of its type `ty`.
    pub(super) fn overridden(&mut self, name: Ident, ty: TypeId) -> Option<ValueId> {
        let to = self.out.types.scalar(ty)?;
        let (value, from) = match self.host.constant(self.name(name.name))? {
            HostValue::Bool(on) => (Value::Int(on.into()), Scalar::AbstractInt),
            HostValue::Int(number) => (Value::Int(number), Scalar::AbstractInt),
            HostValue::Float(number) => (Value::Float(number), Scalar::AbstractFloat),
        };
        let Ok(converted) = Arithmetic(to).convert(value, from) else {
            let message = format!(
                "the define `{}` does not fit the type of this override",
                self.name(name.name)
            );
            self.report(Fault::new(name.span, message));
            return None;
        };
        Some(self.out.values.all.push(converted))
    }
}
