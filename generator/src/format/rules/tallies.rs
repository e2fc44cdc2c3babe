//! Counts the indices at which a condition holds, and makes it hold at more of them or at fewer.

use super::Tally;
use super::elements::{Sweep, each_index, holds, meet};
use super::scene::Scene;
use crate::format::expr::{Expr, Op};

/// A change can reach other indices than its own, or fail, so the count is taken again.
const MAX_SWEEPS: usize = 6;

impl Tally {
    /// At how many indices the condition holds, and at how many it does not.
    fn count(&self, scene: &mut Scene) -> Option<(i128, i128)> {
        let (mut met, mut unmet) = (0, 0);
        each_index(scene, &self.of.indices, Sweep::Forward, &mut |scene| {
            *if self.of.condition.eval(scene)? != 0 { &mut met } else { &mut unmet } += 1;
            Some(())
        })?;
        Some((met, unmet))
    }

    /// The allowed count that is nearest to this one.
    fn nearest(&self, scene: &Scene, count: i128) -> Option<i128> {
        let least = self.least.as_ref().map_or(Some(0), |least| least.eval(scene))?;
        let most = self.most.as_ref().map_or(Some(i128::MAX), |most| most.eval(scene))?;
        Some(count.max(least).min(most))
    }

    pub(super) fn breach(&self, scene: &mut Scene) -> Option<String> {
        let Some((count, _)) = self.count(scene) else {
            return Some(": an index is out of range, or there is no result".to_owned());
        };
        (self.nearest(scene, count) != Some(count)).then(|| format!(": the count is {count}"))
    }

    pub(super) fn build(&self, scene: &mut Scene) -> Option<()> {
        let opposite = negation(&self.of.condition);
        for _ in 0..MAX_SWEEPS {
            let (met, unmet) = self.count(scene)?;
            let wanted = self.nearest(scene, met)?;
            if wanted == met {
                return Some(());
            }
            let (goal, mut left) = if wanted > met { (&self.of.condition, unmet) } else { (&opposite, met) };
            let mut missing = wanted.checked_sub(met)?.checked_abs()?;
            let sweep = scene.rng().pick(&[Sweep::Forward, Sweep::Backward]);
            each_index(scene, &self.of.indices, sweep, &mut |scene| {
                if missing > 0 && !holds(scene, goal) {
                    // Each of the indices that are left is as likely to be among the missing ones.
                    let is_chosen = (scene.rng().below(left.max(1) as usize) as i128) < missing;
                    missing -= i128::from(is_chosen && meet(scene, goal, Sweep::Forward));
                    left -= 1;
                }
                Some(())
            })?;
        }
        None
    }
}

fn negation(condition: &Expr) -> Expr {
    let Expr::Binary(op, a, b) = condition else { return condition.clone().with(Op::Equal, Expr::Number(0)) };
    match op {
        Op::And => negation(a).with(Op::Or, negation(b)),
        Op::Or => negation(a).with(Op::And, negation(b)),
        Op::Less => b.clone().with(Op::AtMost, (**a).clone()),
        Op::AtMost => b.clone().with(Op::Less, (**a).clone()),
        Op::Equal => a.clone().with(Op::Unequal, (**b).clone()),
        Op::Unequal => a.clone().with(Op::Equal, (**b).clone()),
        _ => condition.clone().with(Op::Equal, Expr::Number(0)),
    }
}
