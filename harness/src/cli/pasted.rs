//! Reads an input that the user names, as the user saved it.

use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};

use crate::model::error::{Result, bad_content, cannot_read};
use crate::os::files;
use crate::problem::Problem;
use crate::run::{Mode, Worker};
use crate::store::read_open;

/// Below this, reading is quicker than mapping.
const MAP_FROM_BYTES: u64 = 64 << 10;

pub(super) struct Pasted {
    /// The path, or words for standard input.
    pub(super) name: PathBuf,
    bytes: Box<dyn AsRef<[u8]>>,
}

impl Pasted {
    /// `-`, or no path, means standard input.
    pub(super) fn read(path: Option<&Path>, most_bytes: u64) -> Result<Self> {
        let (name, file) = match path {
            Some(path) if path != Path::new("-") => (path, File::open(path)),
            _ => (Path::new("standard input"), files::standard_input()),
        };
        let mut file = file.map_err(|error| cannot_read(name, error))?;
        let is_large = file
            .metadata()
            .is_ok_and(|file| file.is_file() && (MAP_FROM_BYTES..=most_bytes).contains(&file.len()));
        let bytes: Box<dyn AsRef<[u8]>> = if is_large
            && file.stream_position().is_ok_and(|position| position == 0)
            && let Ok(mapped) = files::map(&file)
        {
            Box::new(mapped)
        } else {
            Box::new(read_open(&file, name, most_bytes)?)
        };
        Ok(Self { name: name.to_owned(), bytes })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// The judge's exact form of it.
    pub(super) fn exact(&self, problem: &Problem) -> Result<Vec<u8>> {
        problem.read(self.bytes()).map_err(|cause| bad_content(&self.name, cause))
    }

    /// The exact form, if the problem's validator accepts it too.
    pub(super) fn valid(&self, problem: &Problem, worker: &mut Worker) -> Result<Vec<u8>> {
        let input = self.exact(problem)?;
        match problem.objection(worker, &input, Mode::Cold)? {
            Some(objection) => Err(bad_content(&self.name, objection)),
            None => Ok(input),
        }
    }
}
