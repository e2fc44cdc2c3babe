use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::{DoesNotReturn, Pool, Step};
use crate::model::error::Result;
use crate::model::limits::Limits;
use crate::run::{Mode, Solver};

fn pool(jobs: usize) -> Pool {
    Pool::new(NonZero::new(jobs))
}

fn results<T>(steps: impl Iterator<Item = Result<Step<T>>>) -> Vec<std::result::Result<T, String>> {
    let result = |step: Result<Step<T>>| match step {
        Ok(Step::Done(_, value)) => Some(Ok(value)),
        Ok(Step::Waiting) => None,
        Ok(Step::Hung(call)) => panic!("{call:?}"),
        Err(error) => Some(Err(error.to_string())),
    };
    steps.filter_map(result).collect()
}

#[test]
fn results_come_in_order_though_the_first_job_ends_last() {
    let finished = Arc::new(AtomicU64::new(0));
    let job = move |_: &mut _, index| {
        while index == 0 && finished.load(SeqCst) < 9 {
            std::thread::yield_now();
        }
        finished.fetch_add(1, SeqCst);
        Ok(index)
    };
    assert_eq!(results(pool(3).stream(0..10, job, |_| false)), (0..10).map(Ok).collect::<Vec<_>>());
}

#[test]
fn a_stream_ends_at_its_first_last_result_with_any_number_of_workers() {
    for jobs in [1, 2, 8] {
        let mut pool = pool(jobs);
        let found = results(pool.stream(5..1000, |_, index| Ok(index), |index| index % 7 == 0));
        assert_eq!(found, [Ok(5), Ok(6), Ok(7)]);
        assert_eq!(pool.jobs(), jobs);
    }
}

#[test]
fn an_error_comes_after_the_results_before_it_and_ends_the_stream() {
    let job = |_: &mut _, index| {
        if index >= 2 { Err(DoesNotReturn(format!("job {index}")).into()) } else { Ok(index) }
    };
    let found = results(pool(4).stream(0..100, job, |_| false));
    assert_eq!(found, [Ok(0), Ok(1), Err("job 2 does not return".to_owned())]);
}

#[test]
fn a_closed_stream_delivers_every_job_that_it_started() {
    let started = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&started);
    let mut pool = pool(3);
    let mut stream =
        pool.stream(0..u64::MAX / 2, move |_, index| Ok((index, counter.fetch_add(1, SeqCst)).0), |_| false);
    while !matches!(stream.next(), Some(Ok(Step::Done(..)))) {}
    stream.close();
    assert_eq!(results(stream), (1..started.load(SeqCst)).map(Ok).collect::<Vec<_>>());
}

#[test]
fn a_job_that_panics_is_an_error_and_the_pool_goes_on() {
    let mut pool = pool(1);
    let error = pool.alone(|_| -> Result<()> { panic!("a fault in the job") }).unwrap_err();
    assert_eq!(error.to_string(), "a worker thread of banrye could not start, or panicked");
    assert_eq!(pool.alone(|_| Ok(7)).unwrap(), 7);
}

#[test]
fn a_function_that_hangs_is_named_and_left_behind() {
    let (release, released) = mpsc::channel::<()>();
    let released = Mutex::new(released);
    let limits = Limits::USUAL.with_time(Duration::from_millis(1));
    let solver =
        Solver::function("sleeper", limits, move |_| Ok(format!("{:?}", released.lock().unwrap().recv())));
    let mut pool = pool(1);
    let error = pool.alone(move |worker| solver.run(worker, solver.job(b"", Mode::Cold))).unwrap_err();
    assert_eq!(error.to_string(), "sleeper does not return");
    assert_eq!(pool.alone(|_| Ok(7)).unwrap(), 7);
    drop(release);
}
