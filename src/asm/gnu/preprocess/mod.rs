//! What C's preprocessor and m4 would have done before the assembler saw a line.

mod conditions;
mod cpp;
mod m4;
mod phrases;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::conditions::Spelling;
use self::phrases::Phrase;
use super::driver::{Driver, Lines};
use crate::asm::{Conditions, FileId, Origin};

#[derive(Default)]
pub(super) struct Preprocessor {
    phrases: FxHashMap<Box<[u8]>, Rc<Phrase>>,
    /// The names that `#define` gave no value.
    switches: FxHashSet<Box<[u8]>>,
    /// Apart from those of `.if`, since these hold inside a macro's body too.
    pub conditions: Conditions,
    spellings: FxHashMap<FileId, Spelling>,
}

impl Driver<'_> {
    /// Acts on `line`, which starts `text`, if it is meant for a preprocessor. It gives how much
    /// of `text` the assembler must pass over.
    #[inline]
    pub(super) fn preprocess(
        &mut self,
        text: &[u8],
        line: &[u8],
        origin: Origin,
        lines: Lines,
    ) -> usize {
        let indent = line.len() - line.trim_ascii_start().len();
        match line.get(indent) {
            Some(b'#') => {
                self.begin_statement(origin);
                self.hash_line(text, line, lines)
            }
            Some(b'd' | b'i' | b'u') if self.style.hash_constants && self.is_assembling() => {
                self.begin_statement(origin);
                let used = self.m4_builtin(&text[indent..], line.len() - indent);
                used.map_or(0, |used| indent + used)
            }
            _ => 0,
        }
    }

    fn forget(&mut self, name: &[u8]) {
        self.preprocessor.phrases.remove(name);
        self.preprocessor.switches.remove(name);
        self.defines.remove(name);
    }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

/// The name that starts `text`, which may be empty, and what follows it.
fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| is_in_name(byte)).count())
}
