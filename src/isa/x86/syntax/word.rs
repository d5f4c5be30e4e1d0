//! Short names in lower case, held without allocating.

use std::fmt::{self, Write};

const CAPACITY: usize = 23;

/// A mnemonic, register or keyword. A name too long to be any of those becomes the empty word.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Word {
    bytes: [u8; CAPACITY],
    len: u8,
}

impl Word {
    pub fn new(name: &[u8]) -> Self {
        Self::joined(&[name])
    }

    pub fn joined(parts: &[&[u8]]) -> Self {
        let mut word = Self::default();
        if parts.iter().all(|part| word.push(part)) {
            word
        } else {
            Self::default()
        }
    }

    /// The name of one of iced's mnemonics or registers, which only `Debug` gives.
    pub fn of_variant(variant: impl fmt::Debug) -> Self {
        let mut word = Self::default();
        write!(word, "{variant:?}").map_or_else(|_| Self::default(), |()| word)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    fn push(&mut self, part: &[u8]) -> bool {
        let start = usize::from(self.len);
        let Some(room) = self.bytes.get_mut(start..start + part.len()) else {
            return false;
        };
        for (to, from) in room.iter_mut().zip(part) {
            *to = from.to_ascii_lowercase();
        }
        self.len += part.len() as u8;
        true
    }
}

impl Write for Word {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes()).then_some(()).ok_or(fmt::Error)
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
