//! Runs a solution and an interactor, and carries what each writes to the other.
//!
//! Neither ever meets a broken pipe. And the end of one's output is kept from the other until that one waits for
//! it, so who failed first follows from what was said, and not from which process the scheduler preferred.

mod idle;
mod party;

use std::time::{Duration, Instant};

use self::idle::Idle;
use self::party::Party;
use super::spawner::lost;
use super::watch::LONGEST_GAP;
use super::{End, Limit, Request, Spawner, Usage};
use crate::model::error::{Interrupted, Result};
use crate::os::system::{self, Event};

/// How often the programs' threads are looked at. A quick dialogue is over before the first look.
const LOOK: Duration = Duration::from_millis(20);
/// How long the last words of programs that have ended may take to arrive.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// What the system can tell of a program in a dialogue.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "each system gives only some of these")]
pub(in crate::os) enum Sight {
    Works,
    Rests(Rest),
    /// It uses no CPU, for a reason that is not known.
    IsStill,
    /// Not even its CPU time is known.
    Nothing,
}

/// A program none of whose threads wants a core.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::os) struct Rest {
    /// Whether input would wake it.
    pub(in crate::os) listens: bool,
    /// Whether it may wake by itself.
    pub(in crate::os) has_timer: bool,
    /// How often its threads have gone to sleep. While this stays the same, none has run.
    pub(in crate::os) sleeps: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Speaker {
    Solution,
    Interactor,
}

impl Speaker {
    const BOTH: [Self; 2] = [Self::Solution, Self::Interactor];
}

/// What one program said before the other spoke again.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Turn {
    pub(crate) speaker: Speaker,
    pub(crate) bytes: usize,
}

/// One program's part in a dialogue that is over.
pub(crate) struct Part {
    pub(crate) usage: Usage,
    pub(crate) said: Vec<u8>,
    /// Whether its input was closed while it ran.
    pub(crate) met_the_end: bool,
    /// Whether it was ended because the other had failed. Then its own end says nothing.
    pub(crate) was_dismissed: bool,
}

struct Relay<'a> {
    /// By `Speaker`.
    parties: [Party<'a>; 2],
    turns: Vec<Turn>,
    /// Whether the interactor, having ended so, has nothing against the solution.
    is_content: fn(End) -> bool,
}

/// Gives the parts in the order of the programs: the solution, and then the interactor.
pub(crate) fn converse(
    [solution, interactor]: [(&mut Spawner, Request); 2],
    is_content: fn(End) -> bool,
    cancelled: impl Fn() -> bool,
) -> Result<([Part; 2], Vec<Turn>)> {
    let parties = [Party::start(solution.0, solution.1)?, Party::start(interactor.0, interactor.1)?];
    let mut idle = Idle::new(parties.each_ref().map(|party| party.limits().time));
    let mut relay = Relay { parties, turns: Vec::new(), is_content };
    let mut looked = Instant::now();
    while relay.parties.iter().any(Party::is_running) {
        if cancelled() {
            return Err(Interrupted.into());
        }
        relay.wait(LOOK.saturating_sub(looked.elapsed()))?;
        relay.carry()?;
        let mut listening = [false; 2];
        if looked.elapsed() >= LOOK {
            listening = relay.look(&mut idle, looked.elapsed().min(LONGEST_GAP))?;
            looked = Instant::now();
        }
        relay.pass_on_ends(listening)?;
    }
    relay.carry()?;
    let ended = Instant::now();
    while relay.parties.iter().any(Party::may_say_more) && ended.elapsed() < LAST_WORDS {
        relay.wait(LOOK)?;
        relay.carry()?;
    }
    Ok((relay.parties.each_mut().map(Party::take_part), relay.turns))
}

impl<'a> Relay<'a> {
    /// A party, and the other one.
    fn pair(&mut self, speaker: Speaker) -> (&mut Party<'a>, &mut Party<'a>) {
        let [solution, interactor] = &mut self.parties;
        match speaker {
            Speaker::Solution => (solution, interactor),
            Speaker::Interactor => (interactor, solution),
        }
    }

    /// Returns when there are bytes to carry, or a program has ended.
    fn wait(&mut self, timeout: Duration) -> Result<()> {
        let [solution, interactor] = &self.parties;
        let mut events: Vec<Event> = solution.events(interactor).collect();
        let firsts = [0, events.len()];
        events.extend(interactor.events(solution));
        let ready = system::wait(&mut events, timeout).map_err(lost)?;
        for (party, first) in self.parties.iter_mut().zip(firsts) {
            if party.is_running() && ready.has(first) {
                party.collect()?;
            }
        }
        Ok(())
    }

    fn carry(&mut self) -> Result<()> {
        for speaker in Speaker::BOTH {
            let (party, other) = self.pair(speaker);
            let before = party.said.len();
            party.listen()?;
            other.tell(&party.said)?;
            let bytes = party.said.len() - before;
            match self.turns.last_mut() {
                Some(turn) if turn.speaker == speaker => turn.bytes += bytes,
                _ if bytes > 0 => self.turns.push(Turn { speaker, bytes }),
                _ => {}
            }
        }
        Ok(())
    }

    /// Stops a program that has rested for too long. Says which of them wait for the other.
    fn look(&mut self, idle: &mut Idle, passed: Duration) -> Result<[bool; 2]> {
        // An interactor's allowance is the longer one, so it gets a silence that may be either's.
        let is_solution_s_turn = self.turns.last().is_some_and(|turn| turn.speaker == Speaker::Interactor);
        let [solution, interactor] = &mut self.parties;
        let rests =
            [solution.rest(interactor, is_solution_s_turn), interactor.rest(solution, !is_solution_s_turn)];
        if let Some((speaker, limit)) = idle.charge(rests, passed) {
            let (party, other) = self.pair(speaker);
            party.stop_for(limit)?;
            if limit == Limit::Deadlock {
                other.dismiss()?;
            }
        }
        Ok(rests.map(|rest| rest.is_some_and(|rest| rest.listens)))
    }

    /// Decides what becomes of each program once the other has no more to say.
    fn pass_on_ends(&mut self, listening: [bool; 2]) -> Result<()> {
        let [solution, interactor] = &self.parties;
        let other_ended_well = [
            interactor.usage.map(|usage| (self.is_content)(usage.end)),
            solution.usage.map(|usage| usage.end == End::Exited(0)),
        ];
        for speaker in Speaker::BOTH {
            let listens = listening[speaker as usize];
            let (party, other) = self.pair(speaker);
            if !party.is_running() {
                continue;
            }
            // A solution's last words may yet be rejected, but nothing outweighs a verdict on its words alone.
            let is_judged = speaker == Speaker::Solution && !other.met_the_end();
            match other_ended_well[speaker as usize] {
                Some(false) if is_judged || listens && party.has_heard_all(other) => party.dismiss()?,
                Some(true) if party.has_heard_all(other) => party.end_input(),
                None if listens && party.has_heard_all(other) => party.end_input(),
                _ => {}
            }
        }
        Ok(())
    }
}
