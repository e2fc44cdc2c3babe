//! The helper process: runs one program at a time for the harness, and leaves nothing behind.
//!
//! Requests and replies are lines of JSON on a socket. An empty line cancels the running program, and
//! the end of the socket, however the harness went, ends the helper.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::orders::Orders;
use super::shortage::{HardLimits, Shortage};
use super::watch::{TICK, Watch};
use super::{End, Lifetime, Limit, Order, ProcessError, Reply, Usage};
use crate::os::linux;
use crate::os::posix::{self, Reaped};

/// The first argument that turns the binary into a helper.
pub(super) const ARGUMENT: &str = "--internal-spawner";

/// Serves the harness to the end if this process was started as a helper.
pub(crate) fn serve_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    if arguments.next()? != ARGUMENT {
        return None;
    }
    let socket = posix::inherited_socket(arguments.next()?.to_str()?.parse().ok()?).ok()?;
    let scratch = arguments.next()?;
    let served = serve(socket);
    end_descendants();
    // After a SIGKILL of the harness nobody else can. If this fails too, nobody is left to tell.
    let _ = std::fs::remove_dir_all(scratch);
    Some(if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn serve(socket: UnixStream) -> io::Result<()> {
    linux::adopt_orphans()?;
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
            let [input, output] = requests.get_mut().take_streams()?;
            if let Ok(command) = &mut command {
                command.stdin(input).stdout(output);
            }
        }
        let run = |mut command: Command| {
            let pid = command.spawn()?.id() as i32;
            // It holds the program's pipes, whose ends must be the program's alone.
            drop(command);
            supervise(pid, &order, &requests, &child_ended)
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

fn command_for(Order { request, lifetime }: &Order) -> io::Result<Command> {
    let (program, arguments) = request.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    for name in &request.removed_env {
        command.env_remove(name);
    }
    command.args(arguments).envs(request.env.iter().cloned());
    command.current_dir(request.folder.as_deref().unwrap_or(Path::new(".")));
    posix::confine(&mut command, request.limits, *lifetime);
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
    let run_again = |prepare: fn(&mut Command)| {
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
        End::Signalled(super::Signal::BAD_MEMORY_ACCESS) => {
            let given_bytes = HardLimits::of_this_process().short_stack_bytes(limits)?;
            let depth = run_again(linux::trace).ok().and_then(|ended| ended.fault_depth_bytes);
            // Where the place is unknown, as in another thread, nobody is accused.
            let is_in_missing_stack =
                depth.is_none_or(|depth| (given_bytes..=limits.stack_bytes).contains(&depth));
            is_in_missing_stack.then(|| Shortage::stack(given_bytes, limits))
        }
        End::Signalled(super::Signal::KILLED) => {
            let kills_before = linux::out_of_memory_kills();
            if run_again(|_| {}).ok()?.usage.end != end {
                return Some(Shortage::KilledFromOutside);
            }
            (linux::out_of_memory_kills() != kills_before).then_some(Shortage::SystemMemory)
        }
        _ => None,
    }
}

fn supervise(
    pid: i32,
    order: &Order,
    harness: &BufReader<Orders>,
    mut child_ended: &UnixStream,
) -> io::Result<Ended> {
    let mut watch = Watch::new(pid, order.request.limits, order.lifetime);
    let mut stopped: Option<Limit> = None;
    let mut fault_depth_bytes = None;
    let mut ticked = Instant::now();
    loop {
        match posix::reap(stopped.is_some()) {
            Reaped::Child(ended, usage) if ended == pid => {
                end_descendants();
                return Ok(Ended { usage: watch.conclude(usage, stopped), fault_depth_bytes });
            }
            Reaped::Paused(paused, signal) => {
                // A second one comes from a handler that gives up, and has no address.
                if signal == libc::SIGSEGV && fault_depth_bytes.is_none() {
                    fault_depth_bytes = linux::fault_depth_bytes(paused);
                }
                linux::resume(paused, signal);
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
            stopped = watch.tick();
            ticked = Instant::now();
        }
        // Only a wake-up call; `reap` finds out who ended.
        let _ = child_ended.read(&mut [0; 64]);
        if stopped.is_some() {
            kill(pid);
        }
    }
}

/// A process that has just ended by itself cannot be killed, which is as good.
fn kill(pid: i32) {
    if let Some(pid) = Pid::from_raw(pid) {
        let _ = kill_process_group(pid, Signal::KILL);
        let _ = kill_process(pid, Signal::KILL);
    }
}

/// Orphans become the helper's children, so when it has none, nothing is left.
fn end_descendants() {
    loop {
        match posix::reap(false) {
            Reaped::NoChildren => return,
            Reaped::Child(..) => {}
            Reaped::AllRunning | Reaped::Paused(..) => {
                linux::descendants().into_iter().for_each(kill);
                std::thread::sleep(TICK / 20);
            }
        }
    }
}
