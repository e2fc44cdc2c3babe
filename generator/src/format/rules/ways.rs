//! Checks that a way leads through a grid, and opens the fewest cells that make one.

use std::collections::VecDeque;

use super::scene::{Scene, Slot};
use super::{Spot, Way};
use crate::grid::Grid;

const UNREACHED: u32 = u32::MAX;

/// The cheapest ways from the start. Cells are indices into the grid.
struct Survey {
    goals: Vec<usize>,
    is_open: Vec<bool>,
    /// How many closed cells lie on the way to each.
    costs: Vec<u32>,
    previous: Vec<usize>,
}

impl Way {
    pub(super) fn breach(&self, scene: &mut Scene) -> Option<String> {
        let Some(survey) = self.survey(scene, false) else {
            return Some(": it names a cell that the grid does not have".to_owned());
        };
        let &missed = survey.goals.iter().find(|&&goal| survey.costs[goal] > 0)?;
        let (row, col) = scene.grid(self.grid)?.cell_at(missed);
        Some(format!(": no way leads to row {}, column {}", row + 1, col + 1))
    }

    pub(super) fn build(&self, scene: &mut Scene) -> Option<()> {
        let Survey { goals, is_open, mut costs, previous } = self.survey(scene, true)?;
        let item = scene.places.latest[self.grid];
        for mut cell in goals {
            while costs[cell] > 0 {
                if costs[cell] == UNREACHED {
                    return None;
                }
                if !is_open[cell] {
                    scene.put(Slot { item, offset: cell }, self.through[0]);
                }
                costs[cell] = 0;
                cell = previous[cell];
            }
        }
        Some(())
    }

    /// With `may_open`, it also leads through closed cells, but not those whose number is bounded.
    fn survey(&self, scene: &mut Scene, may_open: bool) -> Option<Survey> {
        *scene.steps += scene.grid(self.grid)?.cells.len();
        let grid = scene.grid(self.grid)?;
        let quotas = &scene.format.fields[self.grid].list()?.rules.quotas;
        let (starts, mut goals) = (cells(scene, grid, &self.from)?, cells(scene, grid, &self.to)?);
        let mut is_open: Vec<bool> = grid.cells.iter().map(|cell| self.through.contains(cell)).collect();
        starts.iter().chain(&goals).for_each(|&cell| is_open[cell] = true);
        let mut costs = vec![UNREACHED; grid.cells.len()];
        let mut previous = vec![0; grid.cells.len()];
        let mut waiting: VecDeque<usize> = starts.first().copied().into_iter().collect();
        match starts.first() {
            Some(&start) => costs[start] = 0,
            // The start is the first cell of its value, and without one nothing is asked.
            None => goals.clear(),
        }
        while let Some(cell) = waiting.pop_front() {
            for next in grid.sides(grid.cell_at(cell)).map(|(row, col)| row * grid.cols + col) {
                let is_fixed = || !may_open || quotas.iter().any(|quota| quota.value == grid.cells[next]);
                if costs[next] != UNREACHED || !is_open[next] && is_fixed() {
                    continue;
                }
                costs[next] = costs[cell] + u32::from(!is_open[next]);
                previous[next] = cell;
                if is_open[next] { waiting.push_front(next) } else { waiting.push_back(next) }
            }
        }
        Some(Survey { goals, is_open, costs, previous })
    }
}

fn cells(scene: &Scene, grid: &Grid<i64>, spot: &Spot) -> Option<Vec<usize>> {
    match spot {
        Spot::Value(value) => {
            Some((0..grid.cells.len()).filter(|&cell| grid.cells[cell] == *value).collect())
        }
        Spot::At(element) => Some(vec![scene.locate(element)?.offset]),
    }
}
