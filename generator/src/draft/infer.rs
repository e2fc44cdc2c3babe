//! Searches for the layouts that fit all samples, line by line, and ranks them by how much they leave to chance.

use std::cell::Cell;

use super::layout::{Count, FieldId, Item, Layout, Rounds, Shape};
use super::line_shapes::{self, Probe, Scope};
use super::reading::{Cursor, Event, Lines};
use super::term::Term;

/// So many partial layouts are followed at a time, for so many items: of an input, and of one test.
const BEAM: usize = 12;
const MOST_ITEMS: usize = 16;
const MOST_ITEMS_OF_TEST: usize = 6;
/// Tests start after this many items at the latest.
const MOST_ITEMS_BEFORE_TESTS: usize = 2;
/// The search for them is the costly part, so it starts from the best few partial layouts only.
const MOST_STARTS_OF_TESTS: usize = 2;
/// The shape of a repeated line is guessed from its first rounds, and then tried on all.
const MOST_PROBES: usize = 500;
/// A layout that costs this much more than the best is not worth naming.
const MARGIN: i64 = 12;
const MOST_LAYOUTS: usize = 12;
/// The search ends after reading this many words, and this many times the samples.
const BASE_WORK: usize = 3_000_000;
const WORK_PER_WORD: usize = 20;
/// Making a partial layout takes about as long as reading this many words.
const WORK_PER_STATE: usize = 200;

mod cost {
    pub(super) const ITEM: i64 = 2;
    pub(super) const REPEAT: i64 = 1;
    pub(super) const SEVERAL_LINES: i64 = 2;
    pub(super) const FIXED_ROUNDS: i64 = 10;
    pub(super) const FIXED_ROUNDS_OF_TEST: i64 = 4;
    pub(super) const UNTIL: i64 = 4;
    pub(super) const TO_END: i64 = 16;
    /// What a line that is still to be explained is expected to cost. Many lines are likely to be one repeat.
    pub(super) const LINE_AHEAD: i64 = 4;
    pub(super) const MOST_AHEAD: i64 = 16;
}

/// A layout of the start of every sample.
#[derive(Clone)]
struct State<'a> {
    layout: Layout,
    cursors: Vec<Cursor<'a>>,
    /// The single numbers that a count may name.
    known: Vec<FieldId>,
    cost: i64,
}

struct Search {
    work_left: Cell<usize>,
}

/// Layouts that begin with `start`, each with its cost, the cheapest first.
pub(super) fn layouts(start: &Layout, samples: &[Lines]) -> Vec<(Layout, i64)> {
    let words: usize = samples.iter().flatten().map(Vec::len).sum();
    let new_search = || Search { work_left: Cell::new(BASE_WORK + WORK_PER_WORD * words) };
    let search = new_search();
    let cursors = samples.iter().map(|lines| Cursor::new(lines)).collect();
    let empty = State { layout: Layout::default(), cursors, known: Vec::new(), cost: 0 };
    let first =
        start.items.iter().try_fold(empty, |state, item| search.step(&state, start.clone(), item.clone(), 0));
    let mut finished = Vec::new();
    let mut starts = search.complete(Vec::from_iter(first), &mut finished);
    // With work of its own, so that neither search can starve the other. Tests mostly start after one line.
    let search = new_search();
    starts.sort_by_key(|state| state.layout.items.len().abs_diff(1));
    search.complete(starts.iter().flat_map(|state| search.with_tests(state)).collect(), &mut finished);
    best(finished).into_iter().take(MOST_LAYOUTS).map(|state| (state.layout, state.cost)).collect()
}

fn best(mut states: Vec<State>) -> Vec<State> {
    states.sort_by_key(|state| {
        state.cost + (state.lines_left() as i64 * cost::LINE_AHEAD).min(cost::MOST_AHEAD)
    });
    states.truncate(BEAM);
    states
}

impl<'a> State<'a> {
    fn lines_left(&self) -> usize {
        self.cursors.iter().map(|cursor| cursor.rest.len()).max().unwrap_or(0)
    }

