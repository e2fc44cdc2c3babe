//! Tells which of several tests in one input is the first to fail.
//!
//! A count and that many lines may as well be the points of one test. So the parts count as tests only if they are seen
//! to be answered each on its own, and a test is named only if the input passes up to it and fails with it.

mod split;

use std::time::{Duration, Instant};

use generator::CaseSeed;
use split::Split;

use super::{Answers, Asking, Build, Counterexample, Failure, Judge, Trial};
use crate::model::comparison::words;
use crate::model::diagnosis::TestPlace;
use crate::model::verdict::Verdict;
use crate::problem::TestKind;
use crate::run::{Mode, Worker};

/// No program is started after this long. It allows some thirty runs of a JVM.
const MOST_TIME: Duration = Duration::from_secs(4);
/// Of the tests that are run alone, where only a sample's answer can show that they are tests.
const MOST_TESTS_TRIED: usize = 12;
/// Generated inputs that are tried, where the failing one has the same answer throughout. They have a few tests each.
const WITNESS_SEEDS: u64 = 12;
const WITNESS_SIZE: u32 = 6;

/// Every step gives nothing where it cannot tell, for whatever reason, and then no test is named.
struct Inquiry<'a> {
    judge: &'a Judge,
    worker: &'a mut Worker,
    failure: &'a Failure,
    deadline: Instant,
    /// Where there is no reference: the known answer, which has one line for each test.
    answer_lines: Option<Vec<&'a [u8]>>,
}

/// What the reference's answers say of a split.
#[derive(PartialEq)]
enum Evidence {
    Independent,
    /// Both halves have the same answer, which proves little.
    Alike,
}

enum Ruling {
    Passes,
    /// With the solution's output.
    Fails(Vec<u8>),
}

impl Judge {
    pub(crate) fn first_failing_test(
        &self,
        worker: &mut Worker,
        example: &Counterexample,
    ) -> Option<TestPlace> {
        let Counterexample { input, failure } = example;
        let is_cheap = matches!(failure.verdict(), Verdict::WrongAnswer | Verdict::RuntimeError);
        if !is_cheap || failure.build != Build::Plain || self.problem.interactor.is_some() {
            return None;
        }
        let answer_lines = match self.problem.fastest_reference() {
            Some(_) => None,
            None => Some(
                failure.expected.as_ref()?.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').collect(),
            ),
        };
        let deadline = Instant::now() + MOST_TIME;
        Inquiry { judge: self, worker, failure, deadline, answer_lines }.run(input)
    }
}

