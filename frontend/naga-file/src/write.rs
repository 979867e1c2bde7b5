//! From a module to text that reads back as the same module.

use naga::{Expression, Literal};

use crate::{BRACKETS_PER_BLOCK, Encoding, FileError, Ir, functions, with_stack};

/// Blocks nested deeper than this are not indented, or the text would grow with the square of the
/// depth.
const MAX_INDENTED: usize = 32;

impl Ir {
    /// The module as text.
    pub fn write(&self, encoding: Encoding) -> Result<String, FileError> {
        let text = with_stack(BRACKETS_PER_BLOCK * self.nesting, || match encoding {
            Encoding::Ron => self.to_ron(),
            Encoding::Json => self.to_json(),
        });
        Ok(text? + "\n")
    }

    fn to_ron(&self) -> Result<String, FileError> {
        let layout = ron::ser::PrettyConfig::new()
            .new_line("\n")
            .depth_limit(2 * MAX_INDENTED);
        let options = ron::Options::default().without_recursion_limit();
        let text = options.to_string_pretty(&self.module, layout);
        text.map_err(|error| FileError::new(format!("RON cannot hold this module: {error}"), None))
    }

    fn to_json(&self) -> Result<String, FileError> {
        let refusal = |reason: &dyn std::fmt::Display| {
            let message = format!("JSON cannot hold this module: {reason}");
            FileError::new(message, Some("write it to a `.ron` file"))
        };
        // serde_json would write `null` for these, and then refuse to read it.
        let arenas = functions(self)
            .map(|f| &f.expressions)
            .chain([&self.global_expressions]);
        if arenas
            .flat_map(|arena| arena.iter())
            .any(|(_, e)| is_not_finite(e))
        {
            return Err(refusal(&"a literal is infinite or not a number"));
        }
        let text = if self.nesting > MAX_INDENTED {
            serde_json::to_string(&self.module)
        } else {
            serde_json::to_string_pretty(&self.module)
        };
        text.map_err(|error| refusal(&error))
    }
}

fn is_not_finite(expression: &Expression) -> bool {
    match *expression {
        Expression::Literal(Literal::F32(value)) => !value.is_finite(),
        Expression::Literal(Literal::F64(value) | Literal::AbstractFloat(value)) => {
            !value.is_finite()
        }
        _ => false,
    }
}
