//! Mends a journal that the first release continued after its problem's folder or its solution was renamed.
//!
//! That release kept the first names in `problems`, and counted all later work under the later names.

use std::mem::take;
use std::path::Path;

use serde_json::Value;

use super::FORMAT;
use crate::model::summary::Summary;
use crate::store::files::read_json;

/// Every later release writes the count of skipped seeds.
pub(super) fn is_from_first_release(path: &Path) -> bool {
    read_json::<Value>(path, FORMAT).is_ok_and(|journal| journal["summary"].get("skipped").is_none())
}

/// Puts everything under the first names. Only a run of one solution on one problem can have been renamed.
pub(super) fn use_first_names(summary: &mut Summary) {
    let [subject] = &summary.problems[..] else { return };
    let [solver] = &subject.solvers[..] else { return };
    let problem = &subject.problem;
    for finding in &mut summary.findings {
        finding.problem.clone_from(problem);
        finding.solver.clone_from(solver);
    }
    for group in &mut summary.groups {
        group.problem.clone_from(problem);
        group.solver.clone_from(solver);
    }
    summary.families.iter_mut().for_each(|row| row.problem.clone_from(problem));
    summary.slowest.iter_mut().for_each(|slow| slow.problem.clone_from(problem));
    // Rows that now have the same name are added up, as those of two shards are.
    let rows = Summary {
        groups: take(&mut summary.groups),
        families: take(&mut summary.families),
        ..Summary::default()
    };
    summary.absorb(rows);
}
