//! Guesses at the form of a text that the validator takes apart itself, from the literals in its source.

use generator::Clues;
use serde::{Deserialize, Serialize};

use super::dice::Dice;

/// A longer literal is a message.
const LONGEST_WORD: usize = 24;

const PLAIN_FORMS: &[&str] = &[
    "[1-9]",
    "[1-9][0-9]{0,1}",
    "[1-9][0-9]{0,3}",
    "[1-9][0-9]{0,8}",
    "-?[1-9][0-9]{0,1}",
    "[1-9][0-9]*",
    "[0-9]+",
    "[01]+",
    "[a-z]+",
    "[A-Z]+",
    "[A-Za-z]+",
    "[A-Z][a-z]*",
    "[0-9]\\.[0-9]",
    "[0-9]\\.[0-9]{2}",
    "[1-9][0-9]?\\.[0-9]{2}",
    "0\\.[0-9]{3}",
    "[0-9]\\.[0-9]{6}",
    "[1-9](\\ [1-9])*",
    "[a-z]{1,4}(\\ [a-z]{1,4})*",
    "[A-Z]{1,4}(\\ [A-Z]{1,4})*",
];

/// The fields of a date, a time, a fraction or a command.
const FIELDS: &[&str] = &[
    "[1-9]",
    "[1-9][0-9]?",
    "0[1-9]|1[0-2]",
    "[01][0-9]",
    "[0-5][0-9]",
    "20[0-2][0-9]",
    "[a-z]{1,4}",
    "[A-Z]",
];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Literals {
    pub(super) words: Vec<String>,
    pub(super) letters: Vec<char>,
    /// Texts of any length that are no message, name or pattern.
    pub(super) phrases: Vec<String>,
    /// Those above 1, rising.
    pub(super) numbers: Vec<i64>,
}

#[derive(Clone, Copy)]
enum Guess {
    Plain,
    Words,
    Letters,
    Fields,
}

impl Literals {
    pub(super) fn of(source: &str) -> Self {
        let mut literals = Self { phrases: phrases(source), numbers: numbers(source), ..Self::default() };
        for line in source.lines().filter(|line| !line.trim_start().starts_with('#')) {
            // The literals of a read are its pattern and its name.
            let is_read = line.contains("inf.read");
            for (quote, text) in quoted(line) {
                let is_word = (1..=LONGEST_WORD).contains(&text.len()) && !text.contains(['%', ' ']);
                if !text.is_ascii() || text.contains('\\') {
                    continue;
                } else if quote == '\'' {
                    literals.letters.extend(text.chars().next());
                } else if is_word && !is_read {
                    literals.words.push(text.to_owned());
                }
            }
        }
        literals.words.sort();
        literals.words.dedup();
        literals.letters.sort_unstable();
        literals.letters.dedup();
        literals
    }

    pub(super) fn clues(&self) -> Clues {
        let mut clues = Clues::default();
        clues.words = self.words.iter().map(|word| word.clone().into_bytes()).collect();
        clues.numbers.clone_from(&self.numbers);
        clues
    }

    /// The values that may end a loop, the likeliest first.
    pub(super) fn endings(&self) -> Vec<String> {
        let usual = ["0", "-1", "#", "0 0", ""].map(str::to_owned);
        usual.into_iter().chain(self.words.clone()).chain(self.letters.iter().map(char::to_string)).collect()
    }

    /// A pattern.
    pub(super) fn guess(&self, dice: &mut Dice) -> String {
        let guess =
            dice.weighted(&[(Guess::Plain, 4), (Guess::Words, 2), (Guess::Letters, 3), (Guess::Fields, 2)]);
        match guess {
            Guess::Words if !self.words.is_empty() => self.some_words(dice),
            Guess::Letters if !self.letters.is_empty() => {
                let repeat = dice.weighted(&[("+", 4), ("", 1)]);
                format!("{}{repeat}", self.some_letters(dice))
            }
            Guess::Fields => self.fields(dice),
            _ => PLAIN_FORMS[dice.below(PLAIN_FORMS.len())].to_owned(),
        }
    }

    fn some_words(&self, dice: &mut Dice) -> String {
        let words: Vec<String> = some_of(&self.words, dice).iter().map(|word| escaped(word)).collect();
        words.join("|")
    }

    /// The two ends of a range, such as `a` and `z`, stand for all of it.
    fn some_letters(&self, dice: &mut Dice) -> String {
        let letters: String = match dice.pick(&self.words) {
            Some(word) if dice.one_in(4) => word.clone(),
            _ => some_of(&self.letters, dice).into_iter().collect(),
        };
        let ranges =
            ["az", "AZ", "09", "19"].into_iter().filter(|ends| ends.chars().all(|end| letters.contains(end)));
        let ranges: String = ranges.map(|ends| format!("{}-{}", &ends[..1], &ends[1..])).collect();
        format!("[{ranges}{}]", escaped(&letters))
    }

