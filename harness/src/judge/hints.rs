//! Guesses at the cause of a failure, where it is probably not in the algorithm.

use generator::{Attack, Effort, Inputs, Pass};

use super::{Build, Failure, Judge, Origin};
use crate::model::comparison::{Comparison, differ_only_in_rounding, words};
use crate::model::verdict::Verdict;
use crate::os::process::{End, Limit};
use crate::run::{Outcome, Program};

/// A time limit on an input this small is an endless loop, which no faster interpreter mends.
pub(super) const ENDLESS_UP_TO_CELLS: u64 = 100;
/// The shortest attack that works is a Thue-Morse word of 128 letters, against a hash of 32 bits.
const ADVERSARIAL_FROM_BYTES: usize = 128;
/// No larger input is the simplest there is, so none is worth the search for a simpler one.
const SIMPLEST_UP_TO_CELLS: u64 = 16;
/// A crash with this much of the stack's size in memory has probably filled it.
const FULL_STACK_PERCENT: u64 = 90;
/// How C, Python, Node and Java say that a file is not there.
const MISSING_FILE_SIGNS: [&str; 3] = ["No such file", "ENOENT", "NoSuchFile"];

#[derive(Debug, PartialEq)]
pub(crate) enum Hint {
    ThreadDied,
    ReadsFixedPath(String),
    ReadsFile(String),
    MissesFile,
    WritesFile(String),
    DebugPrints,
    PrintedNothing,
    DiffersOnlyIn(Leniency),
    StackOverflow { stack_bytes: u64 },
    FailsOnSimplest(Verdict),
    TryPypy,
    NarrowLong,
    OnlyValidatorVouches,
    OnlyUnderSanitizers,
    UnsetMemory,
    NoAnswer(String),
    Adversarial(Attack),
    ReferenceIsWrong,
    ReferenceMayBeWrong(String),
}

/// What a judge may be lenient about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Leniency {
    Spacing,
    Case,
    Rounding,
}

impl Judge {
    /// The most likely first.
    pub(crate) fn hints(&self, origin: &Origin, input: &[u8], failure: &Failure) -> Vec<Hint> {
        let mut hints = match failure.build {
            Build::Plain => self.likely_causes(input, failure),
            Build::Sanitized if failure.report.is_some() => vec![Hint::OnlyUnderSanitizers],
            Build::Sanitized => vec![Hint::UnsetMemory],
        };
        if let Some(reference) = self.problem.fastest_reference()
            && self.problem.reference_may_give_out()
            && failure.expected.is_none()
        {
            hints.push(Hint::NoAnswer(reference.name.clone()));
        }
        if let Some(seed) = origin.seed() {
            // What fails when it is small owes nothing to the attack.
            if input.len() >= ADVERSARIAL_FROM_BYTES {
                hints.extend(self.problem.attack_of(&seed.family).map(Hint::Adversarial));
            }
            hints.extend(self.problem.derived_with(&seed.family).map(|_| Hint::OnlyValidatorVouches));
        }
        hints
    }

    fn likely_causes(&self, input: &[u8], failure: &Failure) -> Vec<Hint> {
        let outcome = &failure.outcome;
        let program = self.solution.as_program();
        let source = program.and_then(|program| program.source.as_ref());
        let missed_answer = if outcome.succeeded() && failure.dialogue.is_none() {
            failure.expected.as_deref()
        } else {
            None
        };

        let mut hints: Vec<Hint> = Vec::new();
        if let Some(program) = program {
            hints.extend(about_input_file(program, outcome));
            hints.extend(about_output_file(program, outcome));
        }
        if let Some(expected) = missed_answer {
            if is_among(expected, &outcome.stdout) {
                hints.push(Hint::DebugPrints);
            } else if hints.is_empty() && words(&outcome.stdout).next().is_none() {
                hints.push(Hint::PrintedNothing);
            }
            hints.extend(self.about_comparison(expected, &outcome.stdout));
        }
        if outcome.succeeded() && String::from_utf8_lossy(&outcome.stderr).contains("Exception in thread") {
            hints.insert(0, Hint::ThreadDied);
        }
        if missed_answer.is_some() && source.is_some_and(|source| source.has_narrow_long) {
            hints.push(Hint::NarrowLong);
        }
        hints.extend(self.about_the_stack(failure));
        if hints.is_empty()
            && failure.dialogue.is_none()
            && self.problem.inputs.as_deref().is_some_and(|inputs| is_simplest(inputs, input))
        {
            hints.push(Hint::FailsOnSimplest(failure.verdict()));
        }
        let is_slow =
            outcome.end == End::Over(Limit::Time) && self.problem.cells(input) > ENDLESS_UP_TO_CELLS;
        if is_slow && source.is_some_and(|source| source.could_use_pypy) {
            hints.push(Hint::TryPypy);
        }
        if let Some(expected) = missed_answer
            && failure.verdict() == Verdict::WrongAnswer
            && !failure.is_answer_confirmed
        {
            hints.extend(self.about_the_reference(input, expected, &outcome.stdout));
        }
        hints
    }

