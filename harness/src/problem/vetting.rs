//! A native reference also gives out without a sign, as by `int a[20]` or `1 << n`. Sanitizers tell when it has.

use std::sync::OnceLock;

use super::{LazySolver, Problem, RoleFailure, TestKind, narrow};
use crate::model::error::Result;
use crate::run::{Mode, Report, Solver, Worker};

/// Each costs a run, and statements seldom have more.
const MOST_SAMPLES: usize = 4;

/// The reference, built with sanitizers.
pub(crate) struct Vetting {
    build: LazySolver,
    /// The places that report on inputs which the reference was surely written for. Right programs overflow too.
    usual_places: OnceLock<Vec<String>>,
}

impl Vetting {
    pub(crate) fn new(build: LazySolver) -> Self {
        Self { build, usual_places: OnceLock::new() }
    }
}

impl Problem {
    /// Why the reference's answer to an input is void, if it is. Without a build there is no telling.
    pub(crate) fn voids_answer(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<RoleFailure>> {
        let Some((vetting, reference)) = self.vetting.as_ref().zip(self.fastest_reference()) else {
            return Ok(None);
        };
        if narrow::exceeds_an_int(input)
            && source_of(reference).is_some_and(|text| narrow::reads_only_ints(&text))
        {
            return Ok(Some(RoleFailure::reads_too_narrowly(reference)));
        }
        let Some(sanitized) = vetting.build.get_if_it_builds()? else { return Ok(None) };
        let reports = reports_on(&sanitized, worker, input)?;
        if reports.is_empty() {
            return Ok(None);
        }
        let usual = match vetting.usual_places.get() {
            Some(places) => places,
            None => {
                let places = self.usual_places(&sanitized, worker)?;
                vetting.usual_places.get_or_init(|| places)
            }
        };
        let new = reports.into_iter().find(|report| !usual.contains(&report.place));
        Ok(new.map(|report| RoleFailure::unsound(reference, report)))
    }

    fn usual_places(&self, sanitized: &Solver, worker: &mut Worker) -> Result<Vec<String>> {
        let mut inputs = Vec::from_iter(self.small_input(worker)?);
        // A sample may be beyond a brute force, and then its report is no usual one.
        for test in self.tests.iter().filter(|test| test.kind == TestKind::Sample).take(MOST_SAMPLES) {
            let (Ok(input), Some(answer)) = (self.read(&test.input.read(worker)?), &test.answer) else {
                continue;
            };
            let answer = answer.read(worker)?;
            if let Some(output) = self.answer_within(worker, &input, self.limits.time)?
                && self.mismatch(worker, &input, &output, Some(&answer))?.is_none()
            {
                inputs.push(input);
            }
        }
        let mut places = Vec::new();
        for input in inputs {
            places.extend(reports_on(sanitized, worker, &input)?.into_iter().map(|report| report.place));
        }
        Ok(places)
    }
}

fn source_of(solver: &Solver) -> Option<String> {
    std::fs::read_to_string(&solver.as_program()?.source.as_ref()?.copy).ok()
}

fn reports_on(sanitized: &Solver, worker: &mut Worker, input: &[u8]) -> Result<Vec<Report>> {
    Ok(sanitized.reports_in(&sanitized.run(worker, sanitized.job(input, Mode::Cold))?))
}
