//! Another statement for one whose operands fit a pattern of the ISA's.

use super::Idea;
use super::offers::Offers;

/// What `{0}` to `{3}` stand for.
type Parts<'t> = [&'t str; 4];

/// A part has no comma, and spaces round punctuation do not count.
fn fit<'t>(pattern: &str, text: &'t str, parts: Parts<'t>) -> Option<Parts<'t>> {
    let (pattern, text) = (pattern.trim_start(), text.trim_start());
    match pattern.as_bytes() {
        [] => text.is_empty().then_some(parts),
        [b'{', digit @ b'0'..=b'3', b'}', ..] => {
            let hole = usize::from(digit - b'0');
            let longest = text.find(',').unwrap_or(text.len());
            (1..=longest).find_map(|length| {
                let (mut parts, part) = (parts, text.get(..length)?.trim_end());
                let known = std::mem::replace(&mut parts[hole], part);
                let agrees = known.is_empty() || known.eq_ignore_ascii_case(part);
                agrees.then(|| fit(&pattern[3..], &text[length..], parts))?
            })
        }
        [first, ..] => {
            let is_same = text.as_bytes().first()?.eq_ignore_ascii_case(first);
            is_same.then(|| fit(&pattern[1..], &text[1..], parts))?
        }
    }
}

impl Offers<'_> {
    pub(super) fn rewrites(&mut self, index: usize) {
        /// The time to fit a pattern grows quickly with the length of the operands.
        const LONGEST: usize = 80;
        let (row, reference) = (&self.listing.rows[index], self.reference);
        let operands = Vec::from_iter(row.operands.iter().map(|it| row.spelt(it.span))).join(", ");
        let Some(head) = row.head.filter(|_| operands.len() <= LONGEST) else {
            return;
        };
        let mnemonic = row.mnemonic();
        let all = reference.habits.rewrites.iter().copied().flatten();
        for &(names, pattern, texts, weight, slip) in all {
            let is_meant = names.is_empty() || names.split(' ').any(|name| name == mnemonic);
            let Some(parts) = is_meant.then(|| fit(pattern, &operands, [""; 4])).flatten() else {
                continue;
            };
            let holes = ["{0}", "{1}", "{2}", "{3}"].into_iter().zip(parts);
            let holes = holes.chain([("{op}", row.spelt(head))]);
            let texts = holes.fold(texts.to_owned(), |all, (hole, it)| all.replace(hole, it));
            for text in texts.split(" | ") {
                let name = text.split(' ').next().unwrap_or_default();
                if reference.spelling(name).is_some() {
                    self.replace(index, weight, Idea::of(slip), text.to_owned());
                }
            }
        }
    }
}
