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
    let mut differences = run.found.differences.iter();
    let pictures = differences.find_map(|found| match found {
        Difference::Picture(pictures) => Some(pictures),
        _ => None,
    });
    let likeness = pictures.filter(|it| it.is_whole()).and_then(likeness);
    let astray = likeness.or_else(|| lacking(pictures?));
    let finding = finding.details(astray.clone());
    let mut painters = targets.iter().map(|(pixel, _)| inquiry.last_write(pixel));
    let (first, other) = (painters.next().flatten(), painters.next().flatten());
    let (scene, elsewhere) = (inquiry.scene, targets.last().map_or("", |it| it.1.label()));
    let site = first.or(other).and_then(|it| inquiry.call_site_at(it));
    let finding = finding.help(match first {
        _ if astray.is_some() || other.is_some() => {
            "check how the address is worked out: y × width + x pixels from the display's start"
        }
        Some(_) => {
            "check the colour that this stores, where it stores it, and where its loop stops"
        }
        None => "check where each loop starts and stops, and the display's address",
    });
    let finding = match first {
        Some(moment) => scene
            .blame(finding.label("this drew it"), moment)
            .related(other.and_then(|it| scene.excerpt(it.pc)), elsewhere),
        None => {
            let finding = finding.details(["no instruction drew that pixel".to_owned()]);
            match other {
                Some(moment) => scene.blame(finding.label(elsewhere), moment),
                None => finding,
            }
        }
    };
    finding.related(
        site.and_then(|pc| scene.excerpt(pc)),
        "it was called from here",
    )
}

/// Where the first wrong pixel's colour is missing, unless that colour is the background.
fn lacking(pictures: &Pictures) -> Option<String> {
    let Pictures {
        expected, corner, ..
    } = pictures;
    let (x, y) = pictures.first_shown();
    let colour = Some(pictures.actual.at(x, y)).filter(|&it| it != expected.background())?;
    let mut all = (0..expected.height()).flat_map(|y| (0..expected.width()).map(move |x| (x, y)));
    let (x, y) = all.find(|&(x, y)| expected.at(x, y) == colour && pictures.is_wrong(x, y))?;
    Some(format!(
        "that colour is missing at x = {}, y = {}",
        corner.0 + x,
        corner.1 + y
    ))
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
    let background = expected.background();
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
