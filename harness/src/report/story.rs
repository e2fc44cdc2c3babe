//! A story as frames side by side in a terminal. The symbols say everything, and colour only helps.

use std::collections::BTreeSet;
use std::ops::Range;

use anstyle::{AnsiColor, Style};

use super::LABEL;
use crate::load;
use crate::model::finding::Finding;
use crate::model::role::Role;
use crate::model::show::number;
use crate::model::verdict::Verdict;
use crate::problem::story::{Look, Shape, Story, Tint};

const WIDTH: usize = 96;
const GAP: usize = 3;
/// A grid up to this size is drawn whole.
const WHOLE: Shape = Shape { rows: 50, columns: WIDTH };
/// What is drawn of a larger one: three frames to a line.
const WINDOW: Shape = Shape { rows: 15, columns: 30 };
const MAP: Shape = Shape { rows: 24, columns: 48 };
/// On the map, a block is called by one kind of ground only if at most one cell in this many is of another.
const STRAY_ONE_IN: usize = 10;
const MIXED: Look = Look { symbol: ':', name: "mixed", tint: Tint::Plain, weight: 0 };
/// Up to this width a space follows each cell, which makes it about square.
const SPACED_COLUMNS: usize = 12;
/// Frames are left out beyond about this many lines, though never the four that say most.
const LINES: usize = 48;
const LEAST_FRAMES: usize = 4;
const MOST_FRAMES: usize = 16;
const FINDING_CELLS: u64 = 60;
const FINDING_ROWS: usize = 12;

/// The cells that each frame shows.
struct View {
    rows: Range<usize>,
    columns: Range<usize>,
}

/// Draws a story, and remembers which looks the legend must explain.
struct Pen<'a> {
    story: &'a Story,
    view: View,
    used: BTreeSet<usize>,
    has_mixed: bool,
}

pub(crate) fn text(story: &Story) -> String {
    let mut pen = Pen::new(story);
    let lines = (LINES / (pen.view.rows.len() + 3)).max(1);
    let times = pen.times((lines * pen.per_line()).clamp(LEAST_FRAMES, MOST_FRAMES));
    let mut text = format!("{LABEL}{}{LABEL:#}\n", story.headline);
    let Shape { rows, columns } = story.shape;
    if pen.view.rows.len() < rows || pen.view.columns.len() < columns {
        text += &pen.map();
        let span = |range: &Range<usize>| format!("{} to {}", range.start + 1, range.end);
        text += &format!("\nrows {} and columns {}:\n", span(&pen.view.rows), span(&pen.view.columns));
    }
    for line in times.chunks(pen.per_line()) {
        text += &format!("\n{}", pen.frames(line));
    }
    text += &format!("\n{}\n", pen.legend());
    if times.len() < story.captions.len() {
        let (shown, all) = (times.len(), number(story.captions.len() as u64));
        text += &format!("{shown} of {all} frames are shown; --html FILE has them all\n");
    }
    text
}

/// The reason for the expected answer of a small wrong one, in one line of frames.
pub(super) fn brief(finding: &Finding, input: &[u8]) -> Option<(String, String)> {
    // With another reference, the expected answer need not be the story's.
    let has_own_reference = finding.overrides.get(Role::Reference).is_none();
    if finding.cells > FINDING_CELLS || finding.verdict != Verdict::WrongAnswer || !has_own_reference {
        return None;
    }
    let story = load::story_of(finding, input)?;
    let mut pen = Pen::new(&story);
    let fits = story.shape.rows <= FINDING_ROWS && pen.per_line() >= story.captions.len().min(2);
    let frames = fits.then(|| pen.frames(&pen.times(pen.per_line())))?;
    Some((story.headline.clone(), frames + &pen.legend()))
}

fn painted(look: &Look) -> String {
    let style = match look.tint {
        Tint::Plain => Style::new(),
        Tint::Blue => AnsiColor::Blue.on_default(),
        Tint::Cyan => AnsiColor::Cyan.on_default().bold(),
        Tint::Green => AnsiColor::Green.on_default(),
        Tint::BrightGreen => AnsiColor::BrightGreen.on_default().bold(),
        Tint::Red => AnsiColor::Red.on_default(),
        Tint::BrightRed => AnsiColor::BrightRed.on_default().bold(),
        Tint::Yellow => AnsiColor::Yellow.on_default().bold(),
        Tint::Magenta => AnsiColor::Magenta.on_default().bold(),
    };
    format!("{style}{}{style:#}", look.symbol)
}

impl<'a> Pen<'a> {
    fn new(story: &'a Story) -> Self {
        let Shape { rows, columns } = story.shape;
        let most = if rows <= WHOLE.rows && columns <= WHOLE.columns { WHOLE } else { WINDOW };
        let around = |centre: usize, most: usize, all: usize| {
            let start = centre.saturating_sub(most / 2).min(all.saturating_sub(most));
            start..all.min(start + most)
        };
        let view = View {
            rows: around(story.focus / columns, most.rows, rows),
            columns: around(story.focus % columns, most.columns, columns),
        };
        Self { story, view, used: BTreeSet::new(), has_mixed: false }
    }