    fn fields(&self, dice: &mut Dice) -> String {
        let marks: Vec<char> = self.letters.iter().copied().filter(char::is_ascii_punctuation).collect();
        let mark = dice.pick(&marks).copied().unwrap_or(':');
        let separator = escaped(&dice.weighted(&[(mark, 2), (' ', 1)]).to_string());
        let usual = FIELDS[dice.below(FIELDS.len())];
        let are_alike = dice.one_in(2);
        let count = 2 + dice.mostly_low(4);
        let field = |_| match dice.below(FIELDS.len() + 2) {
            _ if are_alike => format!("({usual})"),
            index if index < FIELDS.len() => format!("({})", FIELDS[index]),
            _ => format!("({})", self.some_words(dice)),
        };
        (0..count).map(field).collect::<Vec<String>>().join(&separator)
    }
}

/// All of them, about half, or one.
fn some_of<T: Clone>(all: &[T], dice: &mut Dice) -> Vec<T> {
    let one_in = dice.weighted(&[(1, 2), (2, 2), (all.len(), 1)]);
    let some: Vec<T> = all.iter().filter(|_| dice.one_in(one_in)).cloned().collect();
    if some.is_empty() { dice.pick(all).into_iter().cloned().collect() } else { some }
}

fn escaped(text: &str) -> String {
    let escape =
        |letter: char| if letter.is_alphanumeric() { letter.to_string() } else { format!("\\{letter}") };
    text.chars().map(escape).collect()
}

/// Literals that follow each other over several lines are one.
fn phrases(source: &str) -> Vec<String> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut phrases: Vec<String> = Vec::new();
    let mut is_in_a_call = false;
    let mut is_open = false;
    for line in code.map(str::trim) {
        is_in_a_call |= ["ensure", "quit", "inf.read"].iter().any(|call| line.contains(call));
        let texts = quoted(line).into_iter().filter(|&(quote, _)| quote == '"' && !is_in_a_call);
        for (place, (_, text)) in texts.enumerate() {
            match phrases.last_mut() {
                Some(phrase) if is_open && place == 0 && line.starts_with('"') => phrase.push_str(text),
                _ => phrases.push(text.to_owned()),
            }
        }
        is_open = line.ends_with('"');
        is_in_a_call &= !line.contains(';');
    }
    phrases.retain(|phrase| !phrase.is_empty() && phrase.is_ascii() && !phrase.contains('\\'));
    phrases
}

fn numbers(source: &str) -> Vec<i64> {
    let tokens = source.split(|letter: char| !letter.is_ascii_alphanumeric() && !"'_.".contains(letter));
    let number = |token: &str| {
        let digits = token.trim_end_matches(['L', 'l', 'U', 'u']).replace('\'', "");
        match digits.split_once('e') {
            Some((factor, power)) => {
                factor.parse::<i64>().ok()?.checked_mul(10_i64.checked_pow(power.parse().ok()?)?)
            }
            None => digits.parse().ok(),
        }
    };
    let unquoted = tokens.filter(|token| !token.starts_with('\''));
    let mut numbers: Vec<i64> = unquoted.filter_map(number).filter(|&number| number > 1).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

/// The literals of one line of C++, each with its kind of quote.
fn quoted(line: &str) -> Vec<(char, &str)> {
    let mut found = Vec::new();
    let mut open: Option<(char, usize)> = None;
    let mut letters = line.char_indices();
    while let Some((at, letter)) = letters.next() {
        match open {
            None if line[at..].starts_with("//") => break,
            // Within a number it separates digits.
            None if letter == '\'' && line[..at].ends_with(|before: char| before.is_ascii_digit()) => {}
            None if letter == '"' || letter == '\'' => open = Some((letter, at + 1)),
            Some(_) if letter == '\\' => drop(letters.next()),
            Some((quote, start)) if letter == quote => {
                found.push((quote, &line[start..at]));
                open = None;
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::Literals;

    #[test]
    fn takes_words_and_letters_but_no_names_messages_or_comments() {
        let source = "#include \"testlib.h\"\ns = inf.readToken(\"[^]+\", \"name\"); // \"old\"\n\
                      ensuref(s == \"push\" || s[0] == '+' || n < 1'000'000, \"a \\\"bad\\\" word\");";
        let literals = Literals::of(source);
        assert_eq!(literals.words, ["push"]);
        assert_eq!(literals.letters, ['+']);
    }

    #[test]
    fn takes_phrases_over_several_lines_and_numbers_in_every_form() {
        let source = "string song =\n  \"row, row, \"\n  \"your boat\";\nensuref(n < 2e5 && m != 1'000LL && c != '7',\n\"too long\");";
        let literals = Literals::of(source);
        assert_eq!(literals.phrases, ["row, row, your boat"]);
        assert_eq!(literals.numbers, [1000, 200_000]);
    }
}
