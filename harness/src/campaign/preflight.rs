//! Tries the user's generators and checker before a search, for the slips that would make a pass mean little.

use std::sync::Arc;

use generator::CaseSeed;

use super::{Campaign, Plan};
use crate::model::error::Result;
use crate::model::event::{Activity, Warning};
use crate::model::mix::generator_seed;
use crate::os::process::{Clock, clock};
use crate::problem::{Generator, Problem};
use crate::run::{Mode, Worker};

/// Large enough for inputs to vary, and small enough for any brute force.
const TRIAL_SIZE: u32 = 10;
/// Even a generator of one bit gives this many equal inputs only once in 256 times.
const TRIED_SEEDS: u64 = 9;
const REPEATS_OF_A_SEED: u32 = 2;
const NONSENSE: &[u8] = b"no such answer\n";

impl Campaign<'_> {
    pub(super) fn try_roles(&mut self, plan: &Plan) -> Result<()> {
        let mut judges = self.targets.iter().flat_map(|target| &target.judges);
        if judges.any(|judge| !judge.solution.is_function()) && clock() == Clock::Wall {
            self.recorder.observer.warn(&Warning::WallClock);
        }
        for target in Arc::clone(&self.targets).iter() {
            let problem = Arc::clone(&target.problem);
            if let Some((max_size, full_size)) = problem.max_size.zip(problem.full_size())
                && max_size < full_size
                && plan.max_size.is_none()
            {
                self.recorder.warn_lastingly(&Warning::RestsOnMaxSize { max_size, full_size });
            }
            let plan = plan.clone();
            self.recorder.observer.working(Activity::TryingRoles);
            for warning in self.pool.alone(move |worker| slips(&problem, &plan, worker))? {
                self.recorder.warn_lastingly(&warning);
            }
        }
        Ok(())
    }
}

fn slips(problem: &Problem, plan: &Plan, worker: &mut Worker) -> Result<Vec<Warning>> {
    let sizing = problem.sizing(plan.max_size);
    let size = TRIAL_SIZE.min(sizing.max).max(sizing.min);
    let generators = &problem.generators;
    let mut warnings = Vec::new();
    if plan.max_size.is_some() && !generators.is_empty() && !generators.iter().any(Generator::takes_size) {
        warnings.push(Warning::MaxSizeMissesGenerator);
    }
    for generator in generators
        .iter()
        .filter(|generator| plan.allows_family(&generator.name) && !generator.may_refuse_seeds)
    {
        warnings.extend(slip_with_seeds(generator, worker, size)?);
    }
    if let Some(checker) = &problem.checker
        && problem.interactor.is_none()
        && accepts_nonsense(problem, worker, size)?
    {
        warnings.push(Warning::CheckerAcceptsNonsense { checker: checker.solver.name.clone() });
    }
    Ok(warnings)
}

/// A warning if one seed gives two inputs, or many seeds give one.
fn slip_with_seeds(generator: &Generator, worker: &mut Worker, size: u32) -> Result<Option<Warning>> {
    let mut input_of = |n: u64| {
        let seed = CaseSeed { family: generator.name.clone(), size, n: generator_seed(n) };
        let printed = generator.run(worker, &seed, Mode::Cold).map_err(|error| error.on_seed(&seed));
        printed.map(|printed| printed.input)
    };
    let first = input_of(1)?;
    let mut varies = false;
    for n in 2..=TRIED_SEEDS {
        varies = varies || input_of(n)? != first;
    }
    let name = generator.solver.name.clone();
    for _ in 0..REPEATS_OF_A_SEED {
        if input_of(1)? != first {
            return Ok(Some(Warning::GeneratorDoesNotRepeat { generator: name }));
        }
    }
    Ok((!varies).then_some(Warning::GeneratorIgnoresSeed { generator: name }))
}

fn accepts_nonsense(problem: &Problem, worker: &mut Worker, size: u32) -> Result<bool> {
    let Some(family) = problem.families().pop() else { return Ok(false) };
    let seed = CaseSeed { family: family.name, size, n: 1 };
    let Some(input) = problem.try_generate(worker, &seed, Mode::Cold)? else { return Ok(false) };
    let answer = problem.answer_within(worker, &input, problem.limits.time)?;
    if answer.is_none() && !problem.references.is_empty() {
        return Ok(false);
    }
    // A checker may well crash on nonsense.
    Ok(problem.mismatch(worker, &input, NONSENSE, answer.as_deref()).is_ok_and(|mismatch| mismatch.is_none()))
}
