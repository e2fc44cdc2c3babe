//! A line for each note, warning and activity.

use std::time::Duration;

use super::loose;
use crate::model::diagnosis::Quote;
use crate::model::error::{AnyError, CaseName};
use crate::model::event::{Activity, Damage, Fallback, Note, SearchProgress, SearchStart, Warning};
use crate::model::shard::Shard;
use crate::model::show::{self, counted, number};
use crate::model::summary::Subject;
use crate::run::Awaited;

/// More would not fit on a line.
const SOLVERS_NAMED: usize = 3;
/// Shorter runs would only make the progress line flicker.
const NOTICEABLE_WAIT: Duration = Duration::from_millis(250);
const SEED_THE_GENERATOR: &str = "seed its random numbers from its first argument";

/// `sol.py on pairs`.
pub(in crate::report) fn subjects(subjects: &[Subject]) -> String {
    let solvers = |subject: &Subject| match subject.solvers.len() {
        ..=SOLVERS_NAMED => subject.solvers.join(" and "),
        many => counted(many as u64, "solution"),
    };
    let each = subjects.iter().map(|subject| format!("{} on {}", solvers(subject), subject.problem));
    each.collect::<Vec<String>>().join(", ")
}

pub(in crate::report) fn note(note: &Note) -> String {
    match note {
        Note::Taken(files) => loose::taken(files),
        Note::OnlySamples(naming) => loose::what_a_search_needs(naming),
        Note::Building { source } => format!("building {source}"),
        Note::NoWarmRunner { program, cause } => {
            format!("{program} gets a new process for every case: {}", first_line(cause))
        }
        Note::WarmRunnerGivenUp { program, reason } => {
            format!("{program} gets a new process for every case from now on: {}", fallback(*reason))
        }
        Note::Fuzzing(start) => search_start(start),
        Note::Continuing { folder, cases, searched } => {
            format!(
                "continuing {} after {} and {}",
                folder.display(),
                counted(*cases, "case"),
                show::duration(*searched)
            )
        }
        Note::Shrinking(finding) => {
            let source = finding.seed.as_deref().or(finding.origin.as_deref()).unwrap_or("an input");
            format!("{} on {source} ({}); shrinking it", finding.kind(), show::size(finding.size()))
        }
        Note::OneJobFromNowOn => {
            "cases run one at a time from now on, so that another such failure counts".to_owned()
        }
        Note::Profiling { solution, problem, time } => {
            format!("profiling {solution} on {problem} for up to {}", show::duration(*time))
        }
        Note::CasesOfAnotherProblem(cases) => format!(
            "left out {} of another problem, saved with another --gen and another --ref",
            counted(*cases, "case")
        ),
        Note::AnswersRenewed(cases) => {
            format!(
                "the reference has been edited, so {} got a new answer for this run",
                counted(*cases, "saved case")
            )
        }
        Note::CasesWithoutAnswers(cases) => {
            format!(
                "{} ran with no answer to compare, as the reference gives none",
                counted(*cases, "saved case")
            )
        }
        Note::TimeLimitDerived { limit, time, solution } => format!(
            "the package states no time limit; it is {}, since {solution} takes {}",
            show::duration(*limit),
            show::duration(*time)
        ),
        Note::NoSavedCases => "there are no saved cases".to_owned(),
        Note::Wrote(path) => format!("wrote {}", path.display()),
    }
}

fn fallback(reason: Fallback) -> &'static str {
    match reason {
        Fallback::DoesNotStart => "its warm runner did not start",
        Fallback::Unsupported => "it uses something that the warm runner cannot undo or stand in for",
        Fallback::Differs => "a new process behaved differently from the warm runner",
    }
}

fn search_start(start: &SearchStart) -> String {
    let budgets = [start.time.map(show::duration), start.cases.map(|cases| counted(cases, "case"))];
    let budget = budgets.into_iter().flatten().collect::<Vec<String>>().join(" or ");
    let jobs = counted(start.jobs as u64, "job");
    let shard = if start.shard == Shard::WHOLE { String::new() } else { format!(", shard {}", start.shard) };
    format!("fuzzing {} for {budget} on {jobs}; run seed {}{shard}", subjects(start.subjects), start.seed)
}

