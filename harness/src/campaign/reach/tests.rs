use std::time::Duration;

use super::{Defect, OwnCost, Reach, Setback};
use crate::campaign::cost::{Account, Extent, Shares};
use crate::judge::Asking;
use crate::model::role::Role;
use crate::problem::RoleFailure;
use crate::run::Outcome;
use crate::run::fake::{Fake, exits, times_out};

const MILLISECOND: Duration = Duration::from_millis(1);

fn setback(input: &str, outcome: &Outcome) -> Setback {
    let failure = RoleFailure::new(Role::Reference, &Fake::always("brute", "").solver, outcome);
    Setback { extent: Extent::of_text(input), error: failure.into() }
}

fn having_answered(inputs: &[&str]) -> Reach {
    let mut reach = Reach::new(Some(Duration::from_secs(30)));
    for input in inputs {
        assert!(reach.note_answer(&Extent::of_text(input), 0, MILLISECOND).is_none());
    }
    reach
}

#[test]
fn a_crash_is_reach_until_something_as_large_is_answered() {
    let mut reach = having_answered(&["2\n9 9"]);
    assert!(reach.weigh(setback("3\n1 1 1", &exits(1))).is_none());
    assert!(reach.note_answer(&Extent::of_text("1\n5"), 0, MILLISECOND).is_none());
    let defect = reach.note_answer(&Extent::of_text("4\n1 2 3 4"), 0, MILLISECOND);
    assert!(matches!(defect, Some(Defect::Broken(_))));
}

#[test]
fn only_a_tiny_input_makes_a_slow_reference_a_suspect() {
    let mut reach = having_answered(&["900", "5"]);
    assert!(reach.weigh(setback("30", &times_out())).is_none());
    assert!(matches!(reach.weigh(setback("7", &times_out())), Some(Defect::MayHang(_))));
}

#[test]
fn a_reference_that_answers_nothing_is_broken() {
    let mut reach = having_answered(&[]);
    assert!(reach.weigh(setback("5000", &times_out())).is_none());
    assert!(reach.sole_result().is_some());
    assert!(matches!(reach.weigh(setback("6000", &times_out())), Some(Defect::Broken(_))));
}

#[test]
fn a_continued_run_neither_waits_the_whole_limit_nor_takes_two_slow_cases_for_a_broken_reference() {
    let mut reach = having_answered(&[]);
    reach.note_earlier_answers();
    let own = OwnCost { making: MILLISECOND, solving: MILLISECOND };
    let asking = reach.request(&Extent::of_text("5000"), 0, own, &Shares::new(&[])).asking;
    assert!(matches!(asking, Asking::Within(time) if time < Duration::from_secs(3)));
    assert!(["5000", "6000"].iter().all(|input| reach.weigh(setback(input, &times_out())).is_none()));
}

#[test]
fn a_large_value_is_still_tried_among_fewer_values_than_any_slow_input_had() {
    let mut reach = having_answered(&["2 5\n1 2"]);
    let shares = Shares::new(&[]);
    shares.charge(Account::UnlikelyAnswers, Duration::from_secs(5));
    reach.note_cost(&setback("2 900\n1 2", &times_out()), 0, Duration::from_secs(2));
    let own = OwnCost { making: MILLISECOND, solving: MILLISECOND };
    let is_asked = |input| reach.request(&Extent::of_text(input), 0, own, &shares).asking != Asking::Never;
    assert_eq!([is_asked("1 100000\n1"), is_asked("2 100000\n1 2")], [true, false]);
}

#[test]
fn a_reference_is_asked_below_where_it_gave_out_and_seldom_above() {
    let mut reach = having_answered(&["5", "900"]);
    let shares = Shares::new(&[]);
    reach.note_cost(&setback("4000000", &times_out()), 0, Duration::from_secs(2));
    let request = |input: &str| {
        reach.request(
            &Extent::of_text(input),
            0,
            OwnCost { making: MILLISECOND, solving: MILLISECOND },
            &shares,
        )
    };
    assert_eq!(request("70000000").account, Some(Account::UnlikelyAnswers));
    shares.charge(Account::UnlikelyAnswers, Duration::from_secs(5));
    assert_eq!(request("70000000").asking, Asking::Never);
    assert!(matches!(request("800").asking, Asking::Within(time) if time >= Duration::from_secs(2)));
}
