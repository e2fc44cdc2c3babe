//! What the formats that are built on testlib share: taking a package's programs, and naming those left out.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use super::error::PartError;
use super::root::Root;
use crate::load::files::inside;
use crate::load::spec::{DeclaredSolution, ProgramSpec, RoleFile};
use crate::load::{Home, Spec};
use crate::model::digest;
use crate::model::error::{AnyError, Result, bad_content};
use crate::model::limits::{Exact, Limits, MB};
use crate::model::role::Role;
use crate::model::verdict::Status;
use crate::problem::{CheckerStyle, Identity, Problem};
use crate::toolchain::Languages;

/// A warning stays one line.
const MOST_NAMES_SHOWN: usize = 8;
/// Far above any judge's limits, and far below what overflows a sum of them.
const MOST_SECONDS: f64 = 86_400.0;
const MOST_MEMORY_BYTES: u64 = 1 << 40;
/// These judges state no limit on output, and some answers have a hundred megabytes.
const OUTPUT_BYTES: u64 = 256 * MB;
/// Up to here, a reference's usual limits leave it room in any language.
const ORDINARY_TIME: Duration = Duration::from_secs(3);
const ORDINARY_MEMORY_BYTES: u64 = 1024 * MB;
/// Above that it gets this many times the solution's, which covers any language's bonus.
const REFERENCE_FACTOR: u32 = 5;

/// A program, or why it cannot be used.
pub(super) type Part = std::result::Result<ProgramSpec, PartError>;

/// What a package says of the problem as a whole.
pub(super) struct Heading<'a> {
    pub(super) name: String,
    pub(super) kind: &'static str,
    /// The text of its settings file.
    pub(super) settings: &'a str,
    pub(super) limits: Limits,
    /// Whether its judge gives slower languages more time and memory.
    pub(super) has_bonuses: bool,
}

pub(super) struct Parts<'a> {
    pub(super) root: &'a Root,
    languages: Languages,
    /// How each of the package's programs is built.
    setting: ProgramSpec,
    solutions: Vec<DeclaredSolution>,
    validators: Vec<ProgramSpec>,
    has_unusable_validator: bool,
    unusable: Vec<(String, AnyError)>,
}

impl<'a> Parts<'a> {
    pub(super) fn new(root: &'a Root, setting: ProgramSpec) -> Result<Self> {
        Ok(Self {
            root,
            languages: Languages::load()?,
            setting,
            solutions: Vec::new(),
            validators: Vec::new(),
            has_unusable_validator: false,
            unusable: Vec::new(),
        })
    }

    /// Only a source is taken, so no binary or script of a package runs. A path that leaves it is an error.
    pub(super) fn program(&self, name: impl AsRef<Path>, language: Option<&str>) -> Result<Part> {
        let Some(path) = self.root.find(&name)?.filter(|path| path.is_file()) else {
            return Ok(Err(PartError::Missing(inside(&self.root.folder, name))));
        };
        if language.is_none() && !self.languages.claims(&path) {
            return Ok(Err(PartError::UnknownLanguage(path)));
        }
        Ok(Ok(ProgramSpec { path, language: language.map(str::to_owned), ..self.setting.clone() }))
    }

    /// Nothing, and a warning later, for a part that cannot be used.
    pub(super) fn usable(&mut self, what: &str, name: &str, part: Part) -> Option<ProgramSpec> {
        part.map_err(|cause| self.unusable.push((format!("the {what} {name}"), cause.into()))).ok()
    }

    /// One warning for any number of parts with the same cause.
    pub(super) fn leave_out_all(&mut self, what: &str, names: &[String], cause: PartError) {
        if names.is_empty() {
            return;
        }
        let (shown, others) = names.split_at(names.len().min(MOST_NAMES_SHOWN));
        let mut part = format!("{what} {}", shown.join(", "));
        if !others.is_empty() {
            part += &format!(" and {} more", others.len());
        }
        self.unusable.push((part, cause.into()));
    }

    /// Add the best reference first.
    pub(super) fn add_solution(&mut self, name: &str, part: Part, declared: Option<Status>) {
        if let Some(program) = self.usable("solution", name, part) {
            self.solutions.push(DeclaredSolution { program, declared });
        }
    }

    pub(super) fn add_validator(&mut self, name: &str, part: Part) {
        match self.usable("validator", name, part) {
            Some(program) => self.validators.push(program),
            None => self.has_unusable_validator = true,
        }
    }

    pub(super) fn has_validator(&self) -> bool {
        !self.validators.is_empty() && !self.has_unusable_validator
    }

    /// With no generators and no tests yet.
    pub(super) fn into_spec(self, heading: Heading, checker: RoleFile) -> Spec {
        let folder = &self.root.folder;
        let limits = heading.limits;
        let mut problem = Problem::new(&heading.name, &folder.display().to_string(), limits);
        problem.identity = Identity { kind: heading.kind, files_hash: digest::of_parts([heading.settings]) };
        let mut home = Home::of_package(folder, self.solutions);
        if !heading.has_bonuses {
            home.exact = Exact {
                time: Some(limits.time),
                memory_bytes: Some(limits.memory_bytes),
                ..Exact::default()
            };
        }
        Spec {
            checker,
            checker_style: Some(CheckerStyle::Testlib),
            validators: Ok(self.validators),
            has_unusable_validator: self.has_unusable_validator,
            role_limits: BTreeMap::from([(Role::Reference, reference_limits(limits))]),
            unusable: self.unusable,
            ..Spec::without_programs(problem, home)
        }
    }
}

/// For a role without which a right solution could be accused.
pub(super) fn needed(role: Role, part: Part) -> RoleFile {
    part.map(Some).map_err(|cause| PartError::Needed { role: role.flag(), cause: cause.to_string() }.into())
}

/// The limits that the file `settings` states.
pub(super) fn limits(settings: &Path, seconds: f64, memory_bytes: u64) -> Result<Limits> {
    if !(f64::MIN_POSITIVE..=MOST_SECONDS).contains(&seconds) {
        return Err(bad_content(settings, "the time limit must be above 0, and at most a day"));
    }
    if !(1..=MOST_MEMORY_BYTES).contains(&memory_bytes) {
        return Err(bad_content(settings, "the memory limit must be above 0, and at most a terabyte"));
    }
    Ok(Limits {
        time: Duration::from_secs_f64(seconds),
        memory_bytes,
        stack_bytes: memory_bytes.max(Limits::USUAL.stack_bytes),
        output_bytes: OUTPUT_BYTES,
    })
}

fn reference_limits(Limits { time, memory_bytes, .. }: Limits) -> Exact {
    Exact {
        time: (time > ORDINARY_TIME).then(|| time * REFERENCE_FACTOR),
        memory_bytes: (memory_bytes > ORDINARY_MEMORY_BYTES)
            .then(|| memory_bytes * u64::from(REFERENCE_FACTOR)),
        ..Exact::default()
    }
}

/// Lower for the solution that is likely to answer sooner.
pub(super) fn slowness(name: &str) -> impl Ord + use<> {
    let is_slow_by_design = ["naive", "brute", "slow"].iter().any(|word| name.contains(word));
    let by_language = match name.rsplit('.').next() {
        Some("cpp" | "cc" | "c" | "rs") => 0,
        Some("go" | "java" | "kt") => 1,
        _ => 2,
    };
    (is_slow_by_design, by_language)
}

pub(super) fn stem_of(path: impl AsRef<Path>) -> String {
    path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
