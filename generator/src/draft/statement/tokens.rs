//! Splits plain text into numbers, the names of values, signs and words of prose.

use crate::draft::term::Term;

/// `A_{i,j}` has the base `A` and the index `i,j`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(in crate::draft) struct Name {
    pub(in crate::draft) base: String,
    pub(in crate::draft) index: String,
}

impl Name {
    pub(in crate::draft) fn new(base: &str, index: &str) -> Self {
        Self { base: base.to_owned(), index: index.to_owned() }
    }

    /// For "all values in the input".
    pub(in crate::draft) fn of_all() -> Self {
        Self::new("*", "")
    }

    /// Whether it stands for any element, as `a_i` does and `a_1` does not.
    pub(in crate::draft) fn is_general(&self) -> bool {
        self.index.contains(['i', 'j']) || self.index == "k"
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Kind {
    Number(Term<Name>),
    Name(Name),
    Word(String),
    Sign(char),
}

#[derive(Debug, Clone)]
pub(super) struct Token {
    pub(super) kind: Kind,
    /// No space stands before it.
    pub(super) is_glued: bool,
}

pub(super) const RELATIONS: [char; 6] = ['≤', '<', '≥', '>', '=', '≠'];
/// Words that may stand beside a relation without being a part of it, and that may follow a value called `a`.
const SMALL_WORDS: [&str; 30] = [
    "and",
    "or",
    "is",
    "are",
    "if",
    "for",
    "in",
    "of",
    "to",
    "the",
    "that",
    "where",
    "with",
    "has",
    "have",
    "be",
    "at",
    "an",
    "as",
    "all",
    "then",
    "consists",
    "consisting",
    "contains",
    "denotes",
    "min",
    "max",
    "frac",
    "mod",
    "will",
];
/// A longer word beside a relation is prose.
const LONGEST_NAME: usize = 4;

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut rest = text;
    loop {
        let start = rest.trim_start();
        let Some(first) = start.chars().next() else { break };
        let is_glued = start.len() == rest.len() && !tokens.is_empty();
        let kind;
        (kind, rest) = if first.is_ascii_digit() {
            number(start)
        } else if is_latin_or_greek(first) {
            name_or_word(start)
        } else if first.is_alphabetic() {
            let (word, rest) = take(start, |next| next.is_alphabetic() && !is_latin_or_greek(next));
            (Kind::Word(word.to_owned()), rest)
        } else if start.starts_with("..") || first == '…' || start.starts_with("・・") {
            (Kind::Sign('…'), start.trim_start_matches(['.', '…', '・']))
        } else {
            (Kind::Sign(first), &start[first.len_utf8()..])
        };
        tokens.push(Token { kind, is_glued });
    }
    for index in 0..tokens.len() {
        if let Some(kind) = in_context(&tokens, index) {
            tokens[index].kind = kind;
        }
    }
    tokens
}

fn is_latin_or_greek(character: char) -> bool {
    character.is_ascii_alphabetic() || ('α'..='ω').contains(&character)
}

fn take(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|next| !belongs(next)).unwrap_or(text.len()))
}

fn number(text: &str) -> (Kind, &str) {
    let grouped = pattern!(r"^\d{1,3}([, ']\d{3})+\b|^\d+(\.\d+)?(e\d{1,2}\b)?");
    let (spelling, rest) = text.split_at(grouped.find(text).map_or(1, |found| found.end()));
    let digits = spelling.replace([',', ' ', '\''], "");
    let (mantissa, exponent) = digits.split_once('e').unwrap_or((&digits, ""));
    let mantissa = mantissa.parse().map_or_else(|_| Term::Decimal(mantissa.to_owned()), Term::Number);
    let number = match exponent.parse() {
        Ok(exponent) => product(mantissa, Term::Number(10).with('^', Term::Number(exponent))),
        Err(_) => mantissa,
    };
    (Kind::Number(number), rest)
}

/// `2.5*10^5` is a whole number.
pub(super) fn product(left: Term<Name>, right: Term<Name>) -> Term<Name> {
    let whole = || {
        let (Term::Decimal(digits), Term::Number(factor)) = (&left, &right) else { return None };
        let divisor = 10i128.checked_pow(digits.split_once('.')?.1.len() as u32)?;
        let scaled = digits.replace('.', "").parse::<i128>().ok()?.checked_mul(*factor)?;
        (scaled % divisor == 0).then(|| Term::Number(scaled / divisor))
    };
    whole().unwrap_or_else(|| left.with('*', right))
}

