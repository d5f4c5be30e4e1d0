//! What the names in a lab's `forbid` cover.

use iced_x86::{Code, Instruction};

use super::exec::mnemonic_name;
use super::syntax;

/// Instructions whose names end in a size, in Intel's spelling too.
const SIZED: [&str; 9] = [
    "movs", "cmps", "stos", "lods", "scas", "pushf", "popf", "pusha", "popa",
];

/// One name for all the spellings and sizes of an instruction.
fn canonical(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    match name.as_str() {
        "repe" | "repz" | "repne" | "repnz" => return "rep".to_owned(),
        "movq" => return "mov".to_owned(),
        // These are also SSE instructions. The decoded names tell the two apart.
        "movsd" | "cmpsd" => return name,
        _ => {}
    }
    let name = syntax::mnemonic_named(&name).map_or(name, mnemonic_name);
    let stem = name
        .strip_suffix(['b', 'w', 'd', 'q'])
        .filter(|stem| SIZED.contains(stem));
    stem.map(String::from).unwrap_or(name)
}

pub(crate) fn forbids(rule: &str, mnemonic: &str) -> bool {
    let (rule, is_instruction) = (canonical(rule), syntax::mnemonic_named(mnemonic).is_some());
    let name = canonical(mnemonic);
    let in_family = match rule.as_str() {
        "mul" => name.contains("mul") || name.contains("madd") || name == "aad",
        "div" => name.contains("div") || name.starts_with("fprem") || name == "aam",
        _ => false,
    };
    rule == name || in_family && is_instruction
}

/// The kinds of instruction that have been met, since one line may repeat a few millions of times.
pub(crate) struct Seen(Vec<u8>);

impl Default for Seen {
    fn default() -> Self {
        Self(vec![0; Code::values().len()])
    }
}

impl Seen {
    /// Whether its [`names`] may differ from those of every earlier one.
    pub(crate) fn is_new(&mut self, instruction: &Instruction) -> bool {
        let repeats = instruction.has_repe_prefix() || instruction.has_repne_prefix();
        let bit = 1 << (2 * u8::from(repeats) + u8::from(instruction.has_lock_prefix()));
        let met = &mut self.0[instruction.code() as usize];
        std::mem::replace(met, *met | bit) & bit == 0
    }
}

/// The names by which a rule may know a decoded instruction.
pub(crate) fn names(instruction: &Instruction) -> Vec<String> {
    let name = mnemonic_name(instruction.mnemonic());
    let is_string = instruction.is_string_instruction();
    let repeated = is_string && (instruction.has_repe_prefix() || instruction.has_repne_prefix());
    let others = [
        is_string.then(|| &name[..name.len() - 1]),
        repeated.then_some("rep"),
        instruction.has_lock_prefix().then_some("lock"),
    ];
    let others: Vec<String> = others.into_iter().flatten().map(String::from).collect();
    [vec![name], others].concat()
}
