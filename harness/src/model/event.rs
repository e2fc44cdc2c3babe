//! What a run tells whoever is watching. These are facts; `report` puts them into words.

use std::path::{Path, PathBuf};
use std::time::Duration;

use generator::CaseSeed;

use super::diagnosis::Quote;
use super::error::{AnyError, CaseName};
use super::finding::{Finding, Size};
use super::naming::Naming;
use super::role::Role;
use super::shard::Shard;
use super::summary::Subject;
use super::verdict::Verdict;

pub(crate) trait Observer {
    fn on(&mut self, event: Event);

    fn note(&mut self, note: Note) {
        self.on(Event::Note(note));
    }

    fn warn(&mut self, warning: &Warning) {
        self.on(Event::Warning(warning));
    }

    fn working(&mut self, activity: Activity) {
        self.on(Event::Working(activity));
    }
}

pub(crate) enum Event<'a> {
    Note(Note<'a>),
    Warning(&'a Warning),
    Searching(SearchProgress),
    /// Any other work that takes a while.
    Working(Activity<'a>),
    /// `test` has judged one of the problem's tests.
    Tested {
        test: &'a Path,
        solution: &'a str,
        verdict: Option<Verdict>,
        cpu: Duration,
    },
    /// A failure whose input is about to be shrunk.
    Confirmed {
        finding: &'a Finding,
        input: &'a [u8],
    },
    Finding {
        finding: &'a Finding,
        input: &'a [u8],
    },
    /// It follows a `Finding`, with what has been learnt of the cause since.
    Diagnosed(&'a Finding),
}

pub(crate) struct SearchProgress {
    pub(crate) cases: u64,
    pub(crate) failures: u64,
    pub(crate) searched: Duration,
    /// From 0 to 1.
    pub(crate) budget_used: f64,
}

/// Something that happened, and that needs no action.
pub(crate) enum Note<'a> {
    Taken(&'a TakenFiles),
    /// `test` has only samples to judge, and `fuzz` would have no more.
    OnlySamples(&'a Naming),
    Building {
        source: &'a str,
    },
    /// The warm runner could not be built.
    NoWarmRunner {
        program: &'a str,
        cause: &'a AnyError,
    },
    WarmRunnerGivenUp {
        program: &'a str,
        reason: Fallback,
    },
    Fuzzing(SearchStart<'a>),
    Continuing {
        folder: &'a Path,
        cases: u64,
        searched: Duration,
    },
    Shrinking(&'a Finding),
    OneJobFromNowOn,
    Profiling {
        solution: &'a str,
        problem: &'a str,
        time: Duration,
    },
    /// They were saved with another generator and another reference.
    CasesOfAnotherProblem(u64),
    /// The reference was edited after they were saved.
    AnswersRenewed(u64),
    /// Saved cases that are beyond the reference.
    CasesWithoutAnswers(u64),
    /// `time` is that of the slowest accepted solution on its slowest test.
    TimeLimitDerived {
        limit: Duration,
        time: Duration,
        solution: &'a str,
    },
    NoSavedCases,
    Wrote(&'a Path),
}

/// What was found beside a loose source.
pub(crate) struct TakenFiles {
    pub(crate) solution: PathBuf,
    pub(crate) package: Option<PathBuf>,
    pub(crate) programs: Vec<(Role, PathBuf)>,
    pub(crate) description: Option<PathBuf>,
    pub(crate) settings: Option<PathBuf>,
    pub(crate) samples: Vec<PathBuf>,
    /// Inputs that are named like its samples, and have no answer.
    pub(crate) unanswered: Vec<PathBuf>,
    pub(crate) passed_over: Option<PassedOver>,
}

/// Files that would be taken in a folder with one problem.
pub(crate) struct PassedOver {
    pub(crate) files: Vec<PathBuf>,
    /// A source without a role, which may solve another problem.
    pub(crate) other_source: PathBuf,
}

pub(crate) struct SearchStart<'a> {
    pub(crate) subjects: &'a [Subject],
    pub(crate) time: Option<Duration>,
    pub(crate) cases: Option<u64>,
    pub(crate) jobs: usize,
    pub(crate) seed: u64,
    pub(crate) shard: Shard,
}

/// Why a program gets a new process for every case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fallback {
    DoesNotStart,
    /// It uses threads, changes the runtime, or the like.
    Unsupported,
    Differs,
}

/// Something that the user should know, or mend.
#[derive(Debug, Clone)]
pub(crate) enum Warning {
    /// No problem was named, and the current folder is one.
    FolderIsIgnored,
    NothingChecksAnswers(Naming),
    CannotSanitize {
        language: String,
    },
    MaxSizeMissesGenerator,
    WallClock,
    GeneratorDoesNotRepeat {
        generator: String,
    },
    GeneratorIgnoresSeed {
        generator: String,
    },
    CheckerAcceptsNonsense {
        checker: String,
    },
    Unconfirmed {
        case: CaseName,
        verdict: Verdict,
    },
    NoTimeToConfirm {
        case: CaseName,
        verdict: Verdict,
    },
    LeftOutOfShrinking(AnyError),
    OnlyOneSize,
    /// A validator cannot run.
    NothingIsDerived,
    /// There are tests, and nothing to make more cases with.
    NothingToSearch(Naming),
    /// A part of a problem that is left out, such as a solution in a language that is not installed.
    Unusable {
        part: String,
        cause: AnyError,
    },
    Damaged(Damage),
    LeftOutOfMerge(Damage),
    OnlyFilesAreChecked {
        problem: String,
    },
    /// An answer or a record without its input.
    Leftover(PathBuf),
    /// The problem's settings keep the search below its greatest size.
    RestsOnMaxSize {
        max_size: u32,
        full_size: u32,
    },
    /// Lines of a drafted description, which the search cannot go beyond.
    RestsOnGuesses(Vec<Quote>),
    /// Fewer than this many.
    FewCases(u64),
    /// The reference gave out on a case that was to be judged.
    Unanswered {
        case: CaseName,
        cause: AnyError,
    },
    NoSanitizers {
        solution: String,
        cause: AnyError,
    },
    /// A sanitizer's report on an input that is answered rightly.
    HarmlessReport {
        place: String,
        message: String,
    },
    /// An output far below zero, on a case that the reference cannot answer.
    MayOverflow {
        solution: String,
        seed: CaseSeed,
    },
    /// A mismatch that accuses nobody.
    Disputed(AnyError),
}

impl Warning {
    /// Whether it only says what a pass covers. The others are reasons to doubt one.
    pub(crate) fn is_mild(&self) -> bool {
        matches!(self, Self::RestsOnMaxSize { .. } | Self::NoSanitizers { .. } | Self::HarmlessReport { .. })
    }
}

/// A saved case that cannot be trusted.
#[derive(Debug, Clone)]
pub(crate) struct Damage {
    /// Several, where copies of one input contradict each other.
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) flaw: AnyError,
}

impl Damage {
    pub(crate) fn new(path: &Path, flaw: AnyError) -> Self {
        Self { paths: vec![path.to_owned()], flaw }
    }
}

pub(crate) enum Activity<'a> {
    JudgingExisting {
        done: usize,
        cases: usize,
    },
    RunningAlone {
        solution: &'a str,
    },
    BuildingSanitized {
        solution: &'a str,
    },
    Shrinking {
        size: Size,
        runs: Option<u64>,
    },
    ConfirmingSmallest,
    Diagnosing,
    Preparing,
    /// Before a search, to see that the problem's programs behave.
    TryingRoles,
    Generating(&'a CaseSeed),
    /// Running an accepted solution on a package's tests, for the time limit.
    Timing {
        solution: &'a str,
    },
    Measuring {
        ladder: &'a str,
        step: u32,
        left: Duration,
    },
}

/// For work whose events nobody would see, such as a build on a worker's thread.
pub(crate) struct Silent;

impl Observer for Silent {
    fn on(&mut self, _: Event) {}
}
