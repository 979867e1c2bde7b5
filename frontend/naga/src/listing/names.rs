//! The names in a module, made safe and short enough for a listing.

use naga::{Expression, Handle, TypeInner};

use crate::handles::{Held, Holder};
use crate::index::{Arena, Body, Index};
use crate::spelling;

const MAX_NAME: usize = 60;

impl Index<'_> {
    /// The names of what `handles` name, so that a reader need not look them up.
    pub(super) fn names(&self, handles: Vec<Held>, body: Option<&Body>) -> String {
        let named = |held: Held| match held.arena {
            Arena::Expressions => Some(format!(
                "[{}] is {}",
                held.index,
                self.operand_name(held, body?)?
            )),
            _ => Some(self.name(held, body).unwrap_or_else(|| held.to_string())),
        };
        handles
            .into_iter()
            .filter_map(named)
            .take(4)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The name of an expression, or of the variable that it is.
    fn operand_name(&self, held: Held, body: &Body) -> Option<String> {
        self.name(held, Some(body)).or_else(|| {
            match body.function.expressions.try_get(held.handle()?).ok()? {
                expression @ (Expression::Constant(_)
                | Expression::Override(_)
                | Expression::GlobalVariable(_)
                | Expression::LocalVariable(_)
                | Expression::FunctionArgument(_)) => {
                    self.name(*expression.handles().first()?, Some(body))
                }
                _ => None,
            }
        })
    }

    /// A type by its handle, and by its name or its spelling where that is short.
    pub(super) fn ty(&self, handle: Handle<naga::Type>) -> String {
        match self.module.types.get_handle(handle) {
            Ok(naga::Type {
                name: None,
                inner:
                    inner @ (TypeInner::Scalar(_) | TypeInner::Vector { .. } | TypeInner::Matrix { .. }),
            }) => {
                format!(
                    "types{handle:?} {}",
                    spelling::ty(inner, |_| String::new(), |_| String::new())
                )
            }
            _ => self.titled(Held::new(Arena::Types, handle)),
        }
    }

    pub(super) fn titled(&self, held: Held) -> String {
        self.name(held, None)
            .map_or_else(|| held.to_string(), |name| format!("{held} {name}"))
    }

    pub(super) fn name(&self, held: Held, body: Option<&Body>) -> Option<String> {
        let (module, index) = (self.module, held.index as usize);
        let name = match held.arena {
            Arena::Types => module
                .types
                .get_handle(held.handle()?)
                .ok()?
                .name
                .as_deref(),
            Arena::Constants => module
                .constants
                .try_get(held.handle()?)
                .ok()?
                .name
                .as_deref(),
            Arena::Overrides => module
                .overrides
                .try_get(held.handle()?)
                .ok()?
                .name
                .as_deref(),
            Arena::GlobalVariables => module
                .global_variables
                .try_get(held.handle()?)
                .ok()?
                .name
                .as_deref(),
            Arena::Functions => module
                .functions
                .try_get(held.handle()?)
                .ok()?
                .name
                .as_deref(),
            Arena::EntryPoints => Some(&*module.entry_points.get(index)?.name),
            Arena::Arguments => body?.function.arguments.get(index)?.name.as_deref(),
            Arena::LocalVariables => body?
                .function
                .local_variables
                .try_get(held.handle()?)
                .ok()?
                .name
                .as_deref(),
            Arena::Expressions => body?
                .function
                .named_expressions
                .get(&held.handle()?)
                .map(String::as_str),
            Arena::GlobalExpressions | Arena::DiagnosticFilters => None,
        };
        name.filter(|name| !name.is_empty()).map(text)
    }
}

/// A name from the module, cut short and with nothing in it that a terminal would act on.
pub(super) fn text(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars().take(MAX_NAME + 1) {
        match c {
            '\'' | '"' => text.push(c),
            _ => text.extend(c.escape_debug()),
        }
    }
    shadelog_facts::abridge(&text, MAX_NAME)
}
