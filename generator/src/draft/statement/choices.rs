//! Reads what a value is taken from: "S consists of `#` and `.`", "c_i is R or W", "lowercase letters".

use super::facts::{Choice, Fact};
use super::formulas::{Piece, pieces};
use super::tokens::Name;

/// Of two that match the same words, the earlier one counts.
#[rustfmt::skip]
const CLASSES: [(&[&str], &[&str]); 5] = [
    (&["lowercase", "lower case", "lower-case", "small latin", "small english", "小文字", "소문자", "小写", "строчн"], &["a-z"]),
    (&["uppercase", "upper case", "upper-case", "capital", "大文字", "대문자", "大写", "заглавн", "прописн"], &["A-Z"]),
    (&["대소문자", "大小写"], &["a-z", "A-Z"]),
    (&["in binary", "binary string", "binary digits"], &["0-1"]),
    (&["of digits", "and digits", "or digits", "digit sequence", "is a digit", "数字からな", "숫자로", "из цифр"], &["0-9"]),
];

/// The facts, and the sentence without the words that gave them.
pub(super) fn read(sentence: &str) -> (Vec<Fact>, String) {
    if let Some(facts) = fixed_elements(sentence) {
        return (facts, String::new());
    }
    let sentence = &*pattern!(r"'(\w)' ?-+ ?'(\w)'").replace_all(sentence, "$1-$2");
    let lower = sentence.to_lowercase();
    let is_named = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let classes = CLASSES.iter().filter(|(words, _)| is_named(words)).flat_map(|(_, classes)| *classes);
    let mut choices: Vec<Choice> = classes.map(|&class| Choice::Class(class.to_owned())).collect();
    let class_words = pattern!(concat!(
        r"(?i)\b(lower|upper)[ -]?case (\(.{1,7}\) )?(or|and)\b|",
        r"\b((lower|upper)[ -]?case|capital|small|english|latin|alphabet|letters?|in binary|binary)\b|",
        r"(of|and|or) digits|\(\S ?(-|, ?… ?,|, ?\.\.\. ?,) ?\S\)|英?[小大]文字(のみ)?(からなる|からなり)?"
    ));
    let mut rest = if choices.is_empty() { sentence.into() } else { class_words.replace_all(sentence, " ") };
    let verbs = pattern!(concat!(
        r"\b(?:is|are|either|consist(?:s|ing)?(?: only| solely)?(?: of)?|contain(?:s|ing)? only)\b",
        r"(?: +(?:only|either|one of|the|characters?|letters?|symbols?)\b)*:?|∈ ?\{| は "
    ));
    let mut subject_end = rest.len();
    for verb in verbs.find_iter(&rest.clone()).collect::<Vec<_>>().into_iter().rev() {
        let tail = &rest[verb.end()..];
        let least = if choices.is_empty() { 2 } else { 0 };
        if let Some(listed) = listed(tail).filter(|listed| listed.len() >= least) {
            choices.extend(listed);
            rest = rest[..verb.start()].to_owned().into();
            subject_end = verb.start();
            break;
        }
    }
    if choices.is_empty() {
        return (Vec::new(), sentence.to_owned());
    }
    let names = subjects(&rest[..subject_end]);
    let names = if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() };
    (names.into_iter().map(|name| Fact::Among(name, choices.clone())).collect(), rest.into_owned())
}

/// "c_{r,c} = ." and "S_p and S_q are #".
fn fixed_elements(sentence: &str) -> Option<Vec<Fact>> {
    let found = pattern!(r"^((?:\w_(?:\{[^≤<]*?\}|\w)(?:, | and )?)+) ?(?:=|is|are) ?'?([[:punct:]])'?\.?$")
        .captures(sentence)?;
    let letter = found[2].chars().next()?;
    Some(subjects(&found[1]).into_iter().map(|name| Fact::Element(name, letter)).collect())
}

/// The first names in the text, and those that "and" joins to them. "N lines" is a count, and no subject.
fn subjects(text: &str) -> Vec<Name> {
    let text = pattern!(
        r"\b[a-zA-Z] (lines|rows|strings|words|characters)\b|length [a-zA-Z]\b|\b[a-zA-Z] ?(개|個|个)"
    )
    .replace_all(text, "");
    let mut names = Vec::new();
    for piece in pieces(&text) {
        match piece {
            Piece::Group(group) => names.extend(group.iter().filter_map(|element| element.name().cloned())),
            Piece::Prose(word) if word == "and" || word == "," => {}
            _ if !names.is_empty() => break,
            _ => {}
        }
    }
    names
}

/// Nothing, unless the whole text is a list of short words.
fn listed(text: &str) -> Option<Vec<Choice>> {
    let text = pattern!(r"(\S) \([^()]{3,}\)|(?:のいずれか|からなる)\S*$").replace_all(text, "$1");
    let text = text.trim();
    // In "is # or ..", the last dot ends the sentence. In "is # or .", it does not.
    let without_stop =
        text.strip_suffix(['.', '。']).filter(|rest| !rest.ends_with(' ') || !ends_in_joint(rest));
    let text = without_stop.unwrap_or(text).trim_end_matches('}').trim();
    let items = pattern!(r",? (?:and|or|か|または|と) |^(?:and|or)\b|, ?").split(text).map(str::trim);
    let mut choices: Vec<Choice> = Vec::new();
    let mut is_in_range = false;
    for item in items.filter(|item| !item.is_empty() && !["a", "an"].contains(&text)) {
        let unquoted = item.trim_matches(['\'', '"', '‘', '’', '“', '”', '«', '»']);
        let word = if unquoted.is_empty() { item } else { unquoted };
        if word == "…" || word == "..." {
            is_in_range = true;
            continue;
        }
        let is_prose =
            word == item && word.len() > 1 && word.chars().all(|letter| letter.is_ascii_lowercase());
        if is_prose
            || word.contains('_') && word.len() > 1
            || !word.bytes().all(|byte| byte.is_ascii_graphic())
        {
            return None;
        }
        match choices.last() {
            Some(Choice::Word(first)) if is_in_range && first.len() == 1 && word.len() == 1 => {
                choices.push(Choice::Class(format!("{first}-{word}")));
            }
            _ if is_in_range => return None,
            _ if pattern!("^([a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9])$").is_match(word) => {
                choices.push(Choice::Class(word.to_owned()))
            }
            _ => choices.push(Choice::Word(word.to_owned())),
        }
        is_in_range = false;
    }
    Some(choices)
}

fn ends_in_joint(text: &str) -> bool {
    [" and ", " or ", ", "].iter().any(|joint| text.ends_with(joint))
}
