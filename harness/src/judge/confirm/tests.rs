use std::sync::Arc;

use super::{Confirmation, Prior};
use crate::judge::testing::{judge, problem};
use crate::judge::{Answers, Failure, Flakiness, Judge, Trial};
use crate::model::error::Result;
use crate::model::verdict::Verdict;
use crate::problem::Validator;
use crate::run::fake::{Fake, exits, prints, times_out};
use crate::run::{Mode, Worker};

/// The right answer is 1.
fn confirm(solution: &Fake, prior: &Prior) -> Confirmation {
    judge(solution, &[&Fake::always("ref", "1")])
        .confirm(&mut Worker::default(), b"input", None, prior)
        .unwrap()
}

/// Judges the input as the search would, and confirms the failure that this must give.
fn see_and_confirm(judge: &Judge, mode: Mode, prior: fn(Box<Failure>) -> Prior) -> Result<Confirmation> {
    let worker = &mut Worker::default();
    let seen = judge.judge(worker, b"input", Trial { mode, ..judge.trial() }, &mut Answers::default())?;
    judge.confirm(worker, b"input", None, &prior(seen.failure.unwrap()))
}

fn wrong_once(name: &str) -> Fake {
    Fake::new(name, |run| prints(if run.number == 1 { 2 } else { 1 }))
}

#[track_caller]
fn failure(confirmation: Confirmation) -> (Verdict, Option<Flakiness>) {
    let Confirmation::Fails(failure) = confirmation else { panic!("{confirmation:?}") };
    (failure.verdict(), failure.flakiness)
}

fn flaky(failed: u32, runs: u32) -> (Verdict, Option<Flakiness>) {
    (Verdict::Flaky, Some(Flakiness { failed, runs }))
}

#[test]
fn a_steady_wrong_answer_is_confirmed_in_ten_new_processes() {
    let solution = Fake::always("sol", "2");
    assert_eq!(failure(confirm(&solution, &Prior::Nothing)), (Verdict::WrongAnswer, None));
    assert_eq!((solution.cold_runs(), solution.warm_runs()), (10, 0));
}

#[test]
fn a_program_that_fails_sometimes_or_in_several_ways_is_flaky() {
    let sometimes = Fake::new("sol", |run| if run.number % 4 == 0 { exits(3) } else { prints(1) });
    let variously = Fake::new("sol", |run| prints(run.number + 1));
    assert_eq!(failure(confirm(&sometimes, &Prior::Nothing)), flaky(5, 20));
    assert_eq!(failure(confirm(&variously, &Prior::Nothing)), flaky(20, 20));
}

#[test]
fn a_limit_takes_one_run_either_way() {
    let prior = Prior::Expected(Verdict::TimeLimit);
    let (slow, quick) = (Fake::new("sol", |_| times_out()), Fake::always("sol", "1"));
    assert_eq!(failure(confirm(&slow, &prior)), (Verdict::TimeLimit, None));
    assert!(matches!(confirm(&quick, &prior), Confirmation::Unconfirmed(Verdict::TimeLimit)));
    assert_eq!([&slow, &quick].map(Fake::cold_runs), [1, 1]);
}

#[test]
fn a_limit_that_comes_and_goes_is_unconfirmed_and_never_flaky() {
    let later = Fake::new("sol", |run| if run.number == 1 { prints(1) } else { times_out() });
    assert!(matches!(confirm(&later, &Prior::Nothing), Confirmation::Unconfirmed(Verdict::TimeLimit)));
    let at_first = Fake::new("sol", |run| if run.number == 1 { times_out() } else { prints(1) });
    let confirmation =
        see_and_confirm(&judge(&at_first, &[&Fake::always("ref", "1")]), Mode::Cold, Prior::Alone);
    assert!(matches!(confirmation, Ok(Confirmation::Unconfirmed(Verdict::TimeLimit))));
}

#[test]
fn a_failure_that_never_recurs_counts_if_it_was_seen_alone() {
    let once = |mode, prior| {
        see_and_confirm(&judge(&wrong_once("sol"), &[&Fake::always("ref", "1")]), mode, prior).unwrap()
    };
    assert_eq!(failure(once(Mode::Cold, Prior::Alone)), flaky(1, 200));
    assert_eq!(failure(once(Mode::Warm, Prior::Alone)), flaky(1, 201));
    assert!(matches!(once(Mode::Cold, Prior::UnderLoad), Confirmation::Unconfirmed(Verdict::WrongAnswer)));
    assert!(matches!(once(Mode::Warm, Prior::UnderLoad), Confirmation::FailsUnlessDisturbed(_)));
}

#[test]
fn a_failure_that_comes_back_in_a_fresh_runner_is_the_runner_s() {
    let solution = Fake::new("sol", |run| prints(if run.is_warm { 2 } else { 1 }));
    let confirmation =
        see_and_confirm(&judge(&solution, &[&Fake::always("ref", "1")]), Mode::Warm, Prior::Alone);
    assert!(matches!(confirmation, Ok(Confirmation::Passes)));
}

#[test]
fn a_reference_that_does_not_repeat_itself_accuses_nobody() {
    for prior in [Prior::Alone, Prior::UnderLoad] {
        let error =
            see_and_confirm(&judge(&Fake::always("sol", "1"), &[&wrong_once("ref")]), Mode::Cold, prior)
                .unwrap_err();
        assert!(error.to_string().starts_with("the reference ref does not repeat itself"), "{error}");
    }
}

#[test]
fn nobody_is_accused_where_a_more_trusted_reference_disagrees() {
    let judge = judge(&Fake::always("sol", "2"), &[&Fake::always("slow", "2"), &Fake::always("quick", "1")]);
    let error = judge.confirm(&mut Worker::default(), b"input", None, &Prior::Nothing).unwrap_err();
    assert!(error.to_string().contains("slow gives 2, another 1"), "{error}");
}

#[test]
fn an_input_that_only_a_warm_validator_accepts_accuses_nobody() {
    let mut problem = problem(&[&Fake::always("ref", "1")]);
    let validator = Fake::new("validator", |run| exits(if run.is_warm { 0 } else { 1 }));
    problem.validators.push(Validator::new(validator.solver, Vec::new()));
    assert!(problem.accepts(&mut Worker::default(), b"input").unwrap());
    let judge = Judge::new(Arc::new(problem), Fake::always("sol", "2").solver);
    let confirmation = see_and_confirm(&judge, Mode::Warm, Prior::Alone);
    assert!(matches!(confirmation, Ok(Confirmation::Unconfirmed(Verdict::WrongAnswer))));
}
