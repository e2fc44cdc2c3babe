//! The two streams: results on standard output, progress and messages on standard error.

use std::collections::HashMap;
use std::io::{ErrorKind, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use super::preview::Previews;
use super::{BAD, CAUTION, text, wording};
use crate::model::error::{AnyError, Cause, Class, Result};
use crate::model::event::{Activity, Event, Note, Observer};
use crate::model::finding::Finding;
use crate::model::show;
use crate::model::verdict::FailureKind;
use crate::os::shell;
use crate::run::Wait;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Bar,
    Spinner,
}

const SPIN_EVERY: Duration = Duration::from_millis(120);
const BAR_STEPS: f64 = 1000.0;
const PLAIN_LINE_EVERY: Duration = Duration::from_secs(60);
/// Later findings get one line each.
const FINDINGS_IN_FULL: usize = 8;

#[derive(Debug, thiserror::Error)]
#[error("cannot write to standard output: {0}")]
struct OutputFailed(std::io::Error);

impl Cause for OutputFailed {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

pub(crate) struct Console {
    /// With JSON on standard output, the text for people goes to standard error.
    json: bool,
    animated: bool,
    bar: Option<(ProgressBar, Shape)>,
    last_line: Instant,
    /// The input's name, the solver and the failure of each finding that was shown in full.
    shown: Vec<(String, String, FailureKind)>,
    /// Whether the latest finding was shown in full, and its diagnosis is still to follow.
    awaits_diagnosis: bool,
    previews: Previews,
    /// The findings' inputs by name, where findings are shown at the end and not as they come.
    kept_inputs: Option<HashMap<String, Vec<u8>>>,
    failed_write: Result<()>,
    has_searched: bool,
    /// Whether a spinner may follow the note of a build.
    is_preparing: bool,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        Self {
            json,
            animated: shell::can_animate(),
            bar: None,
            last_line: Instant::now(),
            shown: Vec::new(),
            awaits_diagnosis: false,
            previews: Previews::default(),
            kept_inputs: None,
            failed_write: Ok(()),
            has_searched: false,
            is_preparing: false,
        }
    }

    /// For work that builds programs. No spinner is left afterwards, when the user may be typing an input.
    pub(crate) fn preparing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.is_preparing = true;
        let result = work(self);
        self.is_preparing = false;
        self.clear();
        result
    }

    /// Prints a result for people. Gives the first write that failed, now or before.
    pub(crate) fn result(&mut self, text: &str) -> Result<()> {
        self.clear();
        if self.json {
            message(text);
        } else if self.failed_write.is_ok() {
            self.failed_write = print(text);
        }
        self.failed_write.clone()
    }

    /// From now on a finding gets one line among the messages, and its input is kept for `take_inputs`.
    pub(crate) fn keep_findings(&mut self) {
        self.kept_inputs = Some(HashMap::new());
    }

    /// A continued run has findings from before this process, and those are read from their files.
    pub(crate) fn take_inputs(&mut self, findings: &[Finding]) -> HashMap<String, Vec<u8>> {
        let mut inputs = self.kept_inputs.take().unwrap_or_default();
        for finding in findings {
            if !inputs.contains_key(&finding.name)
                && let Some(Ok(input)) = finding.path.as_ref().map(std::fs::read)
            {
                inputs.insert(finding.name.clone(), input);
            }
        }
        inputs
    }

    /// Whether the search has reported any case.
    pub(crate) fn has_searched(&self) -> bool {
        self.has_searched
    }

    fn clear(&mut self) {
        if let Some((bar, _)) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn progress(&mut self, line: String, fraction: Option<f64>) {
        if !self.animated {
            if self.last_line.elapsed() >= PLAIN_LINE_EVERY {
                self.last_line = Instant::now();
                message(&(line + &awaited() + "\n"));
            }
            return;
        }
        let shape = if fraction.is_some() { Shape::Bar } else { Shape::Spinner };
        if self.bar.as_ref().is_some_and(|&(_, shown)| shown != shape) {
            self.clear();
        }
        let (bar, _) = self.bar.get_or_insert_with(|| {
            let template = match shape {
                Shape::Bar => "[{bar:24}] {msg}{awaited}",
                Shape::Spinner => "{spinner} {msg}{awaited}",
            };
            let style =
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
            // The bar's own thread asks, so the line is up to date even while this one is blocked.
            let style = style.with_key("awaited", |_: &ProgressState, line: &mut dyn std::fmt::Write| {
                let _ = line.write_str(&awaited());
            });
            let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style.progress_chars("=> "));
            bar.enable_steady_tick(SPIN_EVERY);
            (bar, shape)
        });
        bar.set_position((fraction.unwrap_or(0.0) * BAR_STEPS) as u64);
        bar.set_message(line);
    }

    fn show_preview_if_due(&mut self) {
        if let Some(preview) = self.previews.take_if_due(Instant::now()) {
            self.clear();
            message(&preview);
        }
    }

    fn show_finding(&mut self, finding: &Finding, input: &[u8]) {
        self.previews.withdraw();
        if let Some(inputs) = &mut self.kept_inputs {
            inputs.insert(finding.name.clone(), input.to_vec());
            self.clear();
            return message(&(text::headline(finding) + "\n"));
        }
        let identity = (finding.name.clone(), finding.solver.clone(), finding.kind());
        let is_news = self.shown.len() < FINDINGS_IN_FULL && !self.shown.contains(&identity);
        let text = if is_news || finding.path.is_none() {
            self.shown.push(identity);
            self.awaits_diagnosis = true;
            format!("\n{}", text::undiagnosed(finding, input))
        } else {
            text::finding_line(finding)
        };
        // A failed write is kept, and the next result gives it.
        let _ = self.result(&text);
    }
}

