//! Command lines as the user's shell has them: those that banrye is given, and those that it prints for pasting.

use std::ffi::OsString;
use std::io::IsTerminal;

use super::System;
use super::files::{find_executable, real_path};

const NAME: &str = "banrye";
/// PowerShell takes each of these for a single quote.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];
/// Without it, PowerShell takes a quoted program for a string.
const CALL_OPERATOR: &str = "& ";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    const USUAL: Self = if matches!(System::THIS, System::Windows) { Self::PowerShell } else { Self::Posix };

    pub(crate) fn word(self, word: &str) -> String {
        let signs = match self {
            Self::Posix => "-_./:=+,@%",
            // A word with one hyphen in front would be split at a dot or a colon.
            Self::PowerShell if word.starts_with('-') && !word.starts_with("--") => "-_/=+",
            Self::PowerShell => "-_./:=+",
        };
        if !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || signs.contains(letter)) {
            return word.to_owned();
        }
        let mut quoted = String::from('\'');
        for letter in word.chars() {
            match self {
                Self::Posix if letter == '\'' => quoted.push_str(r"'\''"),
                Self::PowerShell if POWERSHELL_QUOTES.contains(&letter) => quoted.extend([letter; 2]),
                _ => quoted.push(letter),
            }
        }
        quoted + "'"
    }

    pub(crate) fn command<T: AsRef<str>>(self, words: impl IntoIterator<Item = T>) -> String {
        let line = words.into_iter().map(|word| self.word(word.as_ref())).collect::<Vec<String>>().join(" ");
        if self == Self::PowerShell && line.starts_with('\'') {
            CALL_OPERATOR.to_owned() + &line
        } else {
            line
        }
    }

    fn split(self, line: &str) -> Result<Vec<String>, shell_words::ParseError> {
        match self {
            Self::Posix => shell_words::split(line),
            Self::PowerShell => split_without_escapes(line.strip_prefix(CALL_OPERATOR).unwrap_or(line)),
        }
    }
}

/// A backslash is a part of a path. Inside quotes, two of that quote stand for one.
fn split_without_escapes(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote: Option<char> = None;
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match quote {
            None if letter.is_whitespace() => words.extend(word.take()),
            None if letter == '\'' || letter == '"' => {
                quote = Some(letter);
                word.get_or_insert_default();
            }
            Some(open) if letter == open && letters.next_if_eq(&open).is_none() => quote = None,
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    if quote.is_some() { Err(shell_words::ParseError) } else { Ok(words) }
}

/// One argument, quoted if it must be.
pub(crate) fn word(word: &str) -> String {
    Shell::USUAL.word(word)
}

/// A command that the user's shell takes as these words.
pub(crate) fn command<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    Shell::USUAL.command(words)
}

/// The words of a command line that the user wrote. Nothing in it is expanded.
pub(crate) fn split(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    Shell::USUAL.split(line)
}

/// The words of what `command` gave, on this system or on another.
pub(crate) fn words_of_printed(line: &str) -> Vec<String> {
    let mut rest = line.strip_prefix(CALL_OPERATOR).unwrap_or(line);
    let mut words = vec![String::new()];
    let mut is_quoted = false;
    while let (Some(letter), Some(word)) = (rest.chars().next(), words.last_mut()) {
        rest = &rest[letter.len_utf8()..];
        let is_quote = is_quoted && POWERSHELL_QUOTES.contains(&letter);
        let after_escape = rest.strip_prefix(letter).or(rest.strip_prefix(r"\''").filter(|_| letter == '\''));
        match (letter, after_escape) {
            (_, Some(after)) if is_quote => {
                word.push(letter);
                rest = after;
            }
            ('\'', _) => is_quoted = !is_quoted,
            (' ', _) if !is_quoted => words.push(String::new()),
            _ => word.push(letter),
        }
    }
    words
}

/// banrye's own, with its name first. A shell on Windows leaves it to the program to expand `*.in`.
pub(crate) fn arguments() -> impl Iterator<Item = OsString> {
    wild::args_os()
}

/// A name that starts this very program again from the same folder, even after `cargo run`.
pub(crate) fn own_name() -> String {
    let called =
        std::env::args_os().next().map_or_else(|| NAME.to_owned(), |name| name.display().to_string());
    let Some(own) = std::env::current_exe().ok().filter(|_| System::THIS == System::Windows) else {
        return called;
    };
    // PowerShell passes the whole path, and does not run a bare name from the current folder as cmd does.
    let is_on_path = find_executable(NAME).and_then(|path| real_path(path).ok()) == real_path(&own).ok();
    if is_on_path { NAME.to_owned() } else { own.display().to_string() }
}

/// Whether standard error is a terminal on which a line can be drawn again.
pub(crate) fn can_animate() -> bool {
    let is_capable = std::env::var_os("TERM").map_or(System::THIS == System::Windows, |term| term != "dumb");
    std::io::stderr().is_terminal() && is_capable
}

#[cfg(test)]
mod tests {
    use super::*;

    const ODD_WORDS: [&str; 9] =
        [r"C:\내 풀이\banrye.exe", "it's", "'", r"'\'", "a'", "", "\u{2019}s $x", "a,b", "-DX=1.5"];

    #[test]
    fn powershell_gets_its_own_quotes_and_a_call_operator() {
        assert_eq!(
            Shell::PowerShell.command([
                r"C:\a b\banrye.exe",
                "it's.py",
                "@x",
                "-Ia.b",
                "--stack",
                "8M",
                "풀이/a.py"
            ]),
            r"& 'C:\a b\banrye.exe' 'it''s.py' '@x' '-Ia.b' --stack 8M 풀이/a.py"
        );
        assert_eq!(Shell::Posix.command(["a b", "it's", "@x"]), r"'a b' 'it'\''s' @x");
    }

    #[test]
    fn a_command_that_either_system_printed_is_read_back_whole() {
        for shell in [Shell::Posix, Shell::PowerShell] {
            assert_eq!(words_of_printed(&shell.command(ODD_WORDS)), ODD_WORDS, "{shell:?}");
        }
    }

    #[test]
    fn a_backslash_in_a_user_s_command_is_an_escape_only_for_posix() {
        let line = r#"py .\sol\a.py "C:\a b\" 'c''s d' ''"#;
        assert_eq!(Shell::PowerShell.split(line).unwrap(), ["py", r".\sol\a.py", r"C:\a b\", "c's d", ""]);
        assert!(Shell::PowerShell.split("py 'a").is_err());
        assert_eq!(Shell::Posix.split(r"sh a\ b").unwrap(), ["sh", "a b"]);
    }
}
