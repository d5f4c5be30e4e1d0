//! Names the line that drew a wrong pixel, and says how the picture as a whole is off.

use super::run::Run;
use crate::diagnose::{Finding, Inquiry, Target};
use crate::grading::compare::Clue;
use crate::grading::result::{Difference, Pictures};
use crate::machine::Picture;

/// `targets` are the first wrong pixel and, if there is one, a misplaced pixel of its colour.
pub(super) fn with_line(
    inquiry: &mut Inquiry<'_>,
    run: &Run,
    finding: Finding,
    targets: &[(Target, Clue)],
) -> Finding {
    let likeness = run.found.differences.iter().find_map(|found| match found {
        Difference::Picture(pictures) if pictures.is_whole() => likeness(pictures),
        _ => None,
    });
    let finding = finding.details(likeness);
    let mut painters = targets
        .iter()
        .map(|(it, clue)| (inquiry.last_write(it), clue.label()));
    let (first, other) = (painters.next().and_then(|it| it.0), painters.next());
    let (scene, other) = (
        inquiry.scene,
        other.and_then(|(it, label)| Some((it?, label))),
    );
    let placing = "check how the address is worked out: base + (y × width + x) pixels";
    match (first, other) {
        (Some(moment), other) => {
            let finding = scene.blame(finding.label("this drew it"), moment);
            match other {
                Some((other, label)) => finding.related(scene.excerpt(other.pc), label).help(placing),
                None => finding.help("check the colour that this stores, where it stores it, and where its loop stops"),
            }
        }
        (None, other) => {
            let finding = finding.details(["no instruction drew that pixel".to_owned()]);
            match other {
                Some((other, label)) => scene.blame(finding.label(label), other).help(placing),
                None => finding
                    .help("check where each loop starts and stops, and the display's address"),
            }
        }
    }
}

/// Says so if the picture is the expected one but for its place.
fn likeness(
    Pictures {
        expected,
        actual,
        size,
        ..
    }: &Pictures,
) -> Option<String> {
    let (width, height) = *size;
    let is_made_by =
        |pixel: &dyn Fn(u32, u32) -> u32| Picture::drawn(width, height, pixel) == *actual;
    if width == height && is_made_by(&|x, y| expected.at(y, x)) {
        return Some("yours is the expected picture with x and y swapped".to_owned());
    }
    let background = expected.pixels()[0];
    let start = |picture: &Picture| {
        let index = picture.pixels().iter().position(|&it| it != background)? as i32;
        Some((index % width as i32, index / width as i32))
    };
    let (from, to) = (start(expected)?, start(actual)?);
    let (right, down) = (to.0 - from.0, to.1 - from.1);
    let moved = |x: u32, y: u32| {
        let from = (x.wrapping_add_signed(-right), y.wrapping_add_signed(-down));
        match from.0 < width && from.1 < height {
            true => expected.at(from.0, from.1),
            false => background,
        }
    };
    let ways = [(right, "right", "left"), (down, "down", "up")].into_iter();
    let ways = ways
        .filter(|way| way.0 != 0)
        .map(|(by, more, less)| format!("{} {}", by.abs(), if by > 0 { more } else { less }));
    let ways = ways.collect::<Vec<_>>().join(" and ");
    is_made_by(&moved).then(|| format!("yours is the expected picture, moved {ways}"))
}
