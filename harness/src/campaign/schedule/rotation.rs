//! The order in which a run's schedules take turns.

use super::Schedule;

/// A description has every family that a derived source has, and its cases cost less. So it gets this many turns.
const TURNS_OF_A_DESCRIPTION: u64 = 4;

pub(in crate::campaign) struct Rotation(Vec<Seat>);

#[derive(Clone, Copy)]
struct Seat {
    schedule: usize,
    /// How many seats the schedule has, and how many of them come before this one.
    seats: u64,
    earlier: u64,
}

impl Rotation {
    pub(in crate::campaign) fn of(schedules: &[Schedule]) -> Self {
        let has_derived = schedules.iter().any(Schedule::is_derived);
        let seats_of = |(schedule, own): (usize, &Schedule)| {
            let seats = if has_derived && own.is_described() { TURNS_OF_A_DESCRIPTION } else { 1 };
            (0..seats).map(move |earlier| Seat { schedule, seats, earlier })
        };
        Self(schedules.iter().enumerate().flat_map(seats_of).collect())
    }

    /// For a run's case, its schedule's place and its number in that schedule.
    pub(in crate::campaign) fn seat(&self, number: u64) -> (usize, u64) {
        let length = self.0.len() as u64;
        let Seat { schedule, seats, earlier } = self.0[(number % length) as usize];
        (schedule, number / length * seats + earlier)
    }
}
