//! How a wrong value came about: the line that computed it, and what its place held on the way.

use super::{Id, Maker, Tape, Write, abridged};
use crate::diagnose::trail::{Footprint, Source};
use crate::diagnose::{Datum, Finding, Inquiry, Moment, Target};
use crate::machine::{Flow, Machine, Part, Width};

const VALUES_SHOWN: usize = 9;
/// How many values are searched for the one that another was made from.
const SEARCHED: usize = 64;
/// How many copies of a value are tried for a history.
const COPIES_TRIED: usize = 12;

impl Inquiry<'_> {
    /// Adds the story of what `target` holds, which the line at `writing` put there.
    pub(crate) fn add_history(
        &mut self,
        finding: Finding,
        target: &Target,
        writing: Moment,
    ) -> Finding {
        // Branches that passed over a later write bear on a register. Memory has many like places.
        let is_register = matches!(target, Target::Register(_));
        let end = Some(writing).filter(|_| !is_register);
        self.retell(finding, end, |tape, machine, finding| {
            let id = match target {
                Target::Register(field) => tape.in_slots[field.slot],
                Target::Memory(bytes) => tape.last_in(bytes).map(|&(_, id)| id),
                Target::Output { .. } => None,
            };
            match id.filter(|&id| tape.writes[id].moment.is_some()) {
                Some(id) => tape.tell_history(machine, finding, id),
                None => finding,
            }
        })
    }
}

