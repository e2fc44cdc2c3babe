//! The random source of the search for an input. Its numbers are the same on every machine.

use crate::model::mix::mix;

pub(super) struct Dice {
    seed: u64,
    thrown: u64,
}

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, thrown: 0 }
    }

    pub(super) fn word(&mut self) -> u64 {
        self.thrown += 1;
        mix(self.seed, self.thrown)
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        (self.word() % count.max(1) as u64) as usize
    }

    pub(super) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Below `count`, and each number half as likely as the one before.
    pub(super) fn mostly_low(&mut self, count: usize) -> usize {
        self.word().trailing_zeros() as usize % count.max(1)
    }

    /// From 1 to `most`, with every number of bits as likely as any other.
    pub(super) fn scattered(&mut self, most: u64) -> u64 {
        let most = most.max(1);
        let least = 1 << self.below(most.ilog2() as usize + 1);
        (least + self.word() % least).min(most)
    }

    /// Both ends are included. They are at most 2^64 apart.
    pub(super) fn between(&mut self, low: i128, high: i128) -> i128 {
        low + i128::from(self.word()) % (high - low + 1).max(1)
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }

    pub(super) fn pick<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        choices.get(self.below(choices.len()))
    }

    pub(super) fn weighted<T: Copy>(&mut self, choices: &[(T, usize)]) -> T {
        let mut left = self.below(choices.iter().map(|(_, weight)| weight).sum());
        for &(choice, weight) in choices {
            if left < weight {
                return choice;
            }
            left -= weight;
        }
        choices[0].0
    }
}