fn name_or_word(text: &str) -> (Kind, &str) {
    let (base, rest) = take(text, is_latin_or_greek);
    let is_letter = base.chars().count() == 1;
    if let Some(lowered) = rest.strip_prefix('_') {
        let (index, rest) = index(lowered.trim_start());
        return (Kind::Name(Name { base: base.to_owned(), index }), rest);
    }
    if !is_letter {
        return (Kind::Word(base.to_owned()), rest);
    }
    if let Some(brackets) = pattern!(r"^(\[[\w+-]{1,4}\]){1,2}").find(rest) {
        let index = brackets.as_str().replace("][", ",").replace(['[', ']'], "");
        return (Kind::Name(Name::new(base, &index)), &rest[brackets.end()..]);
    }
    // A browser's copy sets an index level with its letter.
    let (index, rest) = take(rest, |next| next.is_ascii_digit());
    let rest = rest.strip_prefix('\'').filter(|after| !after.starts_with('s')).unwrap_or(rest);
    (Kind::Name(Name::new(base, index)), rest)
}

/// What follows an underscore: a group in braces, a number, or one character.
fn index(text: &str) -> (String, &str) {
    let Some(inner) = text.strip_prefix('{') else {
        let length = pattern!(r"^(\d+|ij\b|[a-zA-Z])").find(text).map_or(0, |found| found.end());
        return (text[..length].to_owned(), &text[length..]);
    };
    let mut depth = 1;
    let is_end = |character: char| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        depth == 0
    };
    let (index, rest) = inner.split_once(is_end).unwrap_or((inner, ""));
    (index.replace([' ', '{', '}'], ""), rest)
}

/// Only its neighbours tell the article `a` from the value, and the word `an` from the last of `a1, …, an`.
fn in_context(tokens: &[Token], at: usize) -> Option<Kind> {
    let before = |steps: usize| at.checked_sub(steps).map(|index| &tokens[index].kind);
    let next = tokens.get(at + 1);
    match &tokens[at].kind {
        Kind::Name(Name { base, index }) if index.is_empty() => {
            let follows_sign =
                |signs: &[char]| matches!(before(1), Some(Kind::Sign(sign)) if signs.contains(sign));
            let starts_phrase = next.is_some_and(|next| match &next.kind {
                Kind::Word(word) => word.is_ascii() && !SMALL_WORDS.contains(&word.as_str()),
                Kind::Number(_) => matches!(before(1), Some(Kind::Word(_))),
                _ => false,
            });
            let is_article =
                (base == "a" || base == "A" && at == 0) && starts_phrase && !follows_sign(&RELATIONS);
            let is_in_word = tokens[at].is_glued && follows_sign(&['\'', '’', '.']);
            let is_abbreviation = next.is_some_and(|next| next.kind == Kind::Sign('.'))
                && tokens
                    .get(at + 2)
                    .is_some_and(|after| after.is_glued && matches!(after.kind, Kind::Name(_)));
            (is_article || is_in_word || is_abbreviation).then(|| Kind::Word(base.clone()))
        }
        Kind::Word(word) if word.is_ascii() && word.len() <= LONGEST_NAME => {
            let (letter, index) = word.split_at(1);
            let ends_list = (1..=2).any(|steps| before(steps) == Some(&Kind::Sign('…')))
                && (2..=5)
                    .any(|steps| matches!(before(steps), Some(Kind::Name(name)) if name.base == letter));
            let is_formula = |kind: Option<&Kind>| matches!(kind, Some(Kind::Sign(sign)) if RELATIONS.contains(sign) || "|*".contains(*sign));
            let is_in_formula = is_formula(before(1)) || is_formula(next.map(|next| &next.kind));
            if ends_list && index.len() == 1 || ["i", "j", "ij"].contains(&index) {
                Some(Kind::Name(Name::new(letter, index)))
            } else {
                (is_in_formula && !SMALL_WORDS.contains(&word.to_lowercase().as_str()))
                    .then(|| Kind::Name(Name::new(word, "")))
            }
        }
        _ => None,
    }
}
