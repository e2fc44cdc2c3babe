//! Reads a package in the Kattis problem package format, legacy or current.

mod data;
mod flags;
mod programs;
mod settings;
mod submissions;

use std::collections::BTreeMap;
use std::path::PathBuf;

use self::data::Data;
use self::settings::{Kind, Settings};
use super::root::Root;
use crate::load::builder::time_for_reference;
use crate::load::files::inside;
use crate::load::folder::name_of;
use crate::load::spec::{ProgramSpec, TestSource};
use crate::load::timing::TimeRule;
use crate::load::{Home, Spec};
use crate::model::digest;
use crate::model::error::{AnyError, Cause, Class, Result};
use crate::model::limits::{Exact, Limits};
use crate::model::role::Role;
use crate::problem::{CheckerStyle, Identity, Problem};

/// Folders of the format that banrye has no use for, each with the reason.
const UNUSED_FOLDERS: [(&str, &str); 5] = [
    ("generators", "the format does not say how to run them"),
    ("static_validator", "banrye judges what a solution does, and not its source"),
    ("data/invalid_input", "it tests the validators, and no solution"),
    ("data/invalid_output", "it tests the validators, and no solution"),
    ("data/valid_output", "it tests the validators, and no solution"),
];

#[derive(Debug, thiserror::Error)]
enum KattisError {
    #[error("{} describes a {kind} problem, which banrye cannot judge", .path.display())]
    Unsupported { path: PathBuf, kind: String },
    #[error("problem.yaml calls for an output validator, and {} has none; name one with --{flag}", .folder.display())]
    NoOutputValidator { folder: PathBuf, flag: &'static str },
    #[error("{} has several output validators, and banrye runs one; choose it with --{flag}", .folder.display())]
    SeveralOutputValidators { folder: PathBuf, flag: &'static str },
    #[error("every test of {} gives the solution arguments or files, which banrye cannot do", .0.display())]
    NoPlainTest(PathBuf),
    #[error("{0}")]
    LeftOut(String),
}

impl Cause for KattisError {
    fn class(&self) -> Class {
        Class::Start
    }
}

/// A package while it is read.
struct Package<'a> {
    root: &'a Root,
    settings: Settings,
    unusable: Vec<(String, AnyError)>,
}

impl Package<'_> {
    fn leave_out(&mut self, part: impl ToString, reason: impl Into<String>) {
        self.unusable.push((part.to_string(), KattisError::LeftOut(reason.into()).into()));
    }

    /// What lies in a folder that the package may have.
    fn entries(&self, name: &str) -> Result<Vec<PathBuf>> {
        self.root.find(name)?.map_or(Ok(Vec::new()), |folder| self.root.entries(&folder))
    }

    fn name_unused_parts(&mut self) {
        for (name, reason) in UNUSED_FOLDERS {
            let folder = inside(&self.root.folder, name);
            if folder.is_dir() {
                self.leave_out(folder.display(), reason);
            }
        }
        if self.settings.is_scored {
            self.leave_out(
                "the scoring",
                "a solution passes only if every output is accepted, with whatever score",
            );
        }
    }

    fn time_rule(&mut self, data: &Data, solutions: Vec<ProgramSpec>) -> Option<TimeRule> {
        if self.settings.limits.time.is_some() {
            return None;
        }
        let files = data.tests.iter().filter_map(|test| match &test.input {
            TestSource::File(path) => Some(path.clone()),
            _ => None,
        });
        let inputs = files.collect();
        Some(TimeRule { factor: self.settings.time_factor, step: self.settings.time_step, solutions, inputs })
    }

    fn role_limits(&self) -> BTreeMap<Role, Exact> {
        let Settings { limits, validation_limits, .. } = self.settings;
        let reference = Exact {
            time: limits.time.and_then(time_for_reference),
            memory_bytes: limits.memory_bytes.filter(|&bytes| bytes > settings::USUAL_MEMORY_BYTES),
            ..Exact::default()
        };
        let validators =
            [Role::Validator, Role::Checker, Role::Interactor].map(|role| (role, validation_limits));
        validators.into_iter().chain([(Role::Reference, reference)]).collect()
    }
}

pub(super) fn read(root: &Root) -> Result<Spec> {
    let mut package = Package { root, settings: Settings::read(root)?, unusable: Vec::new() };
    let data = package.data()?;
    let (validators, has_unusable_validator) = package.input_validators(&data.input_flags)?;
    let submissions = package.submissions()?;
    package.name_unused_parts();

    let limits = package.settings.limits;
    let word = root.folder.display().to_string();
    let mut problem = Problem::new(&name_of(&root.folder)?, &word, limits.over(Limits::USUAL));
    let flags = format!("{:?} {:?}", data.input_flags, data.output_flags);
    let files_hash = digest::of_parts([&package.settings.text, &flags]);
    problem.identity = Identity { kind: "a Kattis package", files_hash };
    problem.comparison_is_known = true;
    let mut home = Home::of_package(&root.folder, submissions.all);
    home.exact = limits;
    home.solution_setting = submissions.setting;

    let mut spec = Spec::without_programs(problem, home);
    match package.settings.kind {
        Kind::Compared => spec.problem.comparison = package.comparison(&data.output_flags)?,
        Kind::Checked => spec.checker = package.output_validator(Role::Checker, &data.output_flags).map(Some),
        Kind::Interactive => {
            spec.interactor = package.output_validator(Role::Interactor, &data.output_flags).map(Some);
        }
    }
    Ok(Spec {
        checker_style: Some(CheckerStyle::Kattis),
        validators: Ok(validators),
        has_unusable_validator,
        time_rule: package.time_rule(&data, submissions.timed),
        role_limits: package.role_limits(),
        tests: data.tests,
        unusable: package.unusable,
        ..spec
    })
}
