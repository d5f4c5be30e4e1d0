//! The `[machine]` and `[limits]` tables.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::devices::{Keyboard, Screen};
use super::pipeline::Pipeline;
use super::spanned::Either;
use super::{Mistake, Spanned};
use crate::machine::PipelineShape;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// The memory hierarchy and the pipeline. A key that is left out keeps its default.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table of levels")]
#[schemars(rename = "Machine")]
pub struct Hardware {
    /// 0 cycles by default.
    registers: Option<Spanned<Price>>,
    /// By default `{ size = "32 KiB", ways = 8, line = 64, cycles = 5 }`; `false` removes it.
    l1: Option<Spanned<Level>>,
    /// By default `{ size = "256 KiB", ways = 8, line = 64, cycles = 20 }`; `false` removes it.
    l2: Option<Spanned<Level>>,
    /// By default `{ size = "8 MiB", ways = 16, line = 64, cycles = 100 }`; `false` removes it.
    l3: Option<Spanned<Level>>,
    /// 200 cycles by default.
    ram: Option<Spanned<Price>>,
    /// None by default.
    pub(crate) display: Option<Spanned<Screen>>,
    /// How fast the keys come.
    pub(crate) keyboard: Option<Spanned<Keyboard>>,
    /// None by default; `true` is `{ forwarding = true, flush = 3, predictor = "not-taken" }`.
    pipeline: Option<Spanned<Pipeline>>,
}

/// A level that always hits.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { cycles = 200 }")]
struct Price {
    /// What one access costs.
    cycles: u64,
}

/// A cache, or `false` for none.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Either<Geometry>")]
#[schemars(!try_from, untagged)]
enum Level {
    Present(bool),
    Changed(Geometry),
}

/// A set-associative LRU cache.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Geometry {
    /// How much it holds: a multiple of `ways` × `line`.
    size: Option<Size>,
    /// The lines in each set.
    ways: Option<u64>,
    /// The bytes in a line: a power of two.
    line: Option<Size>,
    /// What an access that it serves costs.
    cycles: Option<u64>,
}

/// A cache, with its defaults filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cache {
    pub size: u64,
    pub ways: u64,
    pub line: u64,
    pub cycles: u64,
}

/// What one run may use.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table of limits")]
#[schemars(!default)]
pub struct Limits {
    /// Machine instructions; 10,000,000 by default.
    #[serde(default = "default_instructions")]
    pub instructions: Spanned<u64>,
    /// 1 MiB by default.
    #[serde(default = "one_mib")]
    pub stack: Spanned<Size>,
    /// 64 MiB by default.
    #[serde(default = "default_memory")]
    pub memory: Spanned<Size>,
    /// What may be printed or written to files; 1 MiB by default.
    #[serde(default = "one_mib")]
    pub output: Spanned<Size>,
}

/// Bytes, as a number or as text such as `"32 KiB"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "Either<IgnoredAny>")]
#[schemars(!try_from, extend("type" = ["integer", "string"]))]
pub struct Size(pub u64);

fn default_instructions() -> Spanned<u64> {
    Spanned::new(10_000_000, 0..0)
}

fn one_mib() -> Spanned<Size> {
    Spanned::new(Size(MIB), 0..0)
}

fn default_memory() -> Spanned<Size> {
    Spanned::new(Size(64 * MIB), 0..0)
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            instructions: default_instructions(),
            stack: one_mib(),
            memory: default_memory(),
            output: one_mib(),
        }
    }
}

impl Limits {
    pub(super) fn validate(&self, mistakes: &mut Vec<Mistake>) {
        if *self.instructions == 0 {
            let message = "no program can run in 0 instructions";
            mistakes.push(Mistake::at(&self.instructions.span, message));
        }
        let sizes = [
            (&self.stack, 256),
            (&self.memory, 1024),
            (&self.output, 1024),
        ];
        for (size, most) in sizes.into_iter().filter(|(size, most)| size.0 > most * MIB) {
            mistakes.push(Mistake::at(
                &size.span,
                format!("this limit may be at most {most} MiB"),
            ));
        }
    }
}

impl Hardware {
    /// Keeps every total of cycles far inside 64 bits.
    const MOST_CYCLES: u64 = 1_000_000;

    pub fn register_cycles(&self) -> u64 {
        self.registers.as_ref().map_or(0, |price| price.cycles)
    }

