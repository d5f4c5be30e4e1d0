//! Puts a value in an instruction, at once or when addresses are known.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use crate::asm::{Base, Deferred, Expr, Parsed, Place, Problem};
use crate::isa::arm::table::{OTHER_FORM, Reach, SETS_FLAGS, UPWARDS};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fix {
    Rotated,
    ShiftAmount,
    Wide,
    Offset(Reach),
    CallNumber,
    /// The rest count from `pc`.
    Label(Reach),
    Literal(Reach),
    Branch,
    Near,
    Far,
}

const MOV: u32 = 13;
const MOVW: u32 = 0x0300_0000;
const OPCODE: u32 = 15 << 21;
const ADD_OR_SUB: u32 = 6 << 21;
const ADD_TO_PC: u32 = OTHER_FORM | 4 << 21 | 15 << 16;
const USE_LDR: &str = "`ldr rd, =label` gives any address";

/// The twelve bits for a constant, if it is eight bits rotated by an even amount.
pub(crate) fn rotated(value: u32) -> Option<u32> {
    let fits = |turns: &u32| value.rotate_left(2 * turns) < 256;
    let turns = (0..16).find(fits)?;
    Some(turns << 8 | value.rotate_left(2 * turns))
}

/// As in GNU as, the opposite operation is taken where only its constant fits.
fn with_rotated(word: u32, value: u32) -> Option<u32> {
    let (word, opcode) = (word | OTHER_FORM, word >> 21 & 15);
    let as_opposite = || {
        let (opposite, value) = match opcode {
            // `msr` lies where a comparison without `s` would.
            8..=11 if word & SETS_FLAGS == 0 => return None,
            13 | 15 => (opcode ^ 2, !value),
            0 | 14 => (opcode ^ 14, !value),
            5 | 6 => (opcode ^ 3, !value),
            2 | 4 => (opcode ^ 6, value.wrapping_neg()),
            10 | 11 => (opcode ^ 1, value.wrapping_neg()),
            _ => return None,
        };
        Some(word & !OPCODE | opposite << 21 | rotated(value)?)
    };
    let is_wide = opcode == MOV && word & SETS_FLAGS == 0 && value <= 0xFFFF;
    let as_wide = || is_wide.then(|| word & 0xF000_F000 | MOVW | wide(value));
    let plain = rotated(value).map(|bits| word | bits);
    plain.or_else(as_opposite).or_else(as_wide)
}

fn wide(value: u32) -> u32 {
    value >> 12 << 16 | value & 0xFFF
}

fn within(value: i64, least: i64, most: i64, what: &str) -> Parsed<u32> {
    if (least..=most).contains(&value) {
        return Ok(value as u32);
    }
    Err(Problem::new(format!(
        "{what} must be from {least} to {most}, and this is {value}"
    )))
}

fn with_offset(word: u32, reach: Reach, offset: i64) -> Parsed<u32> {
    let most = match reach {
        Reach::Word => 4095,
        Reach::Half => 255,
        Reach::Float => 1020,
        Reach::Bare => 0,
    };
    within(offset, -most, most, "this instruction's offset")?;
    let distance = offset.unsigned_abs() as u32;
    let bits = match reach {
        Reach::Half => distance >> 4 << 8 | distance & 15,
        Reach::Float if !distance.is_multiple_of(4) => {
            return Err(Problem::new("a float's offset must be a multiple of 4"));
        }
        Reach::Float => distance / 4,
        Reach::Word | Reach::Bare => distance,
    };
    Ok(word | bits | if offset < 0 { 0 } else { UPWARDS })
}

fn with_shift(word: u32, amount: i64) -> Parsed<u32> {
    let is_rightwards = matches!(word >> 5 & 3, 1 | 2);
    let most = 31 + i64::from(is_rightwards);
    Ok(match within(amount, 0, most, "the amount of this shift")? {
        0 => word & !0x60,
        amount => word | (amount & 31) << 7,
    })
}

fn too_far(what: &str, help: &str) -> Problem {
    Problem::new(format!("{what} is too far from this instruction")).with_help(help.to_owned())
}

impl Fix {
    pub(crate) fn is_relative(self) -> bool {
        use Fix::{Branch, Far, Label, Literal, Near};
        matches!(self, Label(_) | Literal(_) | Branch | Near | Far)
    }

