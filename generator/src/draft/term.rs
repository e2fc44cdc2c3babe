//! Arithmetic over values: the statement's names at first, and a layout's fields later.

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term<V> {
    Number(i128),
    /// As it was written, such as `-0.50`.
    Decimal(String),
    Value(V),
    Call(Function, Vec<Term<V>>),
    /// The operator is one of `+ - * / % ^`.
    Binary(Box<Term<V>>, char, Box<Term<V>>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Function {
    /// `|x|`: a length or an absolute value, until it is known what `x` is.
    Bars,
    Len,
    Min,
    Max,
    Sum,
}

impl<V: Clone> Term<V> {
    /// Products and powers of numbers are worked out. A sum such as `10^9+7` stays as it is read best.
    pub(super) fn with(self, operator: char, other: Self) -> Self {
        let is_product = matches!((&self, operator, &other), (Self::Number(_), '*' | '^', Self::Number(_)));
        let joined = Self::Binary(Box::new(self), operator, Box::new(other));
        match joined.constant() {
            Some(number) if is_product => Self::Number(number),
            _ => joined,
        }
    }

    /// `HW` is `H*W`, if each letter is a name.
    pub(super) fn product_of_letters(word: &str, named: impl Fn(&str) -> Option<Self>) -> Option<Self> {
        let factors: Vec<Self> =
            word.chars().map(|letter| named(&letter.to_string())).collect::<Option<_>>()?;
        factors.into_iter().reduce(|product, factor| product.with('*', factor))
    }

    /// `scaled` is in units of the last of `places`.
    pub(super) fn decimal(scaled: i128, places: usize) -> Self {
        let digits = format!("{:0>width$}", scaled.unsigned_abs(), width = places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        Self::Decimal(format!("{}{whole}.{fraction}", if scaled < 0 { "-" } else { "" }))
    }

    pub(super) fn inside(self, function: Function) -> Self {
        Self::Call(function, vec![self])
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(number.saturating_neg()),
            Self::Decimal(digits) if !digits.starts_with('-') => Self::Decimal(format!("-{digits}")),
            other => Self::Number(0).with('-', other),
        }
    }

    pub(super) fn plus(&self, added: i128) -> Self {
        let (core, offset) = self.without_offset();
        let offset = offset.saturating_add(added);
        match core {
            Self::Number(number) if number.unsigned_abs() < ROUND_FROM || offset == 0 => {
                Self::Number(number.saturating_add(offset))
            }
            _ if offset == 0 => core.clone(),
            _ if offset < 0 => core.clone().with('-', Self::Number(offset.saturating_neg())),
            _ => core.clone().with('+', Self::Number(offset)),
        }
    }

    /// `n-1` is `n` and -1.
    pub(super) fn without_offset(&self) -> (&Self, i128) {
        match self {
            Self::Binary(core, operator @ ('+' | '-'), last) => match **last {
                Self::Number(offset) if *operator == '+' => (core, offset),
                Self::Number(offset) => (core, offset.saturating_neg()),
                _ => (self, 0),
            },
            _ => (self, 0),
        }
    }

    pub(super) fn values(&self) -> Vec<&V> {
        match self {
            Self::Number(_) | Self::Decimal(_) => Vec::new(),
            Self::Value(value) => vec![value],
            Self::Call(_, parts) => parts.iter().flat_map(Self::values).collect(),
            Self::Binary(left, _, right) => [left.values(), right.values()].concat(),
        }
    }

    pub(super) fn replaced<W: Clone>(&self, by: &impl Fn(&V) -> Option<Term<W>>) -> Option<Term<W>> {
        Some(match self {
            Self::Number(number) => Term::Number(*number),
            Self::Decimal(digits) => Term::Decimal(digits.clone()),
            Self::Value(value) => by(value)?,
            Self::Call(function, parts) => {
                Term::Call(*function, parts.iter().map(|part| part.replaced(by)).collect::<Option<_>>()?)
            }
            Self::Binary(left, operator, right) => left.replaced(by)?.with(*operator, right.replaced(by)?),
        })
    }

    pub(super) fn constant(&self) -> Option<i128> {
        self.evaluate(&|_| None)
    }

    pub(super) fn evaluate(&self, value_of: &impl Fn(&V) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Value(value) => value_of(value),
            Self::Call(function @ (Function::Min | Function::Max), parts) => {
                let all: Vec<i128> =
                    parts.iter().map(|part| part.evaluate(value_of)).collect::<Option<_>>()?;
                if *function == Function::Min { all.into_iter().min() } else { all.into_iter().max() }
            }
            Self::Decimal(_) | Self::Call(..) => None,
            Self::Binary(left, operator, right) => {
                let (left, right) = (left.evaluate(value_of)?, right.evaluate(value_of)?);
                match operator {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '/' => left.checked_div_euclid(right),
                    '%' => left.checked_rem_euclid(right),
                    _ => left.checked_pow(right.try_into().ok()?),
                }
            }
        }
    }

    /// In the notation of a description.
    pub(super) fn show(&self, name_of: &impl Fn(&V) -> String) -> String {
        match self {
            Self::Number(number) => show_number(*number),
            Self::Decimal(digits) => digits.clone(),
            Self::Value(value) => name_of(value),
            Self::Call(function, parts) => {
                let parts: Vec<String> = parts.iter().map(|part| part.show(name_of)).collect();
                format!("{}({})", function.name(), parts.join(", "))
            }
            Self::Binary(left, operator, right) => {
                let own = self.binding();
                let part = |term: &Self, least: u8| match term.show(name_of) {
                    text if term.binding() < least => format!("({text})"),
                    text => text,
                };
                match (&**left, operator) {
                    (Self::Number(0), '-') => format!("-{}", part(right, own + 1)),
                    _ => format!(
                        "{}{operator}{}",
                        part(left, own + u8::from(*operator == '^')),
                        part(right, own + 1)
                    ),
                }
            }
        }
    }

    /// A part needs brackets if it binds less tightly than what it is a part of.
    fn binding(&self) -> u8 {
        match self {
            Self::Binary(_, '+' | '-', _) | Self::Number(..0) => 1,
            Self::Binary(_, '^', _) => 3,
            Self::Binary(..) => 2,
            _ => 4,
        }
    }
}

impl Function {
    fn name(self) -> &'static str {
        match self {
            Self::Bars => "abs",
            Self::Len => "len",
            Self::Min => "min",
            Self::Max => "max",
            Self::Sum => "sum",
        }
    }
}

