//! A solver: text in, outcome out. It decides when a warm runner may stand in for a new process.

use std::ffi::OsString;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::cold::NewProcess;
use super::function::Function;
use super::ladder::Ladder;
use super::warm::WarmProcess;
use super::{Awaited, Outcome, Program, Wait, WarmRun, Worker};
use crate::model::error::Result;
use crate::model::event::Fallback;
use crate::model::limits::Limits;
use crate::model::role::Role;
use crate::os::process::End;

/// These cases of each warm runner are run again in a new process, to catch a difference early.
const FIRST_SAMPLES: [u64; 3] = [1, 8, 64];
/// And then one case in this many, which costs a few percent of the speed.
const SAMPLE_ONE_IN: u64 = 1024;
/// The first cases of a warm runner still load and compile code.
const WARMING_CASES: u64 = 8;
/// A warm case that takes this share of the time limit, or of the memory, could pass it in a new process.
const NEAR_TIME_DIVISOR: u32 = 4;
const NEAR_MEMORY_DIVISOR: u64 = 2;
/// A short limit is this share of the real one, and long enough for the scheduler's noise.
const SHORT_TIME_DIVISOR: u32 = 16;
const LEAST_SHORT_TIME: Duration = Duration::from_millis(50);

/// A difference that a runner causes may itself need some luck to show.
const FRESH_RUNNERS: u32 = 3;
/// What builds up in a runner may take as many cases to show again. This much time is enough for tens of thousands.
const TIME_TO_REPEAT_HISTORY: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SolverId(u64);

/// Runs a job as a judge would.
pub(super) trait Runner: Send + Sync {
    fn run(&self, worker: &mut Worker, job: Job) -> Result<Outcome>;
}

/// Runs a job more cheaply than a judge would, and so may decline it or get it wrong.
pub(super) trait WarmRunner: Send + Sync {
    fn attempt(&self, worker: &mut Worker, job: Job) -> Result<Attempt>;

    /// Ends what this worker keeps running for the program.
    fn dismiss(&self, _worker: &mut Worker) {}
}

pub(super) enum Attempt {
    /// `served` counts the cases of this worker's runner, from 1.
    Ran { outcome: Outcome, served: u64 },
    /// This job needs a new process, as was plain beforehand.
    Declined,
    /// The same, after the runner has spent time on it.
    Wasted,
    /// No job can be given to this runner.
    Unfit(Fallback),
}

/// One run's input, arguments and limits.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) input: &'a [u8],
    pub(crate) arguments: &'a [String],
    pub(crate) limits: Limits,
    pub(crate) mode: Mode,
}

/// Which outcomes may come from a warm runner.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Cold,
    /// Those that end well. Any other is repeated in a new process.
    Warm,
    /// All, for a program that often ends badly on purpose.
    WarmEvenIfFailing,
}

pub(crate) struct Solver {
    /// A function's name, or the path or command as the user wrote it.
    pub(crate) name: String,
    pub(crate) limits: Limits,
    id: SolverId,
    /// Missing for a solution.
    role: OnceLock<Role>,
    is_function: bool,
    program: Option<Arc<Program>>,
    exact: Box<dyn Runner>,
    warm: Ladder,
    /// The least CPU time of a new process so far, or `u64::MAX`.
    start_up_micros: AtomicU64,
}

impl Solver {
    /// `function` gives the output, or says why it refuses the input.
    pub(crate) fn function(
        name: &str,
        limits: Limits,
        function: impl Fn(&[u8]) -> std::result::Result<String, String> + Send + Sync + 'static,
    ) -> Arc<Self> {
        let solver = Self::new(name, limits, Box::new(Function::new(name, limits, function)), Vec::new());
        Arc::new(Self { is_function: true, ..solver })
    }

    pub(crate) fn program(name: &str, program: Program) -> Arc<Self> {
        let program = Arc::new(program);
        let exact = Box::new(NewProcess(Arc::clone(&program)));
        let warm = WarmProcess::all_of(&program).into_iter().map(|warm| Box::new(warm) as _).collect();
        let solver = Self::new(name, program.limits, exact, warm);
        Arc::new(Self { program: Some(program), ..solver })
    }