impl Inquiry<'_> {
    fn run(&mut self, input: &[u8]) -> Option<TestPlace> {
        let split = self.split_into_tests(input)?;
        let test = self.first_failing(&split)?;
        if self.answer_lines.is_none() {
            self.answers_of_parts(&split, &[0..test, test..test + 1, test + 1..split.count()])?;
        }
        let passes_alone = test > 0 && matches!(self.rule(&split, test..test + 1), Some(Ruling::Passes));
        let [first_line, last_line] = split.lines_of(test);
        Some(TestPlace { number: test + 1, of: split.count(), first_line, last_line, passes_alone })
    }

    fn has_time(&self) -> Option<()> {
        (Instant::now() < self.deadline).then_some(())
    }

    fn splits<'i>(&self, input: &'i [u8]) -> Vec<Split<'i>> {
        Split::all(input, self.judge.problem.inputs.as_deref(), self.deadline)
    }

    fn split_into_tests<'i>(&mut self, input: &'i [u8]) -> Option<Split<'i>> {
        if self.answer_lines.is_some() {
            let mut splits = self.splits(input);
            splits.retain(|split| self.passes_test_by_test(split));
            return sole(splits);
        }
        let (split, evidence) = self.split_by_reference(input)?;
        (evidence == Evidence::Independent || self.has_a_witness()).then_some(split)
    }

    fn split_by_reference<'i>(&mut self, input: &'i [u8]) -> Option<(Split<'i>, Evidence)> {
        let splits = self.splits(input).into_iter();
        let upheld =
            splits.filter_map(|split| self.evidence(&split).map(|evidence| (split, evidence))).collect();
        // A split that was not tried may be the right one.
        self.has_time()?;
        sole(upheld)
    }

    /// Whether another input of the problem shows that it has tests.
    fn has_a_witness(&mut self) -> bool {
        let problem = &self.judge.problem;
        let mut samples = problem.tests.iter().filter(|test| test.kind == TestKind::Sample);
        let families = problem.families();
        let sizing = problem.sizing(None);
        let size = WITNESS_SIZE.min(sizing.max).max(sizing.min);
        let mut seeds = (1..=WITNESS_SEEDS).zip(families.iter().cycle());
        while self.has_time().is_some() {
            let input = if let Some(sample) = samples.next() {
                sample.input.read(self.worker).ok().and_then(|text| problem.read(&text).ok())
            } else if let Some((n, family)) = seeds.next() {
                problem
                    .generate(self.worker, &CaseSeed { family: family.name.clone(), size, n }, Mode::Cold)
                    .ok()
            } else {
                break;
            };
            let Some(input) = input.filter(|input| !self.splits(input).is_empty()) else { continue };
            match self.split_by_reference(&input) {
                Some((_, Evidence::Independent)) => return true,
                Some((_, Evidence::Alike)) => {}
                None => break,
            }
        }
        false
    }

    /// Tests have the same answers alone, together, and in another order.
    fn evidence(&mut self, split: &Split) -> Option<Evidence> {
        let middle = split.count() / 2;
        let (first, second) = (0..middle, middle..split.count());
        let answers = self.answers_of_parts(split, &[first.clone(), second.clone()])?;
        let (of_first, of_second) = (&answers[0], &answers[1]);
        let swapped = [&of_second[..], of_first].concat();
        if self.answer(&split.input_of(&[second, first]))? != swapped {
            return None;
        }
        Some(if answers.concat() == swapped { Evidence::Alike } else { Evidence::Independent })
    }

    /// The answer of each run of tests that is not empty, if together they are the answer of the whole.
    fn answers_of_parts(&mut self, split: &Split, runs: &[std::ops::Range<usize>]) -> Option<Vec<Answer>> {
        let runs = runs.iter().filter(|run| !run.is_empty());
        let answers: Vec<Answer> =
            runs.map(|run| self.answer(&split.part(run.clone()))).collect::<Option<_>>()?;
        (answers.concat() == self.answer(&split.part(0..split.count()))?).then_some(answers)
    }

    fn answer(&mut self, input: &[u8]) -> Option<Answer> {
        self.has_time()?;
        let output = self.judge.problem.answer_within(self.worker, input, Asking::BRIEF_TIME).ok()??;
        Some(without_test_numbers(&output)).filter(|answer| !answer.is_empty())
    }

    /// Whether the solution gives the known line for most tests alone, and not all of those are the same.
    fn passes_test_by_test(&mut self, split: &Split) -> bool {
        let Some(lines) = self.answer_lines.clone().filter(|lines| lines.len() == split.count()) else {
            return false;
        };
        let tried = split.count().min(MOST_TESTS_TRIED);
        let passes = |&test: &usize| matches!(self.rule(split, test..test + 1), Some(Ruling::Passes));
        let right: Vec<&[u8]> = (0..tried).filter(passes).map(|test| lines[test].trim_ascii()).collect();
        2 * right.len() >= tried && right.iter().any(|line| *line != right[0])
    }

    /// By bisection over the input's beginnings.
    fn first_failing(&mut self, split: &Split) -> Option<usize> {
        let (mut passing, mut failing) = (0, split.count());
        while failing - passing > 1 {
            let middle = passing.midpoint(failing);
            match self.rule(split, 0..middle)? {
                Ruling::Passes => passing = middle,
                Ruling::Fails(output) if self.starts_the_failed_output(&output) => failing = middle,
                Ruling::Fails(_) => return None,
            }
        }
        Some(passing)
    }

    /// If not, the beginning of the input fails in a way of its own.
    fn starts_the_failed_output(&self, output: &[u8]) -> bool {
        let mut failed = words(&self.failure.outcome.stdout);
        words(output).all(|word| failed.next() == Some(word))
    }

    fn rule(&mut self, split: &Split, run: std::ops::Range<usize>) -> Option<Ruling> {
        self.has_time()?;
        let saved = self.answer_lines.as_ref().map(|lines| lines[run.clone()].concat());
        let input = split.part(run);
        if !self.judge.problem.accepts(self.worker, &input).ok()? {
            return None;
        }
        let trial = Trial {
            mode: Mode::Cold,
            saved: saved.as_deref(),
            asking: Asking::BRIEFLY,
            ..self.judge.trial()
        };
        let judged = self.judge.judge(self.worker, &input, trial, &mut Answers::default()).ok()?;
        match judged.failure {
            Some(failure) => {
                (failure.kind == self.failure.kind).then_some(Ruling::Fails(failure.outcome.stdout))
            }
            None => judged.was_checked.then_some(Ruling::Passes),
        }
    }
}

/// An output's words.
type Answer = Vec<Vec<u8>>;

/// Leaves out labels such as `Case #3:`, which change with a test's place.
fn without_test_numbers(output: &[u8]) -> Answer {
    let is_label =
        |word: &[u8]| [&b"case"[..], b"test", b"scenario"].iter().any(|own| word.eq_ignore_ascii_case(own));
    let is_number = |word: &[u8], follows_label: bool| {
        word.iter().any(u8::is_ascii_digit) && (follows_label || word.starts_with(b"#"))
    };
    let before = [&b""[..]].into_iter().chain(words(output));
    let kept = words(output).zip(before).filter(|&(word, before)| !is_number(word, is_label(before)));
    kept.map(|(word, _)| word.to_vec()).collect()
}

fn sole<T>(mut all: Vec<T>) -> Option<T> {
    all.pop().filter(|_| all.is_empty())
}
