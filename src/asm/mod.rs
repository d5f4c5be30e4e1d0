//! What the assemblers share. It knows no mnemonic and does no I/O.
//!
//! An assembler takes `&mut` [`Sources`], to which it adds the files that are included, and
//! [`Options`]. It gives an [`Image`], or every [`Diagnostic`] that stands in the way.

mod diagnostic;
mod image;
pub mod limits;
mod source;

pub use diagnostic::{Diagnostic, Diagnostics, Severity, did_you_mean, nearest};
pub use image::{
    Image, Line, LineKind, Mnemonic, NameUse, Segment, SegmentKind, Symbol, SymbolKind,
};
pub use source::{FileId, Includes, Loc, Role, SourceFile, Sources, decode};

/// What an assembler gives: a program, or its errors in the order of the source.
pub type Assembled = Result<Image, Vec<Diagnostic>>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Names that nothing defines are listed in [`Image::undefined`], and are no error.
    pub allow_undefined: bool,
}
