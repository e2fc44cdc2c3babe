//! The ability to explain an answer, as a grid that changes over time. `report` draws it.

use serde::Serialize;

/// The time of a cell that does not change.
pub(crate) const NEVER: u16 = u16::MAX;

/// A cell changes at most once, so a time for each cell stands for every frame.
pub(crate) struct Story {
    pub(crate) shape: Shape,
    /// The answer and its reason, in one sentence.
    pub(crate) headline: String,
    /// What a frame is called, such as `day`.
    pub(crate) unit: &'static str,
    pub(crate) looks: &'static [Look],
    pub(crate) lives: &'static [Life],
    /// In reading order.
    pub(crate) cells: Vec<Cell>,
    /// One for each frame, from time 0.
    pub(crate) captions: Vec<String>,
    /// The frames that say most, the best first.
    pub(crate) moments: Vec<u16>,
    /// The cell that a cropped view must show.
    pub(crate) focus: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    /// Its place in `lives`.
    pub(crate) life: u8,
    pub(crate) time: u16,
}

/// A cell's places in `looks`: before its time, at it, after it, and in the last frame if that differs.
#[derive(Serialize)]
pub(crate) struct Life {
    before: u8,
    at: u8,
    after: u8,
    last: Option<u8>,
}

/// An entry of the legend.
#[derive(Serialize)]
pub(crate) struct Look {
    pub(crate) symbol: char,
    pub(crate) name: &'static str,
    pub(crate) tint: Tint,
    /// Where many cells share one spot, the heaviest shows. Ground weighs nothing.
    pub(crate) weight: u8,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Tint {
    Plain,
    Blue,
    Cyan,
    Green,
    BrightGreen,
    Red,
    BrightRed,
    Yellow,
    Magenta,
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

impl Life {
    pub(crate) const fn still(look: u8) -> Self {
        Self::changing(look, look, look)
    }

    pub(crate) const fn changing(before: u8, at: u8, after: u8) -> Self {
        Self { before, at, after, last: None }
    }

    pub(crate) const fn ending(self, last: u8) -> Self {
        Self { last: Some(last), ..self }
    }
}

impl Shape {
    pub(crate) fn sides(self, cell: usize) -> impl Iterator<Item = usize> {
        let (row, column) = (cell / self.columns, cell % self.columns);
        let sides = [
            (row > 0, cell.wrapping_sub(self.columns)),
            (column > 0, cell.wrapping_sub(1)),
            (column + 1 < self.columns, cell + 1),
            (row + 1 < self.rows, cell + self.columns),
        ];
        sides.into_iter().filter_map(|(exists, side)| exists.then_some(side))
    }
}

impl Story {
    pub(crate) fn last(&self) -> u16 {
        (self.captions.len() - 1) as u16
    }

    /// A cell's place in `looks` at a time.
    pub(crate) fn look(&self, cell: usize, now: u16) -> usize {
        let Cell { life, time } = self.cells[cell];
        let life = &self.lives[usize::from(life)];
        let usual = match now.cmp(&time) {
            std::cmp::Ordering::Less => life.before,
            std::cmp::Ordering::Equal => life.at,
            std::cmp::Ordering::Greater => life.after,
        };
        life.last.filter(|_| now == self.last()).unwrap_or(usual).into()
    }
}