pub(in crate::report) fn warning(warning: &Warning) -> String {
    match warning {
        Warning::FolderIsIgnored => {
            "this judges the built-in solvers; for the problem in this folder, add a dot after the command"
                .to_owned()
        }
        Warning::NothingChecksAnswers(naming) => format!(
            "there is no reference and no checker, so this looks only for crashes and limits, not for wrong \
             answers; name one {} or {}, or use --ref or --checker",
            naming.program("brute"),
            naming.program("checker")
        ),
        Warning::CannotSanitize { language } => format!("--sanitize has no effect on {language}"),
        Warning::WallClock => {
            "this system does not tell a program's CPU time, so the wall clock is used; on a busy \
                               machine, programs seem slower than they are"
                .to_owned()
        }
        Warning::MaxSizeMissesGenerator => {
            "--max-size does not reach the generator; pass it on with --gen-args '{seed} {size}'".to_owned()
        }
        Warning::GeneratorDoesNotRepeat { generator } => format!(
            "the generator {generator} gives different inputs for one seed, so a seed will not replay its case; \
             {SEED_THE_GENERATOR}"
        ),
        Warning::GeneratorIgnoresSeed { generator } => format!(
            "the generator {generator} ignores its seed: nine seeds gave the same input; {SEED_THE_GENERATOR}"
        ),
        Warning::CheckerAcceptsNonsense { checker } => {
            format!("the checker {checker} accepts nonsense; it must reject by its exit code, 1 or 43")
        }
        Warning::Unconfirmed { case, verdict } => {
            format!(
                "{} gave {verdict} once, but not alone in a new process, so it is no finding",
                case_name(case)
            )
        }
        Warning::NoTimeToConfirm { case, verdict } => {
            format!("{} gave {verdict}, but there was no time to confirm it", case_name(case))
        }
        Warning::LeftOutOfShrinking(cause) => {
            format!("a smaller input is left out of shrinking, because {cause}")
        }
        Warning::Unusable { part, cause } => format!("{part} is left out: {cause}"),
        Warning::NothingIsDerived => {
            "without that validator no new input is known to be valid, so none is changed, drawn or cut"
                .to_owned()
        }
        Warning::NothingToSearch(naming) => loose::what_a_search_needs(naming),
        Warning::OnlyOneSize => {
            "there is only one size; a generator needs {size} in --gen-args to grow".to_owned()
        }
        Warning::Damaged(case) => damage(case),
        Warning::LeftOutOfMerge(case) => format!("left out {}", damage(case)),
        Warning::OnlyFilesAreChecked { problem } => {
            format!(
                "{problem} is not built in, so only its files are checked; name its folder to check the answers"
            )
        }
        Warning::Leftover(path) => format!("{} has no input beside it", path.display()),
        Warning::RestsOnMaxSize { max_size, full_size } => format!(
            "max_size in problem.toml keeps every case at size {} or less, of {}. Delete it: the reference is asked \
             only as far as it keeps up",
            number((*max_size).into()),
            number((*full_size).into())
        ),
        Warning::RestsOnGuesses(guesses) => rests_on(guesses),
        Warning::FewCases(cases) => {
            format!(
                "fewer than {cases} answers were checked; give it more time with --for, or a quicker reference"
            )
        }
        Warning::Unanswered { case, cause } => {
            format!("{} ran with no answer to compare, since {}", case_name(case), first_line(cause))
        }
        Warning::NoSanitizers { solution, cause } => {
            format!(
                "{solution} did not run under sanitizers, so an overflow may go unseen: {}",
                first_line(cause)
            )
        }
        Warning::HarmlessReport { place, message } => {
            format!(
                "sanitizers report at {place}, on an input that is answered rightly all the same: {message}"
            )
        }
        Warning::MayOverflow { solution, seed } => format!(
            "{solution} prints a large negative number on {seed}, and no compared answer had one. That may be an \
             overflow, but the reference is too slow to tell"
        ),
        Warning::Disputed(dispute) => dispute.to_string(),
    }
}

fn rests_on(guesses: &[Quote]) -> String {
    let places: Vec<String> = guesses.iter().map(Quote::place).collect();
    format!(
        "the search stayed within what is guessed at {}. Write what the statement allows there, and delete the \
         comment",
        places.join(", ")
    )
}

fn first_line(error: &AnyError) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}

fn case_name(case: &CaseName) -> String {
    match case {
        CaseName::Seed(seed) => seed.to_string(),
        CaseName::File(path) => path.display().to_string(),
    }
}

fn damage(Damage { paths, flaw }: &Damage) -> String {
    let paths: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    format!("{}: {flaw}", paths.join(", "))
}

pub(in crate::report) fn activity(activity: &Activity) -> String {
    match *activity {
        Activity::JudgingExisting { done, cases } => {
            format!("judging tests and saved cases: {done} of {cases}")
        }
        Activity::RunningAlone { solution } => format!("running {solution} alone"),
        Activity::BuildingSanitized { solution } => format!("building {solution} with sanitizers"),
        Activity::Shrinking { size, runs: None } => format!("shrinking: {}", show::size(size)),
        Activity::Shrinking { size, runs: Some(runs) } => {
            format!("shrinking: {}, {}", show::size(size), counted(runs, "run"))
        }
        Activity::Timing { solution } => format!("timing {solution}, for the time limit"),
        Activity::ConfirmingSmallest => "confirming the smallest input".to_owned(),
        Activity::Preparing => "preparing the programs".to_owned(),
        Activity::Diagnosing => "looking for the cause".to_owned(),
        Activity::TryingRoles => "trying the problem's programs".to_owned(),
        Activity::Generating(seed) => format!("generating {seed}"),
        Activity::Measuring { ladder, step, left } => {
            format!("{ladder} at {step}, at most {} left", show::seconds(left.as_secs_f64().ceil()))
        }
    }
}

pub(in crate::report) fn progress(progress: &SearchProgress) -> String {
    // The floors keep the first tick from dividing by zero.
    let seconds = progress.searched.as_secs_f64().max(1e-3);
    let all_seconds = seconds / progress.budget_used.max(1e-9);
    let left = show::seconds((all_seconds - seconds).ceil().max(1.0));
    let rate = number((progress.cases as f64 / seconds) as u64);
    let failed =
        if progress.failures > 0 { format!(", {} failed", number(progress.failures)) } else { String::new() };
    format!("{}{failed}, {rate} a second, {left} left", counted(progress.cases, "case"))
}

/// The end of a progress line.
pub(in crate::report) fn waiting(awaited: &Awaited, time: Duration) -> Option<String> {
    let whom = match awaited {
        Awaited::Compiler => "the compiler".to_owned(),
        Awaited::Solution(name) => format!("the solution {name}"),
        Awaited::Role(role, name) => format!("the {role} {name}"),
        Awaited::Dialogue(name) => format!("{name} and the interactor"),
    };
    let since = if time.as_secs() > 0 { format!(", {} s", time.as_secs()) } else { String::new() };
    (time >= NOTICEABLE_WAIT).then(|| format!("; waiting for {whom}{since}"))
}
