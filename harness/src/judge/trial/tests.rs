use std::sync::Arc;

use super::{Judged, Trial};
use crate::judge::testing::{judge, problem};
use crate::judge::{Answers, Judge};
use crate::model::error::Result;
use crate::model::event::Fallback;
use crate::model::verdict::Verdict;
use crate::problem::Reach;
use crate::run::Worker;
use crate::run::fake::{Fake, exits, prints, times_out};

fn run(judge: &Judge, trial: Trial) -> Result<Judged> {
    judge.judge(&mut Worker::default(), b"input", trial, &mut Answers::default())
}

fn verdict(judge: &Judge) -> Option<Verdict> {
    run(judge, judge.trial()).unwrap().failure.map(|failure| failure.verdict())
}

#[test]
fn a_warm_pass_needs_no_new_process() {
    let (solution, reference) = (Fake::always("sol", "1"), Fake::always("ref", "1"));
    assert_eq!(verdict(&judge(&solution, &[&reference])), None);
    assert_eq!([&solution, &reference].map(|fake| (fake.warm_runs(), fake.cold_runs())), [(1, 0); 2]);
}

#[test]
fn a_wrong_answer_stands_only_after_both_sides_ran_in_new_processes() {
    let (solution, reference) = (Fake::always("sol", "2"), Fake::always("ref", "1"));
    let judge = judge(&solution, &[&reference]);
    let failure = run(&judge, judge.trial()).unwrap().failure.unwrap();
    assert_eq!((failure.verdict(), failure.expected.as_deref()), (Verdict::WrongAnswer, Some(&b"1"[..])));
    assert_eq!([&solution, &reference].map(Fake::cold_runs), [1, 1]);
}

#[test]
fn a_reference_whose_runner_differs_accuses_nobody_and_loses_the_runner() {
    let (solution, reference) = (Fake::always("sol", "false"), Fake::new("ref", |run| prints(run.is_warm)));
    assert_eq!(verdict(&judge(&solution, &[&reference])), None);
    assert_eq!(
        [&solution, &reference].map(|fake| fake.solver.take_fallback()),
        [None, Some(Fallback::Differs)]
    );
}

#[test]
fn a_reference_that_goes_wrong_once_in_a_sound_runner_is_an_error() {
    for (first, words) in
        [(prints(2), r#"it gave "2", and then "1""#), (exits(9), "failed with exit code 9, and then")]
    {
        let reference = Fake::new("ref", move |run| if run.number == 1 { first.clone() } else { prints(1) });
        let judge = judge(&Fake::always("sol", "1"), &[&reference]);
        let error = run(&judge, judge.trial()).err().unwrap().to_string();
        assert!(
            error.starts_with("the reference ref does not repeat itself") && error.contains(words),
            "{error}"
        );
    }
}

#[test]
fn a_warm_failure_that_a_new_process_does_not_show_is_kept_unless_it_is_a_limit() {
    for (first, kept) in [
        (prints(2), Some(Verdict::WrongAnswer)),
        (exits(9), Some(Verdict::RuntimeError)),
        (times_out(), None),
    ] {
        let solution = Fake::new("sol", move |run| if run.number == 1 { first.clone() } else { prints(1) });
        let judge = judge(&solution, &[&Fake::always("ref", "1")]);
        let failure = run(&judge, judge.trial()).unwrap().failure;
        assert_eq!(failure.as_ref().map(|failure| failure.verdict()), kept);
        assert!(failure.is_none_or(|failure| failure.warm_run.is_some()));
    }
}

#[test]
fn a_failure_of_no_interest_gets_no_new_process_and_no_answer() {
    let (solution, reference) = (Fake::always("sol", "2"), Fake::always("ref", "1"));
    let judge = judge(&solution, &[&reference]);
    let judged = run(&judge, Trial { only: Some(&Verdict::TimeLimit.into()), ..judge.trial() }).unwrap();
    assert!(judged.failure.is_none());
    assert_eq!([solution.cold_runs(), reference.cold_runs(), reference.warm_runs()], [0, 0, 0]);
}

#[test]
fn a_saved_answer_stands_in_for_the_reference() {
    let (solution, reference) = (Fake::always("sol", "2"), Fake::always("ref", "1"));
    let judge = judge(&solution, &[&reference]);
    assert!(run(&judge, Trial { saved: Some(b"2"), ..judge.trial() }).unwrap().failure.is_none());
    assert_eq!(reference.warm_runs() + reference.cold_runs(), 0);
}

#[test]
fn a_reference_that_crashes_is_an_error_and_no_verdict() {
    let judge = judge(&Fake::always("sol", "1"), &[&Fake::new("ref", |_| exits(7))]);
    let error = run(&judge, judge.trial()).err().unwrap();
    assert_eq!(error.to_string(), "the reference ref failed with exit code 7");
}

#[test]
fn the_most_trusted_reference_decides_between_two_others_even_beyond_its_reach() {
    let [slow, right, wrong] =
        [("slow", "1"), ("right", "1"), ("wrong", "2")].map(|(name, output)| Fake::always(name, output));
    let mut problem = problem(&[&slow, &right, &wrong]);
    problem.references[0].reach = Some(Reach { work: |_, _| 1, most_work: 0 });
    let problem = Arc::new(problem);
    let verdicts =
        [&right, &wrong].map(|fake| verdict(&Judge::new(Arc::clone(&problem), Arc::clone(&fake.solver))));
    assert_eq!(verdicts, [None, Some(Verdict::WrongAnswer)]);
}
