//! Turns a comparison of the statement's names into bounds on fields, or into a `require` line.

use super::layout::{Count, FieldId, Shape};
use super::sketch::{Kind, Rule, Side, Sketch};
use super::statement::Name;
use super::term::{Comparison, Function, Relation, Term};

/// What a name in a condition stands for.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Operand {
    /// A single value, or every value of a list.
    Field(FieldId),
    /// A whole list or text, as the argument of `sum` or `len`.
    Whole(FieldId),
    /// One value of a list, by its place from 1.
    Element(FieldId, Count),
    /// The `i` of `p_i ≠ i`.
    Index,
}

/// `low + gap <= high`, between two numbers or lengths.
pub(super) struct Link {
    pub(super) low: FieldId,
    pub(super) gap: i128,
    pub(super) high: FieldId,
}

impl Operand {
    fn field(&self) -> Option<FieldId> {
        match self {
            Self::Field(id) | Self::Whole(id) | Self::Element(id, _) => Some(*id),
            Self::Index => None,
        }
    }
}

impl Sketch {
    /// One comparison for each field that its names stand for. `|x| ≤ c` becomes two.
    pub(super) fn resolve(&self, comparison: &Comparison<Name>) -> Option<Vec<Comparison<Operand>>> {
        let variants = comparison.values().iter().map(|name| self.named(name).len()).max()?.max(1);
        let mut all = Vec::new();
        for variant in 0..variants {
            let side = |term: &Term<Name>| {
                Some(self.measured(term.replaced(&|name| self.operand(name, variant, variants))?))
            };
            let (left, relation, right) =
                (side(&comparison.left)?, comparison.relation, side(&comparison.right)?);
            let Comparison { left, relation, right } =
                self.about_lengths(Comparison::new(left, relation, right));
            match (&left, relation) {
                (Term::Call(Function::Bars, parts), Relation::Less | Relation::AtMost)
                    if matches!(parts[0], Term::Value(_)) =>
                {
                    all.push(Comparison::new(right.clone().negated(), relation, parts[0].clone()));
                    all.push(Comparison::new(parts[0].clone(), relation, right));
                }
                _ => all.push(Comparison::new(left, relation, right)),
            }
        }
        Some(all)
    }

    /// A text that is compared with a number is its length. Two texts are compared as they are.
    fn about_lengths(&self, comparison: Comparison<Operand>) -> Comparison<Operand> {
        let text = |term: &Term<Operand>| match *term {
            Term::Value(Operand::Field(id)) if self.kinds[id] == Kind::Text => Some(id),
            _ => None,
        };
        let length = |id| Term::Value(Operand::Whole(id)).inside(Function::Len);
        let is_numeral = |id: FieldId| self.observed.fields[id].letters.iter().all(char::is_ascii_digit);
        let Comparison { left, relation, right } = comparison;
        match (text(&left), text(&right)) {
            (Some(id), None) if !is_numeral(id) => Comparison::new(length(id), relation, right),
            (None, Some(id)) if !is_numeral(id) => Comparison::new(left, relation, length(id)),
            // A numeral of at most k digits is below 10^k, and one that starts with no zero is positive.
            (Some(id), None)
                if let Term::Binary(base, '^', digits) = &right
                    && base.constant() == Some(10) =>
            {
                Comparison::new(length(id), Relation::AtMost, (**digits).clone())
            }
            (None, Some(id))
                if matches!(left, Term::Number(0 | 1))
                    && self.is_long_numeral(id)
                    && relation == Relation::AtMost =>
            {
                Comparison::new(Term::Number(1), relation, length(id))
            }
            _ => Comparison::new(left, relation, right),
        }
    }

