//! Learns which inputs a program is slow on, from its times so far.
//!
//! A slow run is blamed on those measures of its input that the fewest quick runs have reached. An input is expected
//! to take the most that any of its measures has been blamed for, on average.

use std::time::Duration;

use super::Extent;

/// Below this, a time is mostly the noise of starting.
const LEAST_SLOW_TIME: Duration = Duration::from_millis(4);
/// A run is slow from this many times the quickest one.
const SLOW_FACTOR: u32 = 4;
/// An exponential time differs from each number to the next, so small ones have a step each. Later steps double.
const EXACT_BELOW: u64 = 32;
const STEPS: usize = (EXACT_BELOW as u32 + u64::BITS - EXACT_BELOW.ilog2()) as usize;

#[derive(Default)]
pub(in crate::campaign) struct Forecast {
    quickest: Option<Duration>,
    /// One for each measure, and then one of bytes for each family, since shapes differ in cost.
    scales: Vec<Scale>,
}

#[derive(Clone)]
struct Scale([Step; STEPS]);

#[derive(Clone, Copy, Default)]
struct Step {
    /// The quick runs at this step or above.
    quick: u64,
    /// The slow runs that were blamed on it.
    slow: u64,
    slow_time: Duration,
}

fn step_of(value: u64) -> usize {
    if value < EXACT_BELOW {
        value as usize
    } else {
        (EXACT_BELOW as u32 + value.ilog2() - EXACT_BELOW.ilog2()) as usize
    }
}

impl Step {
    fn mean(&self) -> Duration {
        self.slow_time.div_f64((self.quick + self.slow).max(1) as f64)
    }
}

impl Scale {
    /// A step that has had runs speaks for those above it. Time grows at least in step with the bytes.
    fn expected(&self, step: usize, counts_bytes: bool) -> Duration {
        let blamed = self.0[..=step].iter().enumerate().filter(|(_, known)| known.slow > 0);
        let worst = blamed.clone().map(|(_, known)| known.mean()).max().unwrap_or_default();
        let is_beyond_all_runs = self.0[step..].iter().all(|known| known.quick + known.slow == 0);
        match blamed.clone().next_back() {
            Some((highest, known))
                if counts_bytes && is_beyond_all_runs && highest >= EXACT_BELOW as usize =>
            {
                worst.max(known.mean().saturating_mul(2_u32.saturating_pow((step - highest) as u32)))
            }
            _ => worst,
        }
    }
}

impl Forecast {
    /// The time from which a run counts as slow.
    pub(in crate::campaign) fn slow_from(&self) -> Duration {
        LEAST_SLOW_TIME.max(SLOW_FACTOR * self.quickest.unwrap_or_default())
    }

    /// Each scale that the input lies on, with its step there.
    fn places(extent: &Extent, family: usize) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let measures = extent.measures();
        let own = (Extent::MEASURES + family, measures[Extent::BYTES]);
        measures.into_iter().enumerate().chain([own]).map(|(scale, value)| (scale, step_of(value)))
    }

    /// For a run that ended by itself.
    pub(in crate::campaign) fn note(&mut self, extent: &Extent, family: usize, time: Duration) {
        self.quickest = Some(self.quickest.map_or(time, |quickest| quickest.min(time)));
        self.note_guess(extent, family, time);
    }

    /// For a run that was stopped, with what it might have taken.
    pub(in crate::campaign) fn note_guess(&mut self, extent: &Extent, family: usize, time: Duration) {
        let scales = self.scales.len().max(Extent::MEASURES + family + 1);
        self.scales.resize(scales, Scale([Step::default(); STEPS]));
        let places = Self::places(extent, family);
        if time < self.slow_from() {
            for (scale, step) in places {
                self.scales[scale].0[..=step].iter_mut().for_each(|reached| reached.quick += 1);
            }
            return;
        }
        let quick_runs = |scales: &[Scale], (scale, step): (usize, usize)| scales[scale].0[step].quick;
        // A family always has fewer runs than all have together, so it must not hide the measures.
        let fewest = places.clone().take(Extent::MEASURES).map(|place| quick_runs(&self.scales, place)).min();
        for (scale, step) in places {
            if Some(quick_runs(&self.scales, (scale, step))) <= fewest {
                let blamed = &mut self.scales[scale].0[step];
                blamed.slow += 1;
                blamed.slow_time += time;
            }
        }
    }

    /// Nothing, if it is expected to be quick.
    pub(in crate::campaign) fn slow_time(&self, extent: &Extent, family: usize) -> Option<Duration> {
        let expected = |(scale, step): (usize, usize)| {
            Some(self.scales.get(scale)?.expected(step, scale == Extent::BYTES))
        };
        Self::places(extent, family).filter_map(expected).max().filter(|&time| time >= self.slow_from())
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Extent, Forecast};

    fn forecast(runs: &[(&str, u64)]) -> Forecast {
        let mut forecast = Forecast::default();
        for &(input, milliseconds) in runs {
            forecast.note(&Extent::of_text(input), 0, Duration::from_millis(milliseconds));
        }
        forecast
    }

    fn milliseconds(forecast: &Forecast, input: &str) -> Option<u128> {
        forecast.slow_time(&Extent::of_text(input), 1).map(|time| time.as_millis())
    }

    #[test]
    fn the_value_that_makes_a_run_slow_is_told_from_one_that_does_not() {
        let forecast = forecast(&[("5 7", 1), ("9 900000000000", 1), ("3000000 4", 800)]);
        assert_eq!(milliseconds(&forecast, "90000000 2"), Some(800));
        assert_eq!(milliseconds(&forecast, "8 3000000"), None);
    }

    #[test]
    fn a_program_that_is_always_slow_is_slow_on_nothing_in_particular() {
        let forecast = forecast(&[("5", 900), ("700", 1100), ("2", 950)]);
        assert_eq!(milliseconds(&forecast, "800"), None);
    }

    #[test]
    fn a_far_longer_input_than_any_so_far_takes_that_much_longer() {
        let forecast = forecast(&[("a", 1), (&"a".repeat(1024), 10)]);
        assert_eq!(milliseconds(&forecast, &"a".repeat(64 * 1024)), Some(640));
    }
}
