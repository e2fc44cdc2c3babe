//! Finds the literals in a program's source, without knowing more of its language than its comments and quotes.

use super::Clues;
use super::constants::{self, Token};

/// Files whose comments start with `#`.
const SCRIPT_EXTENSIONS: [&str; 6] = ["py", "py3", "pypy", "rb", "pl", "sh"];
/// A line that starts so names libraries and options.
const PREAMBLES: [&str; 6] = ["#include", "# include", "#pragma", "import ", "from ", "package "];
/// These name files, encodings and modules in many programs.
const BOILERPLATE: [&str; 9] =
    ["__main__", "utf8", "utf-8", "UTF-8", "ascii", "fs", "readline", "/dev/stdin", "rb"];

pub(super) fn literals(file_name: &str, source: &str) -> Clues {
    let is_script = file_name.rsplit_once('.').is_some_and(|(_, end)| SCRIPT_EXTENSIONS.contains(&end));
    let is_code = |line: &&str| !PREAMBLES.iter().any(|start| line.trim_start().starts_with(start));
    let code = source.lines().filter(is_code).collect::<Vec<_>>().join("\n");
    let mut lexer = Lexer { rest: code.as_bytes(), is_script, tokens: Vec::new(), strings: Vec::new() };
    while !lexer.rest.is_empty() {
        lexer.step();
    }
    let mut strings = lexer.strings;
    strings.retain(|string| !is_format(string) && !BOILERPLATE.iter().any(|word| word.as_bytes() == *string));
    // A program that compares letter by letter spells its word in that order.
    let is_letter = |string: &&&[u8]| matches!(string, [letter] if letter.is_ascii_graphic());
    let letters: Vec<u8> = strings.iter().filter(is_letter).map(|string| string[0]).collect();
    let words = strings.iter().flat_map(|string| string.split(u8::is_ascii_whitespace)).map(<[u8]>::to_vec);
    Clues { words: words.chain([letters]).collect(), numbers: constants::values(&lexer.tokens) }
}

fn is_format(string: &[u8]) -> bool {
    let has_field =
        string.starts_with(b"{}") || string.windows(2).any(|pair| matches!(pair, [b'{', b':' | b'a'..=b'z']));
    let has_conversion =
        string.windows(2).any(|pair| pair[0] == b'%' && (pair[1].is_ascii_alphanumeric() || pair[1] == b'.'));
    has_field || has_conversion || string.contains(&b'\\')
}

struct Lexer<'a> {
    rest: &'a [u8],
    is_script: bool,
    tokens: Vec<Token>,
    strings: Vec<&'a [u8]>,
}

impl<'a> Lexer<'a> {
    /// Takes at least one byte.
    fn step(&mut self) {
        match self.rest {
            [b'#', ..] if self.is_script => self.skip_past(1, b"\n"),
            [b'/', b'/', ..] if !self.is_script => self.skip_past(2, b"\n"),
            [b'/', b'*', ..] if !self.is_script => self.skip_past(2, b"*/"),
            [b'"', b'"', b'"', ..] => self.skip_past(3, b"\"\"\""),
            [b'\'', b'\'', b'\'', ..] => self.skip_past(3, b"'''"),
            [b'"' | b'\'' | b'`', ..] => self.quoted(),
            [b'0'..=b'9', ..] => self.number(),
            [b' ' | b'\t', ..] => drop(self.take(1)),
            [b'*', b'*', ..] => self.mark(2, Token::Power),
            [b'<', b'<', ..] => self.mark(2, Token::Shift),
            [b'*', ..] => self.mark(1, Token::Times),
            [b'+', ..] => self.mark(1, Token::Plus),
            [b'-', ..] => self.mark(1, Token::Minus),
            [b'(', ..] => self.mark(1, Token::Open),
            [b')', ..] => self.mark(1, Token::Close),
            _ => {
                let name = self.rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_');
                self.mark(name.count().max(1), Token::Other);
            }
        }
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn mark(&mut self, length: usize, token: Token) {
        self.take(length);
        self.tokens.push(token);
    }

    fn skip_past(&mut self, opening: usize, end: &[u8]) {
        self.take(opening);
        let length = self.rest.windows(end.len()).position(|window| window == end).unwrap_or(self.rest.len());
        self.mark(length + end.len(), Token::Other);
    }

    /// A quote that its line does not close is no string, as in a lifetime of Rust.
    fn quoted(&mut self) {
        let quote = self.rest[0];
        let mut end = 1;
        while let Some(&byte) = self.rest.get(end).filter(|&&byte| byte != b'\n') {
            if byte == quote {
                let string = &self.rest[1..end];
                let is_lifetime = quote == b'\'' && string.len() > 1 && string.ends_with(b"&");
                if !is_lifetime {
                    self.strings.push(string);
                }
                return self.mark(end + 1, Token::Other);
            }
            end += if byte == b'\\' { 2 } else { 1 };
        }
        self.mark(1, Token::Other);
    }

    fn number(&mut self) {
        let continues = |pair: &[u8]| match *pair {
            [b'.' | b'\'', next] => next.is_ascii_digit(),
            [byte, _] => byte.is_ascii_alphanumeric() || byte == b'_',
            _ => false,
        };
        let following = self.rest.iter().skip(1).chain(b" ");
        let length =
            self.rest.iter().zip(following).take_while(|&(&byte, &next)| continues(&[byte, next])).count();
        let text = String::from_utf8_lossy(self.take(length));
        self.tokens.push(constants::number(&text).map_or(Token::Other, Token::Number));
    }
}
