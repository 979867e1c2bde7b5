//! The schema as Rust: an id type for each kind of node, an enum for each kind of word, and a
//! writer on [`Facts`] for each relation.

use crate::{Facts, Symbol};

/// The text of the schema: the files of `schema/`, joined.
pub const SCHEMA: &str = include_str!(concat!(env!("OUT_DIR"), "/schema.dl"));

/// Anything in a module that a finding can point at. Ids are dense, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(pub u32);

macro_rules! node_subtype {
    ($name:ident) => {
        #[doc = concat!("A node of the schema's type `", stringify!($name), "`.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub Node);

        impl From<$name> for Node {
            fn from(id: $name) -> Node {
                id.0
            }
        }
    };
}

// A word's discriminant is its symbol, as every table of symbols starts with `WORDS`.
macro_rules! word_type {
    ($name:ident: $($variant:ident = $symbol:literal)*) => {
        #[doc = concat!("A value of the schema's type `", stringify!($name), "`.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = stringify!($variant)] $variant = $symbol,)*
        }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The value as rules spell it.
            pub fn word(self) -> &'static str {
                WORDS[self as usize]
            }

            /// The value that rules spell as `word`.
            pub fn from_word(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.word() == word)
            }
        }
    };
}

macro_rules! relations {
    ($($variant:ident $name:literal $arity:literal)*) => {
        /// A relation of the schema.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Relation {
            $(#[doc = $name] $variant,)*
        }

        impl Relation {
            /// Every relation, in the order of the schema.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that rules use.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// The number of columns.
            pub fn arity(self) -> usize {
                [$($arity),*][self as usize]
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/schema.rs"));

impl Relation {
    /// The relations of the model, which are declared together.
    pub fn of_model() -> &'static [Self] {
        &Self::ALL[Self::Block as usize..=Self::BarrierMemory as usize]
    }
}