/// From here on `1e5` and `1e5-1` are easier to read than their digits.
const ROUND_FROM: u128 = 100_000;

fn show_number(number: i128) -> String {
    let digits = number.to_string();
    let head = digits.trim_end_matches('0');
    if number.unsigned_abs() >= ROUND_FROM && head.trim_start_matches('-').len() == 1 {
        format!("{head}e{}", digits.len() - head.len())
    } else {
        digits
    }
}

/// How two terms compare. `>` and `≥` are turned round when they are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Comparison<V> {
    pub(super) left: Term<V>,
    pub(super) relation: Relation,
    pub(super) right: Term<V>,
}

impl<V: Clone> Comparison<V> {
    pub(super) fn new(left: Term<V>, relation: Relation, right: Term<V>) -> Self {
        Self { left, relation, right }
    }

    pub(super) fn values(&self) -> Vec<&V> {
        [self.left.values(), self.right.values()].concat()
    }

    pub(super) fn show(&self, name_of: &impl Fn(&V) -> String) -> String {
        let (sign, turned_sign) = match self.relation {
            Relation::Less => ("<", ">"),
            Relation::AtMost => ("<=", ">="),
            Relation::Equal => ("=", "="),
            Relation::Unequal => ("!=", "!="),
        };
        let (left, right) = (self.left.show(name_of), self.right.show(name_of));
        // A sum over a repeat has to come first.
        match self.right {
            Term::Call(Function::Sum, _) => format!("{right} {turned_sign} {left}"),
            _ => format!("{left} {sign} {right}"),
        }
    }
}
