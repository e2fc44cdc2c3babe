//! Writes what one field may hold: its range, its characters or its words.

use std::collections::BTreeSet;

use super::layout::{Count, FieldId, Shape};
use super::sketch::{Kind, Rule, Side, Sketch};
use super::term::{Function, Term};
use super::told::bounds;

/// A field as `NAME: VALUES`.
pub(super) struct Written {
    /// With its lengths.
    pub(super) name: String,
    /// With its options.
    pub(super) values: String,
    /// What was taken from the samples, such as "range".
    pub(super) guessed: Vec<&'static str>,
}

pub(super) fn write(sketch: &Sketch, rules: &[Rule], id: FieldId) -> Written {
    let (layout, seen) = (&sketch.layout, &sketch.observed.fields[id]);
    let mut written = Written { name: layout.name(id), values: String::new(), guessed: Vec::new() };
    for count in sketch.shape(id).counts() {
        written.name += &format!("[{}]", layout.show(count));
    }
    if *sketch.shape(id) == Shape::OpenRow {
        let (least, most) = seen.row_lengths.ends();
        written.name += &format!("[{least}..{most}]");
        written.guessed.push("length");
    }
    let given = rules.iter().find_map(|rule| match rule {
        Rule::Values(field, values) if *field == id => Some(values.clone()),
        _ => None,
    });
    let is_given = given.is_some();
    match (given, sketch.kinds[id]) {
        (Some(values), _) => written.values = values,
        (None, Kind::Text) => text(sketch, rules, id, &mut written),
        (None, _) => {
            let (low, high) = (end(sketch, rules, id, Side::Low), end(sketch, rules, id, Side::High));
            written.values = format!("{}..{}", layout.show(&low), layout.show(&high));
            written.guessed.extend(untold(rules, id, ["range", "lower bound", "upper bound"]));
        }
    }
    let options: BTreeSet<&str> = rules
        .iter()
        .filter_map(|rule| match rule {
            Rule::Option(field, option)
                if *field == id
                    && !(is_given && *option == "distinct" && written.values.starts_with("perm")) =>
            {
                Some(*option)
            }
            _ => None,
        })
        .collect();
    let lines = matches!(sketch.shape(id), Shape::Column(_)).then_some("lines");
    for option in options.into_iter().rev().chain(lines) {
        written.values += &format!(" {option}");
    }
    written
}

