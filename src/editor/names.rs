//! What the program's own names are, and where they stand.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::answers::{Help, Range, Symbol, SymbolKind};
use super::study::Study;
use crate::asm::outline::{HeadKind, NameKind, Statement};
use crate::asm::{self, Definition, FileId, LineKind, Loc, Meaning, Span};
use crate::isa::handbook::DirectiveKind;
use crate::machine::{Flow, Lowering, Stack};

/// What a definition does not say of itself.
#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub definition: &'a Definition,
    /// Never [`SymbolKind::Function`].
    pub kind: SymbolKind,
    /// The line that opened the macro whose body defines it.
    pub in_macro: Option<Loc>,
    pub symbol: Option<&'a asm::Symbol>,
    /// From the name, or its directive, to the end of its statement.
    pub written: Option<Span>,
}

/// One for each definition. It goes by the outline, which a wrong line does not disturb.
pub(super) fn survey(study: &Study) -> Vec<Named<'_>> {
    let symbols = study.analysis.image.symbols().iter();
    let symbols: FxHashMap<_, _> = symbols.map(|it| ((it.loc, &it.name), it)).collect();
    let definitions = &study.analysis.names.definitions;
    let by_span: FxHashMap<_, _> = (definitions.iter().map(|it| it.span)).zip(0..).collect();
    let mut all = Vec::from_iter(definitions.iter().map(|definition| Named {
        definition,
        kind: match definition.kind {
            NameKind::Label => SymbolKind::Data,
            NameKind::Constant => SymbolKind::Constant,
            NameKind::Macro => SymbolKind::Macro,
        },
        in_macro: None,
        symbol: (symbols.get(&(definition.span.loc, &definition.name))).copied(),
        written: None,
    }));
    for file in study.sources.ids() {
        let book = study.book(file);
        let content = |statement: &Statement| {
            let head = statement.head?;
            if head.kind != HeadKind::Directive {
                return Some(SymbolKind::Label);
            }
            let directive = book.directive(&study.sources.spanned(head.span))?;
            (directive.kind != DirectiveKind::Other).then_some(SymbolKind::Data)
        };
        // A label is of what follows it; or, at the end of a section, of what went before.
        let (mut waiting, mut last) = (Vec::<usize>::new(), SymbolKind::Label);
        let (mut macros, mut after_directive) = (Vec::new(), false);
        for statement in &study.outline(file).statements {
            for defined in &statement.defines {
                let Some(&index) = by_span.get(&defined.span) else {
                    continue;
                };
                let named: &mut Named = &mut all[index];
                let body = statement.body().unwrap_or(defined.span);
                named.in_macro = macros.last().copied();
                named.written = Some(defined.span.min(body).through(body));
                if defined.kind == NameKind::Macro {
                    macros.push(statement.loc);
                } else if defined.kind == NameKind::Label {
                    named.kind = last;
                    if std::mem::take(&mut after_directive) {
                        waiting.clear();
                    }
                    waiting.push(index);
                }
            }
            if statement.ends_macro {
                macros.pop();
            }
            match content(statement) {
                Some(kind) => {
                    waiting.drain(..).for_each(|index| all[index].kind = kind);
                    last = kind;
                }
                None => after_directive |= statement.head.is_some(),
            }
        }
    }
    all
}

impl Named<'_> {
    /// Such as `1:`, which has no name of its own.
    pub(crate) fn is_numbered(&self, study: &Study) -> bool {
        let file = study.sources.file(self.definition.span.loc.file);
        (file.spanned(self.definition.span).first()).is_some_and(u8::is_ascii_digit)
    }

    /// A constant's value, or else the statement that defines the name.
    pub(crate) fn title(&self, study: &Study) -> String {
        let name = &self.definition.name;
        match (self.kind, self.symbol, self.written) {
            (_, Some(symbol), _) if symbol.kind == asm::SymbolKind::Constant => {
                format!("{name} = {}", symbol.address as i64)
            }
            (SymbolKind::Label, ..) => format!("{name}:"),
            (_, _, Some(written)) => study.quoted(written),
            _ => name.clone(),
        }
    }

    pub(crate) fn help(&self, study: &Study) -> Help {
        let mut help = Help::new(self.title(study), self.comment(study));
        let addressing = study.setting.guide.isa.abi().addressing;
        let noun = match self.kind {
            SymbolKind::Data => "Data",
            SymbolKind::Constant => "A constant",
            SymbolKind::Macro => "A macro",
            SymbolKind::Label | SymbolKind::Function => "A label of code",
        };
        let value = match self.symbol {
            Some(symbol) if symbol.kind == asm::SymbolKind::Constant => match symbol.address as i64
            {
                value @ 10.. => format!(", {value:#x} in hex"),
                _ => String::new(),
            },
            // A wrong line takes up no room, which moves all that follows it.
            Some(symbol) if study.analysis.errors.is_empty() => {
                format!(" at {}", addressing.show(symbol.address))
            }
            _ => String::new(),
        };
        let source = match study.is_labs(self.definition.span.loc.file) {
            true => ", from the lab's own code",
            false => "",
        };
        help.add_paragraph(&format!("{noun}{value}{source}."));
        help
    }

    /// The lines of comment right above the definition, or else the comment beside it.
    fn comment(&self, study: &Study) -> String {
        const MOST_LINES: usize = 12;
        let loc = self.definition.span.loc;
        let alone = |line| {
            let loc = Loc { line, ..loc };
            (study.comments_on(loc).first()).filter(|_| study.statements_on(loc).is_empty())
        };
        let above = (1..loc.line).rev().take(MOST_LINES).map_while(alone);
        let mut spans: Vec<_> = above.collect();
        if spans.is_empty() {
            let after = |it: &&Span| it.start >= self.definition.span.end;
            spans.extend(study.comments_on(loc).iter().find(after));
        }
        let texts = spans.into_iter().rev().map(|&span| study.quoted(span));
        let bare = texts.map(|text| text.trim_matches(['#', ';', '/', '*', ' ']).to_owned());
        let said: Vec<_> = bare
            .filter(|it| it.contains(char::is_alphanumeric))
            .collect();
        said.join(" ")
    }
}

