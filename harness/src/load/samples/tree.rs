//! Finds the inputs at any depth of a folder, and gives each its answer.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use super::names::{self, Side, TestName};
use super::{is_text, test_of};
use crate::load::files::inside;
use crate::load::spec::TestSpec;
use crate::model::error::{Cause, Class, Result, cannot_read};
use crate::os::files::real_path;

/// Far more than a problem has, and few enough to give up on a home folder at once.
const MOST_ENTRIES: usize = 50_000;

#[derive(Debug, thiserror::Error)]
enum TestsError {
    #[error("--tests: there is no folder {}", .0.display())]
    Missing(PathBuf),
    #[error("--tests: {} is a file; name the folder that holds the tests", .0.display())]
    IsAFile(PathBuf),
    #[error(
        "--tests: there is no test in {}; name inputs and answers like 1.in and 1.out, input1.txt and \
         output1.txt, or in/1.txt and out/1.txt",
        .0.display()
    )]
    Empty(PathBuf),
    #[error("--tests: {} holds more than {MOST_ENTRIES} files; name the folder of one problem's tests", .0.display())]
    TooMany(PathBuf),
}

impl Cause for TestsError {
    fn class(&self) -> Class {
        Class::Start
    }
}

/// For `--tests`: inputs with their answers, at any depth.
pub(in crate::load) fn under(folder: &Path) -> Result<Vec<TestSpec>> {
    if folder.is_file() {
        return Err(TestsError::IsAFile(folder.to_owned()).into());
    }
    if !folder.is_dir() {
        return Err(TestsError::Missing(folder.to_owned()).into());
    }
    let mut files = files_under(folder)?;
    files.retain(|path| is_text(&inside(folder, path)));
    let pairs = pair(&files);
    if pairs.is_empty() {
        return Err(TestsError::Empty(folder.to_owned()).into());
    }
    let test = |(input, answer): Pair| {
        test_of(&inside(folder, input), answer.map(|path| inside(folder, path)).as_deref())
    };
    Ok(pairs.into_iter().map(test).collect())
}

/// Relative to `root`, and without hidden ones. A folder that links lead to again is listed once.
fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut listed = HashSet::new();
    let mut waiting = VecDeque::from([PathBuf::new()]);
    let mut entries_seen = 0;
    let real_root = real_path(root).map_err(|error| cannot_read(root, error))?;
    while let Some(relative) = waiting.pop_front() {
        let folder = root.join(&relative);
        let real = real_path(&folder).map_err(|error| cannot_read(&folder, error))?;
        let is_above_root = real != real_root && real_root.starts_with(&real);
        if is_above_root || !listed.insert(real) {
            continue;
        }
        let entries = std::fs::read_dir(&folder).map_err(|error| cannot_read(&folder, error))?;
        let mut names: Vec<_> =
            entries.flatten().take(MOST_ENTRIES + 1).map(|entry| entry.file_name()).collect();
        entries_seen += names.len();
        if entries_seen > MOST_ENTRIES {
            return Err(TestsError::TooMany(root.to_owned()).into());
        }
        names.sort();
        for name in names.iter().filter(|name| !name.as_encoded_bytes().starts_with(b".")) {
            let path = folder.join(name);
            if path.is_dir() {
                waiting.push_back(relative.join(name));
            } else if path.is_file() {
                files.push(relative.join(name));
            }
        }
    }
    Ok(files)
}

/// An input, and its answer if it has one.
type Pair<'a> = (&'a Path, Option<&'a Path>);

fn pair(files: &[PathBuf]) -> Vec<Pair<'_>> {
    let mut by_test: BTreeMap<TestName, Vec<(Side, &Path)>> = BTreeMap::new();
    for path in files {
        if let Some((name, side)) = names::read(path) {
            by_test.entry(name).or_default().push((side, path));
        }
    }
    let mut pairs: Vec<Pair> = by_test.into_values().flat_map(pair_namesakes).collect();
    pairs.sort_by_cached_key(|(input, _)| names::natural_order(input));
    pairs
}

fn pair_namesakes(mut files: Vec<(Side, &Path)>) -> Vec<Pair<'_>> {
    files.sort();
    let those = |wanted: fn(Side) -> bool| -> Vec<&Path> {
        files.iter().filter(|&&(side, _)| wanted(side)).map(|&(_, path)| path).collect()
    };
    let answers = those(|side| matches!(side, Side::Answer { .. }));
    let mut inputs = those(|side| side == Side::Input);
    if inputs.is_empty() {
        // Without an answer, only a number for a name tells an input from a README.
        let is_numbered =
            |path: &Path| path.file_stem().is_some_and(|stem| names::is_number(&stem.to_string_lossy()));
        inputs = those(|side| side == Side::Unmarked);
        inputs.retain(|path| !answers.is_empty() || is_numbered(path));
    }
    let answer_of = |input: &Path| match inputs.len() {
        1 => answers.first().copied(),
        // A guess could give an input the answer of another.
        _ => answers.iter().copied().find(|answer| answer.with_extension("") == input.with_extension("")),
    };
    inputs.iter().map(|&input| (input, answer_of(input))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(files: &str) -> String {
        let files: Vec<PathBuf> = files.split(' ').map(PathBuf::from).collect();
        let show = |(input, answer): Pair| {
            format!("{}>{}", input.display(), answer.unwrap_or(Path::new("")).display())
        };
        pair(&files).into_iter().map(show).collect::<Vec<String>>().join(" ")
    }

    #[test]
    fn usual_namings_are_paired() {
        for pair in [
            "1.in>1.out",
            "1.in>1.ans",
            "01>01.a",
            "a.in>a.out",
            "input1.txt>output1.txt",
            "in/1.txt>out/1.txt",
            "in/1.in>out/1.out",
            "input/input00.txt>output/output00.txt",
            "a.in.1>a.out.1",
            "a.in.1b>a.out.1b",
            "A.IN2>A.OUT2",
            "7/input.txt>7/output.txt",
            "first.dat>first.ans",
            "x_1_in.txt>x_1_out.txt",
            "out_of_range.in>out_of_range.ans",
            "all_in.in>all_in.out",
        ] {
            assert_eq!(paired(&pair.replace('>', " ")), pair);
        }
    }

    #[test]
    fn tests_come_in_natural_order_and_may_lack_an_answer() {
        assert_eq!(paired("10.in 10.out 2.in b/1.in 9"), "2.in> 9> 10.in>10.out b/1.in>");
        assert_eq!(paired("a.in.10 a.in.2"), "a.in.2> a.in.10>");
    }

    #[test]
    fn other_files_are_no_tests() {
        assert_eq!(paired("README notes.txt in/gen.py 1.desc 2.in.gz 3.out"), "");
    }

    #[test]
    fn no_input_gets_a_doubtful_answer() {
        assert_eq!(paired("1.in 1.out 1.ans"), "1.in>1.ans");
        assert_eq!(paired("1-1.in 1_1.in 1_1.out"), "1-1.in> 1_1.in>1_1.out");
        assert_eq!(paired("a/1.in b/1.out"), "a/1.in>");
    }
}