    /// The story's moments, and then the middle of the longest stretch that is left out, again and again.
    fn times(&self, most: usize) -> Vec<u16> {
        let story = self.story;
        // Until something changes in view, all frames are alike.
        let cells = self
            .view
            .rows
            .clone()
            .flat_map(|row| &story.cells[row * story.shape.columns..][self.view.columns.clone()]);
        let first = cells
            .filter_map(|cell| cell.time.checked_sub(1))
            .min()
            .filter(|&first| first < story.last())
            .unwrap_or(0);
        let mut times: Vec<u16> = Vec::new();
        let mut moments = story.moments.iter().map(|&moment| moment.max(first));
        let middle = |times: &[u16]| {
            times.windows(2).max_by_key(|pair| pair[1] - pair[0]).map(|pair| pair[0].midpoint(pair[1]))
        };
        while times.len() < most.min(story.captions.len() - usize::from(first))
            && let Some(time) = moments.next().or_else(|| middle(&times))
        {
            if let Err(place) = times.binary_search(&time) {
                times.insert(place, time);
            }
        }
        times
    }

    fn title(&self, time: u16) -> String {
        format!("{} {}", self.story.unit, number(time.into()))
    }

    fn spacer(&self) -> &'static str {
        if self.view.columns.len() <= SPACED_COLUMNS { " " } else { "" }
    }

    fn grid_width(&self) -> usize {
        self.view.columns.len() + (self.view.columns.len() - 1) * self.spacer().len()
    }

    fn frame_width(&self) -> usize {
        let texts = self.story.captions.iter().map(String::len).chain([self.title(self.story.last()).len()]);
        texts.fold(self.grid_width(), usize::max) + GAP
    }

    fn per_line(&self) -> usize {
        ((WIDTH + GAP) / self.frame_width()).max(1)
    }

    fn draw(&mut self, look: usize) -> String {
        self.used.insert(look);
        painted(&self.story.looks[look])
    }

    fn frames(&mut self, times: &[u16]) -> String {
        let (story, width) = (self.story, self.frame_width());
        let titles: String = times.iter().map(|&time| format!("{:width$}", self.title(time))).collect();
        let captions: String =
            times.iter().map(|&time| format!("{:width$}", story.captions[usize::from(time)])).collect();
        let mut text = format!("{LABEL}{}{LABEL:#}\n{}\n", titles.trim_end(), captions.trim_end());
        for row in self.view.rows.clone() {
            let mut frames: Vec<String> = Vec::new();
            for &time in times {
                let cells = self.view.columns.clone().map(|column| row * story.shape.columns + column);
                let cells: Vec<String> = cells.map(|cell| self.draw(story.look(cell, time))).collect();
                frames.push(cells.join(self.spacer()));
            }
            text += &(frames.join(&" ".repeat(width - self.grid_width())) + "\n");
        }
        text
    }

    /// The whole of the last frame, with a block of cells to a symbol.
    fn map(&mut self) -> String {
        let (story, Shape { rows, columns }) = (self.story, self.story.shape);
        let (high, wide) = (rows.div_ceil(MAP.rows), columns.div_ceil(MAP.columns));
        let title = self.title(story.last());
        let mut text =
            format!("\nall {rows} x {columns} on {title}, with {high} x {wide} cells to a symbol:\n\n");
        for top in (0..rows).step_by(high) {
            for left in (0..columns).step_by(wide) {
                let mut counts = vec![0_usize; story.looks.len()];
                for row in top..rows.min(top + high) {
                    for column in left..columns.min(left + wide) {
                        counts[story.look(row * columns + column, story.last())] += 1;
                    }
                }
                text += &self.block(&counts);
            }
            text.push('\n');
        }
        text
    }

    /// The symbol for a block that has so many cells of each look.
    fn block(&mut self, counts: &[usize]) -> String {
        let (looks, cells) = (self.story.looks, counts.iter().sum::<usize>());
        let present = (0..counts.len()).filter(|&look| counts[look] > 0);
        match present.max_by_key(|&look| (looks[look].weight, counts[look])) {
            Some(look) if looks[look].weight > 0 || cells - counts[look] <= cells / STRAY_ONE_IN => {
                self.draw(look)
            }
            _ => {
                self.has_mixed = true;
                painted(&MIXED)
            }
        }
    }

    fn legend(&self) -> String {
        let mut text = String::new();
        let mut width = 0;
        let used = self.used.iter().map(|&look| &self.story.looks[look]);
        for look in used.chain(self.has_mixed.then_some(&MIXED)) {
            let own = 2 + look.name.len() + GAP;
            if width + own > WIDTH + GAP {
                text = text.trim_end().to_owned() + "\n";
                width = 0;
            }
            text += &format!("{} {}{:GAP$}", painted(look), look.name, "");
            width += own;
        }
        text.trim_end().to_owned()
    }
}