    fn operand(&self, name: &Name, variant: usize, variants: usize) -> Option<Term<Operand>> {
        let id = match self.named(name)[..] {
            [] if let Some((_, text)) = self.lengths.iter().find(|(length, _)| length == name) => {
                return Some(Term::Value(Operand::Field(*self.named(text).first()?)).inside(Function::Len));
            }
            [] if name.base == "i" => return Some(Term::Value(Operand::Index)),
            [] if name.base.chars().count() > 1 && name.index.is_empty() => {
                return Term::product_of_letters(&name.base, |letter| {
                    self.operand(&Name::new(letter, ""), 0, 1)
                });
            }
            [id] => id,
            ref ids if ids.len() == variants => ids[variant],
            _ => return None,
        };
        let own = &self.layout.fields[id].name;
        // The q of `l_q` counts through the queries, unless the input has a q.
        let is_counter = name.index.len() == 1
            && name.index.starts_with(|letter: char| letter.is_ascii_lowercase())
            && self.named(&Name::new(&name.index, "")).is_empty()
            && !self.shape(id).is_list();
        let is_any = is_counter || name.is_general() && !name.index.contains(['+', '-']);
        if name.index.is_empty() || own.index == name.index || is_any {
            return Some(Term::Value(Operand::Field(id)));
        }
        // An index of 0 or `N-1` may count from either 0 or 1, and so is left alone.
        let place = match (name.index.parse(), &self.named(&Name::new(&name.index, ""))[..]) {
            (Ok(place @ 1..), _) => Term::Number(place),
            (_, &[place]) => Term::Value(place),
            _ => return None,
        };
        matches!(self.shape(id), Shape::Row(_) | Shape::Column(_))
            .then_some(Term::Value(Operand::Element(id, place)))
    }

    /// Settles what bars, lengths and sums mean, now that the fields are known.
    fn measured(&self, term: Term<Operand>) -> Term<Operand> {
        let length = |id| Term::Value(Operand::Whole(id)).inside(Function::Len);
        match term {
            Term::Call(function, parts) => match (function, &parts[..]) {
                (Function::Bars | Function::Len, &[Term::Value(Operand::Field(id))])
                    if self.kinds[id] == Kind::Text =>
                {
                    length(id)
                }
                (Function::Bars, &[Term::Value(Operand::Field(id))])
                    if self.layout.fields[id].name.base.len() > 1 =>
                {
                    parts[0].clone()
                }
                (Function::Len, &[Term::Value(Operand::Field(id))]) if self.kinds[id] == Kind::Integer => {
                    match self.shape(id) {
                        Shape::Row(count) => count
                            .replaced(&|&id| Some(Term::Value(Operand::Field(id))))
                            .unwrap_or_else(|| length(id)),
                        _ => parts[0].clone(),
                    }
                }
                (Function::Sum, &[Term::Value(Operand::Field(id))]) if self.shape(id).is_list() => {
                    Term::Value(Operand::Whole(id)).inside(function)
                }
                _ => Term::Call(function, parts.into_iter().map(|part| self.measured(part)).collect()),
            },
            Term::Binary(left, operator, right) => self.measured(*left).with(operator, self.measured(*right)),
            other => other,
        }
    }

