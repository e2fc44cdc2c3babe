//! A story as data that the page's script draws, with a slider over its frames.

use serde_json::json;

use super::markup::{Html, classed, data};
use crate::problem::story::Story;

/// The first half of the digits end a number, and the second half go on.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

pub(super) fn player(story: &Story) -> Html {
    let (changes, cells) = pack(story);
    let json = json!({
        "rows": story.shape.rows, "columns": story.shape.columns, "unit": story.unit, "focus": story.focus,
        "looks": story.looks, "lives": story.lives, "captions": story.captions,
        "changes": changes, "cells": cells,
    });
    classed("figure", "story", [classed("figcaption", "headline", story.headline.as_str()), data(&json)])
}

/// Neighbours' times differ little, so a cell is one of a few changes: a life, and a step in time from the
/// cell before. The number 2k stands for the k-th change, and 2n + 1 repeats the last one n times.
/// That takes a character a cell at worst.
fn pack(story: &Story) -> (Vec<(u8, i32)>, String) {
    let mut before = 0;
    let steps = story.cells.iter().map(|cell| {
        let time = i32::from(cell.time.min(story.last() + 1));
        (cell.life, time - std::mem::replace(&mut before, time))
    });
    let mut changes = Vec::new();
    let mut packed = String::new();
    for run in steps.collect::<Vec<(u8, i32)>>().chunk_by(PartialEq::eq) {
        let place = changes.iter().position(|known| *known == run[0]).unwrap_or_else(|| {
            changes.push(run[0]);
            changes.len() - 1
        });
        for mut number in [2 * place].into_iter().chain((run.len() > 1).then(|| 2 * run.len() - 1)) {
            while number >= 32 {
                packed.push(DIGITS[32 + number % 32].into());
                number /= 32;
            }
            packed.push(DIGITS[number].into());
        }
    }
    (changes, packed)
}
