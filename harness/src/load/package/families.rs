//! Makes families of a package's generators.

use std::collections::BTreeSet;
use std::path::Path;

use super::error::PartError;
use super::parts::{Parts, stem_of};
use crate::load::files::text_of;
use crate::load::spec::{GeneratorSpec, ProgramSpec};

/// Each costs a build of some seconds before the first case.
const MOST_GENERATORS: usize = 6;
/// How the names of banrye's own families start.
const RESERVED: [&str; 2] = ["drawn", "changed"];

/// A generator that was written for a few fixed command lines.
pub(super) struct Candidate {
    pub(super) program: ProgramSpec,
    /// Empty if no way is known to vary it.
    pub(super) variants: Vec<Variant>,
}

/// One way to call a generator.
#[derive(Debug, PartialEq)]
pub(super) struct Variant {
    /// What follows the generator's name in the family's.
    pub(super) suffix: &'static str,
    /// With `{seed}`.
    pub(super) arguments: String,
}

/// Families of the first candidates that vary. The others are named.
pub(super) fn of_best(candidates: Vec<Candidate>, parts: &mut Parts) -> Vec<GeneratorSpec> {
    let mut families = Vec::new();
    let mut others = Vec::new();
    // Packages that were put together from others have copies of one generator.
    let mut taken_sources = BTreeSet::new();
    for Candidate { program, variants } in candidates {
        if variants.is_empty()
            || taken_sources.len() == MOST_GENERATORS
            || !taken_sources.insert(source_of(&program.path))
        {
            others.push(stem_of(&program.path));
            continue;
        }
        for Variant { suffix, arguments } in variants {
            families.push(GeneratorSpec {
                name: free_name(&(stem_of(&program.path) + suffix), &families),
                program: program.clone(),
                arguments: Some(arguments),
                may_refuse_seeds: true,
            });
        }
    }
    parts.leave_out_all("a family for", &others, PartError::NoFamily(MOST_GENERATORS));
    families
}

/// A name like `wanted` that can stand in a case seed, and that no other family has.
pub(super) fn free_name(wanted: &str, others: &[GeneratorSpec]) -> String {
    let mut base = wanted.replace(|character: char| !character.is_alphanumeric(), "_");
    if base.is_empty() || RESERVED.iter().any(|reserved| base.starts_with(reserved)) {
        base.insert_str(0, "gen_");
    }
    let mut name = base.clone();
    let mut number = 1;
    while others.iter().any(|other| other.name == name) {
        number += 1;
        name = format!("{base}_{number}");
    }
    name
}

/// For guessing how a generator takes its seed. One that cannot be read gives no sign of any.
pub(super) fn source_of(path: &Path) -> String {
    text_of(path).ok().flatten().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_plain_distinct_and_not_reserved() {
        let mut families = Vec::new();
        for wanted in ["a-b", "a.b", "a_b", "drawn", "changed_tree"] {
            let name = free_name(wanted, &families);
            families.push(GeneratorSpec { name, ..GeneratorSpec::sole(ProgramSpec::default()) });
        }
        let names: Vec<&str> = families.iter().map(|family| family.name.as_str()).collect();
        assert_eq!(names, ["a_b", "a_b_2", "a_b_3", "gen_drawn", "gen_changed_tree"]);
    }
}
