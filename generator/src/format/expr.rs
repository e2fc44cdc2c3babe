//! Arithmetic and conditions on the values read so far.

use super::model::FieldId;

/// A condition is an expression too: 1 where it holds, else 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Expr {
    Number(i128),
    Value(FieldId),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// Only a rule has these two.
    Element(Box<Element>),
    /// -1, 0 or 1, as the first list comes before the second, equals it, or comes after it.
    Order(FieldId, FieldId),
}

/// One value of a list, or that of a number in one round of its repeat. Indices count from 1.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Element {
    pub(super) field: FieldId,
    pub(super) row: Option<Expr>,
    pub(super) col: Expr,
}

impl Element {
    pub(super) fn indices(&self) -> impl Iterator<Item = &Expr> {
        self.row.iter().chain([&self.col])
    }
}

/// The values that an expression can read.
pub(super) trait Known {
    fn value(&self, field: FieldId) -> i128;

    fn element(&self, _element: &Element) -> Option<i128> {
        None
    }

    fn order(&self, _a: FieldId, _b: FieldId) -> Option<i128> {
        None
    }
}

/// The latest value of each field.
impl Known for Vec<i128> {
    fn value(&self, field: FieldId) -> i128 {
        self[field]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Pow,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

/// `factor * field + offset`.
#[derive(Clone, Copy)]
pub(super) struct Linear {
    pub(super) field: FieldId,
    pub(super) factor: i64,
    pub(super) offset: i64,
}

/// What a value is certain to lie within, both ends included.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Bounds {
    pub(super) const ANY: Self = Self { low: i128::MIN, high: i128::MAX };

    pub(super) fn exactly(value: i128) -> Self {
        Self { low: value, high: value }
    }
}

impl Op {
    fn bounds(self, a: Bounds, b: Bounds) -> Bounds {
        if a.low == a.high && b.low == b.high {
            return self.apply(a.low, b.low).map_or(Bounds::ANY, Bounds::exactly);
        }
        // Each of these is least and greatest where both operands are at an end.
        let apply: fn(i128, i128) -> i128 = match self {
            Self::Add => i128::saturating_add,
            Self::Sub => i128::saturating_sub,
            Self::Mul => i128::saturating_mul,
            Self::Min => i128::min,
            Self::Max => i128::max,
            Self::Div if b.low.min(b.high) > 0 => i128::div_euclid,
            Self::Pow if a.low > 0 && b.low >= 0 => |a, b| a.saturating_pow(b.try_into().unwrap_or(u32::MAX)),
            _ => return Bounds::ANY,
        };
        let corners =
            [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)].map(|(a, b)| apply(a, b));
        Bounds {
            low: corners.into_iter().fold(i128::MAX, i128::min),
            high: corners.into_iter().fold(i128::MIN, i128::max),
        }
    }

    fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::Div => a.checked_div_euclid(b),
            Self::Rem => a.checked_rem_euclid(b),
            Self::Pow => a.checked_pow(b.try_into().ok()?),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Less => Some((a < b).into()),
            Self::AtMost => Some((a <= b).into()),
            Self::Equal => Some((a == b).into()),
            Self::Unequal => Some((a != b).into()),
            Self::And => Some((a != 0 && b != 0).into()),
            Self::Or => Some((a != 0 || b != 0).into()),
        }
    }
}

impl Expr {
    /// Constants are folded, so an expression without values is a `Number` unless it has no result.
    pub(super) fn with(self, op: Op, other: Self) -> Self {
        if let (Self::Number(a), Self::Number(b)) = (&self, &other)
            && let Some(folded) = op.apply(*a, *b)
        {
            return Self::Number(folded);
        }
        Self::Binary(op, Box::new(self), Box::new(other))
    }

    pub(super) fn plus(self, offset: i128) -> Self {
        if offset == 0 { self } else { self.with(Op::Add, Self::Number(offset)) }
    }

