//! The ways to write a term.

use super::{Column, ConstructorData, Form, Program, Type};

/// The form of a record, one branch of an algebraic type, or a functor.
#[derive(Clone, Copy)]
pub struct Constructor<'p> {
    program: &'p Program,
    pub(crate) id: u32,
    data: &'p ConstructorData,
}

impl<'p> Constructor<'p> {
    pub(crate) fn new(program: &'p Program, id: u32) -> Self {
        Self {
            program,
            id,
            data: &program.data.constructors[id],
        }
    }

    /// The name of a branch, without its `$`. A record has none.
    pub fn name(self) -> Option<&'p str> {
        (self.data.form != Form::Record).then(|| self.program.str(self.data.name))
    }

    /// The type of what it makes.
    pub fn of(self) -> Type<'p> {
        Type::new(self.program, self.data.of)
    }

    /// Its doc comment.
    pub fn doc(self) -> &'p str {
        self.program.str(self.data.doc)
    }

    /// Its fields.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Column<'p>> + Clone {
        Column::all(self.program, self.data.fields)
    }

    /// Its name and fields, as they are declared.
    pub fn signature(self) -> String {
        let fields = Column::list(self.fields());
        match self.name() {
            Some(name) => format!("{name} {{{fields}}}"),
            None => format!("[{fields}]"),
        }
    }
}
