//! Splits one line of a description into tokens, and steps through them.

use crate::InputError;
use crate::format::model::Place;
use crate::text::{is_blank, quoted};

/// Longer spellings come first. The second of a pair is the one that the parser knows.
#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    ("..=", ".."), ("...", ".."), ("..", ".."), ("<=", "<="), (">=", ">="), ("==", "="), ("!=", "!="),
    ("**", "^"), ("≤", "<="), ("≥", ">="), ("≠", "!="), ("×", "*"), ("⋅", "*"), ("·", "*"), ("−", "-"),
    ("<", "<"), (">", ">"), ("=", "="), ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"),
    ("^", "^"), ("(", "("), (")", ")"), ("[", "["), ("]", "]"), (":", ":"), (",", ","),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Number(i128),
    /// So many units of the last of its places.
    Decimal {
        units: i128,
        places: u32,
    },
    /// A number beyond 127 bits, as it is spelt.
    Long(&'a str),
    /// Without its slashes.
    Pattern(&'a str),
    Name(&'a str),
    Text(&'a str),
    Symbol(&'static str),
    End,
}

#[derive(Clone)]
pub(super) struct Tokens<'a> {
    /// Each with its column and its spelling. The last is [`Token::End`].
    all: Vec<(Token<'a>, usize, &'a str)>,
    next: usize,
    line: usize,
    source: &'a str,
    pub(super) indent: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn of(line: usize, source: &'a str) -> Result<Self, InputError> {
        let (mut all, mut rest, mut column, mut end) = (Vec::new(), source, 1, 1);
        while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
            let mut length = first.len_utf8();
            if !is_blank(first) {
                let token;
                (token, length) =
                    self::token(rest, first, &all).map_err(|cause| Place { line, column }.error(cause))?;
                all.push((token, column, &rest[..length]));
                end = column + rest[..length].chars().count();
            }
            column += rest[..length].chars().count();
            rest = &rest[length..];
        }
        all.push((Token::End, end, ""));
        let blanks = source.chars().take_while(|&character| is_blank(character));
        let indent = blanks.map(|blank| if blank == '\t' { 4 } else { 1 }).sum();
        Ok(Self { all, next: 0, line, source: &source[..source.len() - rest.len()], indent })
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub(super) fn ahead(&self, steps: usize) -> Token<'a> {
        self.all.get(self.next + steps).map_or(Token::End, |token| token.0)
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next = (self.next + 1).min(self.all.len() - 1);
        token
    }

    pub(super) fn position(&self) -> usize {
        self.next
    }

    pub(super) fn go_to(&mut self, position: usize) {
        self.next = position;
    }

    /// Whether this name is among the tokens to come.
    pub(super) fn has(&self, name: &str) -> bool {
        self.all[self.next..].iter().any(|token| token.0 == Token::Name(name))
    }

    pub(super) fn place(&self) -> Place {
        Place { line: self.line, column: self.all[self.next].1 }
    }

    pub(super) fn spelling(&self) -> &'a str {
        self.all[self.next].2
    }

    /// The line from the next token on, without its comment.
    pub(super) fn rest(&self) -> String {
        self.source.chars().skip(self.place().column - 1).collect::<String>().trim_end().to_owned()
    }

    pub(super) fn is(&self, word: &str) -> bool {
        matches!(self.peek(), Token::Name(next) | Token::Symbol(next) if next == word)
    }

    /// Takes this symbol or keyword if it is next.
    pub(super) fn eat(&mut self, word: &str) -> bool {
        let found = self.is(word);
        self.next += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, word: &str, why: &str) -> Result<(), InputError> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}` {why}"))) }
    }

    pub(super) fn expect_end(&self) -> Result<(), InputError> {
        if self.peek() == Token::End { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub(super) fn expected(&self, what: &str) -> InputError {
        let found = match self.peek() {
            Token::End => "the end of the line".to_owned(),
            _ => format!("`{}`", self.spelling().chars().take(24).collect::<String>()),
        };
        self.place().error(format!("expected {what}, found {found}"))
    }
}

/// The token at the start of `text`, and its length in bytes. A slash and a bar depend on the tokens before them.
fn token<'a>(
    text: &'a str,
    first: char,
    before: &[(Token, usize, &str)],
) -> Result<(Token<'a>, usize), String> {
    match (first, before) {
        ('/', [.., (Token::Symbol(":"), ..)] | [.., (Token::Text(_), ..), (Token::Name("matching"), ..)]) => {
            return pattern(text);
        }
        ('|', [.., (Token::Text(_), ..)]) if !text.starts_with("||") => return Ok((Token::Symbol("|"), 1)),
        _ => {}
    }
    if first.is_ascii_digit() {
        return number(text);
    }
    if first.is_alphabetic() || first == '_' {
        let length = text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len());
        return Ok((Token::Name(&text[..length]), length));
    }
    if first == '"' || first == '\'' {
        let length = text[1..].find(first).ok_or(format!("this quote is not closed; add {first}"))?;
        return Ok((Token::Text(&text[1..=length]), length + 2));
    }
    match SYMBOLS.iter().find(|(spelling, _)| text.starts_with(spelling)) {
        Some(&(spelling, symbol)) => Ok((Token::Symbol(symbol), spelling.len())),
        None => Err(match first {
            '{' | '}' => "a block needs no braces; indent its lines".to_owned(),
            '&' | '|' => "write `and` or `or` between conditions, and words as \"yes\" | \"no\"".to_owned(),
            ';' => "write a comma between the fields of a line".to_owned(),
            '~' => "write a range with two dots, as in `1..100`".to_owned(),
            _ => format!("unexpected {first:?}; characters of the input go in quotes, as in \".#\""),
        }),
    }
}

/// It ends at the first slash that has no backslash before it.
fn pattern(text: &str) -> Result<(Token<'_>, usize), String> {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        if character == '/' && !is_escaped {
            return Ok((Token::Pattern(&text[1..at]), at + 1));
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    Err("this pattern is not closed; add /".to_owned())
}

fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let bytes = text.as_bytes();
    let digits =
        |from: usize| from + bytes[from..].iter().take_while(|b| matches!(b, b'0'..=b'9' | b'_')).count();
    let part = |from: usize, marks: &[u8]| match bytes[from..] {
        [mark, b'0'..=b'9', ..] if marks.contains(&mark) => digits(from + 1),
        _ => from,
    };
    let whole = digits(0);
    let fraction = part(whole, b".");
    let is_small = matches!(bytes[fraction..], [b'e' | b'E', b'-', b'0'..=b'9', ..]);
    let end = if is_small { digits(fraction + 2) } else { part(fraction, b"eE") };
    let spelling = quoted(&text[..end]);
    if text[end..].starts_with(char::is_alphabetic) {
        return Err(format!("expected an operator or a space after {spelling}; a product is written `2*n`"));
    }
    if text[end..].starts_with(",00") {
        return Err("a comma ends a field; write large numbers as 200_000 or 2e5".to_owned());
    }
    let only_digits = |part: &str| -> String { part.chars().filter(char::is_ascii_digit).collect() };
    let value = || {
        let mantissa: i128 = only_digits(&text[..fraction]).parse().ok()?;
        let exponent: u32 = format!("0{}", only_digits(&text[fraction..end])).parse().ok()?;
        let places = only_digits(&text[whole..fraction]).len() as u32;
        if is_small {
            return Some(Token::Decimal {
                units: mantissa,
                places: places + u32::from(u8::try_from(exponent).ok()?),
            });
        }
        let scaled = mantissa.checked_mul(10_i128.checked_pow(exponent)?)?;
        let divisor = 10_i128.checked_pow(places)?;
        // Whoever writes 1.0 expects fractions between the bounds, unlike one who writes 1.5e6.
        if scaled % divisor != 0 || places > 0 && fraction == end {
            return Some(Token::Decimal { units: mantissa, places: places - exponent });
        }
        Some(Token::Number(scaled / divisor))
    };
    Ok((value().unwrap_or(Token::Long(&text[..end])), end))
}

/// "; did you mean ...?" where one of `known` is a slip of the hand away from `word`.
pub(super) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lower = |word: &str| -> Vec<char> { word.to_lowercase().chars().collect() };
    let typed = lower(word);
    let is_near = |other: &&str| {
        let other = lower(other);
        let (short, long) = (typed.len().min(other.len()), typed.len().max(other.len()));
        let head = typed.iter().zip(&other).take_while(|(a, b)| a == b).count();
        let tail = typed.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b).count();
        long - (head + tail).min(short) <= (long / 3).min(2)
    };
    known.into_iter().find(is_near).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}
