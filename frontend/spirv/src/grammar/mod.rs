//! Which operands each instruction takes. The reader, the assembler and the listing all walk an
//! instruction with [`Expected`], so they cannot disagree.

pub mod enumerant;
pub mod number;

use std::ops::Range;

pub use rspirv::grammar::OperandKind as Kind;
use rspirv::grammar::opencl_debuginfo_100::ExtOperandKind as DebugKind;
use rspirv::grammar::{LogicalOperand, OperandQuantifier as Quantifier};

include!(concat!(env!("OUT_DIR"), "/forms.rs"));

/// The operands that an instruction may still have.
#[derive(Default)]
pub struct Expected {
    /// The next operand is last.
    stack: Vec<LogicalOperand>,
}

impl Expected {
    /// Starts on the operands of `form`.
    pub fn start(&mut self, form: &Form) {
        self.stack.clear();
        self.push(form.operands());
    }

    /// The kind of the next operand, if the instruction cannot end before it.
    pub fn required(&self) -> Option<Kind> {
        let next = self.stack.last()?;
        (next.quantifier == Quantifier::One).then_some(next.kind)
    }

    /// Moves past the next operand, and gives its kind.
    pub fn take(&mut self) -> Option<Kind> {
        let next = self.stack.pop()?;
        if next.quantifier == Quantifier::ZeroOrMore {
            self.stack.push(next.clone());
        }
        let (first, second) = match next.kind {
            Kind::PairLiteralIntegerIdRef => (Kind::LiteralContextDependentNumber, Kind::IdRef),
            Kind::PairIdRefLiteralInteger => (Kind::IdRef, Kind::LiteralInteger),
            Kind::PairIdRefIdRef => (Kind::IdRef, Kind::IdRef),
            single => return Some(single),
        };
        self.stack.push(LogicalOperand {
            kind: second,
            quantifier: Quantifier::One,
        });
        Some(first)
    }

    /// Expects the operands that the value `word` of the operand just taken brings with it. `set`
    /// is the set of an extended instruction. Fails if `kind` has no such value.
    pub fn follow(&mut self, kind: Kind, word: u32, set: Set) -> Option<()> {
        match kind {
            // The operands of any other set are ids, as the core grammar has it.
            Kind::LiteralExtInstInteger if set.has_grammar() => self.start(set.form(word)?),
            Kind::LiteralSpecConstantOpInteger => {
                let operands = Set::CORE.form(word)?.operands();
                let [result_type, _result, rest @ ..] = operands else {
                    return None;
                };
                (result_type.kind == Kind::IdResultType).then(|| self.push(rest))?;
            }
            _ if enumerant::is_enumerated(kind) => self.push(&enumerant::parameters(kind, word)?),
            _ => {}
        }
        Some(())
    }

    fn push(&mut self, operands: &[LogicalOperand]) {
        self.stack.extend(operands.iter().rev().cloned());
    }
}

/// Whether an operand of this kind refers to an id, other than as the result or its type.
pub fn is_use(kind: Kind) -> bool {
    matches!(kind, Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics)
}

/// An operand's kind, as words that a message can use.
pub fn noun(kind: Kind) -> String {
    match kind {
        Kind::IdResultType => "result type".into(),
        Kind::IdResult => "result id".into(),
        Kind::LiteralString => "string".into(),
        Kind::LiteralInteger | Kind::LiteralFloat | Kind::LiteralContextDependentNumber => {
            "number".into()
        }
        Kind::LiteralExtInstInteger => "extended instruction".into(),
        Kind::LiteralSpecConstantOpInteger => "operation".into(),
        Kind::OpenclDebuginfo100(kind) => format!("{kind:?}"),
        _ if is_use(kind) => "id".into(),
        _ => format!("{kind:?}"),
    }
}

/// The grammar of one instruction.
pub struct Form {
    set: u8,
    number: u16,
    name: Range<u16>,
    operands: Range<u16>,
}

impl Form {
    /// The opcode, or the number within an extended set.
    pub fn number(&self) -> u32 {
        self.number.into()
    }

    /// The name, without `Op`.
    pub fn name(&self) -> &'static str {
        &NAMES[self.name.start.into()..self.name.end.into()]
    }

    /// Whether the instruction defines an id.
    pub fn has_result(&self) -> bool {
        self.operands().iter().any(|o| o.kind == Kind::IdResult)
    }

    fn operands(&self) -> &'static [LogicalOperand] {
        &OPERANDS[self.operands.start.into()..self.operands.end.into()]
    }
}

/// The core instructions, or a set that `OpExtInstImport` names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Set {
    /// `None` for a set that the tables do not have.
    number: Option<u8>,
    non_semantic: bool,
}

impl Set {
    pub const CORE: Self = Self::semantic(Some(0));
    // The numbers are places in the list of sets in `build.rs`.
    pub const GLSL: Self = Self::semantic(Some(1));
    pub const UNKNOWN: Self = Self::semantic(None);
    pub const SHADER_DEBUG_INFO: Self = Self {
        number: Some(2),
        non_semantic: true,
    };

    const fn semantic(number: Option<u8>) -> Self {
        Self {
            number,
            non_semantic: false,
        }
    }

    /// The set that is imported as `name`. Some names end in a version.
    pub fn named(name: &str) -> Self {
        let known = (1..)
            .zip(SETS.split(' '))
            .find(|(_, set)| name.starts_with(set));
        Self {
            number: known.map(|(number, _)| number),
            non_semantic: name.starts_with("NonSemantic."),
        }
    }

    /// Whether the set only describes the source, and so uses nothing that it mentions.
    pub fn is_debug_info(self) -> bool {
        matches!(self.number, Some(2..=4))
    }

    /// Whether the set's instructions have no effect on what the module computes.
    pub fn is_inert(self) -> bool {
        self.non_semantic || self.is_debug_info()
    }

    fn has_grammar(self) -> bool {
        self.number.is_some() && !self.non_semantic
    }

    /// The instruction that has `number`.
    pub fn form(self, number: u32) -> Option<&'static Form> {
        let key = (self.number?, u16::try_from(number).ok()?);
        let found = FORMS.binary_search_by_key(&key, |form| (form.set, form.number));
        found.ok().map(|index| &FORMS[index])
    }

    /// The instruction called `name`, or once called so under another vendor's suffix.
    pub fn form_named(self, name: &str) -> Option<&'static Form> {
        let form = |&index: &u16| &FORMS[usize::from(index)];
        let key = (self.number?, name);
        match BY_NAME.binary_search_by_key(&key, |i| (form(i).set, form(i).name())) {
            Ok(found) => Some(form(&BY_NAME[found])),
            Err(_) => {
                let stem = Some(enumerant::stem(name)).filter(|&stem| stem != name)?;
                self.forms()
                    .find(|form| enumerant::stem(form.name()) == stem)
            }
        }
    }

    /// Every instruction of the set.
    pub fn forms(self) -> impl Iterator<Item = &'static Form> {
        FORMS
            .iter()
            .filter(move |form| Some(form.set) == self.number)
    }
}
