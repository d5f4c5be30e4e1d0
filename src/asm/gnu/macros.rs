//! Defining and using macros, in the manner of GNU as or of MARS, and repetitions.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arguments::{Parameter, bind, parameters, split, without_brackets};
use super::directives::lowered;
use super::driver::{Driver, Leaving, Lines};
use super::template::{Body, Template, is_marked};
use super::tokenize;
use super::words::Words;
use crate::asm::{Loc, Origin, Parsed, Problem, did_you_mean, shown};

struct Macro {
    parameters: Vec<Parameter>,
    /// Such a macro has labels of its own, and shares its name with others of other lengths.
    as_in_mars: bool,
    template: Template,
}

#[derive(Default)]
pub(super) struct Macros {
    /// A GNU macro's name is kept in lower case, since it may be used in any.
    named: FxHashMap<Box<[u8]>, Vec<Rc<Macro>>>,
    expansions: usize,
    /// Under `.altmacro`, an argument `%expression` is passed as its value, and text in its quotes.
    is_alternative: bool,
}

impl Macros {
    pub(crate) fn suggest(&self, name: &[u8]) -> Option<String> {
        let mut names: Vec<String> = self.named.keys().map(|name| shown(name)).collect();
        names.sort();
        did_you_mean(&shown(name), names)
    }
}

enum Purpose {
    Macro {
        name: Box<[u8]>,
        parameters: Vec<Parameter>,
    },
    Repeat(usize),
    ForEach {
        parameter: Box<[u8]>,
        values: Vec<Vec<u8>>,
    },
}

/// A body whose end has not been reached.
pub(super) struct Recording {
    purpose: Purpose,
    origin: Origin,
    /// Bodies of the same sort that are open inside it.
    nested: usize,
    body: Body,
}

impl Recording {
    pub(crate) fn unclosed(self) -> (Origin, Problem) {
        let message = match self.purpose {
            Purpose::Macro { .. } => "this macro is never ended by `.end_macro` or `.endm`",
            _ => "this repetition is never ended by `.endr`",
        };
        (self.origin, Problem::new(message))
    }
}

