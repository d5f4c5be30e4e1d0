//! A term's file, as it is written. docs/instructors/term.md describes each key.

use std::path::PathBuf;

use serde::Deserialize;

use crate::batch::layout::Layout;
use crate::batch::marking::feedback::Feedback;
use crate::lab::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TermFile {
    pub title: Option<String>,
    pub roster: Option<Spanned<PathBuf>>,
    #[serde(alias = "adjustments")]
    pub adjust: Option<Spanned<PathBuf>>,
    pub gradebook: Option<Spanned<PathBuf>>,
    pub out: Option<PathBuf>,
    pub zone: Option<Spanned<String>>,
    pub download_zone: Option<Spanned<String>>,
    pub feedback: Option<Feedback>,
    #[serde(default)]
    pub zero_missing: bool,
    #[serde(default)]
    pub late: LateTable,
    #[serde(default, rename = "lab")]
    pub labs: Vec<LabTable>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LateTable {
    pub per_day: Option<Spanned<toml::Value>>,
    pub flat: Option<Spanned<toml::Value>>,
    pub slack_minutes: Option<u16>,
    pub cutoff_days: Option<u32>,
    pub grace_days: Option<Spanned<u32>>,
    pub grace_days_per_lab: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LabTable {
    pub name: Spanned<String>,
    pub weight: Option<Spanned<f64>>,
    /// One path, or a list of them.
    #[serde(alias = "download")]
    pub downloads: Option<Spanned<toml::Value>>,
    pub due: Option<Spanned<toml::Value>>,
    #[serde(default)]
    pub late: LateTable,
    pub zero_missing: Option<bool>,
    pub worksheet: Option<Spanned<PathBuf>>,
    pub column: Option<String>,
    pub points: Option<f64>,
    pub layout: Option<Layout>,
    pub seed: Option<u64>,
}
