//! PrairieLearn's `results.json`.

use serde_json::{Value, json};

use super::{account, headline, points};
use crate::grading::result::Graded;
use crate::report::one_line;

/// An upload with no file to grade costs the student no attempt.
pub fn results(graded: &Graded, refusal: Option<&str>) -> Value {
    if let Some(reason) = refusal {
        return json!({ "gradable": false, "format_errors": [one_line(reason)] });
    }
    let tests = graded.tests.iter().map(|test| {
        json!({
            "name": one_line(&test.name),
            "points": points(test.score),
            "max_points": points(test.max_score),
            "message": if test.passed { "Passed".into() } else { headline(graded, test) },
            "output": account(graded, test),
        })
    });
    let fraction = match graded.max_score > 0.0 {
        true => graded.score / graded.max_score,
        false => f64::from(u8::from(graded.passed())),
    };
    json!({ "gradable": true, "score": fraction, "tests": tests.collect::<Vec<_>>() })
}
