//! Reads a statement: its samples, its picture of the input, the names that it gives, and its constraints.

/// A regular expression that is compiled once. Its `\b` and `\w` know only ASCII, so `N개` has a boundary after `N`.
macro_rules! pattern {
    ($source:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($source).expect("a literal is a valid pattern")
        });
        &*COMPILED
    }};
}

mod block;
mod choices;
mod facts;
mod formulas;
mod html;
mod notation;
mod phrases;
mod sections;
mod sentence;
mod tokens;

pub(super) use block::Row;
pub(super) use facts::{Choice, Fact};
pub(super) use sentence::Sentence;
pub(super) use tokens::Name;

use self::block::Cell;
use self::formulas::{Element, Piece, pieces};

/// No statement has more text in one section, nor more sentences about its input.
const MOST_SECTION_BYTES: usize = 32 << 10;
const MOST_SENTENCES: usize = 120;
/// Whether a text is a statement shows in its start.
const HEAD_BYTES: usize = 16 << 10;

/// Where a sentence stands.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Part {
    Story,
    Input,
    Constraints,
}

/// A name that the prose about the input introduces.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub(super) name: Name,
    /// It is used as in "n lines".
    pub(super) counts: bool,
}

#[derive(Default)]
pub(super) struct Statement {
    pub(super) samples: Vec<String>,
    pub(super) picture: Vec<Row>,
    /// In the order in which they first occur.
    pub(super) mentions: Vec<Mention>,
    pub(super) sentences: Vec<Sentence>,
    /// The story and the text about the input, in plain notation.
    pub(super) prose: String,
    /// It has bounds such as `105`, which were taken for powers of ten that a copy has flattened.
    pub(super) has_flat_powers: bool,
}

impl Statement {
    pub(super) fn speaks_of_connection(&self) -> bool {
        pattern!(r"(?i)\b(connected|simple) (un|di|weighted|graph|and)|is connected|reach(ed|able)? .{0,20}(any|every) other|連結|연결 그래프|连通|связн").is_match(&self.prose)
    }

