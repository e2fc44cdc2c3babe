//! Builds a problem's interactor, and notices one that is given as a checker.

use super::builder::Builder;
use super::spec::ProgramSpec;
use crate::model::error::{Cause, Class, Result};
use crate::model::event::{Observer, Warning};
use crate::model::limits::MB;
use crate::model::role::Role;
use crate::problem::{CheckerStyle, Interactor, Problem};
use crate::store::read_at_most;
use crate::toolchain::Recipe;

/// Room for a source with all of testlib pasted into it.
const SOURCE_BYTES: u64 = MB;

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} is an interactor, not a checker. Pass it as --interactor, or name it interactor.* in the problem's folder"
)]
struct NotAChecker(String);

impl Cause for NotAChecker {
    fn class(&self) -> Class {
        Class::Start
    }
}

#[derive(Debug, thiserror::Error)]
#[error("an interactor in Kattis's style gives the verdict itself")]
struct NeedsNoChecker;

impl Cause for NeedsNoChecker {
    fn class(&self) -> Class {
        Class::Start
    }
}

pub(super) fn add(
    problem: &mut Problem,
    program: &ProgramSpec,
    style: Option<CheckerStyle>,
    builder: &mut Builder,
) -> Result<()> {
    let recipe = Recipe { cold: true, ..builder.recipe(Role::Interactor) };
    let solver = builder.ahead.build(program, recipe, builder.observer)?;
    problem.interactor = Some(Interactor::new(solver, style, program.arguments.clone()));
    Ok(())
}

pub(super) fn drop_what_it_replaces(problem: &mut Problem, observer: &mut dyn Observer) {
    let Some(interactor) = &problem.interactor else { return };
    if interactor.has_the_last_word() && problem.checker.take().is_some() {
        observer.warn(&Warning::Unusable { part: "the checker".to_owned(), cause: NeedsNoChecker.into() });
    }
    // A function cannot hold a dialogue, and the sanitized build would be run without one.
    problem.vetting = None;
    problem.references.retain(|reference| !reference.solver.is_function());
}

/// Called as a checker, an interactor hears nothing and rejects every solution.
pub(super) fn refuse_as_checker(checker: &ProgramSpec) -> Result<()> {
    let source = read_at_most(&checker.path, SOURCE_BYTES).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    let is_named_so = checker.path.file_stem().is_some_and(|stem| stem == "interactor");
    let calls = |function: &str| source.contains(&format!("{function}(argc"));
    if (is_named_so || calls("registerInteraction")) && !calls("registerTestlibCmd") {
        return Err(NotAChecker(checker.name()).into());
    }
    Ok(())
}
