//! Shares a search's time, so that no size, family or value eats it.
//!
//! Small cases are the base, and every dearer kind of work may take a fixed multiple of their time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What any kind of work may take beyond its share, for starting its programs and for its first try.
const HEAD_START: Duration = Duration::from_secs(1);
/// A source or a family is held back once its cases are this many times as dear as the cheaper ones',
const DEAR_FACTOR: u32 = 4;
/// and it has had this many times their time.
const MOST_TIMES_THE_OTHERS: u32 = 2;
/// Beside a description, a derived source adds little, and gets this share of the description's time.
const DERIVED_PERCENT: u32 = 15;
/// At this cost of a small case, a default run has fewer than two thousand.
const SLOW_START: Duration = Duration::from_millis(30);

/// Cases of about one size.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::campaign) enum Lane {
    #[default]
    Small,
    Middle,
    Large,
    Full,
}

const LANES: usize = Lane::Full as usize + 1;

/// A kind of work with a share of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::campaign) enum Account {
    Cases(Lane),
    /// Small cases on which a solution is slow, through a value.
    SlowValues,
    /// Answers that take the reference far longer than the solution, up to a blink and beyond.
    DearAnswers,
    DearestAnswers,
    /// Waiting for an answer that was expected, and did not come.
    LostAnswers,
    /// Asking for one that is not expected, since the forecast may be wrong.
    UnlikelyAnswers,
    /// The same, for an input with fewer values than any whose answer was lost.
    SimplerAnswers,
    /// Sanitized runs of cases that are no large ones without an answer. Those are part of their lane.
    Sanitizers,
    /// Showing a sample of an exact description's draws to the validators.
    Validators,
}

impl Account {
    const COUNT: usize = LANES + 8;

    fn head_start(self) -> Duration {
        // A sanitized run of a small case needs no warming up, and a short search must stay quick.
        if self == Self::Sanitizers { HEAD_START / 10 } else { HEAD_START }
    }

    /// Its place among the accounts, and its share in percent of the small cases' time.
    fn row(self) -> (usize, u32) {
        match self {
            Self::Cases(Lane::Small) => (0, 100),
            Self::Cases(Lane::Middle) => (1, 25),
            Self::Cases(Lane::Large) => (2, 20),
            // Every family needs a few of these, and each costs as much as a thousand small ones.
            Self::Cases(Lane::Full) => (3, 100),
            Self::SlowValues => (4, 40),
            Self::DearAnswers => (5, 30),
            Self::DearestAnswers => (6, 30),
            Self::LostAnswers => (7, 20),
            Self::UnlikelyAnswers => (8, 5),
            Self::Sanitizers => (9, 6),
            Self::Validators => (10, 6),
            Self::SimplerAnswers => (11, 15),
        }
    }
}

/// Whose turn a case is.
#[derive(Clone, Copy)]
pub(in crate::campaign) struct Slot {
    pub(in crate::campaign) schedule: usize,
    pub(in crate::campaign) family: usize,
    pub(in crate::campaign) lane: Lane,
}

pub(in crate::campaign) struct Shares(Mutex<Ledger>);

struct Ledger {
    spent: [Duration; Account::COUNT],
    has_larger_cases: bool,
    /// For each schedule, the description's that it stands beside, if it is derived and there is one.
    leaders: Vec<Option<usize>>,
    /// By lane and schedule.
    schedules: [Vec<Usage>; LANES],
    /// By lane, schedule and family.
    families: [Vec<Vec<Usage>>; LANES],
}

#[derive(Clone, Copy, Default)]
struct Usage {
    /// With those that it gave up for being dear.
    turns: u64,
    cases: u64,
    time: Duration,
}

impl Usage {
    fn mean(&self) -> Duration {
        self.time.div_f64(self.cases.max(1) as f64)
    }
}

/// Whether one of several has had far more time than the cheaper of the others, and for dear cases.
fn eats_the_time(all: &[Usage], own: usize) -> bool {
    if all[own].time <= HEAD_START {
        return false;
    }
    let others = all.iter().enumerate().filter(|&(place, other)| place != own && other.cases > 0);
    let mut others: Vec<Usage> = others.map(|(_, &other)| other).collect();
    others.sort_by_key(Usage::mean);
    // The cheapest may do next to nothing, and the median may be dear itself.
    others.get(others.len() / 4).is_some_and(|cheap| {
        all[own].mean() > DEAR_FACTOR * cheap.mean()
            && all[own].time > MOST_TIMES_THE_OTHERS * cheap.time + HEAD_START
    })
}

impl Ledger {
    fn spent(&self, account: Account) -> Duration {
        self.spent[account.row().0]
    }

    fn allowed(&self, account: Account) -> Duration {
        self.spent(Account::Cases(Lane::Small)) * account.row().1 / 100 + account.head_start()
    }

    /// Where a program is slow to start, a small case costs as much as a large one and shows less. The run could end
    /// before sizes have risen, so small cases wait until the others have had as much time, or as many runs.
    fn is_short_of_larger_cases(&self) -> bool {
        let total = |lanes: &[Vec<Usage>]| {
            let add = |sum: Usage, usage: &Usage| Usage {
                cases: sum.cases + usage.cases,
                time: sum.time + usage.time,
                ..sum
            };
            lanes.iter().flatten().fold(Usage::default(), add)
        };
        let (small, larger) = self.schedules.split_at(1);
        let (small, larger) = (total(small), total(larger));
        let is_slow_to_start = small.time > 2 * HEAD_START && small.mean() > SLOW_START;
        self.has_larger_cases && is_slow_to_start && larger.time < small.time && larger.cases < small.cases
    }