impl Driver<'_> {
    pub(super) fn macro_directive(&mut self, name: &[u8], words: Words) -> Parsed<bool> {
        match name {
            b".macro" | b".rept" | b".irp" | b".irpc" => {
                // The body is passed over even if its first line is wrong.
                let (purpose, outcome) = match self.purpose(name, words) {
                    Ok(purpose) => (purpose, Ok(true)),
                    Err(problem) if name == b".macro" => (
                        Purpose::Macro {
                            name: Box::default(),
                            parameters: Vec::new(),
                        },
                        Err(problem),
                    ),
                    Err(problem) => (Purpose::Repeat(0), Err(problem)),
                };
                self.recording = Some(Recording {
                    purpose,
                    origin: self.origin,
                    nested: 0,
                    body: Body::default(),
                });
                return outcome;
            }
            b".exitm" if self.origin.in_macro.is_some() => self.leaving = Leaving::Macro,
            b".altmacro" | b".noaltmacro" => self.macros.is_alternative = name == b".altmacro",
            b".purgem" => _ = self.macros.named.remove(&lowered(words.text(1))[..]),
            b".endm" | b".end_macro" | b".endmacro" | b".endr" | b".exitm" => {
                return Err(Problem::new(format!(
                    "there is nothing for this `{}` to end",
                    shown(name)
                )));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn purpose(&mut self, directive: &[u8], words: Words) -> Parsed<Purpose> {
        let mut statement = self.cursor(words, 1);
        if directive == b".rept" {
            return Ok(Purpose::Repeat(
                statement.constant()?.try_into().unwrap_or(0),
            ));
        }
        let name = statement.name()?.into();
        statement.skip_commas();
        let rest = Words {
            tokens: &words.tokens[statement.at..],
            ..words
        };
        let values = match directive {
            b".macro" => {
                return Ok(Purpose::Macro {
                    name,
                    parameters: parameters(rest)?,
                });
            }
            b".irp" => split(rest, false)
                .iter()
                .map(|argument| argument.unquoted().to_vec())
                .collect(),
            _ => rest
                .rest(0)
                .iter()
                .filter(|&&byte| byte != b'"')
                .map(|&byte| vec![byte])
                .collect(),
        };
        Ok(Purpose::ForEach {
            parameter: name,
            values,
        })
    }

    /// Adds a statement to the body that is being recorded, or ends it.
    pub(super) fn record(&mut self, words: Words) -> Parsed<()> {
        let Some(mut recording) = self.recording.take() else {
            return Ok(());
        };
        let head = words.after_labels();
        let directive = lowered(words.text(head));
        let (opens, closes) = match (&recording.purpose, &directive[..]) {
            (Purpose::Macro { .. }, name) => (
                name == b".macro",
                matches!(name, b".endm" | b".end_macro" | b".endmacro"),
            ),
            (_, name) => (
                matches!(name, b".rept" | b".irp" | b".irpc"),
                name == b".endr",
            ),
        };
        let own = self.origin.in_macro.unwrap_or(self.origin.loc);
        if closes && recording.nested == 0 {
            recording.body.push(words.span(0..head), own);
            self.begin_statement(recording.origin);
            self.recorded(recording, &directive[..] == b".end_macro");
        } else {
            recording.nested = recording.nested + usize::from(opens) - usize::from(closes);
            recording.body.push(words.rest(0), own);
            self.recording = Some(recording);
        }
        Ok(())
    }

    fn recorded(&mut self, recording: Recording, local_labels: bool) {
        let Recording {
            purpose,
            body,
            origin,
            ..
        } = recording;
        let caller = origin.in_macro.and(Some(origin.loc));
        match purpose {
            Purpose::Macro { name, parameters } => {
                let names: Vec<&[u8]> = parameters
                    .iter()
                    .map(|parameter| &*parameter.name)
                    .collect();
                let as_in_mars = local_labels || names.iter().any(|name| is_marked(name));
                let template = Template::new(body, &names, local_labels, &self.style);
                let key = if as_in_mars {
                    name
                } else {
                    lowered(&name)[..].into()
                };
                let namesakes = self.macros.named.entry(key).or_default();
                let defined = Rc::new(Macro {
                    parameters,
                    as_in_mars,
                    template,
                });
                let same_length =
                    |other: &Rc<Macro>| other.parameters.len() == defined.parameters.len();
                if !as_in_mars {
                    *namesakes = vec![defined];
                } else if !namesakes.iter().any(same_length) {
                    namesakes.push(defined);
                }
            }
            Purpose::Repeat(count) => {
                if self.afford(
                    body.locs.len().saturating_mul(count),
                    body.text.len().saturating_mul(count),
                ) {
                    self.read(&body.text.repeat(count), Lines::Body(&body.locs), caller);
                }
            }
            Purpose::ForEach { parameter, values } => {
                let template = Template::new(body, &[&parameter], false, &self.style);
                for value in &values {
                    self.expand(&template, &[value], caller);
                }
            }
        }
    }

    fn expand(&mut self, template: &Template, arguments: &[&[u8]], caller: Option<Loc>) {
        if !self.is_stopping()
            && self.afford(
                template.body.locs.len(),
                template.size(arguments) + arguments.len(),
            )
        {
            let text = template.expand(arguments, self.macros.expansions);
            self.macros.expansions += 1;
            self.read(&text, Lines::Body(&template.body.locs), caller);
        }
    }

    fn value_of<'t>(&mut self, argument: &'t [u8]) -> Parsed<Cow<'t, [u8]>> {
        if !self.macros.is_alternative || !argument.starts_with(b"%") {
            return Ok(argument.into());
        }
        let mut tokens = Vec::new();
        tokenize(argument, &self.style, &mut false, &mut tokens);
        let words = Words {
            line: argument,
            tokens: &tokens,
        };
        let value = self.cursor(words, 1).constant().map_err(|it| it.at(0..0))?;
        Ok(value.to_string().into_bytes().into())
    }

    /// Expands the statement if it names a macro, and says whether it did.
    pub(super) fn use_macro(&mut self, words: Words) -> Parsed<bool> {
        let (name, named) = (words.text(0), &self.macros.named);
        if named.is_empty() {
            return Ok(false);
        }
        let in_any_case = || {
            named
                .get(&lowered(name)[..])
                .filter(|found| !found[0].as_in_mars)
        };
        let Some(namesakes) = named.get(name).or_else(in_any_case) else {
            return Ok(false);
        };
        let rest = Words {
            tokens: &words.tokens[1..],
            ..words
        };
        let as_in_mars = namesakes[0].as_in_mars;
        let given = split(
            if as_in_mars {
                without_brackets(rest)
            } else {
                rest
            },
            as_in_mars,
        );
        let fitting = |found: &&Rc<Macro>| !as_in_mars || found.parameters.len() == given.len();
        let Some(chosen) = namesakes.iter().find(fitting).cloned() else {
            if self.target.is_mnemonic(name) {
                return Ok(false);
            }
            let counts: Vec<String> = namesakes
                .iter()
                .map(|found| found.parameters.len().to_string())
                .collect();
            let noun = if counts == ["1"] {
                "argument"
            } else {
                "arguments"
            };
            let (name, counts) = (shown(name), counts.join(" or "));
            return Err(Problem::new(format!(
                "the macro `{name}` takes {counts} {noun}, not {}",
                given.len()
            )));
        };
        let arguments = if as_in_mars {
            given
                .iter()
                .map(|argument| argument.words.rest(0))
                .collect()
        } else {
            bind(&chosen.parameters, &given, rest, self.macros.is_alternative)?
        };
        let values: Vec<_> = arguments
            .iter()
            .map(|it| self.value_of(it))
            .collect::<Parsed<_>>()?;
        let arguments: Vec<&[u8]> = values.iter().map(|value| &value[..]).collect();
        let conditions = self.conditions.depth();
        self.expand(&chosen.template, &arguments, Some(self.origin.loc));
        if self.leaving == Leaving::Macro {
            self.leaving = Leaving::No;
            self.conditions.close_to(conditions);
        }
        Ok(true)
    }
}
