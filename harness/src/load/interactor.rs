//! Builds a problem's interactor.

use super::builder::Builder;
use super::spec::ProgramSpec;
use crate::model::error::Result;
use crate::problem::{CheckerStyle, Problem};

pub(super) fn add(
    _problem: &mut Problem,
    _program: &ProgramSpec,
    _style: Option<CheckerStyle>,
    _builder: &mut Builder,
) -> Result<()> {
    Ok(())
}
