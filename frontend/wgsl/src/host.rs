//! What a WESL module needs from the project around it.

use std::sync::Arc;

use shadelog_facts::Source;

/// Supplies flags, host constants and imported modules. The defaults suit a file that stands alone.
pub trait Host {
    /// Whether the flag `name` of `@if` is on.
    fn flag(&self, _name: &str) -> bool {
        false
    }

    /// The value of `constants::name`, and of the `override` of that name.
    fn constant(&self, _name: &str) -> Option<HostValue> {
        None
    }

    /// What `name` stands for, which nothing declares.
    fn undeclared(&self, name: &str) -> Undeclared {
        (self.constant(name)).map_or(Undeclared::Unknown(None), Undeclared::Value)
    }

    /// The module at `path` below `anchor`, as seen from the module `from`. An empty `path` below a
    /// package is its package module. The same file must always come back under the same name.
    ///
    /// The error says where the module was sought and how to map it, in words that follow
    /// "cannot resolve the import `a::b`: ".
    fn module(
        &self,
        _from: &Source,
        _anchor: Anchor,
        _path: &[&str],
    ) -> Result<Arc<Source>, String> {
        Err("this module stands alone".to_owned())
    }

    /// Whether the package `name` of the module `from` is simply not there, as one that is not
    /// installed. What comes from it is then unknown, and no fault.
    fn lacks_package(&self, _from: &Source, _name: &str) -> bool {
        false
    }

    /// Hears of a module, if there is one at this path, that only code under other flags imports.
    fn mention(&self, _from: &Source, _anchor: Anchor, _path: &[&str]) {}
}

/// What the host makes of a name that nothing declares.
#[derive(Clone, Debug, PartialEq)]
pub enum Undeclared {
    /// It gives the name this value.
    Value(HostValue),
    /// It adds a declaration that is not known, and will say so itself.
    Supplied,
    /// It is a fault, perhaps with advice.
    Unknown(Option<String>),
}

/// Where a module path starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor<'a> {
    /// `package::`, the root of the importing module's package.
    Package,
    /// `super::`, this many times. The first one is the folder of the importing module.
    Super(usize),
    /// A package by its name.
    Named(&'a str),
}

/// The value of a host constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostValue {
    /// A `bool`.
    Bool(bool),
    /// An abstract integer.
    Int(i64),
    /// An abstract float.
    Float(f64),
}
