//! The commands, their arguments and their help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::flags::{BuildFlags, JudgeFlags, RoleFlags, SearchFlags, ShrinkFlags, parse_page};

pub(super) const PROBLEM: &str =
    "A solution with its problem beside it, a problem folder, a package, swans (3197) or garden (18809)";
const SOLUTION: &str = "A source file, an executable, or a built-in solver's name";
pub(super) const FILE: &str = "An input; - or nothing means standard input";
const SEED: &str = "A case seed such as maze-40-8121, or a bare number";

/// Finds an input that a solution fails on, shrinks it to the smallest one, and keeps it.
#[derive(Parser)]
#[command(
    name = "banrye",
    version,
    args_override_self = true,
    max_term_width = 110,
    after_help = "\
Examples:
  banrye test a.cpp             judge the samples a1.in, a2.in, ... beside it
  banrye fuzz a.cpp             with a.fmt and a_brute.py: look for a counterexample for 30 s
  banrye fuzz swans sol.cpp     the same on a built-in problem
  banrye new pairs              start a problem of your own
  banrye fuzz pairs             and fuzz the solution in it

Exit codes: 0 passed, 1 the solution failed, 2 could not start, 3 the result cannot be trusted, 130 interrupted"
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Judge the tests and the saved cases, then generate more until one fails; shrink it and save it
    #[command(after_help = "\
Examples:
  banrye fuzz a.cpp                            with a.fmt and a_brute.py beside it
  banrye fuzz                                  the optimised solvers against the naive ones
  banrye fuzz swans sol.py --max-size 60       small lakes only
  banrye fuzz . sol.cpp                        with the gen.* and brute.* of this folder
  banrye fuzz testcase/boj/1753 a.cpp b.py     two solutions on a package
  banrye fuzz garden Main.java --for 8h --keep-going --run runs/tonight")]
    Fuzz(Fuzz),
    /// Rebuild one case from its seed and judge it again
    #[command(after_help = "Examples:\n  banrye replay swans maze-40-8121 sol.cpp\n  banrye replay garden 7")]
    Replay(Replay),
    /// Judge every solution of a package against its declared verdict
    Audit(super::audit::Audit),
    /// Judge the problem's tests and the saved cases
    #[command(after_help = "Examples:\n  banrye test a.cpp\n  banrye test swans sol.cpp\n  banrye test")]
    Test(Test),
    /// Shrink and save a failing input that you already have
    #[command(
        after_help = "Examples:\n  banrye shrink a.cpp big.txt\n  banrye shrink swans sol.cpp big.txt\n  banrye shrink swans --cmd 'ruby sol.rb' big.txt"
    )]
    Shrink(Shrink),
    /// Print a case's input
    #[command(after_help = "Examples:\n  banrye gen swans maze-40-8121\n  banrye gen garden 7")]
    Gen(Gen),
    /// Print an input's answer
    #[command(
        after_help = "Examples:\n  banrye solve swans lake.txt\n  banrye gen garden 7 | banrye solve garden --solver naive"
    )]
    Solve(Solve),
    /// Draw why an input of a built-in problem has its answer
    Explain(super::explain::Explain),
    /// Show how time and memory grow, and save the worst input
    Profile(super::profile::Profile),
    /// Sum up a run folder, or the shards of one run
    #[command(
        after_help = "Examples:\n  banrye report runs/tonight\n  banrye report runs/tonight --html tonight.html\n  banrye report runs/shard-* --json"
    )]
    Report(Report),
    /// List, add, verify and merge saved cases
    #[command(after_help = "Examples:\n  banrye corpus add swans lake.txt\n  banrye corpus verify")]
    Corpus(Corpus),
    /// List the problems, their solvers and families, and the languages on this machine
    #[command(after_help = "Examples:\n  banrye list\n  banrye list garden")]
    List {
        #[arg(help = PROBLEM)]
        problem: Option<PathBuf>,
        #[command(flatten)]
        build: BuildFlags,
    },
    /// Print an input.fmt made from sample inputs and the statement's text
    Draft(super::draft::Draft),
    /// Start a problem folder that runs at once
    New(super::new::New),
    /// Print a completion script for a shell
    #[command(
        after_help = "Examples:\n  source <(banrye completions bash)\n  banrye completions fish > ~/.config/fish/completions/banrye.fish"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct Fuzz {
    #[arg(help = format!("{PROBLEM} [default: every built-in one]"))]
    pub(super) problem: Option<PathBuf>,
    #[arg(help = format!("{SOLUTION} [default: the optimised solvers, or a folder's sol.*]"), value_name = "SOLUTION")]
    pub(super) solutions: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) search: SearchFlags,
    /// Only build, check that --run could be continued, and print the programs' files, each with a NUL after it
    #[arg(long, hide = true)]
    pub(super) list_files: bool,
    #[command(flatten)]
    pub(super) judge: JudgeFlags,
    #[command(flatten)]
    pub(super) shrink: ShrinkFlags,
}