    fn about_comparison(&self, expected: &[u8], output: &[u8]) -> Option<Hint> {
        let problem = &self.problem;
        if problem.checker.is_some()
            || problem.comparison_is_known
            || matches!(problem.comparison, Comparison::Float(_) | Comparison::Mixed(_))
        {
            return None;
        }
        if Comparison::Words.accepts(expected, output) {
            Some(Hint::DiffersOnlyIn(Leniency::Spacing))
        } else if Comparison::Caseless.accepts(expected, output) {
            Some(Hint::DiffersOnlyIn(Leniency::Case))
        } else if differ_only_in_rounding(expected, output) {
            Some(Hint::DiffersOnlyIn(Leniency::Rounding))
        } else {
            None
        }
    }

    fn about_the_stack(&self, failure: &Failure) -> Option<Hint> {
        let stack_bytes = self.solution.limits.stack_bytes;
        let is_full = failure.outcome.peak_bytes >= stack_bytes / 100 * FULL_STACK_PERCENT;
        let is_told = matches!(failure.outcome.end, End::Signalled(signal) if signal.is_stack_overflow());
        (is_told || failure.outcome.end.may_be_stack_overflow() && is_full)
            .then_some(Hint::StackOverflow { stack_bytes })
    }

    fn about_the_reference(&self, input: &[u8], expected: &[u8], output: &[u8]) -> Option<Hint> {
        if self.is_true_answer(input, output) {
            return Some(Hint::ReferenceIsWrong);
        }
        let [only] = &self.problem.references[..] else { return None };
        let is_confirmed = only.solver.is_function() || self.is_true_answer(input, expected);
        (!is_confirmed).then(|| Hint::ReferenceMayBeWrong(only.solver.name.clone()))
    }

    fn is_true_answer(&self, input: &[u8], output: &[u8]) -> bool {
        let Some(solve) = self.problem.abilities.true_answer else { return false };
        solve(input).is_ok_and(|answer| answer.to_string().as_bytes() == output.trim_ascii())
    }
}

/// Whether no move leads to anything simpler.
fn is_simplest(inputs: &dyn Inputs, input: &[u8]) -> bool {
    if inputs.measure(input).cells > SIMPLEST_UP_TO_CELLS {
        return false;
    }
    let rank = inputs.rank(input);
    let helps = |pass: &Pass| {
        let mut proposals = (0..pass.count()).filter_map(|index| pass.propose(index));
        proposals.any(|proposal| inputs.rank(&proposal) < rank)
    };
    !inputs.passes(input).iter().filter(|pass| pass.effort() != Effort::Escape).any(helps)
}

/// The data files that the source names.
fn opened_files(program: &Program) -> impl Iterator<Item = &String> + Clone {
    program.source.iter().flat_map(|source| &source.opens)
}

fn looks_like_output(name: &str) -> bool {
    name.contains("out")
}

fn about_input_file(program: &Program, outcome: &Outcome) -> Option<Hint> {
    if program.files.input.is_some() || outcome.read_stdin {
        return None;
    }
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let mut inputs = opened_files(program).filter(|name| !looks_like_output(name));
    let named_in_error = inputs.clone().find(|name| stderr.contains(name.as_str()));
    let missed_a_file = MISSING_FILE_SIGNS.iter().any(|sign| stderr.contains(sign));
    match named_in_error.or_else(|| inputs.next()) {
        Some(name) if name.starts_with('/') => Some(Hint::ReadsFixedPath(name.clone())),
        Some(name) => Some(Hint::ReadsFile(name.clone())),
        None if missed_a_file && program.folder.is_none() => Some(Hint::MissesFile),
        None => None,
    }
}

fn about_output_file(program: &Program, outcome: &Outcome) -> Option<Hint> {
    if program.files.output.is_some() || !outcome.stdout.is_empty() {
        return None;
    }
    opened_files(program).find(|name| looks_like_output(name)).cloned().map(Hint::WritesFile)
}

/// Whether the expected words are all there in order, with others besides. A label may be joined to one.
fn is_among(expected: &[u8], output: &[u8]) -> bool {
    let mut printed = words(output)
        .flat_map(|word| word.split(|byte| b":=".contains(byte)))
        .filter(|word| !word.is_empty());
    words(expected).next().is_some()
        && !words(expected).eq(words(output))
        && words(expected).all(|wanted| printed.any(|word| word == wanted))
}