/// The word for what the statement leaves open: both ends, the lower or the upper.
fn untold(rules: &[Rule], id: FieldId, words: [&'static str; 3]) -> Option<&'static str> {
    match [Side::Low, Side::High].map(|side| bounds(rules, id, side).is_empty()) {
        [true, true] => Some(words[0]),
        [true, false] => Some(words[1]),
        [false, true] => Some(words[2]),
        [false, false] => None,
    }
}

fn text(sketch: &Sketch, rules: &[Rule], id: FieldId, written: &mut Written) {
    let seen = &sketch.observed.fields[id];
    if sketch.shape(id).is_list() && seen.word_lengths.ends().1 > 1 {
        written.values = word_pattern(&seen.letters, seen.word_lengths.ends());
        written.guessed.push("words");
        return;
    }
    let letters = rules.iter().find_map(|rule| match rule {
        Rule::Letters(field, letters) if *field == id => Some(letters.clone()),
        _ => None,
    });
    written.guessed.extend(letters.is_none().then_some("characters"));
    written.values = letters.unwrap_or_else(|| quoted_letters(&seen.letters));
    if sketch.shape(id).is_list() {
        written.values += " spaced";
        return;
    }
    let (low, high) = (end(sketch, rules, id, Side::Low), end(sketch, rules, id, Side::High));
    let guessed = untold(rules, id, ["length", "least length", "greatest length"]);
    match (sketch.layout.show(&low), sketch.layout.show(&high)) {
        (_, high) if high == "1" => return,
        (low, high) if low == high => written.name += &format!("[{low}]"),
        (low, high) => written.name += &format!("[{low}..{high}]"),
    }
    written.guessed.extend(guessed);
    let once = rules.iter().filter_map(|rule| match rule {
        Rule::Once(field, letter) if *field == id => Some(format!("1 of {}", quoted(&letter.to_string()))),
        _ => None,
    });
    if let Some(counts) = once.reduce(|counts, count| format!("{counts} and {count}")) {
        written.values += &format!(" with {counts}");
    }
    if sketch.is_long_numeral(id) && written.guessed.contains(&"characters") {
        written.values += " matching /[1-9][0-9]*/";
    }
}

/// One end of a number's range, or of a text's length.
fn end(sketch: &Sketch, rules: &[Rule], id: FieldId, side: Side) -> Count {
    let pick = |(low, high): (i128, i128)| if side == Side::Low { low } else { high };
    let seen = &sketch.observed.fields[id];
    let [lows, highs] = [Side::Low, Side::High].map(|side| bounds(rules, id, side));
    let mut all: Vec<Count> = bounds(rules, id, side).into_iter().cloned().collect();
    // In `|S| = |T| = N`, either length is enough for T, since S has N too.
    let exact: Vec<&Count> = lows.into_iter().filter(|low| highs.contains(low)).collect();
    all.retain(|bound| exact.first() == Some(&bound) || !exact.contains(&bound));
    if all.is_empty() {
        all.push(match sketch.kinds[id] {
            Kind::Integer => Term::Number(pick(seen.whole_ends())),
            Kind::Decimal => Term::decimal(pick(seen.scaled_ends(seen.places)), seen.places),
            Kind::Text => Term::Number(pick(seen.word_lengths.ends())),
        });
        all.extend(rules.iter().filter_map(|rule| match rule {
            Rule::LikelyBound(field, end, bound) if (*field, *end) == (id, side) => Some(bound.clone()),
            _ => None,
        }));
    }
    // The loosest that a bound can be, where that is easy to tell.
    let loosest = |bound: &Count| match bound.without_offset() {
        (&Term::Value(other), offset) if sketch.is_integer(other) => {
            end(sketch, rules, other, side).constant()?.checked_add(offset)
        }
        (Term::Call(Function::Len, parts), 0) => {
            end(sketch, rules, **parts[0].values().first()?, side).constant()
        }
        _ => bound.constant(),
    };
    let is_tighter = |one: i128, other: i128| if side == Side::Low { one >= other } else { one <= other };
    let mut kept: Vec<Count> = Vec::new();
    for bound in all {
        let makes_idle = |tight: &Count, idle: &Count| {
            tight == idle
                || loosest(tight).zip(idle.constant()).is_some_and(|(tight, idle)| is_tighter(tight, idle))
        };
        kept.retain(|earlier| !makes_idle(&bound, earlier));
        if !kept.iter().any(|earlier| makes_idle(earlier, &bound)) {
            kept.push(bound);
        }
    }
    match kept.len() {
        1 => kept.remove(0),
        _ => Term::Call(if side == Side::Low { Function::Max } else { Function::Min }, kept),
    }
}

fn quoted(text: &str) -> String {
    if text.contains('"') { format!("'{text}'") } else { format!("\"{text}\"") }
}

/// The plainest first, since shrinking moves towards it, and those that could be misread last.
pub(super) fn quoted_letters(letters: &BTreeSet<char>) -> String {
    let rank = |letter: &char| match letter {
        '.' => 0,
        'a'..='z' => 1,
        'A'..='Z' | '0'..='9' => 2,
        '-' => 4,
        ',' => 5,
        _ => 3,
    };
    let mut ordered: Vec<char> = letters.iter().copied().collect();
    ordered.sort_by_key(rank);
    let follows = |one: &char, next: &char| {
        one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric() && *one as u32 + 1 == *next as u32
    };
    let short = |run: &[char]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().collect(),
    };
    quoted(&ordered.chunk_by(follows).map(short).collect::<String>())
}

fn escaped(letter: char) -> String {
    if letter.is_ascii_alphanumeric() { letter.to_string() } else { format!("\\x{:02x}", u32::from(letter)) }
}

fn word_pattern(letters: &BTreeSet<char>, (shortest, longest): (i128, i128)) -> String {
    format!("/[{}]{{{shortest},{longest}}}/", letters.iter().copied().map(escaped).collect::<String>())
}

pub(super) fn word_list(words: &[String]) -> String {
    match words {
        [word] => format!("/{}/", word.chars().map(escaped).collect::<String>()),
        _ => words.iter().map(|word| quoted(word)).collect::<Vec<String>>().join(" | "),
    }
}

pub(super) fn fixed_word(word: &str) -> String {
    if word.parse::<i64>().is_ok_and(|number| number.to_string() == word) {
        word.to_owned()
    } else {
        quoted(word)
    }
}