    fn scope(&self) -> Scope<'_> {
        Scope { layout: &self.layout, known: &self.known }
    }

    /// The ways in which a repeat that starts here might end, each with its cost.
    fn rounds(&self, is_outermost: bool) -> Vec<(Rounds, i64)> {
        let mut all = Vec::new();
        for (count, cost) in self.scope().counts(&[], true) {
            let fitting =
                |cursor: &Cursor| cursor.count(&count).filter(|&rounds| rounds <= cursor.rest.len());
            let values: Option<Vec<usize>> = self.cursors.iter().map(fitting).collect();
            let most = values.and_then(|values| values.into_iter().max());
            all.extend(most.and_then(line_shapes::doubt).map(|doubt| (Rounds::Counted(count), cost + doubt)));
        }
        let alike = |cursor: &Cursor| {
            cursor.rest.iter().take_while(|line| line.len() == cursor.rest[0].len()).count()
        };
        if let Some(run @ 3..) = same(self.cursors.iter().map(alike)) {
            all.push((Rounds::Counted(Term::Number(run as i128)), cost::FIXED_ROUNDS));
        }
        // Tests of a fixed number of lines, such as boards.
        let share = |cursor: &Cursor| {
            let tests = usize::try_from(cursor.value(*self.known.first()?)?).ok()?;
            (tests > 1 && cursor.rest.len().is_multiple_of(tests)).then(|| cursor.rest.len() / tests)
        };
        if !is_outermost && let Some(Some(lines @ 3..)) = same(self.cursors.iter().map(share)) {
            all.push((Rounds::Counted(Term::Number(lines as i128)), cost::FIXED_ROUNDS_OF_TEST));
        }
        if is_outermost {
            let is_mark = |word: &&str| ["0", "-1", "0.0", "#", ".", "*", "end", "END", "EOI"].contains(word);
            if let Some(Some(last)) = same(self.cursors.iter().map(|cursor| cursor.rest.last()))
                && last.iter().all(is_mark)
                && self.lines_left() > 2
            {
                all.push((Rounds::Until(last.iter().map(|&word| word.to_owned()).collect()), cost::UNTIL));
            }
            all.push((Rounds::ToEnd, cost::TO_END));
        }
        all
    }

    /// The lines of a repeat, if each round has one.
    fn probes(&self, rounds: &Rounds) -> Vec<Probe<'_, 'a>> {
        let mut probes = Vec::new();
        for cursor in &self.cursors {
            let count = match rounds {
                Rounds::Counted(count) => cursor.count(count).unwrap_or(0),
                Rounds::ToEnd => cursor.rest.len(),
                Rounds::Until(_) => cursor.rest.len().saturating_sub(1),
            };
            probes
                .extend(cursor.rest.iter().take(count.min(MOST_PROBES)).map(|words| Probe { words, cursor }));
        }
        probes
    }
}

fn same<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

