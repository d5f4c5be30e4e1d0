//! Checks what can be checked without an ISA.

use std::collections::HashSet;

use super::normalise::{gather_steps, read_by_place};
use super::origin::stays_inside;
use super::random::{MOST_DRAWS, Source};
use super::value_syntax::NO_WIDTH;
use super::{FORMAT, Form, Generator, Mistake, Part, Spanned, Spec, Step, Test, Value};

const MOST_REPEATS: u64 = 100_000;
const SHORTEST_SECRET: usize = 16;

pub(super) fn spec(spec: &mut Spec, mistakes: &mut Vec<Mistake>) {
    mistakes.extend(
        spec.format
            .iter()
            .filter(|format| format.item != FORMAT)
            .map(unknown_format),
    );
    let is_short = |secret: &&Spanned<String>| secret.chars().count() < SHORTEST_SECRET;
    if let Some(secret) = spec.secret.as_ref().filter(is_short) {
        let message =
            format!("a `secret` needs {SHORTEST_SECRET} characters, or it may be guessed");
        mistakes.push(Mistake::at(&secret.span, message));
    }
    spec.machine.validate(mistakes);
    spec.limits.validate(mistakes);
    if spec.tests.is_empty() {
        mistakes.push(Mistake::new("a lab needs at least one [[test]]"));
    }
    let mut files = HashSet::new();
    for name in &spec.submit {
        if !stays_inside(name) {
            mistakes.push(Mistake::at(
                &name.span,
                "a submitted file must lie in the student's folder",
            ));
        } else if !files.insert(name.to_lowercase()) {
            mistakes.push(Mistake::at(&name.span, format!("`{name}` is listed twice")));
        }
    }
    let (mut names, hierarchy) = (HashSet::new(), spec.machine.hierarchy());
    for (index, test) in spec.tests.iter_mut().enumerate() {
        if test.name.trim().is_empty() {
            test.name = Spanned::new(format!("test {}", index + 1), test.span.clone());
        }
        if !names.insert(test.name.item.clone()) {
            let message = format!("another test is also named `{}`", test.name);
            mistakes.push(Mistake::at(&test.name.span, message));
        }
        gather_steps(test, mistakes);
        read_by_place(test);
        check_test(test, mistakes);
        check_functions(test, mistakes);
        mistakes.extend(super::caches::idle_budgets(&test.budget, &hierarchy));
        if spec.machine.pipeline().is_none() {
            mistakes.extend(super::pipeline::idle_budgets(&test.budget));
        }
        if !test.frozen.is_empty() {
            test.not_at_home = std::mem::take(&mut test.from_solution);
        }
    }
    super::devices::validate(spec.machine.display.as_ref(), &mut spec.tests, mistakes);
}

pub(super) fn unknown_format(format: &Spanned<u64>) -> Mistake {
    let message = format!("this lab is in format {format}, and this `grade` reads format {FORMAT}");
    Mistake::at(&format.span, message).help("install the `grade` that the lab was written for")
}

fn check_test(test: &Spanned<Test>, mistakes: &mut Vec<Mistake>) {
    if let Some(points) = test
        .points
        .as_ref()
        .filter(|points| !(0.0..=1e9).contains(&points.item))
    {
        mistakes.push(Mistake::at(
            &points.span,
            "points must be from 0 to 1,000,000,000",
        ));
    }
    if let Some(repeat) = test
        .repeat
        .as_ref()
        .filter(|repeat| !(1..=MOST_REPEATS).contains(repeat))
    {
        mistakes.push(Mistake::at(
            &repeat.span,
            format!("`repeat` must be from 1 to {MOST_REPEATS}"),
        ));
    }
    let mut draws = 0;
    let borrowed = test.steps.iter().enumerate().flat_map(|(index, step)| {
        let earlier = step.borrowed().filter(move |&(_, from)| from < index);
        earlier.map(|(argument, _)| &step.args[argument].span)
    });
    let borrowed: HashSet<_> = borrowed.collect();
    for input in test
        .inputs()
        .filter(|input| !borrowed.contains(&input.span))
    {
        given(input, mistakes);
        input.walk(&mut |value| {
            if let Form::Random(random) = &value.form {
                draws += random.draws();
            }
        });
    }
    if let Some(within) = test
        .within
        .as_ref()
        .filter(|within| !(0.0..).contains(&within.item))
    {
        mistakes.push(Mistake::at(&within.span, "`within` cannot be negative"));
    }
    if (draws as u64).saturating_mul(test.repeats()) > MOST_DRAWS as u64 {
        let message =
            format!("one test may draw at most {MOST_DRAWS} random numbers, over all its repeats");
        return mistakes.push(Mistake::at(&test.name.span, message));
    }
    for (index, step) in test.steps.iter().enumerate() {
        check_step(step, mistakes);
        let ends = [
            step.expect.exit.as_ref().map(|exit| &exit.span),
            step.expect.fault.as_ref().map(|fault| &fault.span),
        ];
        match ends {
            [Some(span), Some(_)] => {
                mistakes.push(Mistake::at(span, "a run cannot both exit and fault"))
            }
            [Some(span), _] | [_, Some(span)] if index + 1 < test.steps.len() => {
                mistakes.push(Mistake::at(span, "only the last step can end the program"));
            }
            [Some(span), _] | [_, Some(span)] if test.stop_at.is_some() => {
                mistakes.push(Mistake::at(
                    span,
                    "a run that ends at `stop_at` neither exits nor faults",
                ));
            }
            _ => {}
        }
    }
    for frozen in &test.frozen {
        if !Generator::of(test).admits(&frozen.draws) || frozen.expect.len() != test.steps.len() {
            let stale = Mistake::at(&frozen.span, "these frozen answers are not for this test");
            mistakes.push(stale.help("run `grade package` again"));
        }
    }
    let idle =
        |step: &Spanned<Step>| step.expect.checks_nothing() && step.same_as_solution.is_empty();
    let judged = !(test.budget.is_empty() && test.frozen.is_empty())
        || test.rules.bans_code()
        || test.rules.is_about_calls();
    if test.steps.iter().all(idle) && test.stop_at.is_none() && !judged {
        let idle = Mistake::at(
            &test.span,
            format!("the test `{}` checks nothing", test.name),
        );
        mistakes.push(idle.help("add `expect`, `same_as_solution` or a `budget`"));
    }
}

