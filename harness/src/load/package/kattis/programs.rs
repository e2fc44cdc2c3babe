//! Finds a package's programs: which entries of a folder are programs, and which of them are its validators.

use std::path::{Path, PathBuf};

use super::flags::Flags;
use super::{KattisError, Package};
use crate::load::spec::ProgramSpec;
use crate::model::error::Result;
use crate::model::role::Role;
use crate::os::files::find_executable;
use crate::toolchain::{Bundle, PythonRule};

/// Headers, notes and what builds leave behind. These are no programs, and nothing is lost with them.
const AUXILIARY_ENDINGS: [&str; 9] =
    [".h", ".hpp", ".md", ".txt", ".yaml", ".pyc", "__pycache__", "README", "Makefile"];

fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// Such as `check.py.bak`: authors switch a program off by a second extension.
fn is_switched_off(path: &Path) -> bool {
    const PROGRAMS: [&str; 8] = ["c", "cc", "cpp", "ctd", "java", "py", "rs", "viva"];
    let inner = path.file_stem().map(Path::new).map_or("", extension);
    path.is_file()
        && (PROGRAMS.contains(&inner) && !PROGRAMS.contains(&extension(path))
            || extension(path).ends_with('~'))
}

impl Package<'_> {
    /// Every file or folder among these that is a program.
    pub(super) fn programs_among(&mut self, entries: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let mut programs = Vec::new();
        for path in entries {
            if AUXILIARY_ENDINGS.iter().any(|ending| path.to_string_lossy().ends_with(ending)) {
                continue;
            }
            if is_switched_off(&path) {
                self.leave_out(path.display(), "its name ends like no program's");
            } else if path.is_file() || !self.root.files_under(&path)?.is_empty() {
                programs.push(path);
            }
        }
        Ok(programs)
    }

    /// What all the package's own programs share.
    pub(super) fn bundle(&self) -> Bundle {
        Bundle {
            constants: self.settings.constants.clone(),
            python: PythonRule { is_2_by_default: self.settings.is_legacy, prefers_pypy: false },
            ..Bundle::default()
        }
    }

    fn validator(&self, path: PathBuf, arguments: Vec<String>) -> ProgramSpec {
        let bundle = Bundle { may_have_scripts: true, ..self.bundle() };
        ProgramSpec { arguments, bundle: Some(Box::new(bundle)), ..ProgramSpec::at(path) }
    }

    /// Also says whether there is another, which cannot run.
    pub(super) fn input_validators(&mut self, flags: &Flags) -> Result<(Vec<ProgramSpec>, bool)> {
        let entries = [self.entries("input_validators")?, self.entries("input_format_validators")?].concat();
        let mut validators = Vec::new();
        let mut has_unusable = false;
        for path in self.programs_among(entries)? {
            match extension(&path) {
                "viva" => {
                    self.leave_out(format!("the validator {}", path.display()), "banrye cannot run VIVA");
                    has_unusable = true;
                }
                "ctd" => {
                    let language = Some(checktestdata_language().to_owned());
                    validators.push(ProgramSpec { language, ..self.validator(path, Vec::new()) });
                }
                _ => {
                    let arguments = flags.for_program(&path);
                    validators
                        .push(ProgramSpec { accepts_only_with_42: true, ..self.validator(path, arguments) });
                }
            }
        }
        Ok((validators, has_unusable))
    }

    pub(super) fn output_validator(&mut self, role: Role, flags: &Flags) -> Result<ProgramSpec> {
        let candidates = match self.root.find("output_validator")? {
            Some(folder) => {
                self.root.files_under(&folder)?;
                // Drafts of the current format have the program one folder down.
                match &self.root.entries(&folder)?[..] {
                    [only] if only.is_dir() => vec![only.clone()],
                    _ => vec![folder],
                }
            }
            None => self.programs_among(self.entries("output_validators")?)?,
        };
        let (folder, flag) = (self.root.folder.clone(), role.flag());
        match &candidates[..] {
            [] => Err(KattisError::NoOutputValidator { folder, flag }.into()),
            [path] => {
                let arguments = [self.settings.output_flags.clone(), flags.for_program(path)].concat();
                Ok(self.validator(path.clone(), arguments))
            }
            _ => Err(KattisError::SeveralOutputValidators { folder, flag }.into()),
        }
    }
}

/// If neither program is installed, it is the one that is easier to get.
fn checktestdata_language() -> &'static str {
    let has = |program: &str| find_executable(program).is_some();
    if !has("pyctd") && has("checktestdata") { "ctd" } else { "pyctd" }
}
