//! What a search covered: how far answers were compared, what ran above that, and what did not run.

use crate::model::show::{counted, number};
use crate::model::summary::{Coverage, Subject, Summary};

/// More would not fit on a line.
const FAMILIES_NAMED: usize = 6;

/// What was covered, in lines.
pub(in crate::report) fn coverage(summary: &Summary) -> Vec<String> {
    let mut lines: Vec<String> =
        summary.problems.iter().filter_map(|subject| coverage_of(subject, summary)).collect();
    lines.extend(
        [without_answers(summary), under_sanitizers(summary), short_of_full_size(summary)]
            .into_iter()
            .flatten(),
    );
    if summary.guided > 0 {
        lines.push(format!(
            "{} came on top, changed from those with rare answers",
            counted(summary.guided, "guided case")
        ));
    }
    let unmet = summary.skipped - summary.refused - summary.beyond_reference - summary.passed_over;
    let skipped = [
        (unmet, "whose draw could not meet the description's conditions, or that a generator does not take"),
        (summary.refused, "whose input the validator refused"),
        (summary.beyond_reference, "whose input the reference crashed on, or could not answer in time"),
        (summary.passed_over, "to leave time for other families and sizes"),
    ];
    for (count, reason) in skipped.into_iter().filter(|&(count, _)| count > 0) {
        lines.push(format!("skipped {} {reason}", counted(count, "seed")));
    }
    lines
}

fn coverage_of(subject: &Subject, summary: &Summary) -> Option<String> {
    let rows: Vec<&Coverage> = summary.families.iter().filter(|row| row.problem == subject.problem).collect();
    let families = match rows.iter().filter(|row| row.cases > 0).count() {
        0 => return None,
        reached if reached == rows.len() => counted(reached as u64, "family"),
        reached => format!("{reached} of {} families", rows.len()),
    };
    let largest = rows.iter().map(|row| row.largest).max()?;
    let sizes = match subject.full_size {
        Some(full) if full > largest => {
            format!(", sizes up to {} of {}", number(largest.into()), number(full.into()))
        }
        _ if largest > 1 => format!(", sizes up to {}", number(largest.into())),
        _ => String::new(),
    };
    Some(format!("{}: {families}{sizes}; {}", subject.problem, how_checked(subject)))
}

fn how_checked(subject: &Subject) -> String {
    let used = subject.references.iter().filter(|(_, cases)| *cases > 0);
    let counts: Vec<String> =
        used.map(|(name, cases)| format!("{} against {name}", number(*cases))).collect();
    let judge = if subject.is_interactive { "interactor" } else { "checker" };
    match (subject.has_checker, counts.is_empty()) {
        (true, true) => format!("judged by the {judge}"),
        (true, false) => format!("the {judge} judged {}", counts.join(", ")),
        (false, true) => "no answer was checked, only crashes and limits".to_owned(),
        (false, false) => format!("checked {}", counts.join(", ")),
    }
}

/// ` up to size N`, where cases differ in size.
fn up_to(summary: &Summary, size_of: fn(&Coverage) -> u32) -> String {
    let size = summary.families.iter().map(size_of).max().unwrap_or(0);
    let has_sizes = summary.families.iter().any(|row| row.largest > 1);
    if has_sizes { format!(" up to size {}", number(size.into())) } else { String::new() }
}

fn without_answers(summary: &Summary) -> Option<String> {
    let subject = summary.problems.first().filter(|_| summary.unchecked > 0)?;
    let (reference, _) = subject.references.last()?;
    let compared = match up_to(summary, |row| row.largest_checked) {
        sizes if sizes.is_empty() => sizes,
        sizes => format!("answers were compared{sizes}; "),
    };
    let cases = counted(summary.unchecked, "case");
    let sizes = up_to(summary, |row| if row.largest > row.largest_checked { row.largest } else { 0 });
    let sizes = if summary.families.iter().any(|row| row.largest > row.largest_checked) {
        sizes
    } else {
        String::new()
    };
    let judges = if subject.has_checker { "crashes, limits and the checker" } else { "crashes and limits" };
    let failures = match summary.reference_failures.join(" or ") {
        causes if causes.is_empty() => causes,
        causes => format!(" or failed with {causes}"),
    };
    Some(format!(
        "{compared}{cases}{sizes} ran with no answer, for {judges}, where {reference} was too slow{failures}"
    ))
}

fn under_sanitizers(summary: &Summary) -> Option<String> {
    let sizes = up_to(summary, |row| row.largest_sanitized);
    (summary.sanitized > 0)
        .then(|| format!("{}{sizes} also ran under sanitizers", counted(summary.sanitized, "case")))
}

fn short_of_full_size(summary: &Summary) -> Option<String> {
    let missed: Vec<&str> = summary
        .families
        .iter()
        .filter(|row| row.at_full_size == Some(0))
        .map(|row| row.family.as_str())
        .collect();
    let has_any = summary.families.iter().any(|row| row.at_full_size > Some(0));
    match missed.len() {
        0 => None,
        _ if !has_any => Some("no case of full size ran".to_owned()),
        1..=FAMILIES_NAMED => Some(format!("no case of full size ran from {}", missed.join(", "))),
        many => Some(format!("no case of full size ran from {many} of the families")),
    }
}
