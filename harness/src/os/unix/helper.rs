//! The helper process: runs one program at a time for the harness, and leaves nothing behind.
//!
//! Requests and replies are lines of JSON on a socket. An empty line cancels the running program, and
//! the end of the socket, however the harness went, ends the helper.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::back_end::{BACK_END, Family};
use super::calls::{self, Reaped};
use super::orders::Orders;
use crate::os::process::shortage::Shortage;
use crate::os::process::streams::Streams;
use crate::os::process::watch::{TICK, Watch};
use crate::os::process::{End, Lifetime, Limit, Order, ProcessError, Reply, Signal, Usage};

/// The first argument that turns the binary into a helper.
pub(super) const ARGUMENT: &str = "--internal-spawner";

/// Serves the harness to the end if this process was started as a helper.
pub(crate) fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != ARGUMENT {
        return None;
    }
    let socket = calls::inherited_socket(arguments.next()?.to_str()?.parse().ok()?).ok()?;
    let scratch = arguments.next()?;
    let served = serve(socket);
    // After a SIGKILL of the harness nobody else can. If this fails too, nobody is left to tell.
    let _ = std::fs::remove_dir_all(scratch);
    Some(if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn serve(socket: UnixStream) -> io::Result<()> {
    let streams = own_streams()?;
    let (child_ended, notifier) = UnixStream::pair()?;
    child_ended.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, notifier)?;
    let mut requests = BufReader::new(Orders::new(&socket));
    loop {
        let mut line = String::new();
        if requests.read_line(&mut line)? == 0 {
            return Ok(());
        }
        if line == "\n" {
            continue;
        }
        let order: Order = serde_json::from_str(&line)?;
        let mut command = command_for(&order);
        if order.lifetime == Lifetime::OneDialogue {
            let [input, output] = requests.get_mut().take_pipes()?;
            if let Ok(command) = &mut command {
                command.stdin(input).stdout(output);
            }
        }
        let run = |command: Command| {
            let family = BACK_END.start(command, order.lifetime)?;
            let watch = Watch::new(order.request.limits, order.lifetime, &streams);
            supervise(family, watch, &requests, &child_ended)
        };
        let reply = match command.and_then(run) {
            Ok(Ended { usage, .. }) => Reply::Ended(usage, investigate(&order, usage.end, run)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                Reply::NotStarted(ProcessError::from(error).to_string())
            }
            Err(error) => Reply::NotStarted(error.to_string()),
        };
        let mut line = serde_json::to_vec(&reply)?;
        line.push(b'\n');
        (&socket).write_all(&line)?;
    }
}

/// The helper's own streams are the program's.
fn own_streams() -> io::Result<Streams> {
    let file = |stream: BorrowedFd| stream.try_clone_to_owned().map(Into::into);
    Ok(Streams {
        input: file(io::stdin().as_fd())?,
        output: file(io::stdout().as_fd())?,
        errors: file(io::stderr().as_fd())?,
    })
}

fn command_for(Order { request, .. }: &Order) -> io::Result<Command> {
    let (program, arguments) = request.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    for name in &request.removed_env {
        command.env_remove(name);
    }
    command.args(arguments).envs(request.env.iter().cloned());
    command.current_dir(request.folder.as_deref().unwrap_or(Path::new(".")));
    calls::confine(&mut command, request.limits);
    Ok(command)
}

struct Ended {
    usage: Usage,
    /// For a traced program: how far below the top of the stack its first bad memory access was.
    fault_depth_bytes: Option<u64>,
}

/// Runs a program a second time, if the signal that ended it may be the machine's doing.
fn investigate(order: &Order, end: End, run: impl Fn(Command) -> io::Result<Ended>) -> Option<Shortage> {
    if order.lifetime == Lifetime::ManyCases {
        return None;
    }
    let run_again = |prepare: &dyn Fn(&mut Command)| {
        if order.lifetime == Lifetime::OneDialogue {
            return Err(io::Error::other("half a dialogue cannot be repeated"));
        }
        rustix::fs::seek(io::stdin(), rustix::fs::SeekFrom::Start(0))?;
        let mut command = command_for(order)?;
        prepare(command.stdout(Stdio::null()).stderr(Stdio::null()));
        run(command)
    };
    let limits = order.request.limits;
    match end {
        _ if end.may_be_stack_overflow() => {
            let program = Path::new(order.request.words.first()?);
            let (given_bytes, shortage) = calls::hard_limits().of_executable(program).short_stack(limits)?;
            let traced =
                BACK_END.tracer().and_then(|tracer| run_again(&|command| tracer.trace(command)).ok());
            let depth = traced.and_then(|ended| ended.fault_depth_bytes);
            // Where the place is unknown, as in another thread, nobody is accused.
            let is_in_missing_stack =
                depth.is_none_or(|depth| (given_bytes..=limits.stack_bytes).contains(&depth));
            is_in_missing_stack.then_some(shortage)
        }
        End::Signalled(Signal(libc::SIGKILL)) => {
            let kills_before = BACK_END.out_of_memory_kills();
            if run_again(&|_| {}).ok()?.usage.end != end {
                return Some(Shortage::KilledFromOutside);
            }
            (BACK_END.out_of_memory_kills() != kills_before).then_some(Shortage::SystemMemory)
        }
        _ => None,
    }
}

fn supervise(
    mut family: Box<dyn Family>,
    mut watch: Watch,
    harness: &BufReader<Orders>,
    mut child_ended: &UnixStream,
) -> io::Result<Ended> {
    let pid = family.first_pid();
    let mut stopped: Option<Limit> = None;
    let mut fault_depth_bytes = None;
    let mut ticked = Instant::now();
    loop {
        match calls::reap(stopped.is_some()) {
            Reaped::Child(ended, usage) if ended == pid => {
                drop(family);
                return Ok(Ended { usage: watch.conclude(usage, stopped), fault_depth_bytes });
            }
            Reaped::Paused(paused, signal) => {
                let Some(tracer) = BACK_END.tracer() else { continue };
                // A second one comes from a handler that gives up, and has no address.
                if signal == libc::SIGSEGV && fault_depth_bytes.is_none() {
                    fault_depth_bytes = tracer.fault_depth_bytes(paused);
                }
                tracer.resume(paused, signal);
            }
            Reaped::Child(..) if ticked.elapsed() < TICK => continue,
            Reaped::NoChildren => return Err(io::Error::other("the program vanished")),
            _ if stopped.is_some() => continue,
            _ => {}
        }
        let mut waited =
            [PollFd::new(harness.get_ref().socket, PollFlags::IN), PollFd::new(&child_ended, PollFlags::IN)];
        let timeout = Timespec::try_from(TICK.saturating_sub(ticked.elapsed())).map_err(io::Error::other)?;
        let _ = rustix::io::retry_on_intr(|| poll(&mut waited, Some(&timeout)))?;
        if !waited[0].revents().is_empty() || !harness.buffer().is_empty() {
            // Cancelled. The harness does not look at the reason.
            stopped = Some(Limit::Time);
        } else if ticked.elapsed() >= TICK {
            stopped = watch.tick(family.as_mut());
            ticked = Instant::now();
        }
        // Only a wake-up call; `reap` finds out who ended.
        let _ = child_ended.read(&mut [0; 64]);
        if stopped.is_some() {
            calls::kill(pid);
        }
    }
}
