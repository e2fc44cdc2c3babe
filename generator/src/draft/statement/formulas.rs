//! Finds the formulas in a sentence: terms, lists of them, and chains such as `1 ≤ a, b ≤ N`.

use super::tokens::{Kind, Name, RELATIONS, Token, product, tokens};
use crate::draft::term::{Function, Term};

/// Brackets nest no deeper, and a term has no more parts. They bound the recursion.
const MOST_DEPTH: usize = 12;
const MOST_PARTS: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Element {
    Term(Term<Name>),
    Tuple(Vec<Term<Name>>),
    Dots,
}

/// Elements with commas between.
pub(super) type Group = Vec<Element>;

#[derive(Debug, Clone)]
pub(super) enum Piece {
    Prose(String),
    Group(Group),
    /// A relation stands between each group and the next.
    Chain(Vec<Group>, Vec<char>),
}

impl Element {
    pub(super) fn name(&self) -> Option<&Name> {
        match self {
            Self::Term(Term::Value(name)) => Some(name),
            _ => None,
        }
    }

    pub(super) fn terms(&self) -> &[Term<Name>] {
        match self {
            Self::Term(term) => std::slice::from_ref(term),
            Self::Tuple(terms) => terms,
            Self::Dots => &[],
        }
    }

    /// Whether a chain can be about it, as about `a` or `|s|`.
    fn is_subject(&self) -> bool {
        matches!(self, Self::Term(Term::Value(_) | Term::Call(Function::Bars, _)))
    }
}

pub(super) fn pieces(sentence: &str) -> Vec<Piece> {
    let tokens = tokens(sentence);
    let mut parser = Parser { tokens: &tokens, next: 0, depth: 0 };
    let mut pieces = Vec::new();
    while let Some(token) = tokens.get(parser.next) {
        if let Some(formula) = parser.attempt(Parser::formula) {
            pieces.push(formula);
            continue;
        }
        parser.next += 1;
        match &token.kind {
            Kind::Word(word) => pieces.push(Piece::Prose(word.to_lowercase())),
            Kind::Sign(sign) => pieces.push(Piece::Prose(sign.to_string())),
            Kind::Number(_) | Kind::Name(_) => {}
        }
    }
    pieces
}

/// The term that is the whole of a text, such as an index.
pub(super) fn term_of(text: &str) -> Option<Term<Name>> {
    if text.chars().all(|character| character.is_ascii_alphabetic()) && !text.is_empty() {
        return Some(Term::Value(Name::new(text, "")));
    }
    let tokens = tokens(text);
    let mut parser = Parser { tokens: &tokens, next: 0, depth: 0 };
    parser.sum().filter(|_| parser.next == tokens.len())
}

struct Parser<'a> {
    tokens: &'a [Token],
    next: usize,
    depth: usize,
}

