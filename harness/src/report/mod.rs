//! Shows results to people and to scripts: all wording, pages and JSON.

mod audit;
mod console;
pub(crate) mod html;
pub(crate) mod json;
mod preview;
mod profile;
mod runs;
mod standing;
mod story;
mod text;
mod wording;

use anstyle::{AnsiColor, Style};
pub(crate) use console::{Console, complain, print, print_bytes};
pub(crate) use profile::text as profile_text;
pub(crate) use runs::{Runs, locate_findings};
pub(crate) use story::text as story_text;
pub(crate) use text::{NextStep, account, account_of_shrinking, audit, finding, listing, runs as runs_text};
pub(crate) use wording::{Invocation, Words, operand};

const BAD: Style = AnsiColor::Red.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
const LABEL: Style = Style::new().bold();
