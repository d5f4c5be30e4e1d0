//! From a saved file to its text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The text, and the encoding that it was in: that of its byte-order mark, or UTF-8, or else
/// Windows-1252, which gives every byte back as it was, whatever code page was meant.
pub fn decode(saved: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let unmarked = str::from_utf8(saved).map_or(WINDOWS_1252, |_| UTF_8);
    let (text, encoding, _) = unmarked.decode(saved);
    (text, encoding)
}

/// The text, with every line ended by `\n` alone.
pub fn plain_text(saved: &[u8]) -> String {
    let text = with_plain_line_ends(decode(saved).0.into_owned().into_bytes());
    String::from_utf8(text).expect("only ASCII was changed")
}

/// As [`plain_text`], but bytes that are not UTF-8 pass through, so that literals keep them.
pub fn plain_bytes(saved: &[u8]) -> Cow<'_, [u8]> {
    if Encoding::for_bom(saved).is_none() && memchr::memchr(b'\r', saved).is_none() {
        return saved.into();
    }
    let mut text = Vec::with_capacity(saved.len());
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(saved)
        .read_to_end(&mut text)
        .expect("reading from memory cannot fail");
    with_plain_line_ends(text).into()
}

fn with_plain_line_ends(mut text: Vec<u8>) -> Vec<u8> {
    if text.contains(&b'\r') {
        let mut after_return = false;
        text.retain_mut(|byte| {
            let keep = !(after_return && *byte == b'\n');
            after_return = *byte == b'\r';
            if after_return {
                *byte = b'\n';
            }
            keep
        });
    }
    text
}
