//! Runs every invocation of a compute kernel, and watches for races.
//!
//! It reads WGSL with naga, so it shares nothing with what it referees. The invocations of a
//! workgroup take each statement in turn, and workgroups run one after another. That order decides
//! the results of a kernel that races, but not whether a race is seen.

mod expressions;
mod math;
mod memory;
pub mod random;
mod shadow;
mod statements;
mod subgroups;
mod value;

use std::collections::BTreeMap;

use naga::valid::{Capabilities, ValidationFlags, Validator};

/// A valid WGSL module.
pub struct Kernel {
    module: naga::Module,
    text: String,
}

/// What a buffer holds at first, by its variable's name and the indices down to a scalar. The
/// number is converted to the scalar's type.
pub type Input<'a> = &'a dyn Fn(&str, &[u32]) -> i64;

/// What the host and the device decide.
#[derive(Clone)]
pub struct Dispatch<'a> {
    /// The first compute entry point, if `None`.
    pub entry: Option<&'a str>,
    /// The workgroups along each axis.
    pub groups: [u32; 3],
    /// Subgroups are runs of this many invocations.
    pub subgroup_size: u32,
    /// The length of a variable's runtime-sized array.
    pub length: &'a dyn Fn(&str) -> u32,
    /// The contents of the buffers.
    pub input: Input<'a>,
    /// The overrides that do not have their defaults.
    pub overrides: &'a [(&'a str, i64)],
    /// If there are any, only their workgroups run, and only races between them are reported.
    pub watched: &'a [Invocation],
}

/// One run of the entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invocation {
    /// Its `workgroup_id`.
    pub group: [u32; 3],
    /// Its `local_invocation_index`.
    pub lane: u32,
}

/// What a dispatch did.
#[derive(Debug)]
pub struct Outcome {
    /// One for each scalar or vector, and pair of places in the text.
    pub races: Vec<Race>,
    /// The bits of each scalar that was stored to a buffer, by variable and indices.
    pub stored: BTreeMap<(String, Vec<u32>), u32>,
    /// Whether an index was out of range. Such a load gives zero, and such a store does nothing.
    pub left_range: bool,
}

/// Two accesses that nothing orders.
#[derive(Debug)]
pub struct Race {
    /// The name of the variable.
    pub variable: String,
    /// The indices down to the scalar or the vector.
    pub path: Vec<u32>,
    /// Who made each, and on which line.
    pub accesses: [(Invocation, u32); 2],
    /// Whether it is only an `atomicStore` against an atomic update.
    pub is_atomic: bool,
}

/// Why a dispatch has no outcome.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    /// Only some invocations of a workgroup reached a barrier.
    Divergent,
    /// It ran for too long.
    Endless,
    /// The interpreter lacks this.
    Unsupported(String),
}

impl Default for Dispatch<'_> {
    fn default() -> Self {
        Self {
            entry: None,
            groups: [1; 3],
            subgroup_size: 32,
            length: &|_| 1 << 20,
            input: &|_, path| {
                path.iter()
                    .fold(3, |all, &it| (all * 7 + i64::from(it)) % 13)
            },
            overrides: &[],
            watched: &[],
        }
    }
}

impl Kernel {
    /// Parses and validates `text`, or gives naga's message.
    pub fn new(text: &str) -> Result<Self, String> {
        // naga has subgroups, but refuses the directive.
        let text = text.replace("enable subgroups;", "");
        let module = naga::front::wgsl::parse_str(&text).map_err(|it| it.emit_to_string(&text))?;
        let flags = ValidationFlags::all() - ValidationFlags::CONTROL_FLOW_UNIFORMITY;
        let validated = Validator::new(flags, Capabilities::all()).validate(&module);
        validated.map_err(|it| it.emit_to_string(&text))?;
        Ok(Self { module, text })
    }

    /// Runs one dispatch.
    pub fn run(&self, dispatch: &Dispatch) -> Result<Outcome, Fault> {
        statements::Machine::run(self, dispatch)
    }
}

fn unsupported<T>(what: impl std::fmt::Debug) -> Result<T, Fault> {
    Err(Fault::Unsupported(format!("{what:?}")))
}
