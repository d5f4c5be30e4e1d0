//! Puts every way of writing a test into one shape.

use super::{Expect, Form, Mistake, Spanned, Step, Test, Value};
use std::mem::take;

/// Moves the test's own call and expectations into its last step.
pub(super) fn gather_steps(test: &mut Spanned<Test>, mistakes: &mut Vec<Mistake>) {
    let own = Step {
        call: test.call.take(),
        args: take(&mut test.args),
        expect: take(&mut test.expect),
        same_as_solution: take(&mut test.same_as_solution),
    };
    for step in test.steps.iter().filter(|step| step.call.is_none()) {
        mistakes.push(Mistake::at(&step.span, "each step needs a `call`"));
    }
    let span = test.span.clone();
    let Some(last) = test.steps.last_mut() else {
        return test.steps.push(Spanned::new(own, span));
    };
    let stray = own
        .call
        .map(|call| call.span)
        .or(own.args.first().map(|arg| arg.span.clone()));
    if let Some(span) = stray {
        mistakes.push(Mistake::at(
            &span,
            "with `steps`, each step has its own `call` and `args`",
        ));
    }
    let singles = |expect: &Expect| {
        let Expect {
            stack,
            result,
            stdout,
            exit,
            fault,
            display,
            args,
            ..
        } = expect;
        [
            stack.is_some(),
            result.is_some(),
            stdout.is_some(),
            exit.is_some(),
            fault.is_some(),
            display.is_some(),
            !args.is_empty(),
        ]
    };
    if singles(&own.expect)
        .into_iter()
        .zip(singles(&last.expect))
        .any(|both| both == (true, true))
    {
        let message = "the test and its last step expect the same part of the state";
        mistakes.push(Mistake::at(&last.span, message).help("keep one of the two"));
    }
    last.expect.merge(own.expect);
    last.same_as_solution.extend(own.same_as_solution);
}

/// Text means a label on the stack, and `"?"` means anything in an expected list.
pub(super) fn read_by_place(test: &mut Test) {
    fn wildcards(values: &mut [Value]) {
        for value in values {
            if matches!(&value.form, Form::Text(text) if text == "?") {
                value.form = Form::Any(None);
            }
        }
    }
    fn labels(values: &mut [Value]) {
        for value in values {
            if let Form::Text(name) = &mut value.form {
                value.form = Form::Label(take(name));
            }
        }
    }
    labels(&mut test.given.stack);
    for expect in test.expectations_mut() {
        wildcards(&mut expect.args);
        if let Some(stack) = &mut expect.stack {
            wildcards(stack);
            labels(stack);
        }
        for value in expect.values_mut() {
            value.walk_mut(&mut |value| {
                if let Form::List(members) = &mut value.form {
                    wildcards(members);
                }
            });
        }
    }
}