    pub(super) fn new(
        name: &str,
        limits: Limits,
        exact: Box<dyn Runner>,
        warm: Vec<Box<dyn WarmRunner>>,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            name: name.to_owned(),
            limits,
            id: SolverId(NEXT_ID.fetch_add(1, Relaxed)),
            role: OnceLock::new(),
            is_function: false,
            program: None,
            exact,
            warm: Ladder::new(warm),
            start_up_micros: AtomicU64::new(u64::MAX),
        }
    }

    /// The same program with these variables too, in a new process each time.
    pub(crate) fn with_variables(&self, variables: Vec<(String, OsString)>) -> Option<Arc<Self>> {
        let mut program = Program { warm: Vec::new(), ..self.as_program()?.clone() };
        program.env.retain(|(name, _)| variables.iter().all(|(new, _)| new != name));
        program.env.extend(variables);
        Some(Self::program(&self.name, program))
    }

    /// For a progress line, which names a program by its first role.
    pub(crate) fn note_role(&self, role: Role) {
        self.role.get_or_init(|| role);
    }

    /// A function's call is too short to be worth the lock.
    fn wait(&self) -> Option<Wait> {
        self.program.as_ref()?;
        let name = self.name.clone();
        Some(Wait::begin(match self.role.get() {
            Some(&role) => Awaited::Role(role, name),
            None => Awaited::Solution(name),
        }))
    }

    pub(crate) fn as_program(&self) -> Option<&Program> {
        self.program.as_deref()
    }

    /// A function runs inside the harness, so a call costs next to nothing.
    pub(crate) fn is_function(&self) -> bool {
        self.is_function
    }

    /// Whether a build with sanitizers would check more than this one does.
    pub(crate) fn could_sanitize(&self) -> bool {
        self.as_program()
            .and_then(|program| program.source.as_ref())
            .is_some_and(|source| source.could_sanitize)
    }

    /// What must stay the same for a run to be continued.
    pub(crate) fn identity(&self) -> &str {
        self.as_program().map_or(&self.name, |program| &program.hash)
    }

    /// A message of the solver's, with the user's file named in place of the copy that was built.
    pub(crate) fn with_own_name(&self, text: &str) -> String {
        match self.as_program().and_then(|program| program.source.as_ref()) {
            Some(source) => source.with_own_name(text),
            None => text.to_owned(),
        }
    }

    /// A job under this solver's own limits.
    pub(crate) fn job<'a>(&self, input: &'a [u8], mode: Mode) -> Job<'a> {
        Job { input, arguments: &[], limits: self.limits, mode }
    }

    pub(crate) fn run(&self, worker: &mut Worker, job: Job) -> Result<Outcome> {
        let attempt = if job.mode != Mode::Cold && self.warm.is_worth_trying(worker) {
            let _wait = self.wait();
            self.warm.attempt(worker, job)?
        } else {
            Attempt::Declined
        };
        match &attempt {
            Attempt::Ran { outcome, .. } if !is_near_a_limit(outcome, job.limits) => self.warm.note_gain(),
            Attempt::Ran { .. } | Attempt::Wasted => self.warm.note_waste(),
            Attempt::Declined | Attempt::Unfit(_) => {}
        }
        let Attempt::Ran { outcome, served } = attempt else { return self.run_exactly(worker, job) };
        worker.histories.entry(self.id).or_default().add(job, served);
        let is_sample = FIRST_SAMPLES.contains(&served) || served.is_multiple_of(SAMPLE_ONE_IN);
        let is_near = is_near_a_limit(&outcome, job.limits);
        let is_doubtful = job.mode == Mode::Warm && !outcome.succeeded() || is_near;
        let mut outcome =
            if is_sample || is_doubtful { self.recheck(worker, job, outcome)? } else { outcome };
        if served <= WARMING_CASES && !is_near {
            outcome.cold_start += self.start_up();
        }
        Ok(outcome)
    }

    /// A new process's outcome for the job that last ran warm. If the two differ, the warm runner is given up,
    /// and the outcome says what it contradicts.
    pub(crate) fn recheck(&self, worker: &mut Worker, job: Job, warm: Outcome) -> Result<Outcome> {
        let mut exact = self.run_exactly(worker, job)?;
        let is_same = exact.end == warm.end && (!exact.succeeded() || exact.stdout == warm.stdout);
        // A limit that only a new process exceeds says nothing against the runner, if it was a close call or a
        // trial limit that start-up alone can exceed.
        let is_excused = matches!(exact.end, End::Over(_))
            && (job.limits != self.limits || is_near_a_limit(&warm, job.limits));
        if is_same && !is_near_a_limit(&warm, job.limits) {
            exact.cold_start = exact.cpu.saturating_sub(warm.own_cpu());
        }
        if !is_same && !is_excused {
            self.warm.give_up(Fallback::Differs);
            let history = worker.histories.remove(&self.id).unwrap_or_default();
            exact.contradicts = Some(Arc::new(WarmRun { outcome: warm, history }));
        }
        Ok(exact)
    }

    /// Whether a contradicted warm run goes wrong again in a fresh runner that is given the same jobs before it.
    /// If not, the runner is not what differs, and the program does not repeat itself.
    pub(crate) fn blames_the_runner(
        &self,
        worker: &mut Worker,
        job: Job,
        warm_run: &WarmRun,
        mut is_right: impl FnMut(&mut Worker, &Outcome) -> Result<bool>,
    ) -> Result<bool> {
        let Some(warm) = self.warm.last_used() else { return Ok(true) };
        let deadline = Instant::now() + TIME_TO_REPEAT_HISTORY;
        let earlier = warm_run.history.earlier();
        // Only the latest jobs are kept, so they stand in for the ones before them too.
        let forgotten = warm_run.history.served.saturating_sub(1 + earlier.clone().count() as u64);
        for _ in 0..FRESH_RUNNERS {
            let fresh = &mut worker.fresh();
            let stand_ins =
                earlier.clone().cycle().take(forgotten as usize).take_while(|_| Instant::now() < deadline);
            for past in stand_ins.chain(earlier.clone()) {
                fresh.require_not_cancelled()?;
                warm.attempt(fresh, Job { input: &past.input, arguments: &past.arguments, ..job })?;
            }
            match warm.attempt(fresh, job)? {
                Attempt::Ran { outcome, .. } if is_right(worker, &outcome)? => {}
                _ => return Ok(true),
            }
        }
        Ok(false)
    }

    /// What a warm runner makes of a job, with no check by a new process.
    #[cfg(test)]
    pub(crate) fn run_unchecked(&self, worker: &mut Worker, job: Job) -> Option<Outcome> {
        match self.warm.attempt(worker, job).unwrap() {
            Attempt::Ran { outcome, .. } => Some(outcome),
            Attempt::Declined | Attempt::Wasted | Attempt::Unfit(_) => None,
        }
    }

    fn run_exactly(&self, worker: &mut Worker, job: Job) -> Result<Outcome> {
        let _wait = self.wait();
        let outcome = self.exact.run(worker, job)?;
        self.note_start_up(&outcome);
        Ok(outcome)
    }

    pub(super) fn note_start_up(&self, outcome: &Outcome) {
        if outcome.succeeded() && !self.is_function() {
            self.start_up_micros.fetch_min(outcome.cpu.as_micros() as u64, Relaxed);
        }
    }

    /// Why the warm runner was given up, the first time that this is asked after it was.
    pub(crate) fn take_fallback(&self) -> Option<Fallback> {
        self.warm.take_fallback()
    }

    /// A limit that tells a hang from a quick run, without the wait for the real limit.
    pub(crate) fn short_time(&self) -> Duration {
        let short = (self.limits.time / SHORT_TIME_DIVISOR).max(LEAST_SHORT_TIME) + 2 * self.start_up();
        short.min(self.limits.time)
    }

    /// The least CPU time that a new process has taken so far.
    pub(crate) fn start_up(&self) -> Duration {
        match self.start_up_micros.load(Relaxed) {
            u64::MAX => Duration::ZERO,
            micros => Duration::from_micros(micros),
        }
    }
}

