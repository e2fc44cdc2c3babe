//! A program that is seeded with the time of day repeats itself for a whole second, so it must be tried in others.

use std::time::{Duration, SystemTime};

use crate::model::error::Result;
use crate::run::{Solver, Worker};

/// A program that is right every other second stays wrong for this many more only once in sixteen times.
const SECONDS_FOR_A_SUSPECT: u32 = 4;
/// For a program whose text is not known.
const SECONDS_FOR_A_STRANGER: u32 = 1;
/// How programs ask for the time in seconds. A finer clock shows itself in any two runs.
const CLOCK_WORDS: [&str; 14] = [
    "time(",
    "time (",
    "Time(",
    "timeofday",
    "timespec",
    "timestamp",
    "system_clock",
    "seconds",
    "Seconds",
    "Millis",
    "as_secs",
    "Date",
    "date",
    "Unix(",
];
/// `time` reads a coarse clock, which turns a few milliseconds late.
const CLOCK_LAG: Duration = Duration::from_millis(20);

/// In how many further seconds a solver should be run, before it is taken to repeat itself.
pub(super) fn seconds_to_try(solver: &Solver) -> u32 {
    let Some(program) = solver.as_program() else { return 0 };
    let files = program.needed_files.iter().filter_map(|path| std::fs::read(path).ok());
    let command_line = program.is_command.then(|| solver.name.clone().into_bytes());
    if files.chain(command_line).any(|text| names_a_clock(&String::from_utf8_lossy(&text))) {
        SECONDS_FOR_A_SUSPECT
    } else if program.source.is_none() {
        SECONDS_FOR_A_STRANGER
    } else {
        0
    }
}

fn names_a_clock(text: &str) -> bool {
    let names = |word: &str| {
        // `update` and `validate` are no dates.
        let is_part_of_a_word = |place: usize| word == "date" && text[..place].ends_with(char::is_alphabetic);
        text.match_indices(word).any(|(place, _)| !is_part_of_a_word(place))
    };
    CLOCK_WORDS.into_iter().any(names)
}

pub(super) fn wait_for_the_next_second(worker: &Worker) -> Result<()> {
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    worker.sleep(Duration::from_secs(now.as_secs() + 1) + CLOCK_LAG - now)
}

#[cfg(test)]
mod tests {
    use super::names_a_clock;

    #[test]
    fn the_usual_ways_to_seed_by_the_clock_are_known() {
        for text in [
            "srand(time(0));",
            "random.seed(int(time.time()))",
            "new Random(System.currentTimeMillis() / 1000)",
            "Math.floor(Date.now() / 1000)",
            "now.duration_since(UNIX_EPOCH).unwrap().as_secs()",
            "rand.Seed(time.Now().Unix())",
            "seed=$(date +%s)",
        ] {
            assert!(names_a_clock(text), "{text}");
        }
        assert!(!names_a_clock("int time = 0; void update(int candidate) { time++; }"));
    }
}