#[derive(Args)]
pub(super) struct Replay {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    /// A case seed such as maze-40-8121, a bare number, or a file that holds an input
    pub(super) seed: String,
    #[arg(help = SOLUTION)]
    pub(super) solution: Option<PathBuf>,
    #[command(flatten)]
    pub(super) judge: JudgeFlags,
}

#[derive(Args)]
pub(super) struct Test {
    #[arg(help = PROBLEM)]
    pub(super) problem: Option<PathBuf>,
    #[arg(help = SOLUTION, value_name = "SOLUTION")]
    pub(super) solutions: Vec<PathBuf>,
    /// Judge only the samples, and no saved case or secret test
    #[arg(long)]
    pub(super) no_replay: bool,
    /// Leave out cases above this size
    #[arg(long, value_name = "N")]
    pub(super) max_size: Option<u32>,
    #[command(flatten)]
    pub(super) judge: JudgeFlags,
}

#[derive(Args)]
pub(super) struct Shrink {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    #[arg(help = SOLUTION)]
    pub(super) solution: Option<PathBuf>,
    #[arg(help = FILE)]
    pub(super) file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) judge: JudgeFlags,
    #[command(flatten)]
    pub(super) shrink: ShrinkFlags,
}

#[derive(Args)]
pub(super) struct Gen {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    #[arg(help = SEED)]
    pub(super) seed: String,
    #[command(flatten)]
    pub(super) roles: RoleFlags,
}

#[derive(Args)]
pub(super) struct Solve {
    #[arg(help = PROBLEM)]
    pub(super) problem: PathBuf,
    #[arg(help = FILE)]
    pub(super) file: Option<PathBuf>,
    /// A built-in solver's name, or a program [default: fast, or a folder's reference]
    #[arg(long, value_name = "NAME", visible_alias = "ref")]
    pub(super) solver: Option<PathBuf>,
    #[command(flatten)]
    pub(super) build: BuildFlags,
}

#[derive(Args)]
pub(super) struct Report {
    /// Folders written by `fuzz --run`
    #[arg(value_name = "RUN", required = true)]
    pub(super) runs: Vec<PathBuf>,
    /// Print one JSON summary and nothing else
    #[arg(long)]
    pub(super) json: bool,
    /// Also write one self-contained page
    #[arg(long, value_name = "FILE", value_parser = parse_page)]
    pub(super) html: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Corpus {
    #[command(subcommand)]
    pub(super) action: CorpusAction,
    /// The corpus [default: ./corpus, or corpus in a problem folder]
    #[arg(long, value_name = "DIR", global = true)]
    pub(super) corpus: Option<PathBuf>,
}

#[derive(Subcommand)]
pub(super) enum CorpusAction {
    /// List the saved cases
    #[command(after_help = "Examples:\n  banrye corpus list\n  banrye corpus list swans")]
    List {
        #[arg(help = PROBLEM)]
        problem: Option<PathBuf>,
    },
    /// Save an input, with the reference's answer
    #[command(
        after_help = "Examples:\n  banrye corpus add swans lake.txt\n  banrye gen garden 7 | banrye corpus add garden"
    )]
    Add {
        #[arg(help = PROBLEM)]
        problem: PathBuf,
        #[arg(help = FILE)]
        file: Option<PathBuf>,
        #[command(flatten)]
        roles: RoleFlags,
    },
    /// Name each damaged or wrong case
    #[command(after_help = "Examples:\n  banrye corpus verify\n  banrye corpus verify pairs")]
    Verify {
        #[arg(help = PROBLEM)]
        problem: Option<PathBuf>,
        #[command(flatten)]
        roles: RoleFlags,
    },
    /// Copy the cases of other corpora or of run folders into this one
    #[command(after_help = "Examples:\n  banrye corpus merge ../laptop/corpus runs/shard-*")]
    Merge {
        /// Corpora, run folders, or folders of run folders
        #[arg(value_name = "DIR", required = true)]
        sources: Vec<PathBuf>,
    },
}
