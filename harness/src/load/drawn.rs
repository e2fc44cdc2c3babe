//! Builds a testlib validator again so that it draws inputs.

use super::builder::Builder;
use super::spec::ProgramSpec;
use crate::model::error::Result;
use crate::problem::Problem;

/// `validators` are all that the problem has, and each of them can run.
pub(super) fn add(_problem: &mut Problem, _validators: &[ProgramSpec], _builder: &mut Builder) -> Result<()> {
    Ok(())
}
