//! What the assemblers share. It knows no mnemonic and does no I/O.
//!
//! An assembler takes `&mut` [`Sources`], to which it adds the files that are included, and
//! [`Options`]. It gives an [`Analysis`]: an [`Image`], however partial, and every [`Diagnostic`].
//! There are three ways to write one, each built on the one before:
//!
//! 1. Make an [`Image`] by hand, and tell the sources each unit's [`outline::Notation`].
//! 2. Parse lines yourself, and drive a [`Builder`]:
//!    - `begin_unit` for each unit, and `begin_statement` for each statement;
//!    - `switch_section`, `define_label`, `define_constant`, `set_global`;
//!    - `mark` to enter a statement in the line table, and then `bytes`, `integer`, `fill`, or
//!      `defer` for an instruction that needs addresses (a [`Deferred`]);
//!    - `reference`, `statement_start` and `section_start` for the leaves of an [`Expr`], which
//!      [`parse_expr`] puts together, and `try_constant` for its value so far;
//!    - `error` for a statement's [`Problem`], until `should_stop`; and lastly `finish`.
//! 3. Implement [`gnu::Target`], and call [`gnu::assemble`]. Labels, directives, macros, includes
//!    and the notation are done for you, and each instruction comes as a [`gnu::Statement`].
//!
//! Each unit has its own names. One that it does not define is looked for in `support`, then in
//! the submission's other files, and lastly among those that the ISA supplies.

mod analysis;
mod builder;
mod conditions;
mod diagnostic;
mod expr;
mod expr_parser;
pub(crate) mod gnu;
mod image;
pub mod limits;
pub mod outline;
mod problem;
mod references;
mod source;
mod span;

pub use analysis::{Analysis, Assembled};
pub use builder::{Builder, Layout, Padding, Place};
pub(crate) use builder::{Deferred, SectionKind};
pub(crate) use conditions::Conditions;
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use diagnostic::{Diagnostics, did_you_mean, did_you_mean_if};
pub use expr::{Base, Value};
pub(crate) use expr::{BinaryOp, Expr, SectionId, SymbolId, UnaryOp};
pub use expr_parser::Operand;
pub(crate) use expr_parser::{ExprTokens, Infix, parse_expr};
pub(crate) use image::packed;
pub use image::{Image, Line, Mnemonic, SegmentKind, SymbolKind};
pub(crate) use image::{LineKind, NameUse, Segment, Symbol};
pub(crate) use problem::Parsed;
pub use problem::{Origin, Problem, shown};
pub(crate) use references::Definition;
pub use references::{Meaning, Reference};
pub(crate) use source::Graft;
pub use source::{FileId, Includes, Loc, Role, SourceFile, Sources, file_name};
pub use span::Span;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Names that nothing defines are listed in [`Image::undefined`], and are no error.
    pub allow_undefined: bool,
    /// The analysis gets each file's outline, and the definitions and uses of names.
    pub detail: bool,
}