    /// `None` on an overflow, a division by zero or an index out of range.
    #[inline]
    pub(super) fn eval(&self, values: &impl Known) -> Option<i128> {
        // Nearly every bound is one of these, and a recursive function cannot be inlined.
        match self {
            Self::Number(number) => Some(*number),
            Self::Value(field) => Some(values.value(*field)),
            _ => self.eval_in_depth(values),
        }
    }

    #[inline(never)]
    fn eval_in_depth(&self, values: &impl Known) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Value(field) => Some(values.value(*field)),
            Self::Element(element) => values.element(element),
            Self::Order(a, b) => values.order(*a, *b),
            Self::Binary(op, a, b) => match (op, a.eval(values)?) {
                (Op::And, 0) => Some(0),
                (Op::Or, a) if a != 0 => Some(1),
                (_, a) => op.apply(a, b.eval(values)?),
            },
        }
    }

    pub(super) fn constant(&self) -> Option<i128> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub(super) fn fields(&self) -> Vec<FieldId> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Value(field) => vec![*field],
            Self::Binary(_, a, b) => [a.fields(), b.fields()].concat(),
            Self::Element(element) => {
                element.indices().flat_map(Self::fields).chain([element.field]).collect()
            }
            Self::Order(a, b) => vec![*a, *b],
        }
    }

    /// The parts between the `and`s of a condition.
    pub(super) fn conjuncts(&self) -> Vec<&Self> {
        if let Self::Binary(Op::And, a, b) = self {
            [a.conjuncts(), b.conjuncts()].concat()
        } else {
            vec![self]
        }
    }

    pub(super) fn nodes(&self) -> usize {
        match self {
            Self::Binary(_, a, b) => 1 + a.nodes() + b.nodes(),
            Self::Element(element) => 1 + element.indices().map(Self::nodes).sum::<usize>(),
            _ => 1,
        }
    }

    /// The expression as a rising line in one value, if it is one.
    pub(super) fn linear(&self) -> Option<Linear> {
        let (op, inner, number) = match self {
            Self::Number(_) | Self::Element(_) | Self::Order(..) => return None,
            Self::Value(field) => return Some(Linear { field: *field, factor: 1, offset: 0 }),
            Self::Binary(op, a, b) => match (a.constant(), b.constant()) {
                (_, Some(number)) => (op, a, number),
                (Some(number), _) if *op != Op::Sub => (op, b, number),
                _ => return None,
            },
        };
        let (line, number) = (inner.linear()?, i64::from(i16::try_from(number).ok()?));
        let (factor, offset) = match op {
            Op::Add => (line.factor, line.offset + number),
            Op::Sub => (line.factor, line.offset - number),
            Op::Mul if number > 0 => (line.factor * number, line.offset * number),
            _ => return None,
        };
        (factor.max(offset.abs()) < 1 << 20).then_some(Linear { field: line.field, factor, offset })
    }

    /// Bounds on the result, from those on the values. Unlike an [`extent`](Self::extent), they are certain.
    pub(super) fn bounds(&self, values: &[Bounds]) -> Bounds {
        match self {
            Self::Number(number) => Bounds::exactly(*number),
            Self::Value(field) => values[*field],
            Self::Binary(op, a, b) => op.bounds(a.bounds(values), b.bounds(values)),
            Self::Element(_) | Self::Order(..) => Bounds::ANY,
        }
    }

    /// An estimate of the least and the greatest result, from those of the values.
    pub(super) fn extent(&self, extents: &[[i64; 2]]) -> [i64; 2] {
        let narrow = |number: i128| number.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let (op, a, b) = match self {
            Self::Number(number) => return [narrow(*number); 2],
            Self::Value(field) => return extents[*field],
            Self::Element(_) | Self::Order(..) => return [i64::MIN, i64::MAX],
            Self::Binary(Op::Rem, _, b) => return [0, b.extent(extents)[1]],
            Self::Binary(op, a, b) => (op, a.extent(extents), b.extent(extents)),
        };
        let corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .map(|(i, j)| op.apply(a[i].into(), b[j].into()).map_or(i64::MAX, narrow));
        [corners.into_iter().fold(i64::MAX, i64::min), corners.into_iter().fold(i64::MIN, i64::max)]
    }
}