    /// The names in a line such as `2 x y`, which shows a kind of query.
    pub(super) fn names_after(&self, word: &str, count: usize) -> Option<Vec<Name>> {
        self.prose.match_indices(&format!("{word} ")).find_map(|(at, found)| {
            let rest = self.prose[at + found.len()..].lines().next()?;
            let names =
                tokens::tokens(&rest[..rest.floor_char_boundary(80)]).into_iter().map_while(|token| {
                    match token.kind {
                        tokens::Kind::Name(name) => Some(Name::new(&name.base, "")),
                        tokens::Kind::Word(word) if word == "a" => Some(Name::new(&word, "")),
                        _ => None,
                    }
                });
            let is_in_word = self.prose[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_');
            Some(names.collect::<Vec<Name>>()).filter(|names| names.len() == count && !is_in_word)
        })
    }
}

pub(super) fn is_statement(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let sections = sections::split(head);
    let has_heading =
        !sections.input.is_empty() || !sections.constraints.is_empty() || !sections.samples.is_empty();
    let bounds =
        pattern!(r"[≤≦⩽]|\\le|<=.*<=|between \S+ and \S|이하|以下|不超过|не прев|(?i)<(!doctype )?html");
    // An input starts with a count more often than not, and a statement never does.
    let starts_with_numbers = pattern!(r"^\s*[-\d .]+\n").is_match(head);
    !starts_with_numbers && (has_heading || html::is_page(head) || bounds.is_match(head))
}

pub(super) fn read(text: &str) -> Statement {
    let text = if html::is_page(text) { html::text_of(text) } else { text.to_owned() };
    let sections = sections::split(&text);
    let plain = |text: &str| notation::plain(&text[..text.floor_char_boundary(MOST_SECTION_BYTES)]);
    let mut parts = [&sections.story, &sections.input, &sections.constraints].map(|text| plain(text));
    let has_flat_powers = raise_powers(&mut parts);
    let [mut story, mut input, constraints] = parts;
    if input.trim().is_empty() && constraints.trim().is_empty() {
        input = std::mem::take(&mut story);
    }
    let (picture, prose) = picture_and_prose(&input);
    let about_input = sentences(&prose);
    let listed: Vec<String> = constraints.lines().flat_map(sentences).collect();
    let mentions = mentions(&sentences(&input), &listed);
    let indices = indices(&input, &mentions);
    // A story may give the bounds, but most of its formulas are about something else.
    let promises = pattern!(r"≤[^≤]{1,20}≤|guaranteed|보장|保証|保证|арантируется");
    let promised =
        sentences(&story).into_iter().filter(|text| listed.is_empty() && promises.is_match(text)).collect();
    let all = [(Part::Constraints, listed), (Part::Input, about_input), (Part::Story, promised)];
    let all = all.iter().flat_map(|(part, texts)| texts.iter().map(move |text| (*part, text)));
    let read = |(count, (part, text)): (usize, (Part, &String))| match count {
        ..MOST_SENTENCES => sentence::read(text, part, &indices),
        _ => Sentence { text: text.clone(), facts: Vec::new(), says_more: true },
    };
    let sentences = all.enumerate().map(read).collect();
    let prose = format!("{story}\n{input}");
    Statement { samples: sections.samples, picture, mentions, sentences, prose, has_flat_powers }
}

/// A copy of `10<sup>5</sup>` is `105`. Where no power has survived, such a bound is taken for one.
fn raise_powers(parts: &mut [String]) -> bool {
    let flat = pattern!(r"([≤<] ?(?:[\d.]+ ?\* ?)?|-|exceed (?:\d ?\* ?)?|and )10([3-9]|1[0-8])\b");
    if parts.iter().any(|part| part.contains('^')) || !parts.iter().any(|part| flat.is_match(part)) {
        return false;
    }
    for part in parts {
        *part = flat.replace_all(part, "${1}10^{$2}").into_owned();
    }
    true
}

/// A second picture is that of one test, if the first ends in a repeat of `case_i`.
fn picture_and_prose(input: &str) -> (Vec<Row>, String) {
    let mut pictures: Vec<Vec<Row>> = vec![Vec::new()];
    let mut prose = String::new();
    for line in input.lines().filter(|line| !line.is_empty()) {
        match (block::row(line), pictures.last_mut()) {
            (Some(row), Some(picture)) => picture.push(row),
            _ => {
                pictures.push(Vec::new());
                prose.push_str(line);
                prose.push('\n');
            }
        }
    }
    let mut pictures = pictures.into_iter().filter(|rows| !rows.is_empty()).map(block::folded);
    let mut picture = pictures.next().unwrap_or_default();
    if let Some(Row::Repeat(_, body)) = picture.last_mut()
        && let [Row::Line(cells)] = &body[..]
        && let [Cell { name, .. }] = &cells[..]
        && ["case", "test", "testcase"].contains(&name.base.to_lowercase().as_str())
        && let Some(test) = pictures.next()
    {
        *body = test;
    }
    (picture, prose)
}

fn sentences(text: &str) -> Vec<String> {
    // A line that was wrapped goes on in lower case, or after a word that ends no sentence.
    let text = pattern!(r"([^.:。\n])\n([a-z(),]{2}|[(),])").replace_all(text, "$1 $2");
    let text = pattern!(
        r"(,|\(|\b(?:and|or|of|the|an?|is|integers?|where|most|least|by|to|than|between|contains|follow))\n"
    )
    .replace_all(&text, "$1 ");
    let text = pattern!(r"([^. ]\.) +([A-Z][a-z]|[A-Z] |[^\x00-\x7f…≤≥≠])")
        .replace_all(&text, "$1\n$2")
        .replace('。', "。\n");
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

/// The names in the prose about the input, and then any that only the constraints have.
fn mentions(about_input: &[String], listed: &[String]) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = Vec::new();
    for text in about_input.iter().chain(listed).take(MOST_SENTENCES) {
        let pieces = pieces(text);
        for (place, piece) in pieces.iter().enumerate() {
            let groups = match piece {
                Piece::Group(group) => std::slice::from_ref(group),
                Piece::Chain(groups, _) => groups,
                Piece::Prose(_) => continue,
            };
            let counts = matches!((piece, pieces.get(place + 1)), (Piece::Group(_), Some(Piece::Prose(next))) if phrases::is_counted_in_input(next))
                || is_number_of_tests(&pieces[place..]);
            let is_introduced = place > 0
                && matches!(&pieces[place - 1], Piece::Prose(word) if ["integers", "정수"].contains(&word.as_str()));
            let has_dots = groups.iter().flatten().any(|element| *element == Element::Dots);
            let elements: Vec<Element> = groups.iter().flat_map(|group| facts::without_dots(group)).collect();
            for name in elements.iter().flat_map(Element::terms).flat_map(|term| term.values()) {
                let is_numbered = name.index.chars().all(|digit| digit.is_ascii_digit());
                let is_same = |known: &&mut Mention| {
                    known.name.base == name.base
                        && (known.name.index == name.index || !is_numbered || known.name.is_general())
                };
                match mentions.iter_mut().find(is_same) {
                    // The first of `a_1 a_2 … a_n` was taken for a single value.
                    Some(known) if has_dots && name.is_general() => known.name = name.clone(),
                    Some(known) => known.counts |= counts,
                    None if name.base.eq_ignore_ascii_case("query") => {}
                    None if ["i", "j"].contains(&name.base.as_str()) && !is_introduced => {}
                    None => mentions.push(Mention { name: name.clone(), counts }),
                }
            }
        }
    }
    mentions
}

/// Whether the pieces start as in "t (1 ≤ t ≤ 100), the number of test cases".
fn is_number_of_tests(pieces: &[Piece]) -> bool {
    let words =
        pieces[1..].iter().take_while(|piece| !matches!(piece, Piece::Group(_))).filter_map(|piece| {
            match piece {
                Piece::Prose(word) => Some(word.as_str()),
                _ => None,
            }
        });
    let is_one_name = matches!(&pieces[0], Piece::Group(group) if group.len() == 1);
    is_one_name
        && pattern!("number of test|количество (наборов|тест)")
            .is_match(&words.collect::<Vec<&str>>().join(" "))
}

/// `i`, `j` and `k`, unless the input has a value of that name.
fn indices(input: &str, mentions: &[Mention]) -> Vec<String> {
    let is_pictured = |letter: &str| {
        input.lines().any(|line| line.split(' ').any(|word| word == letter) && block::row(line).is_some())
    };
    let counts_elements = mentions.iter().any(|mention| mention.name.index == "k");
    let letters = ["i", "j"].into_iter().chain(counts_elements.then_some("k"));
    let is_value = |letter: &str| letter != "k" && mentions.iter().any(|mention| mention.name.base == letter);
    letters.filter(|letter| !is_pictured(letter) && !is_value(letter)).map(str::to_owned).collect()
}
