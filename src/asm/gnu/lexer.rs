//! Cuts a line of bytes into tokens.

use std::ops::Range;

use logos::Logos;

use super::{Semicolon, Style};

/// What a word processor or a web page leaves in pasted code (no-break spaces, curly quotes, long
/// dashes), in UTF-8 or Windows-1252, counts as the plain character that it stands for.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
#[logos(skip br"([ \t\x0B\x0C\x1A\xA0]|\xC2\xA0|\xE2\x80[\x80-\x8B\xAF]|\xE3\x80\x80|\xEF\xBB\xBF)+")]
#[logos(subpattern letter = br"[A-Za-z_]|[\xC3-\xE1\xE4-\xEE\xF0-\xFF][\x80-\xBF]{0,3}|\xE3[\x81-\xBF][\x80-\xBF]|[\xE2\xE3\xEF][A-Za-z]")]
#[logos(subpattern single_quote = br"'|\xE2\x80[\x98\x99]|[\x91\x92]")]
pub(crate) enum Kind {
    #[regex(br"((?&letter)|\.)((?&letter)|[0-9.$])*")]
    Name,
    /// An integer in any base, or a reference such as `1f`.
    #[regex(br"[0-9][0-9A-Za-z_]*")]
    Number,
    #[regex(
        br"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-][0-9]+",
        priority = 20
    )]
    Float,
    /// With its quotes, of which the closing one may be missing.
    #[regex(br#""([^"\\]|\\[\x00-\xFF])*"?"#)]
    #[regex(br#"(\xE2\x80[\x9C\x9D]|[\x93\x94])"#, curly_string)]
    String,
    #[regex(br"(?&single_quote)(\\[0-7]{1,3}|\\[xu][0-9A-Fa-f]+|\\[\x00-\xFF]|[\xC2-\xF4][\x80-\xBF]+|[^\\])(?&single_quote)?")]
    #[regex(br"'[A-Za-z0-9][A-Za-z0-9]+'")]
    Char,
    #[regex(br",|\xEF\xBC\x8C")]
    Comma,
    #[token(b":")]
    Colon,
    #[token(b";")]
    Semicolon,
    #[token(b"(")]
    Open,
    #[token(b")")]
    Close,
    #[token(b"[")]
    OpenSquare,
    #[token(b"]")]
    CloseSquare,
    #[token(b"+")]
    Plus,
    #[regex(br"-|\xE2\x80[\x90-\x94]|\xE2\x88\x92|[\x96\x97]")]
    Minus,
    #[token(b"*")]
    Star,
    #[token(b"/")]
    Slash,
    #[token(b"%")]
    Percent,
    #[token(b"$")]
    Dollar,
    #[token(b"@")]
    At,
    #[token(b"&")]
    And,
    #[token(b"|")]
    Or,
    #[token(b"^")]
    Caret,
    #[token(b"~")]
    Tilde,
    #[token(b"!")]
    Bang,
    #[token(b"=")]
    Assign,
    #[token(b"<<")]
    ShiftLeft,
    #[token(b">>")]
    ShiftRight,
    #[token(b"==")]
    Equal,
    #[token(b"!=")]
    #[token(b"<>")]
    NotEqual,
    #[token(b"<")]
    Less,
    #[token(b"<=")]
    LessOrEqual,
    #[token(b">")]
    Greater,
    #[token(b">=")]
    GreaterOrEqual,
    #[token(b"&&")]
    AndAnd,
    #[token(b"||")]
    OrOr,
    #[token(b"#")]
    #[token(b"//")]
    Comment,
    #[token(b"/*")]
    BlockComment,
    /// These three come only with [`Style::hash_constants`].
    Hash,
    OpenCurly,
    CloseCurly,
    /// Any other byte.
    Other,
    /// What a statement shows once its tokens are used up.
    End,
}

pub(super) const DOUBLE_QUOTES: [&[u8]; 5] =
    [b"\"", b"\xE2\x80\x9C", b"\xE2\x80\x9D", b"\x93", b"\x94"];
pub(super) const SINGLE_QUOTES: [&[u8]; 5] =
    [b"'", b"\xE2\x80\x98", b"\xE2\x80\x99", b"\x91", b"\x92"];

