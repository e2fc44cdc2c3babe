//! The families that aim at a kind of fault. They fill the fields that suit them, and leave the rest to a plain draw.

mod offer;
mod roles;
mod sizes;
mod source;
mod sums;

use self::roles::Roles;
use self::source::AimedDraw;
use super::families::{MIXED, Theme, Trend};
use super::source::Draw;
use crate::format::model::{FieldId, Format};
use crate::format::parsed::ParsedInput;
use crate::format::walk::{Walked, walk};
use crate::patterns::{Keys, Pattern};
use crate::rng::Rng;
use crate::{Attack, CaseSeed, Clues, Family, Kind, Load};

/// After so many tries, the aim is taken to be at odds with a condition.
const TRIES_WITH_AIM: usize = 6;

const LIMITS: Attack = Attack {
    target: "code that was not written for the limits: narrow integers, short arrays, a loop over every range",
    mend: "work out the greatest sum, index and number of steps from the bounds",
};
const COST_PER_TEST: Attack = Attack {
    target: "work for each test that does not shrink with the test, such as clearing a whole table",
    mend: "clear or allocate only as much as the test uses",
};
const ONE_LARGE_TEST: Attack = Attack {
    target: "code that counts on the total being spread over many tests",
    mend: "size the arrays and the algorithm for one test that takes the whole bound",
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Pattern(Pattern),
    Maximum,
    ManyTests,
    SingleTest,
}

impl Aim {
    fn family(self) -> Family {
        let attacking = |name, about, attack| Family {
            attack: Some(attack),
            is_aimed: true,
            ..Family::new(name, about, Kind::Shaped)
        };
        match self {
            Self::Pattern(pattern) => pattern.family(),
            Self::Maximum => {
                attacking("maximum", "every number at its greatest, every range at its widest", LIMITS)
            }
            Self::ManyTests => attacking("many", "as many tiny tests as there may be", COST_PER_TEST),
            Self::SingleTest => attacking("single", "one test that is as large as it may be", ONE_LARGE_TEST),
        }
    }

    fn is_attack(self) -> bool {
        !matches!(self, Self::Pattern(pattern) if pattern.attack().is_none())
    }
}

/// The aimed families of one description.
pub(in crate::format) struct Aims {
    roles: Roles,
    offered: Vec<Aim>,
    clues: Clues,
}

impl Aims {
    pub(in crate::format) fn new(format: &Format, clues: Clues) -> Self {
        let roles = Roles::of(format);
        let all =
            Pattern::ALL.map(Aim::Pattern).into_iter().chain([Aim::Maximum, Aim::ManyTests, Aim::SingleTest]);
        let offered = all.filter(|&aim| offer::applies(format, &roles, &clues, aim)).collect();
        Self { roles, offered, clues }
    }

    pub(in crate::format) fn families(&self) -> impl Iterator<Item = Family> {
        self.offered.iter().map(|aim| aim.family())
    }

    /// Of the field that has the most room for colliding keys, at this SIZE.
    pub(in crate::format) fn keys(&self, format: &Format, size: u32) -> Option<Keys> {
        let keys = |id: FieldId| {
            let [low, high] = self.roles.extents[id];
            let [least, most] = self.roles.run(format, &format.fields[id]);
            let count = most.min(size.into()).max(least);
            Keys { count: count as usize, width: high.abs_diff(if high > 0 { low.max(0) } else { low }) }
        };
        let fields =
            (0..format.fields.len()).filter(|&id| offer::fills(format, &self.roles, Pattern::Collisions, id));
        fields.map(keys).max_by_key(|keys| (keys.count, keys.width))
    }

    /// Nothing, if the seed's family is none of these.
    pub(in crate::format) fn generate(
        &self,
        format: &Format,
        seed: &CaseSeed,
    ) -> Option<Walked<ParsedInput>> {
        let aim = *self.offered.iter().find(|aim| aim.family().name == seed.family)?;
        let rng = &mut Rng::for_seed(seed);
        let load = Load::of(seed.n);
        let mut cap = seed.size as usize;
        let mut work = 0;
        for _ in 0..TRIES_WITH_AIM {
            let plain = Draw::new(format, rng, Theme::Values(Trend::Independent), cap, load, work);
            let mut draw = AimedDraw::new(plain, aim, self, seed.n);
            let walked = walk(format, &mut draw);
            work = draw.plain.work;
            match walked {
                Ok(parsed) if aim == Aim::Pattern(Pattern::Sums) => {
                    return Some(Ok(sums::planted(format, &self.roles, rng, parsed)));
                }
                Ok(parsed) => return Some(Ok(parsed)),
                Err(fault) if fault.too_large => cap = (cap.min(draw.plain.greatest_size) / 2).max(1),
                Err(_) => {}
            }
        }
        Some(super::generate(format, MIXED, cap as u32, load, rng))
    }
}