    pub fn ram_cycles(&self) -> u64 {
        self.ram.as_ref().map_or(200, |price| price.cycles)
    }

    pub fn pipeline(&self) -> Option<PipelineShape> {
        self.pipeline.as_ref()?.shape()
    }

    /// L1, L2 and L3.
    pub fn caches(&self) -> [Option<Cache>; 3] {
        let fill = |level: &Option<Spanned<Level>>, size, ways, cycles| {
            let usual = Cache {
                size,
                ways,
                line: 64,
                cycles,
            };
            match level.as_deref() {
                None => Some(usual),
                Some(Level::Present(present)) => present.then_some(usual),
                Some(Level::Changed(given)) => Some(Cache {
                    size: given.size.map_or(size, |size| size.0),
                    ways: given.ways.unwrap_or(ways),
                    line: given.line.map_or(usual.line, |line| line.0),
                    cycles: given.cycles.unwrap_or(cycles),
                }),
            }
        };
        [
            fill(&self.l1, 32 * KIB, 8, 5),
            fill(&self.l2, 256 * KIB, 8, 20),
            fill(&self.l3, 8 * MIB, 16, 100),
        ]
    }

    pub(super) fn validate(&self, mistakes: &mut Vec<Mistake>) {
        mistakes.extend(self.pipeline.as_ref().and_then(Pipeline::mistake));
        let mut prices = Vec::new();
        for (level, cache) in [&self.l1, &self.l2, &self.l3]
            .into_iter()
            .zip(self.caches())
        {
            if let (Some(level), Some(cache)) = (level, cache) {
                let impossible = |why| format!("this cache is impossible: {why}");
                mistakes.extend(
                    cache
                        .flaw()
                        .map(|why| Mistake::at(&level.span, impossible(why))),
                );
                prices.push((&level.span, cache.cycles));
            }
        }
        let others = [&self.registers, &self.ram].into_iter().flatten();
        prices.extend(others.map(|price| (&price.span, price.cycles)));
        for (span, _) in prices.iter().filter(|price| price.1 > Self::MOST_CYCLES) {
            let message = format!("an access may cost at most {} cycles", Self::MOST_CYCLES);
            mistakes.push(Mistake::at(span, message));
        }
    }
}

impl Cache {
    const MOST_LINES: u64 = 1 << 22;

    fn flaw(self) -> Option<String> {
        let Self {
            size, ways, line, ..
        } = self;
        let set = ways.saturating_mul(line);
        Some(if !line.is_power_of_two() || !(4..=4096).contains(&line) {
            format!("a line must be a power of two from 4 to 4096 bytes, not {line}")
        } else if ways == 0 {
            "it needs at least one way".to_owned()
        } else if size < set || size % set != 0 {
            format!("{size} bytes are not a whole number of sets of {ways} ways × {line} bytes")
        } else if size / line > Self::MOST_LINES {
            format!("it may have at most {} lines", Self::MOST_LINES)
        } else {
            return None;
        })
    }
}

impl TryFrom<Either<Geometry>> for Level {
    type Error = &'static str;

    fn try_from(written: Either<Geometry>) -> Result<Self, Self::Error> {
        match written {
            Either::Bool(present) => Ok(Self::Present(present)),
            Either::Table(geometry) => Ok(Self::Changed(geometry)),
            _ => Err("expected false, or a table of `size`, `ways`, `line` and `cycles`"),
        }
    }
}

impl TryFrom<Either<IgnoredAny>> for Size {
    type Error = &'static str;

    fn try_from(written: Either<IgnoredAny>) -> Result<Self, Self::Error> {
        let bytes = match written {
            Either::Whole(bytes) => u64::try_from(bytes).ok(),
            Either::Text(text) => parse_size(&text),
            _ => None,
        };
        bytes
            .map(Self)
            .ok_or("expected a size such as 4096, \"32 KiB\" or \"8 MiB\"")
    }
}

fn parse_size(text: &str) -> Option<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit.trim().to_lowercase().as_str() {
        "" | "b" | "bytes" => 1,
        "k" | "kb" | "kib" => KIB,
        "m" | "mb" | "mib" => MIB,
        "g" | "gb" | "gib" => GIB,
        _ => return None,
    };
    let bytes = number.trim().replace('_', "").parse::<f64>().ok()? * unit as f64;
    (bytes >= 0.0 && bytes.fract() == 0.0).then_some(bytes as u64)
}
