//! What a run left behind, on a machine that has no other way to show a result.

use crate::grading::result::Fact;
use crate::isa::Process;

const MOST_SHOWN: usize = 32;
/// More than a fact has room for, so a longer stack ends in an ellipsis.
const MOST_ITEMS: usize = 200;

/// The named cells, the numbered cells and registers that are not zero, and the stack. There are
/// none on a machine that addresses bytes, since its programs can print.
pub fn left_by(process: &Process) -> Vec<Fact> {
    let (abi, state, image) = (process.abi(), process.state(), &process.image);
    if abi.unit == 1 {
        return Vec::new();
    }
    let value = |cell: u64| {
        abi.word
            .signed(state.memory().peek_number(cell * abi.unit, abi.unit))
    };
    let is_data = |address: u64| image.segment_at(address).is_none();
    let labels = image
        .labels()
        .iter()
        .filter(|label| label.reserved == abi.unit && is_data(label.address));
    let named = labels.map(|label| (label.name.clone(), value(label.address / abi.unit)));
    let stack = state.stack().start..state.stack_pointer();
    let low = (0..stack.start).filter(|&cell| is_data(cell * abi.unit));
    let numbered = low.map(|cell| (format!("{cell:#04x}"), value(cell)));
    let registers = abi.registers.iter();
    let registers = registers.map(|register| {
        (
            register.names[0].to_owned(),
            register.width.signed(state.slots[register.slot]),
        )
    });
    let set = numbered.chain(registers).filter(|&(_, value)| value != 0);
    let fact = |(name, value): (String, i64)| Fact::new(name, value.to_string());
    let items: Vec<_> = stack
        .take(MOST_ITEMS)
        .map(|cell| value(cell).to_string())
        .collect();
    let stack = Fact::new("stack", format!("[{}]", items.join(", ")));
    let mut facts: Vec<_> = named.chain(set).map(fact).collect();
    if let more @ 1.. = facts.len().saturating_sub(MOST_SHOWN) {
        facts.truncate(MOST_SHOWN);
        facts.push(Fact::new("…", format!("and {more} more")));
    }
    facts.push(stack);
    facts
}
