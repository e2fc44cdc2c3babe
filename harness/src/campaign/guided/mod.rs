//! The search learns: it keeps the inputs that gave a new kind of answer or amount of work, and changes them.
//!
//! Guided cases are extra. They come in batches, at fixed places among the generated ones.

mod guide;
mod probe;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(super) use guide::{Guidance, Guide, Kept};
use probe::{Probed, Prober};

use super::Campaign;
use super::progress::{Search, TICK};
use super::suspects::Suspect;
use crate::judge::Origin;
use crate::model::error::Result;
use crate::model::finding::Technique;
use crate::model::mix::mix;
use crate::run::{Call, Step, Worker};

/// All workers wait for the slowest case before a batch, so the stretches between batches grow with the run.
const LEAST_STRETCH: u64 = 400;
const MOST_STRETCH: u64 = 1 << 16;
const STRETCH_DIVISOR: u64 = 4;
/// A batch has a probe for this many of its stretch's cases that the guide was offered. A probe is about seven cases.
const CASES_PER_PROBE: u64 = 14;
/// Counts bound a batch, so that the clock has no say in what is learnt. Only where guided cases are far dearer than
/// generated ones is it cut short, at this share of the time.
const MOST_PERCENT_OF_TIME: u32 = 45;

/// When the next batch is due.
pub(super) struct Batches {
    /// Among this shard's own cases.
    next_place: u64,
    /// How many cases the guides have been offered since the last batch.
    pub(super) offered: u64,
    /// What batches have taken since this process began.
    time: Duration,
}

impl Batches {
    pub(super) fn after(position: u64) -> Self {
        let mut batches = Self { next_place: 0, offered: 0, time: Duration::ZERO };
        while batches.next_place <= position {
            batches.advance();
        }
        batches
    }

    fn advance(&mut self) {
        self.next_place += (self.next_place / STRETCH_DIVISOR).clamp(LEAST_STRETCH, MOST_STRETCH);
    }

    pub(super) fn next_place(&self) -> u64 {
        self.next_place
    }
}

/// Why the workers stopped going through a batch.
enum Stop {
    End,
    Failed { probe: u64, technique: Technique, suspects: Vec<Suspect> },
    Hung { target: usize, call: Call },
}

impl Campaign<'_> {
    pub(super) fn guide_if_due(&mut self, search: &mut Search) -> Result<()> {
        let position = self.recorder.state.position();
        let Some(batches) = search.batches.as_mut().filter(|batches| batches.next_place <= position) else {
            return Ok(());
        };
        let probes = std::mem::take(&mut batches.offered) / CASES_PER_PROBE;
        batches.advance();
        let schedules = &search.work.schedules;
        let varied: Vec<usize> =
            (0..schedules.len()).filter(|&place| schedules[place].is_described()).collect();
        let mut first = 0;
        while first < probes && search.goes_on(&self.recorder.state) {
            match self.probe_until_failure(search, &varied, first..probes)? {
                Stop::Failed { probe, technique, suspects } => {
                    self.look_at_guided(search, technique, &suspects)?;
                    first = probe + 1;
                }
                Stop::Hung { target, call } => {
                    search.has_lost_a_worker = true;
                    return self.end_on_hang_in_batch(target, &call);
                }
                Stop::End => break,
            }
        }
        self.recorder.save_guides_if_due()
    }

    /// The probes of a batch take the schedules in turn.
    fn probe_until_failure(
        &mut self,
        search: &mut Search,
        schedules: &[usize],
        probes: std::ops::Range<u64>,
    ) -> Result<Stop> {
        let state = &mut self.recorder.state;
        let targets: Vec<usize> =
            schedules.iter().map(|&place| search.work.schedules[place].target).collect();
        let Some(Batches { time: earlier, .. }) = &search.batches else { return Ok(Stop::End) };
        let earlier = *earlier;
        let is_cut_short = Arc::new(AtomicBool::new(false));
        let mut probers = Vec::new();
        for (&schedule, &target) in schedules.iter().zip(&targets) {
            probers.push(Prober {
                work: Arc::clone(&search.work),
                schedule,
                guide: state.guide_of(target).clone(),
                groups: state.groups.clone(),
                clues: Arc::clone(&self.targets[target].clues),
                is_cut_short: Arc::clone(&is_cut_short),
            });
        }
        let batch_key = mix(search.plan.seed.value(), search.next_number(state));
        let job = move |worker: &mut Worker, probe: u64| {
            probers[probe as usize % probers.len()].run(worker, mix(batch_key, probe))
        };
        let start = Instant::now();
        let mut stop = Stop::End;
        let mut awaited = probes.start;
        search.charged_until = start;
        let mut stream = self.pool.stream(probes, job, |probed: &Probed| probed.failed.is_some());
        while let Some(step) = stream.next() {
            let state = &mut self.recorder.state;
            match step? {
                Step::Done(probe, Probed { cases, passed, failed }) => {
                    state.guided += cases;
                    let guide = state.guide_of(targets[probe as usize % targets.len()]);
                    for (input, guidance) in passed {
                        guide.offer(guidance, || Kept::Text(Arc::clone(&input)));
                    }
                    awaited = probe + 1;
                    if let Some((technique, suspects)) = failed {
                        stop = Stop::Failed { probe, technique, suspects };
                    }
                }
                Step::Hung(call) => {
                    return Ok(Stop::Hung { target: targets[awaited as usize % targets.len()], call });
                }
                Step::Waiting => {}
            }
            if search.charged_until.elapsed() >= TICK {
                search.tick(&mut self.recorder)?;
            }
            if !search.has_time(&self.recorder.state)
                || earlier + start.elapsed() > search.searched * MOST_PERCENT_OF_TIME / 100
            {
                stream.close();
                is_cut_short.store(true, Relaxed);
            }
        }
        search.charge(&mut self.recorder.state, Duration::MAX);
        search.batches.iter_mut().for_each(|batches| batches.time += start.elapsed());
        Ok(stop)
    }

    /// No seed gives the input again, so a confirmed one is kept as it is before it is shrunk.
    fn look_at_guided(
        &mut self,
        search: &mut Search,
        technique: Technique,
        suspects: &[Suspect],
    ) -> Result<()> {
        let mut held = Vec::new();
        for suspect in suspects {
            let corpus = self.targets[suspect.entrant.target].corpus.clone();
            let origin = Origin::Guided { file: corpus.place_of_guided(&suspect.input), technique };
            let confirmed = self.confirm_undisputed(search, suspect, &origin);
            // A warning of an unconfirmed failure names the file too.
            corpus.keep_guided(&suspect.input)?;
            if let Some(confirmed) = confirmed? {
                self.recorder.state.groups.get_or_add(suspect.entrant, &confirmed.example.failure.kind);
                held.push(self.hold(self.found(suspect.entrant, origin, confirmed)));
            }
        }
        search.jobs = self.pool.jobs() as u32;
        if held.is_empty() {
            search.charge(&mut self.recorder.state, Duration::MAX);
        }
        self.finish_all(held)
    }
}
