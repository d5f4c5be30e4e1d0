//! The `[machine]` and `[limits]` tables.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::caches::{self, Level};
use super::devices::{Keyboard, Screen};
use super::pipeline::Pipeline;
use super::spanned::Either;
use super::text::parse_toml;
use super::{LabError, Mistake, Spanned};
use crate::machine::{CacheId, CacheOptions, CacheShape, Hierarchy, PipelineShape, Policy};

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
    /// An instruction cache. None by default; `true` is `{ size = "32 KiB", ways = 8, line = 64, cycles = 0 }`.
    icache: Option<Spanned<Level>>,
    /// Whether each test starts with its code and data in the caches; `false` by default.
    warm: Option<bool>,
    /// With `false`, an access to the stack costs nothing and touches no cache.
    count_stack: Option<bool>,
    /// None by default.
    pub(crate) display: Option<Spanned<Screen>>,
    /// How fast the keys come.
    pub(crate) keyboard: Option<Spanned<Keyboard>>,
    /// None by default; `true` is `{ forwarding = true, flush = 3, predictor = "not-taken" }`.
    pipeline: Option<Spanned<Pipeline>>,
    /// On MIPS, whether the instruction after a branch or jump runs before that takes effect; `false` by default.
    pub(crate) delay_slots: Option<Spanned<bool>>,
}

/// A level that always hits.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { cycles = 200 }")]
struct Price {
    /// What one access costs.
    cycles: u64,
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

    /// Reads the keys of a `[machine]` table that were written in `file`.
    pub fn parse(file: &str, keys: &str) -> Result<Self, LabError> {
        let (text, read) = parse_toml::<Self>(keys.as_bytes());
        let mut mistakes = Vec::new();
        match read {
            Ok(read) => {
                read.validate(&mut mistakes);
                if mistakes.is_empty() {
                    return Ok(read);
                }
            }
            Err(mistake) => mistakes.push(mistake),
        }
        let file = file.to_owned();
        Err(LabError {
            file,
            text,
            mistakes,
        })
    }

    pub fn pipeline(&self) -> Option<PipelineShape> {
        self.pipeline.as_ref()?.shape()
    }

    /// The machine, with its defaults filled in.
    pub fn hierarchy(&self) -> Hierarchy {
        let usual = Hierarchy::default();
        let price = |given: &Option<Spanned<Price>>| given.as_ref().map(|price| price.cycles);
        let ram_cycles = price(&self.ram).unwrap_or(usual.ram_cycles);
        let (mut caches, mut policies, mut beyond) =
            ([None; 3], [Policy::default(); 3], ram_cycles);
        for (index, level) in [&self.l1, &self.l2, &self.l3].into_iter().enumerate().rev() {
            let written = level.as_deref().unwrap_or(&Level::Present(true)).geometry();
            if let Some((written, usual)) = written.zip(usual.caches[index]) {
                let shape = written.shape(usual);
                (caches[index], policies[index]) = (Some(shape), written.policy(beyond));
                beyond = shape.cycles;
            }
        }
        let icache = self.icache.as_deref().and_then(Level::geometry);
        let instruction_cache = icache.zip(usual.caches[0]).map(|(written, l1)| {
            let shape = written.shape(CacheShape { cycles: 0, ..l1 });
            (shape, written.policy(0).replacement)
        });
        Hierarchy {
            register_cycles: price(&self.registers).unwrap_or(usual.register_cycles),
            caches,
            ram_cycles,
            cache_options: CacheOptions {
                policies,
                instruction_cache,
                starts_warm: self.warm == Some(true),
                ignores_stack: self.count_stack == Some(false),
            },
            pipeline: self.pipeline(),
        }
    }

    pub(super) fn validate(&self, mistakes: &mut Vec<Mistake>) {
        mistakes.extend(self.pipeline.as_ref().and_then(Pipeline::mistake));
        let (mut prices, hierarchy) = (Vec::new(), self.hierarchy());
        let levels = [&self.l1, &self.l2, &self.l3, &self.icache];
        for (level, id) in levels.into_iter().zip(CacheId::ALL) {
            let Some(level) = level else { continue };
            if let Some((written, shape)) = level.geometry().zip(id.shape_in(&hierarchy)) {
                let flaw =
                    caches::flaw(shape).map(|why| format!("this cache is impossible: {why}"));
                let idle = written.idle_key(id != CacheId::Icache).map(str::to_owned);
                let all = flaw.into_iter().chain(idle);
                mistakes.extend(all.map(|message| Mistake::at(&level.span, message)));
                prices.push((&level.span, written.dearest()));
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
