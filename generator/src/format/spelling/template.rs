//! Checks a string of any length against a pattern, and changes one that does not match into one that does.

use std::collections::HashMap;

use super::automaton::Automaton;

/// The rows of the table repeat after this many at the latest, for any pattern that people write.
const MAX_ROWS: usize = 4096;

pub(in crate::format) struct Template {
    automaton: Automaton,
    /// Row `k` tells the states from which exactly `k` more characters can complete a match.
    rows: Vec<Vec<bool>>,
    /// After the last row comes this one again.
    cycle_start: usize,
    pub(super) demand: String,
}

impl Template {
    /// Without a pattern, it is text: anything that has no space at either end.
    pub(in crate::format) fn new(pattern: Option<&str>, alphabet: &[u8]) -> Result<Self, String> {
        let automaton = Automaton::of(pattern.unwrap_or(".*"), alphabet)?;
        let demand = match pattern {
            Some(pattern) => format!("match /{pattern}/"),
            None => "not start or end with a space".to_owned(),
        };
        let mut row: Vec<bool> = automaton.states.iter().map(|state| state.accepts).collect();
        let mut rows = Vec::new();
        let mut seen = HashMap::new();
        while rows.len() < MAX_ROWS {
            if let Some(cycle_start) = seen.insert(row.clone(), rows.len()) {
                return Ok(Self { automaton, rows, cycle_start, demand });
            }
            let leads_on = |targets: &[u16]| targets.iter().any(|&to| row[usize::from(to)]);
            let next = automaton.states.iter().map(|state| leads_on(&state.targets)).collect();
            rows.push(std::mem::replace(&mut row, next));
        }
        Err("the lengths that this pattern allows are too irregular".to_owned())
    }

    fn can_finish(&self, state: usize, left: usize) -> bool {
        let row = match left.checked_sub(self.cycle_start) {
            Some(beyond) => self.cycle_start + beyond % (self.rows.len() - self.cycle_start),
            None => left,
        };
        self.rows[row][state]
    }

    pub(super) fn accepts(&self, cells: &[i64]) -> bool {
        let end = cells.iter().try_fold(0, |state, &cell| self.automaton.step(state, cell as usize));
        end.is_some_and(|end| self.automaton.states[end].accepts)
    }

    /// A letter that cannot stay gives way to the next of the alphabet that can.
    pub(super) fn enforce(&self, cells: &mut [i64]) {
        let letters = self.automaton.states[0].next.len();
        let mut state = 0;
        for (left, cell) in (0..cells.len()).rev().zip(cells) {
            let fitting = (*cell as usize..letters).chain(0..*cell as usize).find_map(|letter| {
                let next = self.automaton.step(state, letter)?;
                self.can_finish(next, left).then_some((letter, next))
            });
            let Some((letter, next)) = fitting else { return };
            *cell = letter as i64;
            state = next;
        }
    }
}
