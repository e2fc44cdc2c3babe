//! Follows a description, takes each value from a [`Source`], checks it and prints it.
//!
//! Reading, generating and shrinking differ only in their source, so they agree on what is valid.

mod distinct;
mod lines;
mod repeats;
mod source;

pub(super) use self::source::{Fault, Source, Walked};
use super::edit::Mender;
use super::expr::Expr;
use super::model::{Format, Place, Step};
use super::parsed::{Item, ParsedInput, Range};
use super::rules::{Places, Rule, Scene};

pub(super) const MAX_BYTES: usize = 64 << 20;
/// Bounds memory and time. A cell of a list costs 1.
pub(super) const MAX_COST: usize = 25_000_000;
/// The cost of a value outside a list, and of a round.
pub(super) const ITEM_COST: usize = 4;
/// Building one rule can break another, so the values are walked again so often at most.
const MAX_WALKS: usize = 12;
/// Walks of a large input cost too much to go on with rules that undo each other.
const MAX_REWALKED_CELLS: usize = 4_000_000;
const NO_RESULT: &str = "an expression overflows or divides by zero";

pub(super) fn walk<S: Source>(format: &Format, source: &mut S) -> Walked<ParsedInput> {
    let mut state = walk_once(format, source)?;
    let mut walks = 1;
    while let Some(fault) = state.built {
        let cells = walks * state.parsed.cells;
        let again = if walks < MAX_WALKS && cells <= MAX_REWALKED_CELLS.max(2 * state.parsed.cells) {
            walk_once(format, &mut Mender::exact(&state.parsed.items)).ok()
        } else {
            None
        };
        let Some(again) = again else {
            source.wasted(cells + state.steps);
            return Err(fault);
        };
        state = again;
        walks += 1;
    }
    Ok(state.parsed)
}

fn walk_once<S: Source>(format: &Format, source: &mut S) -> Walked<State> {
    let (fields, repeats) = (format.fields.len(), format.repeats.len());
    let places =
        Places { latest: vec![0; fields], columns: vec![Vec::new(); fields], runs: vec![0..0; repeats] };
    let mut state = State {
        parsed: ParsedInput::default(),
        values: vec![0; fields],
        places,
        names: vec![Vec::new(); fields],
        round_starts: vec![0; repeats],
        sums: vec![0; format.totals.len()],
        cost: 0,
        steps: 0,
        crowd: 1,
        built: None,
    };
    let walked = Walk { format, source, state: &mut state }.block(&format.body);
    walked.inspect_err(|_| source.wasted(state.steps)).map(|()| state)
}

struct Walk<'a, S> {
    format: &'a Format,
    source: &'a mut S,
    state: &'a mut State,
}

struct State {
    parsed: ParsedInput,
    /// The latest value of each field.
    values: Vec<i128>,
    places: Places,
    /// For each field that later ones quote, its text in each round.
    names: Vec<Vec<Vec<u8>>>,
    /// Where in the text the latest round of each repeat starts.
    round_starts: Vec<usize>,
    sums: Vec<i128>,
    cost: usize,
    /// Taken to check and to build rules.
    steps: usize,
    /// The product of the rounds that each open repeat has left, this one included.
    crowd: usize,
    /// The breach of the latest rule that edited the items. The text is out of date then.
    built: Option<Fault>,
}

/// How far a walk had come at the start of a line or a round.
#[derive(Clone, Copy)]
struct Checkpoint {
    items: usize,
    bytes: usize,
    cells: usize,
    cost: usize,
}

impl<S: Source> Walk<'_, S> {
    fn block(&mut self, steps: &[Step]) -> Walked<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Line(line) => self.line(*line),
            Step::Either(lines) => {
                let line = self.source.branch(lines)?;
                self.state.parsed.items.push(Item::Branch(line));
                self.line(line)
            }
            Step::Repeat(repeat) => self.repeat(*repeat),
        })
    }

    fn apply(&mut self, rules: &[Rule]) -> Walked<()> {
        let State { parsed, values, places, steps, built, .. } = &mut *self.state;
        for rule in rules {
            let mut scene = Scene::new(self.format, &mut parsed.items, values, places, steps);
            let breach = rule.breach(&mut scene);
            let is_built = breach.is_some() && S::ADAPTS && rule.build(&mut scene).is_some();
            if scene.is_exhausted() {
                let cause = format!("the input is too large to check `{}`", rule.text);
                return Err(Fault { too_large: true, ..Fault::new(rule.at, cause) });
            }
            match breach.map(|cause| Fault::new(rule.at, cause)) {
                Some(fault) if is_built => *built = Some(fault),
                Some(fault) => return Err(fault),
                None => {}
            }
        }
        Ok(())
    }

    fn checkpoint(&self) -> Checkpoint {
        let ParsedInput { items, text, cells } = &self.state.parsed;
        Checkpoint { items: items.len(), bytes: text.len(), cells: *cells, cost: self.state.cost }
    }

    fn roll_back(&mut self, to: Checkpoint) {
        self.state.parsed.items.truncate(to.items);
        self.state.parsed.text.truncate(to.bytes);
        self.state.parsed.cells = to.cells;
        self.state.cost = to.cost;
    }

    fn eval(&self, expr: &Expr, at: Place) -> Walked<i128> {
        expr.eval(&self.state.values).ok_or_else(|| Fault::new(at, NO_RESULT))
    }

    #[inline]
    fn range(&self, low: &Expr, high: &Expr, at: Place) -> Walked<Range> {
        let bound = |expr: &Expr| {
            i64::try_from(self.eval(expr, at)?).map_err(|_| Fault::new(at, "a bound does not fit in 64 bits"))
        };
        Ok(Range { low: bound(low)?, high: bound(high)? })
    }

    fn length(&self, expr: &Expr, at: Place) -> Walked<usize> {
        match expr.eval(&self.state.values) {
            Some(length) if length < 0 => Err(Fault::new(at, format!("a length or count is {length}"))),
            Some(length) if length <= MAX_COST as i128 => Ok(length as usize),
            Some(_) => Err(Fault::too_large(at)),
            None => Err(Fault { too_large: true, ..Fault::new(at, NO_RESULT) }),
        }
    }

    fn charge(&mut self, cost: usize, at: Place) -> Walked<()> {
        self.state.cost = self.state.cost.saturating_add(cost);
        self.check_limits(at)
    }

    fn check_limits(&self, at: Place) -> Walked<()> {
        let is_over = self.state.cost > MAX_COST || self.state.parsed.text.len() > MAX_BYTES;
        if is_over { Err(Fault::too_large(at)) } else { Ok(()) }
    }
}