    fn has_outrun_its_leader(&self, schedule: usize, lane: Lane) -> bool {
        let usages = &self.schedules[lane as usize];
        // A description that gives no case in this lane holds nobody back.
        let leader = self.leaders[schedule].map(|leader| usages[leader]).filter(|leader| leader.cases > 0);
        leader.is_some_and(|leader| usages[schedule].time > leader.time * DERIVED_PERCENT / 100 + HEAD_START)
    }

    fn admits(&mut self, Slot { schedule, family, lane }: Slot) -> bool {
        if lane == Lane::Small && self.is_short_of_larger_cases() {
            return false;
        }
        let account = Account::Cases(lane);
        if self.spent(account) > self.allowed(account) {
            return false;
        }
        if self.has_outrun_its_leader(schedule, lane) {
            return false;
        }
        // Where time is left over, nobody need wait for another.
        let is_contested = lane == Lane::Small || 2 * self.spent(account) > self.allowed(account);
        let families = &mut self.families[lane as usize][schedule];
        // Most dear cases are passed over, so their order alone would leave some families without any.
        let is_ahead =
            lane != Lane::Small && families.iter().any(|other| other.turns < families[family].turns);
        if is_contested && (is_ahead || eats_the_time(&self.schedules[lane as usize], schedule)) {
            return false;
        }
        families[family].turns += 1;
        !is_contested || !eats_the_time(families, family)
    }
}

impl Shares {
    /// For each family of each schedule, the round of its first case in the lanes above the small one, if it has any.
    pub(in crate::campaign) fn new(first_rounds: &[Vec<Option<u64>>]) -> Self {
        let usage = |round: &Option<u64>| Usage { turns: round.unwrap_or(u64::MAX / 2), ..Usage::default() };
        let families: Vec<Vec<Usage>> =
            first_rounds.iter().map(|own| own.iter().map(usage).collect()).collect();
        Self(Mutex::new(Ledger {
            spent: [Duration::ZERO; Account::COUNT],
            has_larger_cases: first_rounds.iter().flatten().any(Option::is_some),
            leaders: vec![None; first_rounds.len()],
            schedules: std::array::from_fn(|_| vec![Usage::default(); first_rounds.len()]),
            families: std::array::from_fn(|_| families.clone()),
        }))
    }

    /// From now on, the derived schedule gets only a share of the described one's time.
    pub(in crate::campaign) fn put_behind(&self, derived: usize, described: usize) {
        self.ledger().leaders[derived] = Some(described);
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a case is to run.
    pub(in crate::campaign) fn admits(&self, slot: Slot) -> bool {
        self.ledger().admits(slot)
    }

    pub(in crate::campaign) fn has_credit(&self, account: Account) -> bool {
        let ledger = self.ledger();
        ledger.spent(account) <= ledger.allowed(account)
    }

    pub(in crate::campaign) fn charge(&self, account: Account, time: Duration) {
        self.ledger().spent[account.row().0] += time;
    }

    pub(in crate::campaign) fn charge_case(&self, Slot { schedule, family, lane }: Slot, time: Duration) {
        let ledger = &mut *self.ledger();
        ledger.spent[Account::Cases(lane).row().0] += time;
        let lane = lane as usize;
        for usage in [&mut ledger.schedules[lane][schedule], &mut ledger.families[lane][schedule][family]] {
            usage.cases += 1;
            usage.time += time;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Duration, Lane, Shares, Slot};

    /// Offers the slots in turn for a minute, and gives the milliseconds that each has had.
    fn play(shares: &Shares, slots: &[(usize, usize, Lane, u64)]) -> Vec<u64> {
        let mut had = vec![0; slots.len()];
        while had.iter().sum::<u64>() < 60_000 {
            for (&(schedule, family, lane, milliseconds), had) in slots.iter().zip(&mut had) {
                let slot = Slot { schedule, family, lane };
                if shares.admits(slot) {
                    shares.charge_case(slot, Duration::from_millis(milliseconds));
                    *had += milliseconds;
                }
            }
        }
        had
    }

    #[test]
    fn full_size_gets_as_much_time_as_small_cases_and_each_family_its_turn() {
        let shares = Shares::new(&[vec![Some(0); 3]]);
        let slots = [
            (0, 0, Lane::Small, 1),
            (0, 0, Lane::Full, 300),
            (0, 1, Lane::Full, 300),
            (0, 2, Lane::Full, 300),
        ];
        let had = play(&shares, &slots);
        assert!((29_000..30_000).contains(&had[0]), "{had:?}");
        assert!(had[1..].iter().all(|time| (9_900..10_600).contains(time)), "{had:?}");
    }

    #[test]
    fn where_every_case_is_slow_small_ones_leave_time_for_the_rest() {
        let mut slots = vec![(0, 0, Lane::Small, 200); 30];
        slots.push((0, 0, Lane::Full, 300));
        let had = play(&Shares::new(&[vec![Some(0)]]), &slots);
        assert!((29_000..31_000).contains(&had[30]), "{had:?}");
    }

    #[test]
    fn a_derived_source_beside_a_description_gets_little_of_the_time() {
        let shares = Shares::new(&[vec![None], vec![None]]);
        shares.put_behind(1, 0);
        let had = play(&shares, &[(0, 0, Lane::Small, 10), (1, 0, Lane::Small, 30)]);
        assert!((8_000..9_000).contains(&had[1]), "{had:?}");
    }

    #[test]
    fn a_dear_source_or_family_waits_for_the_cheap_ones() {
        for dear in [(1, 0, Lane::Small, 500), (0, 1, Lane::Small, 500)] {
            let had = play(&Shares::new(&[vec![None; 2], vec![None]]), &[(0, 0, Lane::Small, 1), dear]);
            assert!((19_000..20_000).contains(&had[0]), "{had:?}");
        }
    }
}
