//! One thing to tell a student about a run.

use serde::{Deserialize, Serialize};

use super::{Kind, Misses};

const FOLLOWS: &str = "this follows from the problem above";

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// The line's text.
    pub source: String,
    /// The bytes of `source` to underline, where less than the line is meant.
    #[serde(skip)]
    pub columns: Option<std::ops::Range<usize>>,
}

/// A further line that takes part in a finding, such as the one where it showed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    #[serde(flatten)]
    pub at: Excerpt,
    pub label: String,
}

/// A problem or a note, as plain data: colour and layout are the reporter's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    /// The student's line to change.
    #[serde(flatten)]
    pub at: Option<Excerpt>,
    /// What happened.
    pub message: String,
    /// A few words to show under the line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// Further facts, one a line: registers, the chain of calls, the costliest lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    /// What to try.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// How many instructions had run before the named line did, that time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<u64>,
    /// Why the cache missed, where that put a run over its budget.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub misses: Option<Box<Misses>>,
}

impl Finding {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self {
            kind,
            at: None,
            message: message.into(),
            label: None,
            related: Vec::new(),
            details: Vec::new(),
            help: None,
            step: None,
            misses: None,
        }
    }

    /// Marks it as a mere result of the problem that is told before it.
    pub(crate) fn following(mut self) -> Self {
        self.related.clear();
        self.help(FOLLOWS)
    }

    pub(crate) fn follows_another(&self) -> bool {
        self.help.as_deref() == Some(FOLLOWS)
    }

    pub fn at(self, at: Option<Excerpt>) -> Self {
        Self { at, ..self }
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Adds a further line, unless it is unknown or shown already.
    pub fn related(mut self, at: Option<Excerpt>, label: impl Into<String>) -> Self {
        let is_shown = |at: &Excerpt| {
            self.at
                .iter()
                .chain(self.related.iter().map(|related| &related.at))
                .any(|shown| shown == at)
        };
        if let Some(at) = at.filter(|at| !is_shown(at)) {
            let label = label.into();
            self.related.push(Related { at, label });
        }
        self
    }

    pub(super) fn without_related(mut self, at: Option<Excerpt>) -> Self {
        self.related
            .retain(|related| Some(&related.at) != at.as_ref());
        self
    }

    pub fn details(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }
}
