//! Pictures as SVG, which needs no script and no file of its own.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::grading::result::Pictures;
use crate::machine::Picture;
use crate::report::picture::difference;

pub(super) struct Panel {
    pub caption: &'static str,
    /// For each colour, the stretches that have it. Where any will do, nothing is drawn.
    pub paths: BTreeMap<u32, String>,
}

pub(super) fn panels(pictures: &Pictures) -> [Panel; 3] {
    let all = [
        ("expected", &pictures.expected),
        ("yours", &pictures.actual),
        ("difference", &difference(pictures)),
    ];
    all.map(|(caption, picture)| Panel {
        caption,
        paths: paths(picture),
    })
}

fn paths(picture: &Picture) -> BTreeMap<u32, String> {
    let mut paths: BTreeMap<u32, String> = BTreeMap::new();
    for (y, row) in picture.runs().enumerate() {
        let mut x = 0;
        for run in row {
            let length = run.len();
            _ = write!(paths.entry(run[0]).or_default(), "M{x} {y}h{length}v1H{x}");
            x += length;
        }
    }
    paths.remove(&Picture::ANY);
    paths
}