    /// The field whose value or length the term is, but for a number that is added.
    fn subject(&self, term: &Term<Operand>) -> Option<(FieldId, i128)> {
        match term.without_offset() {
            (&Term::Value(Operand::Field(id)), offset) if self.kinds[id] != Kind::Text => Some((id, offset)),
            (Term::Call(Function::Len, parts), offset) => match parts[..] {
                [Term::Value(Operand::Whole(id))] if !self.shape(id).is_list() => Some((id, offset)),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn link(&self, comparison: &Comparison<Operand>) -> Option<Link> {
        let ((low, added), (high, taken)) =
            (self.subject(&comparison.left)?, self.subject(&comparison.right)?);
        let gap = added.checked_sub(taken)?.checked_add(i128::from(comparison.relation == Relation::Less))?;
        (comparison.relation != Relation::Unequal).then_some(Link { low, gap, high })
    }

    pub(super) fn rules_for(&self, any: &[Comparison<Operand>]) -> Option<Vec<Rule>> {
        let [comparison @ Comparison { left, relation, right }] = any else {
            return Some(vec![self.requirement(any)?]);
        };
        if left == right {
            return (*relation == Relation::Equal).then(Vec::new);
        }
        let is_strict = *relation == Relation::Less;
        let from_below = |subject, other| self.bound(subject, Side::Low, other, is_strict);
        let from_above = |subject, other| self.bound(subject, Side::High, other, is_strict);
        let rules = match relation {
            Relation::Less | Relation::AtMost => {
                from_above(left, right).or_else(|| from_below(right, left)).map(|rule| vec![rule])
            }
            Relation::Equal => [(left, right), (right, left)].into_iter().find_map(|(subject, other)| {
                Some(vec![from_below(subject, other)?, from_above(subject, other)?])
            }),
            Relation::Unequal => match (left, right) {
                (&Term::Value(Operand::Field(first)), &Term::Value(Operand::Field(second))) => {
                    self.differ(first, second).map(|rule| vec![rule])
                }
                _ => None,
            },
        };
        rules.or_else(|| Some(vec![self.requirement(std::slice::from_ref(comparison))?]))
    }

    pub(super) fn differ(&self, first: FieldId, second: FieldId) -> Option<Rule> {
        let (first, second) = (first.min(second), first.max(second));
        let are_single = [first, second].iter().all(|&id| !self.shape(id).is_list());
        (are_single && self.sees(second, first)).then_some(Rule::Differ(first, second))
    }

    fn bound(
        &self,
        subject: &Term<Operand>,
        side: Side,
        other: &Term<Operand>,
        is_strict: bool,
    ) -> Option<Rule> {
        let (id, offset) = self.subject(subject)?;
        let has_many = self.shape(id).is_list();
        let bound = other.replaced(&|operand| match *operand {
            Operand::Field(field) | Operand::Whole(field) if !self.sees(id, field) => None,
            // A single number beyond every value of a list is beyond the outermost.
            Operand::Field(list) if self.shape(list).is_list() => {
                let is_alone = !has_many
                    && self.subject(other).is_some()
                    && self.places[id].within == self.places[list].within;
                is_alone.then(|| {
                    Term::Value(list).inside(if side == Side::Low { Function::Max } else { Function::Min })
                })
            }
            Operand::Field(field) | Operand::Whole(field) => Some(Term::Value(field)),
            _ => None,
        })?;
        let inward = i128::from(is_strict) * if side == Side::Low { 1 } else { -1 };
        let bound = match (self.kinds[id], bound.constant()) {
            (Kind::Decimal, _) if offset != 0 => return None,
            (Kind::Decimal, _) => self.decimal_bound(id, &bound, inward)?,
            _ => bound.plus(inward.saturating_sub(offset)),
        };
        Some(Rule::Bound(id, side, bound))
    }

    /// With as many places as the samples have. `inward` is in units of the last.
    fn decimal_bound(&self, id: FieldId, bound: &Count, inward: i128) -> Option<Count> {
        let places = self.observed.fields[id].places;
        let scaled = match bound {
            Term::Decimal(digits) => {
                let (whole, fraction) = digits.split_once('.')?;
                if fraction.len() > places {
                    return (inward == 0).then(|| bound.clone());
                }
                format!("{whole}{fraction:0<places$}").parse().ok()?
            }
            _ => bound.constant()?.checked_mul(10i128.checked_pow(places as u32)?)?,
        };
        Some(Term::decimal(scaled.checked_add(inward)?, places))
    }

    fn requirement(&self, any: &[Comparison<Operand>]) -> Option<Rule> {
        let operands: Vec<&Operand> = any.iter().flat_map(Comparison::values).collect();
        let fields: Vec<FieldId> = operands.iter().filter_map(|operand| operand.field()).collect();
        let lists = operands.iter().filter_map(|operand| match operand {
            Operand::Field(id) if self.shape(*id).is_list() => Some(self.shape(*id).counts()),
            _ => None,
        });
        let mut lists: Vec<Vec<&Count>> = lists.collect();
        lists.dedup();
        let has_index = operands.contains(&&Operand::Index);
        let last = *fields.iter().max()?;
        let (counts, in_rounds) = match &lists[..] {
            [] if has_index => (vec![self.rounds_of(last)?], true),
            [] => (Vec::new(), false),
            [counts] if !counts.is_empty() => (counts.clone(), false),
            _ => return None,
        };
        let indices = &["i", "j"][..counts.len()];
        let name_of = |operand: &Operand| match operand {
            Operand::Field(id)
                if self.shape(*id).is_list()
                    || in_rounds && self.places[*id].within == self.places[last].within =>
            {
                format!("{}[{}]", self.layout.name(*id), indices.join("]["))
            }
            Operand::Field(id) | Operand::Whole(id) => self.layout.name(*id),
            Operand::Element(id, place) => format!("{}[{}]", self.layout.name(*id), self.layout.show(place)),
            Operand::Index => "i".to_owned(),
        };
        let condition =
            any.iter().map(|comparison| comparison.show(&name_of)).collect::<Vec<String>>().join(" or ");
        let ranges: Vec<String> = indices
            .iter()
            .zip(counts)
            .map(|(index, count)| format!("{index} in 1..{}", self.layout.show(count)))
            .collect();
        Some(Rule::Require(
            if ranges.is_empty() { condition } else { format!("all {}: {condition}", ranges.join(", ")) },
            fields,
        ))
    }
}
