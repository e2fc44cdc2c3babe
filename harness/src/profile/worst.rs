//! Picks a profile's worst input, and saves it, with its answer if the reference gives one.

use std::path::PathBuf;

use super::{Profile, Rung};
use crate::judge::{Asking, Target};
use crate::model::error::{Interrupted, Result};
use crate::os::signals;
use crate::problem::Axis;
use crate::run::Worker;

pub(crate) struct Worst {
    pub(crate) ladder: String,
    pub(crate) axis: Axis,
    pub(crate) rung: Rung,
    pub(crate) saving: Saving,
}

pub(crate) enum Saving {
    Saved(PathBuf),
    CutShort,
}

/// The worst input is the first to fail on the ladder that fails lowest, or else the slowest.
pub(super) fn save(profile: &mut Profile, target: &Target, worker: &mut Worker) -> Result<()> {
    let rungs = profile.ladders.iter().flat_map(|ladder| ladder.rungs.iter().map(move |rung| (ladder, rung)));
    // Among times that are only noise, the largest input is the worst.
    let noisy = profile.start_up.cpu_seconds + 3.0 * profile.noise_seconds;
    let badness = |rung: &Rung| match rung.failure {
        Some(_) => (true, u64::from(u32::MAX - rung.step), 0),
        None => (false, (rung.cost.cpu_seconds.max(noisy) * 1e6) as u64, rung.work),
    };
    let Some((ladder, rung)) = rungs.max_by_key(|(_, rung)| badness(rung)) else { return Ok(()) };
    let worst = profile.worst.insert(Worst {
        ladder: ladder.name.clone(),
        axis: ladder.axis,
        rung: rung.clone(),
        saving: Saving::CutShort,
    });
    let problem = &target.problem;
    let input = ladder.sample(problem, worker, rung.step)?.input;
    let answer = problem.answer_within(worker, &input, Asking::LONG_TIME)?;
    if answer.is_none() && signals::interrupted() {
        return Err(Interrupted.into());
    }
    let mut record = problem.plain_record();
    record.no_answer = answer.is_none() && !problem.references.is_empty();
    record.seed = rung.seed.as_ref().map(ToString::to_string);
    record.solver = Some(profile.solver.clone());
    if let Some(failure) = &rung.failure {
        record.verdict = Some(failure.verdict);
        record.cause.clone_from(&failure.cause);
    }
    worst.saving = Saving::Saved(target.corpus.save(&input, answer.as_deref(), &record)?);
    Ok(())
}