impl Search {
    fn spend(&self, work: usize) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(work));
        self.work_left.get() > 0
    }

    /// Extends the states until they end. Returns those on the way after which tests might start.
    fn complete<'a>(&self, mut beam: Vec<State<'a>>, finished: &mut Vec<State<'a>>) -> Vec<State<'a>> {
        let mut starts = Vec::new();
        for _ in 0..MOST_ITEMS {
            let (done, open): (Vec<State>, Vec<State>) =
                beam.into_iter().partition(|state| state.lines_left() == 0);
            finished.extend(done);
            let limit = finished.iter().map(|state| state.cost + MARGIN).min().unwrap_or(i64::MAX);
            let hopeful = best(open.into_iter().filter(|state| state.cost < limit).collect());
            beam = hopeful.iter().flat_map(|state| self.extensions(state, true)).collect();
            let is_early = |state: &State| state.layout.items.len() <= MOST_ITEMS_BEFORE_TESTS;
            starts.extend(hopeful.into_iter().take(MOST_STARTS_OF_TESTS).filter(is_early));
        }
        starts
    }

    /// The state after one more item, if that fits every sample. `layout` has the item's fields.
    fn step<'a>(&self, state: &State<'a>, mut layout: Layout, item: Item, cost: i64) -> Option<State<'a>> {
        if !self.spend(0) {
            return None;
        }
        let mut cursors = state.cursors.clone();
        let mut work = WORK_PER_STATE;
        let mut count = |event| work += if let Event::Words(_, words) = event { words.len() } else { 1 };
        let items = std::slice::from_ref(&item);
        let fits = cursors.iter_mut().all(|cursor| cursor.read(&layout, items, 0, &mut count).is_some());
        if !self.spend(work) || !fits {
            return None;
        }
        let mut known = state.known.clone();
        if let Item::Line(fields) = &item {
            known
                .extend(fields.iter().filter(|&&id| cursors.iter().all(|cursor| cursor.value(id).is_some())));
        }
        layout.items = [&state.layout.items[..], &[item]].concat();
        Some(State { layout, cursors, known, cost: state.cost + cost + cost::ITEM })
    }

    fn extensions<'a>(&self, state: &State<'a>, is_outermost: bool) -> Vec<State<'a>> {
        let mut all = Vec::new();
        if !self.spend(WORK_PER_STATE) {
            return all;
        }
        let next_line = |cursor: &Cursor<'a>| cursor.rest.first().map_or(&[][..], Vec::as_slice);
        let probes: Vec<Probe> =
            state.cursors.iter().map(|cursor| Probe { words: next_line(cursor), cursor }).collect();
        for (layout, item, cost) in state.scope().lines(&probes) {
            all.extend(self.step(state, layout, item, cost));
        }
        for (rounds, own_cost) in state.rounds(is_outermost) {
            let probes = state.probes(&rounds);
            self.spend(probes.len());
            let lines = state.scope().lines(&probes).into_iter().chain(state.scope().kinds_of_line(&probes));
            for (layout, line, cost) in lines {
                let repeat = Item::Repeat(rounds.clone(), vec![line]);
                all.extend(self.step(state, layout, repeat, cost + own_cost + cost::REPEAT));
            }
        }
        all
    }

    /// The states after a repeat whose rounds have several lines.
    fn with_tests<'a>(&self, state: &State<'a>) -> Vec<State<'a>> {
        let mut all = Vec::new();

        for (rounds, own_cost) in state.rounds(true) {
            // Tests without a count start at the first line.
            let is_likely = match &rounds {
                Rounds::Counted(count) => matches!(count, Count::Value(_)),
                _ => state.layout.items.is_empty(),
            };
            for (layout, body, cost) in if is_likely { self.tests(state, &rounds) } else { Vec::new() } {
                let repeat = Item::Repeat(rounds.clone(), body);
                all.extend(self.step(state, layout, repeat, cost + own_cost + cost::SEVERAL_LINES));
            }
        }
        all
    }

    /// Bodies of several lines that fit the first round.
    fn tests(&self, state: &State, rounds: &Rounds) -> Vec<(Layout, Vec<Item>, i64)> {
        let mut first = State { cost: 0, ..state.clone() };
        first.cursors.retain(|cursor| cursor.clone().goes_on(rounds, 0) == Some(true));
        let outside = state.layout.items.len();
        let mut beam = vec![first];
        let mut bodies = Vec::new();
        for _ in 0..MOST_ITEMS_OF_TEST {
            beam = beam.iter().flat_map(|state| self.extensions(state, false)).collect();
            beam.sort_by_key(|state| state.cost);
            beam.truncate(2 * BEAM);
            for State { layout, cost, .. } in &beam {
                let body = &layout.items[outside..];
                if !matches!(body, [Item::Line(_)])
                    && layout.fields.last().is_some_and(|last| last.shape != Shape::OpenRow)
                {
                    bodies.push((layout.clone(), body.to_vec(), *cost - cost::ITEM));
                }
            }
            beam.truncate(BEAM);
        }
        bodies
    }
}
