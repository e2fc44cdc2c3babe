//! The rules of arrays, strings and grids: whether values keep them, and how to make them do so.

use super::model::{Field, ListRules, Order};
use super::parsed::Range;
use super::repeated::{first_repeat, separate};

/// A list's description with every expression worked out.
pub(super) struct Frame<'a> {
    pub(super) field: &'a Field,
    pub(super) rules: &'a ListRules,
    pub(super) is_grid: bool,
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) range: Range,
    /// Values, and how often each may occur.
    pub(super) quotas: Vec<(i64, Range)>,
}

impl Frame<'_> {
    pub(super) fn len(&self) -> usize {
        self.rows * self.cols
    }

    pub(super) fn range_at(&self, index: usize) -> Range {
        if self.rules.parents {
            Range { high: self.range.low + index as i64, ..self.range }
        } else {
            self.range
        }
    }

    pub(super) fn is_counted(&self, value: i64) -> bool {
        self.quotas.iter().any(|&(counted, _)| counted == value)
    }

    /// The values that are not counted, the simplest first.
    pub(super) fn ground(&self) -> impl Iterator<Item = i64> {
        let simplest = self.range.simplest();
        let all = (simplest..=self.range.high).chain((self.range.low..simplest).rev());
        all.filter(|&value| !self.is_counted(value))
    }

    /// Why no values at all can keep the rules.
    pub(super) fn obstacle(&self) -> Option<String> {
        let (name, Range { low, high }, len) = (&self.field.name, self.range, self.len());
        let needed = if self.rules.distinct { len } else { len.min(1) };
        if self.range.count() < needed as i128 {
            return Some(format!(
                "{name} needs {needed} different values, which {low}..{high} does not have"
            ));
        }
        let least: i128 = self.quotas.iter().map(|(_, times)| i128::from(times.low.max(0))).sum();
        let is_empty = |&(_, times): &(i64, Range)| times.high < times.low.max(0);
        (least > len as i128 || self.quotas.iter().any(is_empty))
            .then(|| format!("the counts after `with` cannot be met by the {len} values of {name}"))
    }

    fn first_out_of_range(&self, cells: &[i64]) -> Option<usize> {
        if self.rules.parents {
            return (0..cells.len()).find(|&index| !self.range_at(index).contains(cells[index]));
        }
        self.range.first_outside(cells)
    }

    /// The first broken rule, and the index of the value that breaks it.
    pub(super) fn breach(&self, cells: &[i64]) -> Option<(usize, String)> {
        let (name, domain) = (&self.field.name, &self.field.domain);
        let about = |index: usize, rule: String| {
            (index, format!("value {} of {name} is {}, but {rule}", index + 1, domain.show(cells[index])))
        };
        if let Some(index) = self.first_out_of_range(cells) {
            let Range { low, high } = self.range_at(index);
            let [low, high] = [low, high].map(|bound| domain.show(bound));
            return Some(about(index, format!("it must be from {low} to {high}")));
        }
        if let Some(spelling) = self.rules.spelling.as_ref().filter(|spelling| !spelling.accepts(cells)) {
            return Some((0, format!("{name} must {}", spelling.demand())));
        }
        let disorder = match self.rules.order {
            Order::Any => None,
            Order::Rising => cells.windows(2).position(|pair| pair[0] > pair[1]).zip(Some("sorted")),
            Order::Falling => cells.windows(2).position(|pair| pair[0] < pair[1]).zip(Some("descending")),
        };
        if let Some((index, order)) = disorder {
            return Some(about(index + 1, format!("{name} must be {order}")));
        }
        if self.rules.distinct
            && let Some(index) = first_repeat(cells)
        {
            return Some(about(index, "so is an earlier one, and they must be distinct".to_owned()));
        }
        self.quotas.iter().find_map(|&(value, Range { low, high })| {
            let count = cells.iter().filter(|&&cell| cell == value).count() as i64;
            (count < low || count > high).then(|| {
                let extra = (0..cells.len()).filter(|&index| cells[index] == value).nth(high as usize);
                let needed =
                    if low == high { format!("exactly {low}") } else { format!("from {low} to {high}") };
                let value = domain.show(value);
                (extra.unwrap_or(0), format!("{name} has {count} of {value}, but it must have {needed}"))
            })
        })
    }

    /// Changes the values as little as it can to keep the rules. It may fall short on counts.
    pub(super) fn enforce(&self, cells: &mut [i64]) {
        if self.rules.distinct && (self.range.first_outside(cells).is_some() || first_repeat(cells).is_some())
        {
            separate(cells, self.range);
        }
        let first_out = self.first_out_of_range(cells).unwrap_or(cells.len());
        for (index, cell) in cells.iter_mut().enumerate().skip(first_out) {
            *cell = self.range_at(index).clamp((*cell).into());
        }
        self.meet_quotas(cells);
        match self.rules.order {
            Order::Any => {}
            Order::Rising => cells.sort_unstable(),
            Order::Falling => cells.sort_unstable_by(|a, b| b.cmp(a)),
        }
        if let Some(spelling) = &self.rules.spelling {
            spelling.enforce(cells);
        }
    }

    fn meet_quotas(&self, cells: &mut [i64]) {
        let Some(ground) = self.ground().next() else { return };
        for &(value, times) in &self.quotas {
            cells
                .iter_mut()
                .filter(|cell| **cell == value)
                .skip(times.high as usize)
                .for_each(|cell| *cell = ground);
        }
        for &(value, times) in &self.quotas {
            let count = cells.iter().filter(|&&cell| cell == value).count();
            let free = cells.iter_mut().rev().filter(|cell| !self.is_counted(**cell));
            free.take((times.low.max(0) as usize).saturating_sub(count)).for_each(|cell| *cell = value);
        }
    }
}
