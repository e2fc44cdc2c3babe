//! Pipes that never block the harness. An anonymous pipe cannot be waited for, so a thread serves each end.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::windows::io::OwnedHandle;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::handles::{Event, Flag};

/// What is read at once, and about how much may wait. A program that writes more is held up, as by a full pipe.
const WAITING_BYTES: usize = 64 << 10;

/// A program's standard input and output.
pub(in crate::os) type TheirPipes = [OwnedHandle; 2];

pub(in crate::os) fn open_pipes() -> io::Result<(Outlet, Inlet, TheirPipes)> {
    let (their_input, input) = io::pipe()?;
    let (output, their_output) = io::pipe()?;
    Ok((Outlet::new(input)?, Inlet::new(|| output)?, [their_input.into(), their_output.into()]))
}

/// The harness's end of a program's input. It takes any amount; the limit on the other's output bounds that.
pub(in crate::os) struct Outlet(Sender<Vec<u8>>);

impl Outlet {
    fn new(mut pipe: io::PipeWriter) -> io::Result<Self> {
        let (sender, chunks) = channel::<Vec<u8>>();
        std::thread::Builder::new()
            .spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)))?;
        Ok(Self(sender))
    }

    /// It never lacks room, so there is nothing to wait for.
    pub(in crate::os) fn having_room(&self) -> Option<Event<'_>> {
        None
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // It fails only once the program has closed its input, which is no fault.
        let _ = self.0.send(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The harness's end of a program's output.
pub(in crate::os) struct Inlet(Arc<Queue>);

struct Queue {
    state: Mutex<State>,
    /// Raised while a read would not have to wait.
    ready: Flag,
    taken: Condvar,
}

#[derive(Default)]
struct State {
    bytes: VecDeque<u8>,
    /// Whether either end is gone.
    is_closed: bool,
}

impl Inlet {
    /// `open` runs on the reading thread, and may wait.
    pub(super) fn new<R: Read>(open: impl FnOnce() -> R + Send + 'static) -> io::Result<Self> {
        let queue = Arc::new(Queue { state: Mutex::default(), ready: Flag::new()?, taken: Condvar::new() });
        let filled = Arc::clone(&queue);
        std::thread::Builder::new().spawn(move || filled.fill_from(open()))?;
        Ok(Self(queue))
    }

    /// It also comes with the pipe's end.
    pub(in crate::os) fn having_bytes(&self) -> Event<'_> {
        self.0.ready.raising()
    }
}

impl Read for Inlet {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut state = self.0.state();
        if state.bytes.is_empty() && !state.is_closed {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        let count = state.bytes.read(bytes)?;
        self.0.ready.set(!state.bytes.is_empty() || state.is_closed);
        self.0.taken.notify_one();
        Ok(count)
    }
}

impl Drop for Inlet {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Queue {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fill_from(&self, mut pipe: impl Read) {
        let mut chunk = vec![0; WAITING_BYTES];
        while let Ok(count @ 1..) = pipe.read(&mut chunk) {
            let is_full = |state: &mut State| state.bytes.len() >= WAITING_BYTES && !state.is_closed;
            let mut state =
                self.taken.wait_while(self.state(), is_full).unwrap_or_else(PoisonError::into_inner);
            if state.is_closed {
                return;
            }
            state.bytes.extend(&chunk[..count]);
            self.ready.set(true);
        }
        self.close();
    }

    fn close(&self) {
        let mut state = self.state();
        state.is_closed = true;
        self.ready.set(true);
        self.taken.notify_one();
    }
}