impl Tape<'_> {
    pub(super) fn tell_history(&self, machine: &Machine, finding: Finding, id: Id) -> Finding {
        let source = self.copies(id).last().unwrap_or(id);
        let label = match self.writes[source].maker {
            Maker::Student => "the value was computed here",
            Maker::Other => "the value came from this call",
            Maker::Spoiler => "the value is junk that this call left",
        };
        let finding = self.point_to(finding, source, label);
        let copies: Vec<Id> = self
            .copies(id)
            .filter(|&id| self.is_variable(&self.writes[id]))
            .take(COPIES_TRIED)
            .collect();
        let mut histories = copies.iter().map(|&id| self.history(id));
        let history = histories.find(|history| history.len() > 1);
        let branches = self.deciding_branches(machine, &copies, history.as_deref());
        let is_float = |id: Id| match self.writes[id].place {
            Source::Register(slot) => self.scene.abi.register(slot).is_some_and(|it| it.float),
            Source::Memory(_) => false,
        };
        // A float's bits do not tell its precision.
        let is_dull = |history: &[Id]| matches!(*history, [a, b] if self.writes[a].value == self.writes[b].value);
        let values = history.filter(|history| !is_dull(history) && !self.copies(id).any(is_float));
        let mut finding = finding.details(values.as_ref().map(|values| self.in_words(values)));
        if values.is_some() && finding.help.is_none() {
            finding.help = Some("find the first of these values that you did not mean".to_owned());
        }
        finding.details(branches)
    }

    fn is_variable(&self, write: &Write) -> bool {
        let is_named = match write.place {
            Source::Register(slot) => self.scene.abi.register(slot).is_some(),
            Source::Memory(_) => true,
        };
        is_named && write.maker == Maker::Student
    }

    pub(super) fn pc_of(&self, id: Id) -> Option<u64> {
        self.writes[id].moment.map(|moment| moment.pc)
    }

    /// The writes to one place that lead up to `last`, the oldest first.
    fn history(&self, last: Id) -> Vec<Id> {
        // A register that one line fills afresh in every round is no variable.
        let mut is_carried = matches!(self.writes[last].place, Source::Memory(_));
        let earlier = |&id: &Id| {
            let write = &self.writes[id];
            let direct = write.previous.filter(|_| write.maker == Maker::Student)?;
            let previous = self.before_saving(direct);
            let is_again = self.pc_of(previous) == self.pc_of(id);
            let carries = !self.is_moved_in(id) && self.is_made_from(id, direct)
                || !is_again && self.prepares_loop(previous, id);
            is_carried |= carries;
            (carries || is_again).then_some(previous)
        };
        let mut all: Vec<Id> = std::iter::successors(Some(last), earlier).collect();
        if !is_carried {
            return vec![last];
        }
        all.reverse();
        // Of a loop that changes it in several steps, one value a round is enough.
        let repeats = |pc: &u64| {
            all.iter()
                .filter(|&&id| self.pc_of(id) == Some(*pc))
                .count()
                > 1
        };
        let newest = all.iter().rev().take(SEARCHED);
        let Some(round) = newest.filter_map(|&id| self.pc_of(id)).find(repeats) else {
            // A place with no name, such as one on the stack, is used for one thing after another.
            return match self.writes[last].place {
                Source::Memory(address) if self.scene.image.label_at(address).is_none() => {
                    vec![last]
                }
                _ => self.one_for_a_line(all),
            };
        };
        let end = all.iter().rposition(|&id| self.pc_of(id) == Some(round));
        let kept = all.iter().enumerate().filter(|&(index, &id)| {
            index == 0 || Some(index) > end || self.pc_of(id) == Some(round)
        });
        kept.map(|(_, &id)| id).collect()
    }

    /// Whether a register was only given a value that an earlier instruction had made.
    fn is_moved_in(&self, id: Id) -> bool {
        let write = &self.writes[id];
        matches!(write.place, Source::Register(_)) && self.source_of(id).moment != write.moment
    }

    /// A pseudo-instruction may build its value in parts.
    fn one_for_a_line(&self, mut all: Vec<Id>) -> Vec<Id> {
        all.reverse();
        all.dedup_by_key(|id| self.pc_of(*id).and_then(|pc| self.scene.loc(pc)));
        all.reverse();
        all
    }

    /// For a value that was saved and has been put back, the write that it had before.
    fn before_saving(&self, id: Id) -> Id {
        let place = self.writes[id].place;
        let in_place = self.copies(id).take(SEARCHED);
        let oldest = in_place.filter(|&id| self.writes[id].place == place).last();
        oldest.unwrap_or(id)
    }

    fn is_made_from(&self, id: Id, older: Id) -> bool {
        let mut open = vec![id];
        for _ in 0..SEARCHED {
            let Some(id) = open.pop() else { break };
            let inputs = &self.writes[id].inputs;
            if inputs.contains(&older) {
                return true;
            }
            open.extend(inputs.iter().filter(|&&input| input > older));
        }
        false
    }

    /// Whether one write stands before a loop, and the other in it.
    fn prepares_loop(&self, before: Id, inside: Id) -> bool {
        let (Some(before), Some(inside)) = (self.pc_of(before), self.pc_of(inside)) else {
            return false;
        };
        let runs = |pc| self.trail.0.iter().filter(move |step| step.moment.pc == pc);
        let closes_loop = |pair: &[Footprint]| {
            let (from, to) = (pair[0].moment.pc, pair[1].moment.pc);
            pair[0].flow == Flow::Plain
                && pair[1].part != Part::Tail
                && before < to
                && (to..=from).contains(&inside)
        };
        runs(before).count() == 1 && self.trail.0.windows(2).any(closes_loop)
    }

    /// Such as "history of `sum`: 0, -56, 44".
    fn in_words(&self, history: &[Id]) -> String {
        let last = &self.writes[history[history.len() - 1]];
        let name = match last.place {
            Source::Register(slot) => {
                let pc = last.moment.unwrap_or_default().pc;
                format!("`{}`", self.scene.register_name(slot, pc))
            }
            Source::Memory(address) => match self.scene.image.label_at(address) {
                Some(label) => format!("`{}`", label.name),
                None => {
                    let line = self
                        .scene
                        .loc(last.moment.unwrap_or_default().pc)
                        .unwrap_or_default()
                        .line;
                    format!("the place that line {line} stores to")
                }
            },
        };
        let is_cut = !self.is_whole && self.writes[history[0]].moment.is_none();
        let values = abridged(history, VALUES_SHOWN, |&id| {
            let write = &self.writes[id];
            self.number(write.value, write.width.min(last.width))
        });
        let cut = if is_cut { "…, " } else { "" };
        format!("history of {name}: {cut}{values}")
    }

    /// In decimal, as results are, unless it is an address.
    pub(super) fn number(&self, value: u64, width: Width) -> String {
        let value = value & width.mask();
        // The end of an array is a pointer too.
        let mut near = [value, value.wrapping_sub(8), value.wrapping_add(8)].into_iter();
        match near.any(|value| self.address_in_words(value).is_some()) {
            true => Datum::Bits(value).to_string(),
            false => width.signed(value).to_string(),
        }
    }

    /// What a number is the address of, if it is too large to be that by chance.
    pub(super) fn address_in_words(&self, value: u64) -> Option<String> {
        let scene = &self.scene;
        if value < 1 << 20 {
            return None;
        }
        // A stack at the top of 32 bits has addresses that are also small negative numbers.
        if value.abs_diff(self.stack_pointer) < 1 << 20 && scene.abi.word.signed(value) >> 20 != -1
        {
            return Some("an address on the stack".to_owned());
        }
        let placed = scene.values.iter().find(|it| it.range.contains(&value));
        match (placed, scene.image.segment_at(value)) {
            (Some(placed), _) => Some(format!("an address in {}", placed.name)),
            (_, Some(_)) => Some(format!("the address of `{}`", scene.address_name(value))),
            _ => None,
        }
    }
}
