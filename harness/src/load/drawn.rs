//! Builds a testlib validator again so that it draws inputs.

use std::path::Path;
use std::sync::Arc;

use super::builder::Builder;
use super::spec::ProgramSpec;
use crate::model::digest;
use crate::model::error::{Cause, Class, Result, cannot_read};
use crate::model::event::{Silent, Warning};
use crate::model::role::Role;
use crate::problem::{Backwards, Derived, Problem};
use crate::toolchain::{self, Memo};

/// What stands in for testlib.
const HEADERS: [(&str, &str); 9] = [
    ("testlib.h", include_str!("../../assets/backwards/testlib.h")),
    ("banrye_helpers.h", include_str!("../../assets/backwards/banrye_helpers.h")),
    ("banrye_numbers.h", include_str!("../../assets/backwards/banrye_numbers.h")),
    ("banrye_order.h", include_str!("../../assets/backwards/banrye_order.h")),
    ("banrye_pattern.h", include_str!("../../assets/backwards/banrye_pattern.h")),
    ("banrye_reads.h", include_str!("../../assets/backwards/banrye_reads.h")),
    ("banrye_run.h", include_str!("../../assets/backwards/banrye_run.h")),
    ("banrye_site.h", include_str!("../../assets/backwards/banrye_site.h")),
    ("banrye_texts.h", include_str!("../../assets/backwards/banrye_texts.h")),
];
const MAIN_FILE: &str = "backwards.cpp";

#[derive(Debug, thiserror::Error)]
enum CannotDraw {
    #[error("no draw meets the validator's conditions; a generator or an input.fmt would give cases")]
    Unmet,
    #[error("a generator has the same name; rename it to have both")]
    NameIsTaken,
}

impl Cause for CannotDraw {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// `validators` are all that the problem has, and each of them can run. The first that can draw does.
pub(super) fn add(problem: &mut Problem, validators: &[ProgramSpec], builder: &mut Builder) -> Result<()> {
    for (index, validator) in validators.iter().enumerate() {
        let Some(source) = testlib_source(&validator.path) else { continue };
        let identity = problem.validators[index].solver.identity();
        let added = build(validator, &source, identity, builder).and_then(|built| add_built(problem, built));
        match added {
            Ok(()) => break,
            Err(cause) if cause.is_interrupt() => return Err(cause),
            Err(cause) => {
                let part = format!("the family {}, from {},", Backwards::FAMILY, validator.name());
                builder.observer.warn(&Warning::Unusable { part, cause });
            }
        }
    }
    Ok(())
}

/// One that cannot draw can still take an input apart, for the shrinker.
fn add_built(problem: &mut Problem, mut backwards: Backwards) -> Result<()> {
    backwards.add_clues(&problem.clues, problem.clues_hash.as_deref());
    let backwards = Arc::new(backwards);
    problem.backwards = Some(Arc::clone(&backwards));
    if !backwards.can_draw() {
        return Err(CannotDraw::Unmet.into());
    }
    let families = backwards.families();
    if problem.generators.iter().any(|generator| families.iter().any(|family| family.name == generator.name))
    {
        return Err(CannotDraw::NameIsTaken.into());
    }
    problem.derived.push(Box::new(backwards));
    Ok(())
}

fn testlib_source(path: &Path) -> Option<String> {
    let source = String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned();
    let includes_it = |line: &str| {
        line.trim_start_matches(['\u{feff}', ' ', '\t']).starts_with('#') && line.contains("testlib.h")
    };
    (source.lines().any(includes_it) && source.contains("registerValidation")).then_some(source)
}

/// A file of ours includes our header and then the validator, so that a testlib.h beside that comes too late.
fn build(validator: &ProgramSpec, source: &str, identity: &str, builder: &Builder) -> Result<Backwards> {
    let path = std::path::absolute(&validator.path).map_err(|error| cannot_read(&validator.path, error))?;
    let main = format!("#include \"testlib.h\"\n#include \"{}\"\n", path.display());
    let files = HEADERS.into_iter().chain([(MAIN_FILE, main.as_str())]);
    let files: Vec<(String, String)> = files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect();
    let folder = toolchain::header_folders(&files)?.remove(0);
    let program = ProgramSpec { path: folder.join(MAIN_FILE), ..validator.clone() };
    let mut recipe = builder.recipe(Role::Validator);
    recipe.preprocessor.include_folders.insert(0, folder);
    // A build's notes would name a file that the user has never seen.
    let solver = program.build(recipe, &mut Silent)?;
    let identity = digest::of_parts(HEADERS.map(|(_, text)| text).into_iter().chain([identity]));
    let identity = Backwards::identity_of(&identity, &validator.arguments);
    let memo = Memo::open("study", [&identity])?;
    let learned = match memo.get() {
        Some(learned) => learned,
        None => {
            let learned = Backwards::study(&solver, &validator.arguments, source)?;
            memo.put(&learned)?;
            learned
        }
    };
    Ok(Backwards::new(solver, validator.arguments.clone(), identity, learned))
}
