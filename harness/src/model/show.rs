//! How values are spelled for people: numbers, times, excerpts, and programs' output made harmless.

use std::time::Duration;

use super::finding::Size;
use super::limits::MB;

/// `12,345`.
pub(crate) fn number(value: u64) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 case`, `2 cases`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", number(count)),
        _ => format!("{} {noun}s", number(count)),
    }
}

/// `6 cells`.
pub(crate) fn size(size: Size) -> String {
    counted(size.count, size.unit.noun())
}

pub(crate) fn seconds(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1000.0),
        ..0.9995 => format!("{:.0} ms", seconds * 1000.0),
        ..120.0 => format!("{seconds:.1} s").replace(".0 ", " "),
        ..3600.0 => format!("{} min {} s", whole / 60, whole % 60),
        _ => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

pub(crate) fn duration(duration: Duration) -> String {
    seconds(duration.as_secs_f64())
}

pub(crate) fn bytes(bytes: u64) -> String {
    if bytes < MB { format!("{} KB", bytes >> 10) } else { format!("{} MB", (bytes + MB / 2) / MB) }
}

/// Text in which control codes and invalid UTF-8 are escapes, so that they cannot act on a terminal.
pub(crate) fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\t' => text.push(character),
                '\0'..='\x7f' if character.is_control() => {
                    text.push_str(&format!("\\x{:02x}", u32::from(character)))
                }
                '\u{80}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {
                    text.extend(character.escape_unicode())
                }
                _ => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// At most `most` characters, and `...` if there were more.
pub(crate) fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first `rows` lines, each cut to `width`, and how many were left out.
pub(crate) fn excerpt(text: &str, rows: usize, width: usize) -> String {
    let mut lines: Vec<String> =
        text.lines().take(rows).map(|line| escaped(cut(line, width).as_bytes())).collect();
    let hidden = text.lines().count() - lines.len();
    if hidden > 0 {
        lines.push(format!("... and {}", counted(hidden as u64, "more line")));
    }
    lines.join("\n")
}
