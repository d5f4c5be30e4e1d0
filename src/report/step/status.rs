//! One sentence on a step: how the run ended or, until then, what the last line cost.

use std::cmp::Reverse;

use crate::machine::Level;
use crate::replay::{Ending, LastLine, Served, Site, View};
use crate::report::{counted, grouped};

const ACCESSES_TOLD: usize = 3;

pub(crate) fn status(view: &View) -> Option<String> {
    match (view.ending, &view.last_line, view.line) {
        (Some(ending), last, _) => Some(match last.as_ref().filter(|last| last.in_support > 0) {
            Some(last) => format!(
                "{} Line {} led to {}.",
                ended(ending),
                last.line,
                unseen(last)
            ),
            None => ended(ending),
        }),
        (None, Some(last), _) => Some(last_line(last, view)),
        (None, None, None) => Some("The run begins outside your code.".to_owned()),
        (None, None, Some(_)) => (view.steps_in_call > 0).then(|| {
            format!(
                "{} outside your code came first.",
                counted(view.steps_in_call, "step")
            )
        }),
    }
}

fn ended(ending: Ending) -> String {
    match ending {
        Ending::Exit(status) => format!("The program has ended, with status {status}."),
        Ending::Returned => "The function has returned.".to_owned(),
        Ending::Stopped => "The test stops the run here.".to_owned(),
        Ending::Waiting => "The program is waiting for input.".to_owned(),
        Ending::Fault => "The run ends here with a fault.".to_owned(),
        Ending::EndlessLoop => "From here the run would repeat itself for ever.".to_owned(),
        Ending::Limit => "The run has reached a limit.".to_owned(),
    }
}

fn unseen(last: &LastLine) -> String {
    format!("{} in the lab's own code", counted(last.in_support, "step"))
}

fn last_line(last: &LastLine, view: &View) -> String {
    let mut text = format!("Line {} took {}", last.line, counted(last.cycles, "cycle"));
    if last.in_support > 0 {
        text += &format!(", with {}", unseen(last));
    }
    // The slowest accesses explain the cycles, so those are named, in the order they were made.
    let mut told: Vec<_> = last.accesses.iter().enumerate().collect();
    told.sort_by_key(|&(order, access)| Reverse((access.level as usize, order)));
    told.truncate(ACCESSES_TOLD);
    told.sort_by_key(|&(order, _)| order);
    let mut untold = last.served;
    let lost = [("stalled", last.stalls), ("flushed", last.flushes)].into_iter();
    let lost = lost.filter(|&(_, cycles)| cycles > 0);
    let mut parts: Vec<_> = lost
        .map(|(how, cycles)| format!("{} {how}", grouped(cycles)))
        .collect();
    for (_, access) in told {
        let left = &mut untold[access.level as usize];
        *left = left.saturating_sub(1);
        parts.push(served(access, view));
    }
    let levels = Level::ALL.into_iter().zip(untold).rev();
    let levels = levels.filter(|&(_, count)| count > 0);
    let levels: Vec<_> = levels
        .map(|(level, count)| format!("{} {}", grouped(count), level.name()))
        .collect();
    if !levels.is_empty() {
        parts.push(format!(
            "and {} more ({})",
            grouped(untold.iter().sum()),
            levels.join(", ")
        ));
    }
    match parts.is_empty() {
        true => text,
        false => format!("{text}: {}", parts.join(", ")),
    }
}

fn served(access: &Served, view: &View) -> String {
    let verb = if access.write { "wrote" } else { "read" };
    let site = match &access.site {
        Site::Cell(name) => name.clone(),
        // With no register to count from, the stack's rows go by their addresses.
        Site::Stack if view.stack_pointer.is_some() => "the stack".to_owned(),
        Site::Stack | Site::Unnamed => view.addressing.show(access.address),
    };
    format!("{verb} {site} ({})", access.level.name())
}
