//! The caches' counts, against Cachegrind and pycachesim.

mod cachegrind;
mod pycachesim;

use serde_json::Value;

use crate::common::grade_source;

/// The figures of a whole program's run on a `[machine]`, by their keys.
fn cost(isa: &str, machine: &str, source: &str) -> impl Fn(&str) -> u64 + use<> {
    let lab = format!(
        "title = 't'\nisa = '{isa}'\nsuspects = false\n[machine]\n{machine}\n[[test]]\nexpect.exit = 0"
    );
    let ran = grade_source(&lab, source, &["--format", "json"]);
    assert_eq!(ran.status, 0, "{ran:?}");
    let cost: Value = ran.json()["tests"][0]["cost"].take();
    move |key| cost[key].as_u64().unwrap_or(0)
}
