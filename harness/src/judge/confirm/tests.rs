use super::Prior;
use crate::judge::testing::judge;
use crate::judge::{Answers, Failure, Flakiness};
use crate::model::error::Result;
use crate::model::verdict::Verdict;
use crate::run::Worker;
use crate::run::fake::{Fake, exits, prints, times_out};

/// The right answer is 1.
fn confirm(solution: &Fake, prior: &Prior) -> Option<Failure> {
    against(solution, &[&Fake::always("ref", "1")], prior).unwrap()
}

fn against(solution: &Fake, references: &[&Fake], prior: &Prior) -> Result<Option<Failure>> {
    judge(solution, references).confirm(&mut Worker::default(), b"input", None, prior)
}

#[test]
fn a_steady_wrong_answer_is_confirmed_in_ten_new_processes() {
    let solution = Fake::always("sol", "2");
    let failure = confirm(&solution, &Prior::UnderLoad(Verdict::WrongAnswer)).unwrap();
    assert_eq!((failure.verdict(), failure.flakiness), (Verdict::WrongAnswer, None));
    assert_eq!((solution.cold_runs(), solution.warm_runs()), (10, 0));
}

#[test]
fn a_program_that_fails_sometimes_or_in_several_ways_is_flaky() {
    let sometimes = Fake::new("sol", |run| if run.number % 4 == 0 { exits(3) } else { prints(1) });
    let variously = Fake::new("sol", |run| prints(run.number + 1));
    for (solution, failed) in [(sometimes, 5), (variously, 20)] {
        let failure = confirm(&solution, &Prior::Nothing).unwrap();
        assert_eq!(
            (failure.verdict(), failure.flakiness),
            (Verdict::Flaky, Some(Flakiness { failed, runs: 20 }))
        );
    }
}

#[test]
fn a_limit_takes_one_run_either_way() {
    let prior = Prior::UnderLoad(Verdict::TimeLimit);
    let (slow, quick) = (Fake::new("sol", |_| times_out()), Fake::always("sol", "1"));
    assert_eq!(confirm(&slow, &prior).unwrap().verdict(), Verdict::TimeLimit);
    assert!(confirm(&quick, &prior).is_none());
    assert_eq!([&slow, &quick].map(Fake::cold_runs), [1, 1]);
}

#[test]
fn a_limit_after_a_pass_accuses_nobody() {
    let solution = Fake::new("sol", |run| if run.number == 1 { prints(1) } else { times_out() });
    assert!(confirm(&solution, &Prior::Nothing).is_none());
}

#[test]
fn a_failure_that_never_recurs_counts_only_if_it_was_seen_alone() {
    let wrong = judge(&Fake::always("sol", "2"), &[&Fake::always("ref", "1")]);
    let seen = wrong.judge(&mut Worker::default(), b"input", wrong.trial(), &mut Answers::default());
    let solution = Fake::always("sol", "1");
    assert!(confirm(&solution, &Prior::UnderLoad(Verdict::WrongAnswer)).is_none());
    let failure = confirm(&solution, &Prior::Alone(seen.unwrap().failure.unwrap())).unwrap();
    assert_eq!(failure.flakiness, Some(Flakiness { failed: 1, runs: 200 }));
}

#[test]
fn nobody_is_accused_where_a_more_trusted_reference_disagrees() {
    let references = [&Fake::always("slow", "2"), &Fake::always("quick", "1")];
    let error = against(&Fake::always("sol", "2"), &references, &Prior::Nothing).unwrap_err();
    assert!(error.to_string().contains("slow gives 2, another 1"), "{error}");
}
