//! A function that does not return. It cannot be killed and its thread is lost, so the run ends with it.

use std::sync::Arc;

use super::state::target_named;
use super::{Campaign, CampaignError, Entrant};
use crate::judge::{Counterexample, Failure, Origin};
use crate::model::error::Result;
use crate::model::finding::{Smallest, Technique};
use crate::model::verdict::Verdict;
use crate::os::process::{End, Limit};
use crate::run::{Call, DoesNotReturn, Mode, Outcome};
use crate::shrink::Shrunk;

impl Campaign<'_> {
    /// `number` is the case's among all shards, from 1.
    pub(super) fn end_on_hang_in_search(&mut self, call: &Call, number: u64) -> Result<()> {
        let case = call.case.as_ref().ok_or_else(|| DoesNotReturn(call.solver.clone()))?;
        let target = target_named(&self.targets, &case.problem).unwrap_or(0);
        let input = self.generate(target, &case.seed)?;
        self.end_on_hang(target, call, Origin::Generated { seed: case.seed.clone(), number }, input)
    }

    pub(super) fn end_on_hang_in_batch(&mut self, target: usize, call: &Call) -> Result<()> {
        let input = call.input.clone().ok_or_else(|| DoesNotReturn(call.solver.clone()))?;
        let corpus = &self.targets[target].corpus;
        corpus.keep_guided(&input)?;
        let origin = Origin::Guided { file: corpus.place_of_guided(&input), technique: Technique::Answers };
        self.end_on_hang(target, call, origin, input)
    }

    /// Saves the input as it is, since every step of shrinking would lose another thread.
    pub(super) fn end_on_hang(
        &mut self,
        target: usize,
        call: &Call,
        origin: Origin,
        input: Arc<[u8]>,
    ) -> Result<()> {
        let problem = &self.targets[target].problem.name;
        let Some(entrant) = Entrant::named(&self.targets, problem, &call.solver) else {
            let case = match &origin {
                Origin::Generated { seed, .. } => format!("{problem} {seed}"),
                Origin::File(path) | Origin::Test(path) | Origin::Guided { file: path, .. } => {
                    path.display().to_string()
                }
            };
            return Err(CampaignError::ReferenceHangs { reference: call.solver.clone(), case }.into());
        };
        let outcome = Outcome { cpu: call.patience, ..Outcome::ended(End::Over(Limit::Time)) };
        let expected = self.answer_of_another(target, &call.solver, &input);
        let failure = Failure { expected, ..Failure::new(Verdict::TimeLimit.into(), outcome) };
        self.recorder.state.groups.get_or_add(entrant, &failure.kind);
        let best = Counterexample { input, failure };
        let held = self.hold(self.found(entrant, origin, best.clone()));
        self.save(held, Shrunk { best, smallest: Smallest::Budget, stopped: None })
    }

    /// From the fastest reference but the one that hangs. The case is worth saving even without an answer.
    fn answer_of_another(&mut self, target: usize, hanging: &str, input: &Arc<[u8]>) -> Option<Vec<u8>> {
        let references = &self.targets[target].problem.references;
        let other =
            Arc::clone(&references.iter().rfind(|reference| reference.solver.name != hanging)?.solver);
        let input = Arc::clone(input);
        let outcome = self.pool.alone(move |worker| other.run(worker, other.job(&input, Mode::Cold))).ok()?;
        outcome.succeeded().then_some(outcome.stdout)
    }
}
