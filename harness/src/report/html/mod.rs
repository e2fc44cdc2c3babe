//! Pages that need nothing but a browser: one file each, with its style, script and data inside.

mod audit;
mod drawing;
mod finding;
mod groups;
mod input;
mod markup;
mod player;
mod plot;
mod profile;
mod runs;

use std::path::Path;

pub(crate) use audit::page as audit;
use markup::{Html, element, text};
pub(crate) use profile::page as profile;
pub(crate) use runs::page as runs;

use crate::model::error::{Result, cannot_write};
use crate::model::event::{Note, Observer};
use crate::problem::story::Story;
use crate::store;

const STYLE: &str = include_str!("../../../assets/html/page.css");
const SCRIPT: &str =
    concat!(include_str!("../../../assets/html/page.js"), include_str!("../../../assets/html/player.js"));
/// The browser itself refuses every request, whatever a page holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

fn page(title: &str, body: impl IntoIterator<Item = Html>) -> String {
    let (title, body) = (text(title), body.into_iter().collect::<Html>());
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title} - banrye</title>\n<style>\n{STYLE}</style>\n</head>\n\
         <body>\n<main>\n<h1>{title}</h1>\n{body}\n</main>\n<script>\n{SCRIPT}</script>\n</body>\n</html>\n"
    )
}

pub(crate) fn explanation(problem: &str, file: &Path, story: &Story) -> String {
    page(&format!("{problem}: {}", file.display()), [element("section", &[], player::player(story))])
}

pub(crate) fn save(path: &Path, page: &str, observer: &mut dyn Observer) -> Result<()> {
    // A device, a pipe or a link such as /dev/stdout is written to, never replaced.
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        std::fs::write(path, page).map_err(|error| cannot_write(path, error))?;
    } else {
        store::write(path, page.as_bytes())?;
    }
    observer.note(Note::Wrote(path));
    Ok(())
}
