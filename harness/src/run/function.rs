//! Calls a solver in this process, and turns its panic into an outcome.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::{Duration, Instant};

use super::solver::Runner;
use super::{Job, Outcome, Worker};
use crate::model::error::Result;
use crate::model::limits::Limits;
use crate::os::process::End;

/// A function is timed by the wall clock, so only a wide margin is safe on a busy machine.
const PATIENCE_IN_TIME_LIMITS: u32 = 10;
/// As a Rust program ends.
const PANIC_EXIT_CODE: i32 = 101;
/// A thread's first calls also pay for touching their code and memory, which takes less than this long.
const WARMING_CALLS: u32 = 8;
const WARMING_TIME: Duration = Duration::from_millis(1);

thread_local! {
    static CALLS: Cell<u32> = const { Cell::new(0) };
    static IN_SOLVER: Cell<bool> = const { Cell::new(false) };
    static PANIC_MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

type Solve = Box<dyn Fn(&[u8]) -> std::result::Result<String, String> + Send + Sync>;

pub(super) struct Function {
    name: String,
    patience: Duration,
    solve: Solve,
}

impl Function {
    pub(super) fn new(
        name: &str,
        limits: Limits,
        solve: impl Fn(&[u8]) -> std::result::Result<String, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            patience: limits.time * PATIENCE_IN_TIME_LIMITS,
            solve: Box::new(solve),
        }
    }
}

impl Runner for Function {
    fn run(&self, worker: &mut Worker, job: Job) -> Result<Outcome> {
        keep_solvers_panics_quiet();
        let call = || panic::catch_unwind(AssertUnwindSafe(|| (self.solve)(job.input)));
        let start = Instant::now();
        IN_SOLVER.set(true);
        let result = worker.heartbeat.during_call(&self.name, self.patience, call);
        IN_SOLVER.set(false);
        let failed = |code: i32, message: String| Outcome {
            stderr: message.into_bytes(),
            ..Outcome::ended(End::Exited(code))
        };
        let outcome = match result {
            Ok(Ok(output)) => Outcome { stdout: output.into_bytes(), ..Outcome::ended(End::Exited(0)) },
            Ok(Err(refusal)) => failed(1, refusal),
            Err(_) => failed(PANIC_EXIT_CODE, PANIC_MESSAGE.take()),
        };
        CALLS.set(CALLS.get().saturating_add(1));
        let cold_start = if CALLS.get() <= WARMING_CALLS { WARMING_TIME } else { Duration::ZERO };
        Ok(Outcome { cpu: start.elapsed(), cold_start, ..outcome })
    }
}

/// A solver's panic message goes into its outcome. Any other is printed as usual.
fn keep_solvers_panics_quiet() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if IN_SOLVER.get() {
                PANIC_MESSAGE.set(format!("thread 'solver' {panic}\n"))
            } else {
                usual(panic)
            }
        }));
    });
}
