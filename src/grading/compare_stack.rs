//! Compares the stack.

use super::compare::{Blame, Comparison};
use super::layout::low;
use super::result::{Cell, Cells, Difference};
use super::show::{show, show_expected};
use super::view::{Miss, View};
use crate::asm::SegmentKind;
use crate::diagnose::{Finding, Kind, Target};
use crate::isa::{Field, Link, Process};
use crate::lab::{Form, Value};
use crate::machine::Stop;

/// The words between the stack's start and its pointer.
#[derive(Clone, Copy)]
pub struct StackItems<'p> {
    view: View<'p>,
    /// Negative if more was taken off than was put on.
    pub depth: i64,
}

impl<'p> StackItems<'p> {
    pub fn of(process: &'p Process, stop: &Stop) -> Self {
        let view = View::of(process);
        let (stack, layout) = (view.state.stack(), view.layout);
        let step = (layout.word / layout.unit) as i64;
        let depth = match stack.depth_at(view.state.stack_pointer()) {
            // Returning took the harness's own return address off.
            depth
                if depth == -step
                    && *stop == Stop::Returned
                    && process.abi().link == Link::Stack =>
            {
                0
            }
            depth => depth.min(stack.limit as i64),
        };
        Self {
            view,
            depth: depth.div_euclid(step) + i64::from(depth > 0 && depth % step != 0),
        }
    }

    pub fn len(self) -> usize {
        self.depth.max(0) as usize
    }

    /// The byte address of an item, counted from the oldest.
    pub fn address(self, index: usize) -> u64 {
        let (stack, layout) = (self.view.state.stack(), self.view.layout);
        let (start, offset) = (layout.address(stack.start), index as u64 * layout.word);
        if stack.grows_up {
            start + offset
        } else {
            start.wrapping_sub(offset + layout.word)
        }
    }

    pub fn bits(self, index: usize) -> u64 {
        self.view
            .state
            .memory()
            .peek_number(self.address(index), self.view.layout.word)
    }

    /// The byte address that an item holds, if that lies in the code.
    pub fn code_address(self, index: usize) -> Option<u64> {
        let address = self.view.layout.address(self.bits(index));
        let mut code = self
            .view
            .image
            .segments
            .iter()
            .filter(|segment| segment.kind == SegmentKind::Code);
        code.any(|segment| (segment.base..=segment.end()).contains(&address))
            .then_some(address)
    }
}

impl Comparison<'_> {
    pub(super) fn stack(&mut self, expected: &[Value]) {
        let items = StackItems::of(self.process, self.stop);
        let word = self.view.layout.word;
        let miss = |index: usize| match expected.get(index) {
            Some(expected) if index < items.len() => {
                self.view.miss(expected, items.bits(index), word)
            }
            _ => Some(Miss::Word),
        };
        let length = expected.len().max(items.len());
        let first = (0..length).find_map(|index| Some((index, miss(index)?)));
        if first.is_none() && items.depth >= 0 {
            return;
        }
        let describe = |index: usize| Cell {
            place: self.view.layout.show_address(items.address(index)),
            expected: expected.get(index).map(show_expected),
            actual: (index < items.len())
                .then(|| self.show_item(items, index, expected.get(index))),
            ..Cell::default()
        };
        let (message, blame) = match first {
            Some((index, miss)) if index < items.len() => {
                let Cell {
                    expected: wanted,
                    actual,
                    ..
                } = describe(index);
                let actual = actual.unwrap_or_default();
                let message = match wanted {
                    Some(wanted) => format!(
                        "item {} of the stack, counted from the oldest, is {actual}, but {wanted} was expected",
                        index + 1
                    ),
                    None => format!(
                        "{}: {actual} was left behind",
                        depths(items.len(), expected.len())
                    ),
                };
                let item = items.address(index)..items.address(index).saturating_add(word);
                (
                    message,
                    Blame::along(miss.into_trail(), Some(Target::Memory(item))),
                )
            }
            _ if items.depth < 0 => (
                "more was taken off the stack than was put on it".to_owned(),
                self.blame_pointer(),
            ),
            _ => (depths(items.len(), expected.len()), self.blame_pointer()),
        };
        let cells = Cells::fold(length, |index| miss(index).is_some(), describe);
        let abi = self.process.abi();
        let name = abi
            .register(abi.stack_pointer)
            .map_or("stack pointer", |register| register.names[0]);
        self.found
            .add(Finding::new(Kind::WrongStack, message), blame);
        self.found.differ(Difference::Stack {
            expected_depth: expected.len(),
            actual_depth: items.len(),
            pointer: format!("{name} = 0x{:X}", self.view.state.stack_pointer()),
            cells,
        });
    }

    /// On `tiny` the result is the one value that a call leaves above `given.stack`.
    pub(super) fn left_one_value(&mut self) -> bool {
        let wanted = self.test.given.stack.len() + 1;
        if StackItems::of(self.process, self.stop).depth == wanted as i64 {
            return true;
        }
        self.stack(&vec![Form::Any(None).into(); wanted]);
        if let Some(wrong) = self.found.wrongs.last_mut() {
            wrong.finding.help = Some("pop every argument, and push the result alone".to_owned());
        }
        false
    }

    fn blame_pointer(&self) -> Blame {
        let abi = self.process.abi();
        let pointer = Field {
            slot: abi.stack_pointer,
            width: abi.word,
            shift: 0,
        };
        Blame::Writer(vec![Target::Register(pointer)])
    }

    /// Return addresses are shown by their labels.
    fn show_item(&self, items: StackItems<'_>, index: usize, like: Option<&Value>) -> String {
        let View { image, layout, .. } = self.view;
        let plain = Form::Any(None).into();
        let like = like
            .filter(|like| !matches!(like.form, Form::Label(_)))
            .unwrap_or(&plain);
        let bits = items.bits(index);
        let value = show(&self.reader().word(like, bits, layout.word));
        if layout.address(bits) == self.process.abi().return_address {
            return "the test's return address".to_owned();
        } else if low(bits, 4) >> 16
            == low(crate::isa::junk(self.process.abi().stack_pointer), 4) >> 16
        {
            return format!("0x{bits:X} (never set)");
        }
        let Some(address) = items.code_address(index) else {
            return value;
        };
        let name = match (image.label_at(address), image.line_at(address)) {
            (Some(label), _) => label.name.clone(),
            (None, Some(line)) if line.address == address => {
                format!("the address of line {}", line.loc.line)
            }
            _ => return value,
        };
        // Code that lies low in memory has addresses that could as well be plain numbers.
        if bits < 0x1000 {
            format!("{value} ({name})")
        } else {
            name
        }
    }
}

fn depths(actual: usize, expected: usize) -> String {
    let values = if actual == 1 { "value" } else { "values" };
    format!("the stack holds {actual} {values}, but should hold {expected}")
}
