//! The `explain` command.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::args::FILE;
use super::flags::parse_page;
use super::pasted::Pasted;
use crate::load;
use crate::model::error::Result;
use crate::report::{self, Console, html};

#[derive(Args)]
#[command(after_help = "\
Examples:
  banrye explain swans lake.txt
  banrye gen garden 7 | banrye explain garden
  banrye explain swans lake.txt --html lake.html")]
pub(super) struct Explain {
    /// A built-in problem: swans (3197) or garden (18809)
    problem: PathBuf,
    #[arg(help = FILE)]
    file: Option<PathBuf>,
    /// Also write a page with a slider over every frame
    #[arg(long, value_name = "FILE", value_parser = parse_page)]
    html: Option<PathBuf>,
}

pub(super) fn run(args: &Explain) -> Result<Exit> {
    let load::Explainer { problem, title, explain } = load::explainer(&args.problem)?;
    let pasted = Pasted::read(args.file.as_deref(), problem.max_input_bytes)?;
    let story = explain(&pasted.exact(&problem)?);
    report::print(&report::story_text(&story))?;
    if let Some(path) = &args.html {
        html::save(path, &html::explanation(title.words, &pasted.name, &story), &mut Console::new(false))?;
    }
    Ok(Exit::Passed)
}
