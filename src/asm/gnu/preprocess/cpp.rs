//! `#define`, `#undef` and `#include`. To an assembler each is a comment, and so it stays unless
//! it reads as a directive.

use super::phrases::{Arguments, Phrase, Piece, arguments};
use super::{is_in_name, split_name};
use crate::asm::FileId;
use crate::asm::gnu::driver::{Driver, Lines};
use crate::asm::limits::MAX_PARAMETERS;

/// The system's headers that number its calls.
const CALL_HEADERS: [&str; 4] = [
    "<asm/unistd.h>",
    "<asm-generic/unistd.h>",
    "<sys/syscall.h>",
    "<syscall.h>",
];

impl Driver<'_> {
    /// Acts on a line that starts with `#`, and gives the length of any that it goes on over.
    pub(super) fn hash_line(&mut self, text: &[u8], line: &[u8], lines: Lines) -> usize {
        let after_hash = &line.trim_ascii_start()[1..];
        if let Lines::File(file) = lines {
            self.hash_condition(after_hash, file);
        }
        if !self.is_assembling() {
            return 0;
        }
        let file = self.origin.in_macro.unwrap_or(self.origin.loc).file;
        let is_for_cpp = self.is_for_cpp(file);
        match split_name(after_hash) {
            (b"define", rest @ [b' ' | b'\t', ..]) if !is_for_cpp => self.hash_define(rest, file),
            (b"define", rest @ [b' ' | b'\t', ..]) => {
                let start = line.len() - rest.len();
                let (definition, length) = joined(&text[start..]);
                self.define_as_cpp(without_comment(&definition).trim_ascii(), file);
                return start + length;
            }
            (b"undef", rest) if is_for_cpp => self.forget(without_comment(rest).trim_ascii()),
            (b"include", rest) => self.hash_include(rest, is_for_cpp),
            _ => {}
        }
        0
    }

    /// Whether its name asks a compiler to preprocess it, or `#` is not its ISA's usual comment.
    fn is_for_cpp(&self, file: FileId) -> bool {
        let name = &self.sources.file(file).name;
        self.style.hash_constants || name.ends_with(".S") || name.ends_with(".h")
    }

    fn define_as_cpp(&mut self, definition: &[u8], file: FileId) {
        let (name, rest) = split_name(definition);
        let (arguments, parameters, body) = match rest {
            [] => return self.preprocessor.switches.extend([name.into()]),
            [b'(', rest @ ..] => {
                let Some((mut parameters, length)) = arguments(rest) else {
                    return;
                };
                parameters.retain(|parameter| !parameter.is_empty());
                (
                    Arguments::Exactly(parameters.len()),
                    parameters,
                    &rest[length..],
                )
            }
            _ if self.is_statement(rest) => (Arguments::None, Vec::new(), rest),
            _ => return self.hash_define(definition, file),
        };
        let are_names = parameters.iter().flatten().all(is_in_name);
        if are_names && parameters.len() <= MAX_PARAMETERS && self.is_free(name, file) {
            let pieces = pieces(body.trim_ascii(), &parameters);
            self.define_phrase(name, Phrase { arguments, pieces });
        }
    }

    /// Whether `text` is more than one value: an instruction, a directive, or a macro's use.
    fn is_statement(&self, text: &[u8]) -> bool {
        let text = text.trim_ascii_start();
        let (first, rest) = split_name(text.strip_prefix(b".").unwrap_or(text));
        let is_known = self.target.is_mnemonic(first) || text.starts_with(b".");
        is_known && !rest.is_empty() || self.preprocessor.phrases.contains_key(first)
    }

    fn define_call_numbers(&mut self) {
        const COST_IN_LINES: usize = 100;
        if !self.afford(COST_IN_LINES, 0) {
            return;
        }
        for (call, number) in self.target.linux_calls() {
            for name in ["__NR_", "SYS_"].map(|prefix| format!("{prefix}{call}")) {
                self.defines
                    .insert(name.as_bytes(), number.to_string().as_bytes());
            }
        }
    }

    /// It stays a comment if it names no file, or a header in a file that is not for cpp.
    fn hash_include(&mut self, rest: &[u8], takes_headers: bool) {
        let rest = String::from_utf8_lossy(rest);
        if CALL_HEADERS
            .iter()
            .any(|name| rest.trim_start().starts_with(name))
        {
            return self.define_call_numbers();
        }
        let quoted = rest.trim_start().strip_prefix('"');
        let path = quoted.and_then(|rest| rest.split('"').next());
        let is_wanted =
            |path: &&str| !path.ends_with(".c") && (takes_headers || !path.ends_with(".h"));
        if let Some(path) = path.filter(is_wanted)
            && let Ok(file) = self.find(path)
            && (!path.ends_with(".h") || self.afford(0, self.sources.file(file).text.len()))
            && (!path.ends_with(".h") || !is_for_c_alone(&self.sources.file(file).text))
            && let Err(problem) = self.read_included(file, path)
        {
            self.builder.error(problem);
        }
    }
}

/// Whether a header has declarations, and does nothing to keep them from an assembler.
fn is_for_c_alone(header: &[u8]) -> bool {
    let declares = |line: &[u8]| {
        !line.starts_with(b"#") && without_comment(line).trim_ascii_end().ends_with(b";")
    };
    memchr::memmem::find(header, b"__ASSEMBL").is_none()
        && header.split(|&byte| byte == b'\n').any(declares)
}

/// The first line of `text` with those that a `\` joins to it, and their length as written.
fn joined(text: &[u8]) -> (Vec<u8>, usize) {
    let (mut whole, mut length) = (Vec::new(), 0);
    for line in text.split(|&byte| byte == b'\n') {
        length += line.len() + 1;
        let unfinished = line.trim_ascii_end().strip_suffix(b"\\");
        whole.extend(unfinished.unwrap_or(line));
        if unfinished.is_none() {
            break;
        }
    }
    (whole, length - 1)
}

pub(super) fn without_comment(text: &[u8]) -> &[u8] {
    let mut in_string = false;
    let start = text.windows(2).position(|pair| {
        in_string ^= pair[0] == b'"';
        !in_string && matches!(pair, b"//" | b"/*")
    });
    &text[..start.unwrap_or(text.len())]
}

/// Cuts a macro's body at its parameters, and joins what `##` stands between.
fn pieces(mut body: &[u8], parameters: &[Vec<u8>]) -> Vec<Piece> {
    let (mut all, mut text, mut in_string) = (Vec::new(), Vec::new(), false);
    while let Some(&first) = body.first() {
        let (name, rest) = split_name(body);
        let parameter = parameters.iter().position(|parameter| parameter == name);
        if let Some(index) = parameter.filter(|_| !in_string) {
            all.extend([
                Piece::Text(std::mem::take(&mut text)),
                Piece::Argument(index),
            ]);
            body = rest;
        } else if let Some(rest) = body.strip_prefix(b"##").filter(|_| !in_string) {
            text.truncate(text.trim_ascii_end().len());
            body = rest.trim_ascii_start();
        } else {
            in_string ^= first == b'"';
            let (plain, rest) = body.split_at(name.len().max(1));
            text.extend(plain);
            body = rest;
        }
    }
    all.push(Piece::Text(text));
    all
}
