//! The `machine.pipeline` table.

use schemars::JsonSchema;
use serde::Deserialize;

use super::spanned::Either;
use super::{Budget, Mistake, Spanned};
use crate::machine::{Measure, PipelineShape, Predictor};

const MOST_ENTRIES: u64 = 4096;

/// A pipeline, `true` for the usual one, or `false` for none.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Either<Stages>")]
#[schemars(!try_from, untagged)]
pub(super) enum Pipeline {
    Present(bool),
    Changed(Stages),
}

/// Five stages, whose stalls and flushes join the cycles.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Stages {
    /// Whether a result is passed on before it is written back; `true` by default.
    forwarding: Option<bool>,
    /// The cycles that a wrongly guessed branch or jump loses: 1, 2 or, by default, 3.
    flush: Option<u64>,
    /// How branches are guessed; `"not-taken"` by default.
    predictor: Option<Guess>,
    /// The size of a `"1-bit"` or `"2-bit"` predictor's table: a power of two, 256 by default.
    entries: Option<u64>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Predictor")]
enum Guess {
    NotTaken,
    Taken,
    BackwardTaken,
    #[serde(rename = "1-bit")]
    OneBit,
    #[serde(rename = "2-bit")]
    TwoBit,
}

impl Pipeline {
    pub(super) fn shape(&self) -> Option<PipelineShape> {
        match self {
            Self::Present(present) => present.then(|| Stages::default().shape()),
            Self::Changed(stages) => Some(stages.shape()),
        }
    }

    pub(super) fn mistake(this: &Spanned<Self>) -> Option<Mistake> {
        let Self::Changed(stages) = &this.item else {
            return None;
        };
        Some(Mistake::at(&this.span, stages.flaw()?))
    }
}

impl Stages {
    fn shape(&self) -> PipelineShape {
        PipelineShape {
            forwarding: self.forwarding.unwrap_or(true),
            flush: self.flush.unwrap_or(3) as u8,
            predictor: match self.predictor {
                None | Some(Guess::NotTaken) => Predictor::NotTaken,
                Some(Guess::Taken) => Predictor::Taken,
                Some(Guess::BackwardTaken) => Predictor::BackwardTaken,
                Some(Guess::OneBit) => Predictor::OneBit,
                Some(Guess::TwoBit) => Predictor::TwoBit,
            },
            entries: self.entries.unwrap_or(256) as usize,
        }
    }

    fn flaw(&self) -> Option<String> {
        if let Some(flush) = self.flush.filter(|flush| !(1..=3).contains(flush)) {
            return Some(format!("`flush` must be 1, 2 or 3 cycles, not {flush}"));
        }
        let entries = self.entries?;
        if self.shape().predictor.top_count().is_none() {
            Some("`entries` needs a predictor with a table: \"1-bit\" or \"2-bit\"".to_owned())
        } else if !entries.is_power_of_two() || entries > MOST_ENTRIES {
            Some(format!(
                "`entries` must be a power of two from 1 to {MOST_ENTRIES}, not {entries}"
            ))
        } else {
            None
        }
    }
}

/// The bounds that no run could pass on a machine with no pipeline.
pub(super) fn idle_budgets(budget: &Budget) -> impl Iterator<Item = Mistake> {
    let is_idle = |measure| matches!(measure, Measure::Stalls | Measure::Flushes);
    let idle = budget.entries().filter(move |&(it, _)| is_idle(it));
    idle.map(|(measure, bound)| {
        let message = format!(
            "this machine has no pipeline, so it has no {}",
            measure.name()
        );
        Mistake::at(&bound.span, message).help("add `machine.pipeline = true`")
    })
}

impl TryFrom<Either<Stages>> for Pipeline {
    type Error = &'static str;

    fn try_from(written: Either<Stages>) -> Result<Self, Self::Error> {
        match written {
            Either::Bool(present) => Ok(Self::Present(present)),
            Either::Table(stages) => Ok(Self::Changed(stages)),
            _ => Err("expected true, or a table such as { forwarding = true, flush = 3 }"),
        }
    }
}
