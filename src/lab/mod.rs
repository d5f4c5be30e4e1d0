//! Reads and validates a lab's spec into plain types. It knows nothing of how anything runs.

mod budget;
mod caches;
mod devices;
mod error;
mod expect;
mod failing;
#[cfg(feature = "host")]
mod find;
mod hardware;
mod linked;
mod load;
mod normalise;
mod nulls;
mod origin;
mod pipeline;
mod random;
mod rewrite;
mod shrink;
mod spanned;
mod spec;
mod test;
mod text;
mod validate;
mod value;
mod value_syntax;
mod wording;

pub use budget::{Allowance, Amount};
pub(crate) use budget::{Budget, Slope};
pub(crate) use devices::Drawing;
pub use error::{LabError, Mistake};
pub(crate) use expect::{Expect, Part};
#[cfg(feature = "host")]
pub use find::{all_labs, course_labs};
pub(crate) use hardware::Hardware;
pub use hardware::Limits;
pub(crate) use linked::{Linked, Node, Shape};
pub use load::{Lab, SourceFile};
pub use origin::{Origin, Shelf};
pub use random::{Draws, Generator, Random, Slot};
pub use shrink::shrink;
pub(crate) use spanned::Named;
pub use spanned::{Span, Spanned};
pub use spec::{Convention, Rules, schema};
pub(crate) use spec::{FORMAT, Spec};
pub(crate) use test::Frozen;
pub use test::{Step, Test};
pub use value::{Form, Value, Width};
pub(crate) use wording::{Numeral, Pattern, Wording};
#[cfg(feature = "host")]
pub(crate) use {find::read, text::parse_toml};
