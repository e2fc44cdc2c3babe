//! The solutions under `submissions/`, with what their folders and `submissions.yaml` declare of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::Package;
use crate::load::package::yaml;
use crate::load::spec::{DeclaredSolution, ProgramSpec};
use crate::model::error::Result;
use crate::model::verdict::{Status, Verdict};
use crate::toolchain::{Bundle, PythonRule};

use self::Outcome::{AC, RTE, TLE, WA};

/// From the fastest language to the slowest, by extension. Any other is probably not installed.
const SPEED_ORDER: [&[&str]; 5] =
    [&["cpp", "cc", "cxx", "c++", "C", "c"], &["rs", "go"], &["java", "kt"], &["js"], &["py", "py3", "py2"]];
/// In the name of an accepted solution that is not the best one.
const SIGNS_OF_SLOWNESS: [&str; 3] = ["slow", "brute", "naive"];
/// Each pair of braces multiplies the ways in which a pattern can match.
const MOST_EXPANSIONS: usize = 1000;

pub(super) struct Submissions {
    /// The best reference first.
    pub(super) all: Vec<DeclaredSolution>,
    /// Those that the time limit is derived from.
    pub(super) timed: Vec<ProgramSpec>,
    /// For the user's own.
    pub(super) setting: ProgramSpec,
}

/// How one test ends, as the format spells it.
#[expect(clippy::upper_case_acronyms)]
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
enum Outcome {
    AC,
    WA,
    TLE,
    RTE,
}

const ANY: &[Outcome] = &[AC, WA, TLE, RTE];

/// What `submissions.yaml` says of the solutions that match one pattern.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rule {
    language: Option<String>,
    entrypoint: Option<String>,
    model_solution: bool,
    permitted: Option<Vec<Outcome>>,
    required: Option<Vec<Outcome>>,
    use_for_time_limit: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

/// Every test ends in a permitted way, and for each of the required sets some test ends in one of its ways.
struct Expectation {
    permitted: Vec<Outcome>,
    required: Vec<Vec<Outcome>>,
}

impl Expectation {
    /// `own` is the rule that has the folder's very name, and replaces what is usual for it.
    fn of_folder(name: &str, own: Option<&Rule>) -> Self {
        let (permitted, required): (&[Outcome], &[Outcome]) = match name {
            "accepted" => (&[AC], ANY),
            "rejected" => (ANY, &[WA, TLE, RTE]),
            "wrong_answer" => (&[AC, WA], &[WA]),
            "time_limit_exceeded" => (&[AC, TLE], &[TLE]),
            "run_time_error" => (&[AC, RTE], &[RTE]),
            "brute_force" => (&[AC, TLE, RTE], &[TLE, RTE]),
            _ => (ANY, ANY),
        };
        Self {
            permitted: own.and_then(|rule| rule.permitted.as_deref()).unwrap_or(permitted).to_vec(),
            required: vec![own.and_then(|rule| rule.required.as_deref()).unwrap_or(required).to_vec()],
        }
    }

    fn narrow(&mut self, rule: &Rule) {
        if let Some(permitted) = &rule.permitted {
            self.permitted.retain(|outcome| permitted.contains(outcome));
        }
        self.required.extend(rule.required.clone());
    }

    fn status(&self) -> Option<Status> {
        let permits = |outcome: &Outcome| self.permitted.contains(outcome);
        let failures: Vec<Outcome> = [WA, TLE, RTE].into_iter().filter(permits).collect();
        let must_fail = !permits(&AC) || self.required.iter().any(|set| !set.contains(&AC));
        match failures[..] {
            [] => Some(Status::Accepted),
            _ if !must_fail => None,
            [WA] => Some(Status::Fails(Verdict::WrongAnswer)),
            [TLE] => Some(Status::Fails(Verdict::TimeLimit)),
            [RTE] => Some(Status::Fails(Verdict::RuntimeError)),
            _ => Some(Status::Rejected),
        }
    }
}

struct Submission {
    solution: DeclaredSolution,
    is_timed: bool,
    /// Lower for a better reference.
    rank: (usize, bool, bool),
}