/// Takes the rest of a string that a curly quote opened, up to a quote in the same encoding.
fn curly_string(lexer: &mut logos::Lexer<Kind>) {
    let (rest, width) = (lexer.remainder(), lexer.slice().len());
    let closing = |at: usize| {
        let closes = |quote: &&&[u8]| {
            (quote.len() == width || **quote == b"\"") && rest[at..].starts_with(quote)
        };
        DOUBLE_QUOTES
            .iter()
            .find(closes)
            .map(|quote| at + quote.len())
    };
    lexer.bump((0..rest.len()).find_map(closing).unwrap_or(rest.len()));
}

/// Takes the letters, digits and `marks` that follow, as the rest of a name.
fn extend_name(lexer: &mut logos::Lexer<Kind>, marks: &[u8]) -> Kind {
    let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || marks.contains(byte);
    lexer.bump(lexer.remainder().iter().take_while(in_name).count());
    Kind::Name
}

/// Whether the token is the name or the `@` of `name@plt`.
fn ends_in_plt(lexer: &logos::Lexer<Kind>) -> bool {
    let suffix: &[u8] = if lexer.slice() == b"@" {
        b"plt"
    } else {
        b"@plt"
    };
    let after = lexer.remainder().strip_prefix(suffix);
    after.is_some_and(|after| after.first().is_none_or(|byte| b" \t#;".contains(byte)))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
}

impl Token {
    pub(crate) fn columns(self) -> Range<u32> {
        self.start..self.end
    }

    #[inline]
    pub(crate) fn text(self, line: &[u8]) -> &[u8] {
        &line[self.start as usize..self.end as usize]
    }
}

/// Whether a statement has begun, beyond its labels.
fn is_in_statement(tokens: &[Token]) -> bool {
    let last = tokens.last();
    last.is_some_and(|token| !matches!(token.kind, Kind::Colon | Kind::Semicolon))
}

/// Replaces `tokens` with those of `line`, less its comments. `in_comment` carries an open `/*`
/// from one line to the next.
pub(crate) fn tokenize(line: &[u8], style: &Style, in_comment: &mut bool, tokens: &mut Vec<Token>) {
    tokens.clear();
    let mut lexer = Kind::lexer(line);
    loop {
        if *in_comment {
            let Some(end) = lexer.remainder().windows(2).position(|pair| pair == b"*/") else {
                return;
            };
            lexer.bump(end + 2);
            *in_comment = false;
        }
        let kind = match lexer.next() {
            Some(Ok(Kind::Comment))
                if style.hash_constants && lexer.slice() == b"#" && is_in_statement(tokens) =>
            {
                Kind::Hash
            }
            None | Some(Ok(Kind::Comment)) => return,
            // `\@` counts a macro's uses.
            Some(Ok(Kind::At))
                if style.at_comments && !line[..lexer.span().start].ends_with(b"\\") =>
            {
                return;
            }
            Some(Err(())) if style.hash_constants && lexer.slice() == b"{" => Kind::OpenCurly,
            Some(Err(())) if style.hash_constants && lexer.slice() == b"}" => Kind::CloseCurly,
            Some(Ok(Kind::Semicolon)) if style.semicolon == Semicolon::Comments => return,
            Some(Ok(Kind::BlockComment)) => {
                *in_comment = true;
                continue;
            }
            Some(Ok(Kind::Dollar)) if style.dollar_names => extend_name(&mut lexer, b"_.$"),
            Some(Ok(Kind::Name | Kind::At)) if style.at_names && !ends_in_plt(&lexer) => {
                extend_name(&mut lexer, b"_.$@")
            }
            Some(Ok(kind)) => kind,
            Some(Err(())) => {
                let continues = |byte: &&u8| (0x80..0xC0).contains(*byte);
                lexer.bump(lexer.remainder().iter().take_while(continues).count());
                Kind::Other
            }
        };
        let Range { start, end } = lexer.span();
        tokens.push(Token {
            kind,
            start: start as u32,
            end: end as u32,
        });
    }
}