impl Observer for Console {
    fn on(&mut self, event: Event) {
        match event {
            Event::Note(note) => {
                self.clear();
                message(&format!("{}\n", text::safe(&wording::note(&note))));
                if self.is_preparing && matches!(note, Note::Building { .. }) {
                    self.working(Activity::Preparing);
                }
            }
            Event::Warning(warning) => {
                self.clear();
                message(&format!(
                    "{CAUTION}warning{CAUTION:#}: {}\n",
                    text::safe(&wording::warning(warning))
                ));
            }
            Event::Working(activity) => {
                self.show_preview_if_due();
                self.progress(text::safe(&wording::activity(&activity)), None);
            }
            Event::Searching(progress) => {
                self.has_searched |= progress.cases > 0;
                self.progress(wording::progress(&progress), Some(progress.budget_used));
            }
            Event::Tested { test, solution, verdict, cpu } => {
                // A failed write is kept, and the next result gives it.
                let _ = self.result(&text::test_line(test, solution, verdict, cpu));
            }
            Event::Confirmed { finding, input } => {
                if self.kept_inputs.is_none() && self.shown.len() < FINDINGS_IN_FULL {
                    self.previews.offer(finding, input, Instant::now());
                    self.show_preview_if_due();
                }
            }
            Event::Finding { finding, input } => self.show_finding(finding, input),
            Event::Diagnosed(finding) => {
                if std::mem::take(&mut self.awaits_diagnosis) {
                    // A failed write is kept, and the next result gives it.
                    let _ = self.result(&(text::diagnosis(finding) + "\n"));
                }
            }
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear();
    }
}

/// Whom the run is waiting for, if anyone has taken long enough to be named.
fn awaited() -> String {
    let words = Wait::longest().and_then(|(awaited, time)| wording::waiting(&awaited, time));
    text::safe(&words.unwrap_or_default())
}

/// If standard error is gone there is nobody to tell.
fn message(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub(crate) fn complain(error: &AnyError) {
    message(&format!("{BAD}error{BAD:#}: {}\n", show::escaped(error.to_string().as_bytes())));
}

/// Styled text, which loses its colours where they are not wanted.
pub(crate) fn print(text: &str) -> Result<()> {
    write_out(anstream::stdout(), text.as_bytes())
}

pub(crate) fn print_bytes(bytes: &[u8]) -> Result<()> {
    write_out(std::io::stdout(), bytes)
}

/// A reader that has seen enough, such as `head`, is no error.
fn write_out(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(OutputFailed(error).into()),
        _ => Ok(()),
    }
}