impl Package<'_> {
    pub(super) fn submissions(&mut self) -> Result<Submissions> {
        let rules = self.rules()?;
        let mut bundle = Bundle { included: self.included()?, ..self.bundle() };
        bundle.python.prefers_pypy = true;
        let mut found = Vec::new();
        for folder in self.entries("submissions")?.into_iter().filter(|path| path.is_dir()) {
            for path in self.programs_among(self.root.entries(&folder)?)? {
                found.push(self.submission(&folder, path, &rules, bundle.clone())?);
            }
        }
        found.sort_by_key(|found| (found.solution.declared != Some(Status::Accepted), found.rank));
        let timed =
            found.iter().filter(|found| found.is_timed).map(|found| found.solution.program.clone()).collect();
        // The user writes today's Python, however old the package is.
        bundle.python = PythonRule { is_2_by_default: false, prefers_pypy: true };
        Ok(Submissions {
            timed,
            all: found.into_iter().map(|found| found.solution).collect(),
            setting: ProgramSpec { bundle: Some(Box::new(bundle)), ..ProgramSpec::default() },
        })
    }

    fn rules(&mut self) -> Result<BTreeMap<String, Rule>> {
        let Some((path, text)) = self.root.text("submissions/submissions.yaml")? else {
            return Ok(BTreeMap::new());
        };
        let written: BTreeMap<String, Option<Rule>> = yaml::parse(&path, &text)?;
        let rules: BTreeMap<String, Rule> =
            written.into_iter().filter_map(|(pattern, rule)| Some((pattern, rule?))).collect();
        if rules.values().flat_map(|rule| rule.others.keys()).any(|key| key != "authors") {
            let part = format!("what {} asks of scores, messages and single groups", path.display());
            self.leave_out(part, "banrye holds a solution to one verdict for all tests");
        }
        Ok(rules)
    }

    fn included(&self) -> Result<BTreeMap<String, PathBuf>> {
        let mut included = BTreeMap::new();
        for folder in self.entries("include")?.into_iter().filter(|path| path.is_dir()) {
            if !self.root.files_under(&folder)?.is_empty() {
                included.insert(file_name(&folder), folder);
            }
        }
        Ok(included)
    }

    fn submission(
        &self,
        folder: &Path,
        path: PathBuf,
        rules: &BTreeMap<String, Rule>,
        mut bundle: Bundle,
    ) -> Result<Submission> {
        let (folder_name, name) = (file_name(folder), file_name(&path));
        let mut expectation = Expectation::of_folder(&folder_name, rules.get(&folder_name));
        let mut language = None;
        let mut is_model = false;
        let mut may_be_timed = true;
        for (_, rule) in rules.iter().filter(|(pattern, _)| matches(pattern, [&folder_name, &name])) {
            expectation.narrow(rule);
            language = rule.language.as_deref().or(language);
            bundle.entry = rule.entrypoint.clone().or(bundle.entry);
            is_model |= rule.model_solution;
            may_be_timed &= rule.use_for_time_limit != Some(Value::Bool(false));
        }
        let files = if path.is_dir() { self.root.files_under(&path)? } else { vec![path.clone()] };
        let speed = files.iter().map(|file| speed_of(file)).min().unwrap_or_default();
        let is_slow = SIGNS_OF_SLOWNESS.iter().any(|sign| name.to_lowercase().contains(sign));
        let declared = expectation.status();
        let program = ProgramSpec {
            language: language.and_then(our_language),
            bundle: Some(Box::new(bundle)),
            ..ProgramSpec::at(path)
        };
        Ok(Submission {
            solution: DeclaredSolution { program, declared },
            is_timed: may_be_timed && declared == Some(Status::Accepted),
            rank: (speed, !is_model, is_slow),
        })
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn speed_of(file: &Path) -> usize {
    let extension = file.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    SPEED_ORDER.iter().position(|extensions| extensions.contains(&extension)).unwrap_or(SPEED_ORDER.len())
}

/// Nothing, where the file's name leads to the best choice.
fn our_language(code: &str) -> Option<String> {
    match code {
        "python3" => None,
        "python3numpy" => Some("python".to_owned()),
        _ => Some(code.to_owned()),
    }
}

/// Whether a pattern matches a solution, or else its folder.
fn matches(pattern: &str, folder_and_name: [&str; 2]) -> bool {
    expansions(pattern).iter().any(|pattern| {
        let parts: Vec<&str> = pattern.trim_end_matches('/').split('/').collect();
        parts.len() <= folder_and_name.len()
            && parts.iter().zip(folder_and_name).all(|(part, name)| fits(part, name))
    })
}

/// `a.{c,py}` is `a.c` and `a.py`.
fn expansions(pattern: &str) -> Vec<String> {
    let mut done = Vec::new();
    let mut open = vec![pattern.to_owned()];
    for _ in 0..MOST_EXPANSIONS {
        let Some(pattern) = open.pop() else { break };
        let innermost =
            pattern.split_once('}').and_then(|(left, after)| Some((left.rsplit_once('{')?, after)));
        match innermost {
            Some(((before, choices), after)) => {
                let room = MOST_EXPANSIONS.saturating_sub(open.len());
                open.extend(choices.split(',').take(room).map(|choice| [before, choice, after].concat()));
            }
            None => done.push(pattern),
        }
    }
    done
}

/// `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between
        .and_then(|name| middle.split('*').try_fold(name, |name, piece| Some(name.split_once(piece)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_a_solution_or_its_folder() {
        for pattern in
            ["accepted", "*", "accepted/*", "*/ann.{c,py}", "{accepted/a*n*y,x}", "acc*/{b,{a,c}nn}.py"]
        {
            assert!(matches(pattern, ["accepted", "ann.py"]), "{pattern}");
        }
        for pattern in ["ann.py", "accepted/*.c", "accepted/ann.py/*", "accepted/ann*n.py", "accepted/a*z*y"]
        {
            assert!(!matches(pattern, ["accepted", "ann.py"]), "{pattern}");
        }
    }

    #[test]
    fn a_verdict_is_declared_only_where_it_is_sure() {
        let status = |folder: &str, permitted: Option<&[Outcome]>, required: Option<&[Outcome]>| {
            let [permitted, required] = [permitted, required].map(|set| set.map(<[Outcome]>::to_vec));
            Expectation::of_folder(folder, Some(&Rule { permitted, required, ..Rule::default() })).status()
        };
        assert_eq!(status("accepted", None, None), Some(Status::Accepted));
        assert_eq!(status("accepted", Some(&[AC, TLE]), None), None);
        assert_eq!(status("partially_accepted", None, None), None);
        assert_eq!(status("brute_force", None, None), Some(Status::Rejected));
        assert_eq!(status("time_limit_exceeded", Some(&[AC, WA, TLE]), None), Some(Status::Rejected));
        assert_eq!(status("other", Some(&[AC, WA]), Some(&[WA])), Some(Status::Fails(Verdict::WrongAnswer)));
    }
}
