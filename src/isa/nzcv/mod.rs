//! What ARM's instruction sets share: the flags N, Z, C and V, the conditions on them, pools of
//! literals, and the names that `.req` gives to registers.

mod aliases;
mod condition;
mod flags;
pub(crate) mod habits;
mod pools;

pub(crate) use aliases::Aliases;
pub(crate) use condition::{C, Condition, N, ORDERS, V, Z};
pub(crate) use flags::{Flags, Source};
pub(crate) use pools::Pools;
