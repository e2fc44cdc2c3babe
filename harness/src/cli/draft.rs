//! The `draft` command.

use std::path::{Path, PathBuf};

use clap::Args;
use generator::DraftError;

use super::Exit;
use super::pasted::Pasted;
use crate::load::Material;
use crate::model::error::{Cause, Class, Result};
use crate::report::print;

#[derive(Args)]
#[command(after_help = "\
Examples:
  banrye draft statement.txt > a.fmt           a statement with its samples, copied from the page
  banrye draft statement.txt test/* > a.fmt    with more samples; answers are passed over
  banrye draft 1.in 2.in > input.fmt           from samples alone

Read the lines marked `# guess:` and `# unused:` before you trust a finding.")]
pub(super) struct Draft {
    /// Sample inputs, a statement, or folders of them; - means standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Cause for DraftError {
    fn class(&self) -> Class {
        Class::Start
    }
}

pub(super) fn run(args: &Draft) -> Result<Exit> {
    let mut material = Material::default();
    for path in &args.files {
        if path == Path::new("-") {
            let pasted = Pasted::read(None, Material::MOST_BYTES)?;
            material.add_text(&pasted.name, pasted.bytes())?;
        } else {
            material.add(path)?;
        }
    }
    print(&generator::draft(&material.samples, material.statement())?)?;
    Ok(Exit::Passed)
}
