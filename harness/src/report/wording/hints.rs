//! The notes of a finding.

use crate::judge::{Hint, Leniency};
use crate::model::show;
use crate::model::verdict::Verdict;
use crate::os::shell;

pub(super) fn note(hint: &Hint) -> String {
    match hint {
        Hint::ThreadDied => "a thread ended with an exception, which leaves the exit code at 0".to_owned(),
        Hint::ReadsFixedPath(name) => format!(
            "it seems to read the file {name}, by a fixed path that cannot be fed; make it read standard input"
        ),
        Hint::ReadsFile(name) => format!(
            "it seems to read the file {name}, not standard input as a judge wants; \
             to feed it there, add --input-file {}",
            shell::word(name)
        ),
        Hint::MissesFile => {
            "it opens a file that is not in its scratch folder; if that is its input, add --input-file NAME"
                .to_owned()
        }
        Hint::WritesFile(name) => format!(
            "it seems to write to the file {name}; to take its answer from there, add --output-file {}",
            shell::word(name)
        ),
        Hint::DebugPrints => "the right answer is in the output among other text, so the cause is probably \
                              debug prints; send them to standard error"
            .to_owned(),
        Hint::PrintedNothing => {
            "it printed nothing; it may have returned early, or not flushed its output".to_owned()
        }
        Hint::DiffersOnlyIn(leniency) => {
            let (what, comparison) = match leniency {
                Leniency::Spacing => ("spacing", "words"),
                Leniency::Case => ("case", "caseless"),
                Leniency::Rounding => ("rounding", "float"),
            };
            format!("the outputs differ only in {what}; if the judge allows that, add --compare {comparison}")
        }
        Hint::StackOverflow { stack_bytes } => format!(
            "it used about as much memory as its stack of {}, so this is probably a stack overflow",
            show::bytes(*stack_bytes)
        ),
        Hint::FailsOnSimplest(verdict) => {
            let cause = match verdict {
                Verdict::TimeLimit | Verdict::OutputLimit => {
                    "an endless loop, in reading or at a forgotten base case"
                }
                Verdict::MemoryLimit => "an endless loop, or arrays that are too large",
                _ => "in reading the input, in printing the answer, or in a forgotten base case",
            };
            format!("it fails on the simplest input there is, so the cause is probably {cause}")
        }
        Hint::NarrowLong => "a `long` has 32 bits on Windows, and 64 on a judge that runs Linux; write `long long` \
                             before you trust this finding"
            .to_owned(),
        Hint::TryPypy => "this was CPython; if you submit it as PyPy, add --lang pypy".to_owned(),
        Hint::ReferenceMayBeWrong(name) => {
            format!("only {name} says what is expected, so the reference may be the wrong one")
        }
        Hint::OnlyValidatorVouches => "only the validator vouches for this input; if the statement promises more \
                                       than the validator checks, the input may not be one that the judge can give"
            .to_owned(),
        Hint::OnlyUnderSanitizers => "only sanitizers show this. The plain build goes on, and its answer is \
                                      probably wrong; no input with a known answer shows the fault"
            .to_owned(),
        Hint::UnsetMemory => "the answer is wrong only when memory that was never set holds a pattern, as under \
                              --sanitize, and right when it holds zeros; look for a variable that is read before it is set"
            .to_owned(),
        Hint::NoAnswer(reference) => format!("{reference} gives no answer to this input in time, so none is saved"),
        Hint::Adversarial(attack) => {
            format!("this family is built against {}. If other inputs of this size pass, the usual mend is: {}", attack.target, attack.mend)
        }
        Hint::ReferenceIsWrong => {
            "banrye's own solver gives the solution's answer, so the fault is probably in the --ref"
                .to_owned()
        }
    }
}
