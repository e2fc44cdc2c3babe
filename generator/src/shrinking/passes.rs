//! Turns lists of steps into a [`Pass`]. Only this module maps a proposal's index to a step.

use std::sync::Arc;

use crate::{Effort, Pass};

/// One proposal for each step, which `propose` applies to the input.
pub(crate) fn pass_over<I, S>(
    effort: Effort,
    input: &Arc<I>,
    steps: Vec<S>,
    propose: impl Fn(&I, &S) -> Option<Vec<u8>> + Send + Sync + 'static,
) -> Pass
where
    I: Send + Sync + 'static,
    S: Send + Sync + 'static,
{
    let input = Arc::clone(input);
    Pass::new(effort, steps.len(), move |index| propose(&input, &steps[index]))
}

/// One proposal for each target and each step: every step on the first target, then on the second.
///
/// The pairs are never listed, because passes are built anew after every adopted proposal.
pub(crate) fn pass_over_pairs<I, T, S>(
    effort: Effort,
    input: &Arc<I>,
    targets: Vec<T>,
    steps: Vec<S>,
    propose: impl Fn(&I, &T, &S) -> Option<Vec<u8>> + Send + Sync + 'static,
) -> Pass
where
    I: Send + Sync + 'static,
    T: Send + Sync + 'static,
    S: Send + Sync + 'static,
{
    let input = Arc::clone(input);
    Pass::new(effort, targets.len() * steps.len(), move |index| {
        propose(&input, &targets[index / steps.len()], &steps[index % steps.len()])
    })
}

/// `count` fresh inputs, from each of the families in turn.
///
/// `draw` also gets the number of the try. It keys its random source with that, so that a proposal is
/// the same on every thread and in every run.
pub(crate) fn regenerated<I, F>(
    input: &Arc<I>,
    families: Vec<&'static F>,
    count: usize,
    draw: impl Fn(&I, &F, u64) -> Option<Vec<u8>> + Send + Sync + 'static,
) -> Pass
where
    I: Send + Sync + 'static,
    F: Sync,
{
    let input = Arc::clone(input);
    Pass::new(Effort::Escape, count, move |index| {
        draw(&input, families[index % families.len()], index as u64)
    })
}
