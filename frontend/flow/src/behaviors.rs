//! The specification's behavior analysis, in its smallest part.

use shadelog_facts::Behavior;

/// The ways in which a statement can end.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Behaviors(u8);

impl Behaviors {
    /// It never ends.
    pub const NONE: Self = Self(0);
    /// It goes on to the next statement.
    pub const NEXT: Self = Self(1);
    /// It leaves its loop or switch.
    pub const BREAK: Self = Self(2);
    /// It starts the next round of its loop.
    pub const CONTINUE: Self = Self(4);
    /// It leaves its function.
    pub const RETURN: Self = Self(8);

    /// Whether it shares a way with `other`.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The ways of either.
    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Those of one statement followed by another.
    pub fn then(self, next: Self) -> Self {
        if self.has(Self::NEXT) {
            self.without(Self::NEXT).with(next)
        } else {
            self
        }
    }

    /// As seen from outside the switch that catches `break`.
    pub fn caught(self) -> Self {
        if self.has(Self::BREAK) {
            self.without(Self::BREAK).with(Self::NEXT)
        } else {
            self
        }
    }

    /// Those of a loop whose rounds can end in these ways.
    pub fn looped(self) -> Self {
        self.without(Self::NEXT.with(Self::CONTINUE)).caught()
    }
}

impl From<Behavior> for Behaviors {
    fn from(behavior: Behavior) -> Self {
        match behavior {
            Behavior::Next => Self::NEXT,
            Behavior::Break => Self::BREAK,
            Behavior::Continue => Self::CONTINUE,
            Behavior::Return => Self::RETURN,
        }
    }
}