/// The definition, then any others of the same name (as after a second `.set`), and then the uses.
pub(super) fn mentions(study: &Study, definition: usize) -> Vec<Span> {
    let all = survey(study);
    let identity = |named: &Named| {
        let unit = study.sources.unit_of(named.definition.span.loc.file);
        (unit, named.in_macro)
    };
    let chosen = &all[definition];
    let is_same = |index: usize| {
        index == definition
            || all[index].definition.name == chosen.definition.name
                && identity(&all[index]) == identity(chosen)
                && !chosen.is_numbered(study)
    };
    let others = (0..all.len()).filter(|&index| index != definition && is_same(index));
    let made = std::iter::once(definition).chain(others);
    let uses = study.analysis.names.references.iter();
    let uses = uses.filter(|used| matches!(used.meaning, Meaning::Defined(it) if is_same(it)));
    made.map(|index| all[index].definition.span)
        .chain(uses.map(|used| used.span))
        .collect()
}

pub(super) fn symbols(study: &Study, file: FileId) -> Vec<Symbol> {
    let entries = entries(study);
    let mut all: Vec<_> = survey(study).into_iter().enumerate().collect();
    all.retain(|(_, it)| {
        it.definition.span.loc.file == file && it.in_macro.is_none() && !it.is_numbered(study)
    });
    all.sort_by_key(|(_, named)| named.definition.span);
    let first_code = all.iter().position(|(_, it)| it.kind == SymbolKind::Label);
    let first_code = first_code.filter(|&first| {
        let mut heads = study
            .outline(file)
            .statements
            .iter()
            .filter_map(|it| it.head);
        let start = heads.find(|head| head.kind == HeadKind::Instruction);
        start.is_none_or(|head| all[first].1.definition.span < head.span)
    });
    let line_end = |line| study.range(study.whole_line(Loc { file, line })).end;
    let file_end = line_end(study.sources.file(file).line_count());
    let (mut end, mut function_end) = (file_end, file_end);
    let mut symbols = Vec::new();
    for (place, (index, named)) in all.iter().enumerate().rev() {
        let span = named.definition.span;
        let is_entry = Some(place) == first_code
            || entries.contains(index)
            || study.setting.tested.contains(&named.definition.name);
        let (kind, last) = match named.kind {
            SymbolKind::Label if is_entry => (SymbolKind::Function, function_end),
            kind => (kind, end),
        };
        let range = study.range(span);
        symbols.push(Symbol {
            name: study.sources.spanned(span).into_owned(),
            kind,
            range,
            extent: Range {
                start: range.start,
                end: last.max(range.end),
            },
            detail: match named.kind {
                SymbolKind::Label => String::new(),
                _ => named.title(study),
            },
        });
        end = line_end(span.loc.line - 1);
        // A cell that is named by its mere use lies among the instructions.
        if kind == SymbolKind::Function || kind == SymbolKind::Data && named.written.is_some() {
            function_end = end;
        }
    }
    symbols.reverse();
    symbols
}

/// The definitions that a call or a directive, such as `.globl`, names.
fn entries(study: &Study) -> FxHashSet<usize> {
    let image = &study.analysis.image;
    let program = study.setting.guide.isa.program(Arc::new(image.clone()));
    let calls = |line: &&asm::Line| {
        let (mut lowering, mut pc) = (Lowering::default(), line.address);
        // A far call takes two instructions, and a delayed one two parts.
        (0..2).any(|_| {
            let lowered =
                (pc < line.end()).then(|| lowering.lower(&*program, pc, &Stack::default()));
            lowered.and_then(Result::ok).is_some_and(|instruction| {
                pc = instruction.following();
                instruction.flow == Flow::Call
            })
        })
    };
    let code = (image.lines().iter()).filter(|line| line.kind == LineKind::Instruction);
    let calling: FxHashSet<_> = code.filter(calls).map(|line| line.loc).collect();
    let exports = |statement: &Statement| {
        (statement.head).is_some_and(|head| study.sources.spanned(head.span).contains("glob"))
    };
    let uses = study.analysis.names.references.iter();
    uses.filter(|used| {
        let loc = used.span.loc;
        calling.contains(&loc) || study.statements_on(loc).first().is_some_and(exports)
    })
    .filter_map(|used| match used.meaning {
        Meaning::Defined(index) => Some(index),
        _ => None,
    })
    .collect()
}