    /// A relative one takes the distance from `pc`.
    pub(crate) fn apply(self, word: u32, value: i64) -> Parsed<u32> {
        // `0xFFFFFFFC` is a way to write -4.
        let value = match u32::try_from(value) {
            Ok(bits) if self != Self::Rotated => (bits as i32).into(),
            _ => value,
        };
        match self {
            Self::Rotated => {
                let bits = within(value, -0xFFFF_FFFF, 0xFFFF_FFFF, "a constant")?;
                with_rotated(word, bits).ok_or_else(|| {
                    let help = "it must be 8 bits rotated by an even amount; put any other in a register with `ldr rd, =value`";
                    Problem::new(format!("the constant {bits:#x} does not fit in this instruction"))
                        .with_help(help.to_owned())
                })
            }
            Self::ShiftAmount => with_shift(word, value),
            Self::Wide => Ok(word | wide(within(value, 0, 0xFFFF, "this constant")?)),
            Self::Offset(reach) => with_offset(word, reach, value),
            Self::CallNumber => Ok(word | within(value, 0, 0xFF_FFFF, "a call's number")?),
            Self::Label(Reach::Float) if value % 4 != 0 => {
                let help = "put `.align 2` before the label".to_owned();
                Err(Problem::new("a float's address must be a multiple of 4").with_help(help))
            }
            Self::Label(reach) => {
                with_offset(word, reach, value).map_err(|_| too_far("the label", USE_LDR))
            }
            Self::Literal(reach) => with_offset(word, reach, value).map_err(|_| {
                let help = "put `.ltorg` nearer, after a return or a branch that is always taken";
                too_far("the pool that holds this value", help)
            }),
            Self::Branch if value % 4 != 0 => Err(Problem::new(
                "this goes to an address that is not a multiple of 4",
            )
            .with_help("branch to the label of an instruction".to_owned())),
            Self::Branch => {
                let words = within(
                    value / 4,
                    -1 << 23,
                    (1 << 23) - 1,
                    "a branch's distance in words",
                )?;
                Ok(word | words & 0xFF_FFFF)
            }
            Self::Near | Self::Far => {
                let bits = rotated(value.unsigned_abs() as u32);
                let bits = bits.ok_or_else(|| too_far("the label", USE_LDR))?;
                Ok(word ^ if value < 0 { ADD_OR_SUB } else { 0 } | bits)
            }
        }
    }
}

/// The two additions of `adrl`, each of which takes one byte of the distance.
fn far(word: u32, distance: i64) -> Parsed<[u32; 2]> {
    const IDLE: u32 = 0xE1A0_0000;
    if let Ok(only) = Fix::Far.apply(word, distance) {
        return Ok([only, IDLE]);
    }
    let word = word ^ if distance < 0 { ADD_OR_SUB } else { 0 };
    let onward = word & !(15 << 16) | (word >> 12 & 15) << 16;
    let in_two = |turns: u32| {
        let bits = (distance.unsigned_abs() as u32).rotate_left(2 * turns);
        let lane = (1..4).find(|lane| bits & !(0xFF | 0xFF << (8 * lane)) == 0)?;
        let high = ((turns + 16 - 4 * lane) % 16) << 8 | bits >> (8 * lane);
        (bits & 0xFF != 0).then_some([word | turns << 8 | bits & 0xFF, onward | high])
    };
    let found = (0..16).find_map(in_two);
    found.ok_or_else(|| too_far("the label", USE_LDR))
}

/// An instruction that lacks one value.
pub(crate) struct Late {
    pub word: u32,
    pub fix: Fix,
    pub value: Expr,
    pub columns: Range<u32>,
    /// Whether the program runs under a system, which is known once all of it has been read.
    pub is_hosted: Rc<Cell<bool>>,
}

impl Late {
    /// A board's code starts at 0, so there `mov rd, #label` gives the address, as `adr` does.
    fn is_bare_move(&self) -> bool {
        self.word & (OPCODE | SETS_FLAGS) == MOV << 21 && !self.is_hosted.get()
    }

    fn write(&self, place: &Place, out: &mut Vec<u8>) -> Parsed<()> {
        let value = place.value(&self.value)?;
        let pc = if self.fix.is_relative() {
            place.address + 8
        } else {
            0
        };
        let number = value.number.wrapping_sub(pc as i64);
        match (self.fix, value.base) {
            (Fix::Label(_), Base::Constant) => {
                let help = "`ldr rd, =number` gives the number itself, and `[rn]` reaches memory";
                return Err(Problem::new("a number is no address here").with_help(help.to_owned()));
            }
            (Fix::Label(_), base) if base != Base::Section(place.section) => {
                let help = "take its address with `ldr rn, =label`, and then use `[rn]`";
                return Err(Problem::new(
                    "this instruction reaches only a label of its own section",
                )
                .with_help(help.to_owned()));
            }
            (Fix::Rotated, base) if base == Base::Section(place.section) && self.is_bare_move() => {
                let adr = self.word & !OPCODE | ADD_TO_PC;
                let distance = number.wrapping_sub(place.address as i64 + 8);
                out.extend(Fix::Near.apply(adr, distance)?.to_le_bytes());
            }
            (Fix::Rotated, Base::Section(_) | Base::Library) => {
                return Err(
                    Problem::new("an address cannot be this instruction's constant")
                        .with_help(USE_LDR.to_owned()),
                );
            }
            (Fix::Far, _) => {
                out.extend(far(self.word, number)?.map(u32::to_le_bytes).as_flattened())
            }
            _ => out.extend(self.fix.apply(self.word, number)?.to_le_bytes()),
        }
        Ok(())
    }
}

impl Deferred for Late {
    fn encode(&self, place: &Place, out: &mut Vec<u8>) -> Parsed<()> {
        let written = self.write(place, out);
        written.map_err(|problem| problem.at(self.columns.clone()))
    }
}
