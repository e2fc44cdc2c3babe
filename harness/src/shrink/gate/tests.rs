use std::sync::Arc;
use std::time::Duration;

use generator::{Effort, Pass};

use super::{Gate, Simplest, Tried};
use crate::judge::testing::problem;
use crate::judge::{Failure, Flakiness, Judge};
use crate::model::limits::Limits;
use crate::model::verdict::Verdict;
use crate::run::fake::{Fake, exits, prints, times_out};
use crate::run::{Outcome, Worker};
use crate::shrink::proposals::Proposals;

fn failure(verdict: Verdict) -> Failure {
    Failure::new(verdict.into(), exits(0))
}

/// For one number from 1 to 9, whose answer is 0. The reference crashes on 3.
fn gate(solution: &Fake, wanted: &Failure, limits: Limits) -> Gate {
    let mut problem =
        problem(&[&Fake::new("ref", |run| if run.input == "3\n" { exits(1) } else { prints(0) })]);
    problem.inputs = Some(generator::describe("x: 1..9").unwrap());
    Gate::new(Arc::new(Judge::new(Arc::new(problem), Arc::clone(&solution.solver))), wanted, limits)
}

/// Proposes `input` in place of 5.
fn test(gate: &Gate, input: &'static str) -> &'static str {
    let pass = Proposals::Listed(Pass::new(Effort::Cut, 1, move |_| Some(input.into())));
    let simplest = Simplest::new(&gate.judge.problem, &b"5\n"[..].into());
    match gate.test(&mut Worker::default(), &pass, 0, &simplest).unwrap().result {
        Tried::Rejected => "rejected",
        Tried::CutShort => "cut short",
        Tried::Unjudged(_) => "unjudged",
        Tried::Fails(_) => "adopted",
    }
}

#[test]
fn only_a_valid_and_simpler_input_is_run() {
    let solution = Fake::always("sol", "1");
    let gate = gate(&solution, &failure(Verdict::WrongAnswer), Limits::USUAL);
    assert_eq!(["0\n", "4", "5\n", "6\n"].map(|input| test(&gate, input)), ["rejected"; 4]);
    assert_eq!(solution.warm_runs() + solution.cold_runs(), 0);
    assert_eq!(test(&gate, "4\n"), "adopted");
}

#[test]
fn another_failure_is_rejected_and_not_run_again() {
    let solution = Fake::new("sol", |_| exits(9));
    let gate = gate(&solution, &failure(Verdict::WrongAnswer), Limits::USUAL);
    assert_eq!([test(&gate, "4\n"), test(&gate, "4\n")], ["rejected"; 2]);
    assert_eq!(solution.warm_runs(), 1);
}

#[test]
fn what_gets_no_verdict_is_told_from_what_passes() {
    let solution = Fake::new("sol", |run| if run.limits == Limits::USUAL { prints(0) } else { times_out() });
    let wanted = failure(Verdict::WrongAnswer);
    let short = Limits::USUAL.with_time(Duration::from_millis(50));
    assert_eq!(test(&gate(&solution, &wanted, short), "4\n"), "cut short");
    assert_eq!(test(&gate(&solution, &wanted, Limits::USUAL), "4\n"), "rejected");
    assert_eq!(test(&gate(&solution, &wanted, Limits::USUAL), "3\n"), "unjudged");
}

#[test]
fn a_flaky_program_gets_more_runs_the_rarer_its_failure() {
    for (failed, result) in [(2, "adopted"), (10, "rejected")] {
        let solution = Fake::new("sol", |run| prints(u8::from(run.number == 10)));
        let wanted = failure(Verdict::Flaky).into_flaky(Flakiness { failed, runs: 20 });
        assert_eq!(test(&gate(&solution, &wanted, Limits::USUAL), "4\n"), result);
    }
}

#[test]
fn a_crash_well_after_the_time_limit_is_a_time_limit() {
    for (seconds, result) in [(3, "adopted"), (1, "rejected")] {
        let solution = Fake::new("sol", move |_| Outcome { cpu: Duration::from_secs(seconds), ..exits(9) });
        let generous = Limits::USUAL.with_time(Duration::from_secs(4));
        assert_eq!(test(&gate(&solution, &failure(Verdict::TimeLimit), generous), "4\n"), result);
    }
}
