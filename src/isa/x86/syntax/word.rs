//! Short names in lower case, held without allocating.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use crate::asm::packed;

/// A mnemonic, register or keyword. Sixteen bytes tell them all apart, and the rest is dropped.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Word([u8; 16]);

impl Word {
    #[inline]
    pub(crate) fn new(name: &[u8]) -> Self {
        Self(packed(name).to_le_bytes())
    }

    pub(crate) fn joined(parts: &[&[u8]]) -> Self {
        parts
            .iter()
            .fold(Self::default(), |word, part| word.followed_by(part))
    }

    /// The name of one of iced's mnemonics or registers, which only `Debug` gives.
    pub(crate) fn of_variant(variant: impl fmt::Debug) -> Self {
        let mut word = Self::default();
        write!(word, "{variant:?}").expect("writing to a word cannot fail");
        word
    }

    #[inline]
    pub(crate) fn as_bytes(&self) -> &[u8] {
        let unused = u128::from_le_bytes(self.0).leading_zeros() / 8;
        &self.0[..16 - unused as usize]
    }

    pub(crate) fn as_str(&self) -> &str {
        std::str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    fn followed_by(self, part: &[u8]) -> Self {
        let tail =
            u128::from_le_bytes(Self::new(part).0).unbounded_shl(8 * self.as_bytes().len() as u32);
        Self((u128::from_le_bytes(self.0) | tail).to_le_bytes())
    }
}

impl Hash for Word {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(u128::from_le_bytes(self.0));
    }
}

impl Write for Word {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        *self = self.followed_by(text.as_bytes());
        Ok(())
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