fn is_near_a_limit(outcome: &Outcome, limits: Limits) -> bool {
    outcome.cpu > limits.time / NEAR_TIME_DIVISOR
        || outcome.peak_bytes > limits.memory_bytes / NEAR_MEMORY_DIVISOR
        || outcome.stdout.len() as u64 >= limits.output_bytes
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crate::run::fake::{Fake, exits, prints};
    use crate::run::{Mode, Outcome, Worker};

    /// Takes 50 ms to start, and as many more as its input says. Its runner is still warming up.
    fn own_millis(input: &str, outcome: fn() -> Outcome) -> u128 {
        let fake = Fake::new("sol", move |run| {
            let start_up = if run.is_warm { 0 } else { 50 };
            Outcome { cpu: Duration::from_millis(start_up + run.input.parse::<u64>().unwrap()), ..outcome() }
        });
        let (solver, worker) = (&fake.solver, &mut Worker::default());
        solver.run(worker, solver.job(b"0", Mode::Cold)).unwrap();
        solver.run(worker, solver.job(input.as_bytes(), Mode::Warm)).unwrap().own_cpu().as_millis()
    }

    #[test]
    fn a_runner_rests_while_every_case_needs_a_new_process_too() {
        let fake = Fake::new("sol", |run| Outcome { peak_bytes: run.input.parse().unwrap(), ..prints(1) });
        let (solver, worker) = (&fake.solver, &mut Worker::default());
        let mut warm_runs_of = |jobs: u32, peak_bytes: u64| {
            let (before, input) = (fake.warm_runs(), peak_bytes.to_string());
            (0..jobs).for_each(|_| _ = solver.run(worker, solver.job(input.as_bytes(), Mode::Warm)).unwrap());
            fake.warm_runs() - before
        };
        // The first four, and one after each rest of 1 to 32 jobs. The next rest has 37 jobs to go.
        assert_eq!(warm_runs_of(100, solver.limits.memory_bytes), 10);
        assert_eq!(warm_runs_of(100, 0), 63);
        assert_eq!(solver.take_fallback(), None);
    }

    #[test]
    fn a_cold_start_counts_only_near_the_limit() {
        assert_eq!(own_millis("2", || exits(1)), 2, "it is run again in a new process");
        assert_eq!(own_millis("30", || prints(1)), 0, "warming up can explain it all");
        assert_eq!(own_millis("80", || prints(1)), 30);
        assert_eq!(own_millis("900", || prints(1)), 950);
    }
}
