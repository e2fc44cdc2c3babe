//! Chooses the tests that new cases are made from.

use super::builder::Builder;
use crate::model::error::Result;
use crate::problem::Problem;

/// The problem has validators, and each of them can run.
pub(super) fn add(_problem: &mut Problem, _builder: &mut Builder) -> Result<()> {
    Ok(())
}
