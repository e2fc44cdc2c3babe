//! Compiles a regular expression into a table of states, for whole strings over one alphabet.

use std::collections::HashMap;
use std::error::Error;

use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind, nfa::thompson};

/// Enough for a bound of a thousand on a length, and few enough to keep a table for each length.
const MAX_STATES: usize = 2048;
/// What each stage of the compiler may use.
const MAX_COMPILER_BYTES: usize = 1 << 20;
const TOO_INTRICATE: &str = "this pattern is too intricate; a length is better given in brackets";

/// The first state is the start.
pub(super) struct Automaton {
    pub(super) states: Vec<State>,
}

pub(super) struct State {
    pub(super) accepts: bool,
    /// The next state for each letter of the alphabet, if it has one.
    pub(super) next: Vec<Option<u16>>,
    /// The different states among those.
    pub(super) targets: Vec<u16>,
}

impl Automaton {
    /// Whatever the pattern allows, no string starts or ends with a space, since readers drop those.
    pub(super) fn of(pattern: &str, alphabet: &[u8]) -> Result<Self, String> {
        let dfa = compile(pattern)?;
        let config = start::Config::new().anchored(Anchored::Yes);
        let start = dfa.start_state(&config).map_err(|error| error.to_string())?;
        let mut found = vec![(start, Last::Nothing)];
        let mut numbers = HashMap::new();
        let mut states = Vec::new();
        while let Some(&(from, last)) = found.get(states.len()) {
            if found.len() > MAX_STATES {
                return Err(TOO_INTRICATE.to_owned());
            }
            let step = |&letter: &u8| {
                let to = dfa.next_state(from, letter);
                if dfa.is_dead_state(to) || letter == b' ' && last == Last::Nothing {
                    return None;
                }
                let to = (to, if letter == b' ' { Last::Space } else { Last::Letter });
                Some(*numbers.entry(to).or_insert_with(|| {
                    found.push(to);
                    (found.len() - 1) as u16
                }))
            };
            let next = alphabet.iter().map(step).collect();
            let accepts = last != Last::Space && dfa.is_match_state(dfa.next_eoi_state(from));
            states.push(State { accepts, next, targets: Vec::new() });
        }
        Self { states }.trimmed()
    }

    /// Drops every step after which no string can be accepted.
    fn trimmed(mut self) -> Result<Self, String> {
        let mut sources = vec![Vec::new(); self.states.len()];
        for (from, state) in self.states.iter().enumerate() {
            state.next.iter().flatten().for_each(|&to| sources[usize::from(to)].push(from));
        }
        let mut is_live = vec![false; self.states.len()];
        let mut waiting: Vec<usize> = (0..self.states.len()).filter(|&id| self.states[id].accepts).collect();
        while let Some(id) = waiting.pop() {
            if !std::mem::replace(&mut is_live[id], true) {
                waiting.extend(&sources[id]);
            }
        }
        for state in &mut self.states {
            state.next.iter_mut().for_each(|next| *next = next.filter(|&to| is_live[usize::from(to)]));
            for &to in state.next.iter().flatten() {
                if !state.targets.contains(&to) {
                    state.targets.push(to);
                }
            }
        }
        if self.states[0].targets.is_empty() {
            return Err("no word of these characters matches this pattern".to_owned());
        }
        Ok(self)
    }

    pub(super) fn step(&self, state: usize, letter: usize) -> Option<usize> {
        self.states[state].next.get(letter).copied().flatten().map(usize::from)
    }
}

/// The character that was read last.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Last {
    Nothing,
    Space,
    Letter,
}

fn compile(pattern: &str) -> Result<dense::DFA<Vec<u32>>, String> {
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .dfa_size_limit(Some(MAX_COMPILER_BYTES))
        .determinize_size_limit(Some(MAX_COMPILER_BYTES));
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    let nfa = thompson::Config::new().utf8(false).nfa_size_limit(Some(MAX_COMPILER_BYTES));
    dense::Builder::new().configure(config).syntax(syntax).thompson(nfa).build(pattern).map_err(|error| {
        // The innermost cause draws the pattern first, and names the fault on its last line.
        let innermost = std::iter::successors(Some(&error as &dyn Error), |&error| error.source()).last();
        let message = innermost.map(ToString::to_string).unwrap_or_default();
        match message.rsplit_once("error: ") {
            Some((_, fault)) => format!("this pattern cannot be read: {fault}"),
            None => TOO_INTRICATE.to_owned(),
        }
    })
}