/// A test cannot borrow, or demand a call of, the only function that it calls itself.
fn check_functions(test: &Test, mistakes: &mut Vec<Mistake>) {
    let calls = || test.steps.iter().map(|step| step.call.as_deref());
    let lent = test.lent();
    if calls().all(|call| call.is_some_and(|name| lent.contains(name))) {
        let message = "this test calls only what it takes from the solution, so it tests nothing of the student's";
        mistakes.push(Mistake::at(&test.from_solution[0].span, message));
    }
    for name in &test.rules.must_call {
        if calls().all(|call| call == Some(name)) {
            let itself = Mistake::at(&name.span, format!("the test itself calls `{name}`"));
            mistakes.push(itself.help("`recursive` says that a function must call itself"));
        }
    }
    for name in test
        .rules
        .recursive
        .iter()
        .filter(|name| lent.contains(name))
    {
        let message =
            format!("this test takes `{name}` from the solution, so it cannot judge the student's");
        mistakes.push(Mistake::at(&name.span, message));
    }
}

fn check_step(step: &Step, mistakes: &mut Vec<Mistake>) {
    let expect = &step.expect;
    let is_worded = |value: &Value| {
        let mut texts = expect.stdout.iter().chain(expect.files.values());
        matches!(value.form, Form::Wording(_)) && texts.any(|text| std::ptr::eq(text, value))
    };
    for value in expect.values().filter(|value| !is_worded(value)) {
        expected(value, mistakes);
    }
    let no_call = |span| Mistake::at(span, "this needs a `call`");
    if step.call.is_none() {
        let values = step
            .args
            .first()
            .into_iter()
            .chain(&expect.result)
            .chain(expect.args.first());
        mistakes.extend(values.map(|value| no_call(&value.span)));
    }
    for (index, value) in expect
        .args
        .iter()
        .enumerate()
        .filter(|_| step.call.is_some())
    {
        let message = match step.args.get(index) {
            None => format!("the call has no argument {}", index + 1),
            Some(arg)
                if arg.is_pointer() || matches!(arg.form, Form::Label(_) | Form::Returned(_)) =>
            {
                continue;
            }
            Some(arg) if value.checks_nothing() || arg.form == value.form => continue,
            Some(_) => format!(
                "argument {} is passed by value and cannot change; write \"?\"",
                index + 1
            ),
        };
        mistakes.push(Mistake::at(&value.span, message));
    }
    for part in &step.same_as_solution {
        match &part.item {
            Part::Unknown(name) => {
                let unknown =
                    Mistake::at(&part.span, format!("`{name}` is not a part of the state"));
                mistakes.push(unknown.suggest(name, Part::names()));
            }
            Part::Result(_) | Part::ResultText | Part::ResultLinked(_) | Part::Args
                if step.call.is_none() =>
            {
                mistakes.push(no_call(&part.span));
            }
            Part::Args if !step.args.iter().any(Value::is_pointer) => {
                mistakes.push(Mistake::at(
                    &part.span,
                    "no argument is passed by address, so this checks nothing",
                ));
            }
            _ => {}
        }
    }
}

pub(super) fn given(value: &Value, mistakes: &mut Vec<Mistake>) {
    value.walk(&mut |value| match &value.form {
        Form::Any(_) => mistakes.push(Mistake::at(
            &value.span,
            "\"?\" can be expected, but not given",
        )),
        _ => mistakes.extend(misplaced(value)),
    });
}

fn expected(value: &Value, mistakes: &mut Vec<Mistake>) {
    value.walk(&mut |value| match &value.form {
        Form::Random(_) => {
            let random = Mistake::at(&value.span, "a random value cannot be expected");
            mistakes.push(random.help("`same_as_solution` checks the answers to random inputs"));
        }
        _ => mistakes.extend(misplaced(value)),
    });
}

fn misplaced(value: &Value) -> Option<Mistake> {
    if matches!(value.form, Form::Returned(_)) {
        let message = "`returned` stands only as a step's argument, and names an earlier step";
        return Some(Mistake::at(&value.span, message).help("steps are counted from 1"));
    }
    if matches!(value.form, Form::Wording(_)) {
        let message = "`numbers`, `contains` and `pattern` stand only for the whole of `expect.stdout`, or of an expected file";
        return Some(Mistake::at(&value.span, message));
    }
    let lacks = match &value.form {
        Form::Float { within, .. } => *within == NO_WIDTH,
        Form::Random(random) => matches!(random.source, Source::Real(..)) && random.width.is_none(),
        _ => false,
    };
    let mistake = || Mistake::at(&value.span, "a fraction needs a width");
    lacks.then(|| mistake().help("write it inside { f32 = … } or { f64 = … }"))
}