impl Parser<'_> {
    /// Takes no token unless `parse` succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.next;
        let parsed = parse(self);
        if parsed.is_none() {
            self.next = start;
        }
        parsed
    }

    fn peek(&self, signs: &[char]) -> Option<char> {
        match self.tokens.get(self.next)?.kind {
            Kind::Sign(sign) if signs.contains(&sign) => Some(sign),
            _ => None,
        }
    }

    fn sign(&mut self, signs: &[char]) -> Option<char> {
        self.peek(signs).inspect(|_| self.next += 1)
    }

    fn formula(&mut self) -> Option<Piece> {
        let start = self.next;
        let (first, first_end) = self.group()?;
        if self.peek(&RELATIONS).is_none() {
            return Some(Piece::Group(first));
        }
        // In "an integer n, 1 ≤ n", the chain starts after the comma.
        if first.len() > 1 && !first.last()?.is_subject() {
            self.next = first_end.max(start + 1);
            return Some(Piece::Group(first[..1].to_vec()));
        }
        let (mut groups, mut relations) = (vec![first], Vec::new());
        while let Some((relation, (mut group, first_end))) =
            self.attempt(|parser| Some((parser.sign(&RELATIONS)?, parser.group()?)))
        {
            relations.push(relation);
            let is_next_about_other = self.peek(&['=', '≠']).is_some();
            let lists_subjects =
                group.iter().all(|element| element.is_subject() || *element == Element::Dots);
            let is_whole = lists_subjects && relations.len() == 1 && !is_next_about_other;
            // In "a ≤ N, 1 ≤ b", the chain ends at the comma.
            if !is_whole {
                group.truncate(1);
                self.next = first_end;
            }
            groups.push(group);
        }
        Some(if relations.is_empty() {
            Piece::Group(groups.remove(0))
        } else {
            Piece::Chain(groups, relations)
        })
    }

    /// With the place at which its first element ends.
    fn group(&mut self) -> Option<(Group, usize)> {
        let mut group = vec![self.element()?];
        let first_end = self.next;
        while group.len() < MOST_PARTS
            && let Some(element) = self.attempt(|parser| {
                let is_beside_dots = parser.peek(&['…']).is_some() || group.last() == Some(&Element::Dots);
                (parser.sign(&[',']).is_some() || is_beside_dots).then(|| parser.element())?
            })
        {
            group.push(element);
        }
        Some((group, first_end))
    }

    fn element(&mut self) -> Option<Element> {
        if self.sign(&['…']).is_some() {
            return Some(Element::Dots);
        }
        self.attempt(Self::sum)
            .map(Element::Term)
            .or_else(|| self.attempt(Self::arguments).map(Element::Tuple))
    }

    fn arguments(&mut self) -> Option<Vec<Term<Name>>> {
        self.sign(&['(', '{'])?;
        let mut all = vec![self.sum()?];
        while self.sign(&[',']).is_some() {
            all.push(self.sum()?);
        }
        self.sign(&[')', '}']).map(|_| all)
    }

    fn sum(&mut self) -> Option<Term<Name>> {
        let mut sum = self.product()?;
        for _ in 0..MOST_PARTS {
            if let Some(last) = self.attempt(Self::rest_of_series) {
                sum = Term::Value(Name::new(&last.base, "i")).inside(Function::Sum);
            } else if let Some((sign, term)) =
                self.attempt(|parser| Some((parser.sign(&['+', '-'])?, parser.product()?)))
            {
                sum = sum.with(sign, term);
            } else {
                break;
            }
        }
        Some(sum)
    }

    /// `+ … + a_n`.
    fn rest_of_series(&mut self) -> Option<Name> {
        for sign in ['+', '…', '+'] {
            self.sign(&[sign])?;
        }
        Element::Term(self.atom()?).name().cloned()
    }

    fn product(&mut self) -> Option<Term<Name>> {
        let mut left = self.signed()?;
        for _ in 0..MOST_PARTS {
            let Some((sign, right)) = self.attempt(Self::factor) else { break };
            left = if sign == '*' { product(left, right) } else { left.with(sign, right) };
        }
        Some(left)
    }

    /// `2N` and `N(N-1)` are products too.
    fn factor(&mut self) -> Option<(char, Term<Name>)> {
        if let Some(sign) = self.sign(&['*', '/', '%']) {
            return Some((sign, self.signed()?));
        }
        let next = self.tokens.get(self.next)?;
        let is_name = next.is_glued && matches!(next.kind, Kind::Name(_));
        let is_bracket = self.peek(&['(']).is_some();
        let factor = (is_name || is_bracket).then(|| self.signed())??;
        (is_name || matches!(factor, Term::Binary(..))).then_some(('*', factor))
    }

    /// Every recursion passes through here.
    fn signed(&mut self) -> Option<Term<Name>> {
        if self.depth == MOST_DEPTH {
            return None;
        }
        self.depth += 1;
        let term = match self.sign(&['-', '∑']) {
            Some('-') => self.signed().map(Term::negated),
            Some(_) => self.product().map(|term| term.inside(Function::Sum)),
            None => self.power(),
        };
        self.depth -= 1;
        term
    }

    fn power(&mut self) -> Option<Term<Name>> {
        let base = self.atom()?;
        Some(match self.attempt(|parser| parser.sign(&['^']).and_then(|_| parser.signed())) {
            Some(exponent) => base.with('^', exponent),
            None => base,
        })
    }

    fn atom(&mut self) -> Option<Term<Name>> {
        let token = self.tokens.get(self.next)?;
        self.next += 1;
        match &token.kind {
            Kind::Number(number) => Some(number.clone()),
            Kind::Name(name) => Some(Term::Value(name.clone())),
            Kind::Sign('(' | '{') => self.sum().filter(|_| self.sign(&[')', '}']).is_some()),
            Kind::Sign('|') => {
                Some(self.sum().filter(|_| self.sign(&['|']).is_some())?.inside(Function::Bars))
            }
            Kind::Word(word) => match word.to_lowercase().as_str() {
                "min" => Some(Term::Call(Function::Min, self.arguments()?)),
                "max" => Some(Term::Call(Function::Max, self.arguments()?)),
                "frac" => Some(self.arguments()?.pop()?.with('/', self.arguments()?.pop()?)),
                _ => None,
            },
            Kind::Sign(_) => None,
        }
    }
}
