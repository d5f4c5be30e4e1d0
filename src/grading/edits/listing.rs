//! The submission's own lines as a list of rows, which is what an edit changes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::row::{Acts, Row, RowKind};
use crate::asm::outline::{NameKind, Statement, TokenKind};
use crate::asm::{FileId, Image, LineKind, Loc, Role, SegmentKind, Span};
use crate::grading::binding::program::Program;
use crate::machine::Flow;

/// A longer one is taken in pieces, since the edits of a function grow with the square of its length.
const LONGEST_FUNCTION: usize = 256;

pub(crate) struct Listing {
    /// The code in the order of the source, and then data, constants and the bodies of macros.
    pub rows: Vec<Row>,
    /// How many of the rows are code.
    pub code: usize,
    /// They cover the code.
    pub functions: Vec<Range<usize>>,
}

/// The addresses of the instructions that each of the submission's lines makes.
pub(crate) fn code_by_line(image: &Image) -> BTreeMap<Loc, Range<u64>> {
    let mut all = BTreeMap::new();
    let own = image
        .lines()
        .iter()
        .filter(|it| it.role == Role::Submission);
    for line in own.filter(|line| line.kind == LineKind::Instruction) {
        all.entry(line.loc).or_insert(line.address..0).end = line.end();
    }
    all
}

impl Listing {
    /// The first `files` units of `program` are the submission's.
    pub(crate) fn of(program: &Program, files: usize) -> Self {
        let Program { sources, process } = program;
        let image = &*process.image;
        let code = code_by_line(image);
        let of_kind = |kind| image.lines().iter().filter(move |line| line.kind == kind);
        let in_macros: BTreeMap<_, _> = of_kind(LineKind::Instruction)
            .filter_map(|line| Some((line.in_macro?, line.address..line.end())))
            .collect();
        let data: BTreeMap<_, _> = of_kind(LineKind::Data)
            .map(|line| (line.loc, line.address..line.end()))
            .collect();
        let is_code = |address| {
            let mut all = image.segments.iter();
            all.any(|it| it.kind == SegmentKind::Code && (it.base..=it.end()).contains(&address))
        };
        let labels = image.labels().iter().filter(|label| is_code(label.address));
        let labels: BTreeMap<_, _> = labels.map(|label| (label.loc, label.address)).collect();

        let (mut rows, mut apart) = (Vec::new(), Vec::new());
        for file in (0..files as u32).map(FileId) {
            let outline = sources.outline(file);
            let mut scope = String::new();
            for statements in outline.statements.chunk_by(|a, b| a.loc == b.loc) {
                let (first, loc) = (&statements[0], statements[0].loc);
                let row = |kind, span: Span, whole: Option<&Statement>, acts, scope: &str| {
                    let text = sources.spanned(span).into_owned();
                    let whole = whole.filter(|_| text.len() == span.range().len());
                    Row {
                        kind,
                        span,
                        head: whole.and_then(|it| it.head).map(|head| head.span),
                        operands: whole.map(|it| it.operands.clone()).unwrap_or_default(),
                        text,
                        scope: scope.to_owned(),
                        acts,
                    }
                };
                let lying_at = |addresses| Acts {
                    addresses,
                    ..Acts::default()
                };
                for label in first.defines.iter().filter(|it| it.kind == NameKind::Label) {
                    let (mut span, name) = (label.span, sources.spanned(label.span));
                    if !name.starts_with('.') {
                        scope = name.into_owned();
                    }
                    let after = sources.file(file).line(loc.line).get(span.end as usize);
                    span.end += u32::from(after == Some(&b':'));
                    if let Some(&at) = labels.get(&loc).filter(|_| !data.contains_key(&loc)) {
                        rows.push(row(RowKind::Label, span, None, lying_at(at..at), &scope));
                    }
                }
                let bodies = statements.iter().filter_map(Statement::body);
                let Some(body) = bodies.reduce(Span::through) else {
                    continue;
                };
                let whole = (statements.len() == 1).then_some(first);
                let instruction = |addresses: &Range<u64>| {
                    let acts = Acts::of(process, addresses.clone());
                    row(RowKind::Instruction, body, whole, acts, &scope)
                };
                let is_constant = first.defines.iter().any(|it| it.kind == NameKind::Constant);
                if let Some(addresses) = code.get(&loc) {
                    rows.push(instruction(addresses));
                } else if let Some(addresses) = in_macros.get(&loc) {
                    apart.push(instruction(addresses));
                } else if is_constant || data.contains_key(&loc) {
                    let start = first.defines.first().map_or(body, |it| it.span.min(body));
                    let acts = lying_at(data.get(&loc).cloned().unwrap_or_default());
                    apart.push(row(RowKind::Data, start.through(body), whole, acts, &scope));
                }
            }
        }
        let (code, functions) = (rows.len(), functions(&rows));
        rows.append(&mut apart);
        Self {
            rows,
            code,
            functions,
        }
    }

    pub(crate) fn code(&self) -> &[Row] {
        &self.rows[..self.code]
    }

    /// The function that a row is in. A row that is no code has them all.
    pub(crate) fn function_of(&self, row: usize) -> Range<usize> {
        let found = self.functions.iter().find(|rows| rows.contains(&row));
        found.cloned().unwrap_or(0..self.code)
    }

    /// The labels and data that no operand names.
    pub(crate) fn unused_names(&self) -> Vec<&str> {
        let used = self.rows.iter().flat_map(|row| row.words(TokenKind::Name));
        let used: BTreeSet<_> = used.collect();
        let defined = self.rows.iter().filter_map(Row::defined);
        defined.filter(|name| !used.contains(name)).collect()
    }
}

/// One starts at a label that is called, or that nothing leads to from the rows above.
fn functions(rows: &[Row]) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    let targets = |flow| rows.iter().filter(move |row| row.acts.flow == flow);
    let called: Vec<_> = targets(Flow::Call)
        .filter_map(|it| it.acts.target)
        .collect();
    let mut reached = 0;
    for (index, pair) in rows.windows(2).enumerate() {
        let (before, row) = (&pair[0], &pair[1]);
        let target = before.acts.target.filter(|it| !called.contains(it));
        reached = reached.max(target.unwrap_or(0));
        let address = row.acts.addresses.start;
        let stands_apart = before.acts.leaves && before.acts.target.is_none() && reached < address;
        let is_entry = row.kind == RowKind::Label && before.kind != RowKind::Label;
        if is_entry && (stands_apart || called.contains(&address))
            || before.span.loc.file != row.span.loc.file
        {
            starts.push(index + 1);
        }
    }
    starts.push(rows.len());
    let pieces = |pair: &[usize]| {
        let (starts, end) = ((pair[0]..pair[1]).step_by(LONGEST_FUNCTION), pair[1]);
        starts.map(move |start| start..end.min(start + LONGEST_FUNCTION))
    };
    starts.windows(2).flat_map(pieces).collect()
}
