//! Windows gives a program one line, which its runtime splits into arguments.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;
const SPACE: u16 = b' ' as u16;
/// No quoting keeps `cmd` from acting on these.
const UNFIT_FOR_BATCH: [char; 4] = ['"', '%', '\r', '\n'];

pub(super) struct CommandLine {
    pub(super) executable: PathBuf,
    pub(super) line: OsString,
}

impl CommandLine {
    pub(super) fn of(words: &[OsString]) -> io::Result<Self> {
        let program = Path::new(words.first().ok_or(io::ErrorKind::InvalidInput)?);
        if words.iter().any(|word| word.as_encoded_bytes().contains(&0)) {
            return Err(io::Error::other("an argument holds a zero byte"));
        }
        let extension = program.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("bat") || extension.eq_ignore_ascii_case("cmd") {
            return Self::of_batch_file(words);
        }
        let line = words.iter().map(|word| quoted(word)).collect::<Vec<Vec<u16>>>().join(&SPACE);
        Ok(Self { executable: program.to_owned(), line: OsString::from_wide(&line) })
    }

    /// `cmd` reads the line first, and takes what stands in quotes as text.
    fn of_batch_file(words: &[OsString]) -> io::Result<Self> {
        let mut line = OsString::from("cmd.exe /d /e:on /v:off /s /c \"");
        for word in words {
            if word.to_string_lossy().contains(UNFIT_FOR_BATCH) {
                return Err(io::Error::other(format!("a batch file cannot be given {word:?} safely")));
            }
            line.extend([OsStr::new("\""), word, OsStr::new("\" ")]);
        }
        line.push("\"");
        let root = std::env::var_os("SystemRoot").ok_or_else(|| io::Error::other("SystemRoot is not set"))?;
        Ok(Self { executable: Path::new(&root).join(r"System32\cmd.exe"), line })
    }
}

/// By Microsoft's "Parsing C command-line arguments": a backslash is special only before a quote.
fn quoted(word: &OsStr) -> Vec<u16> {
    let is_plain = |byte: &u8| !b" \t\n\x0b\"*?".contains(byte);
    if !word.is_empty() && word.as_encoded_bytes().iter().all(is_plain) {
        return word.encode_wide().collect();
    }
    let mut units = vec![QUOTE];
    let mut backslashes = 0;
    for unit in word.encode_wide() {
        if unit == QUOTE {
            units.extend(std::iter::repeat_n(BACKSLASH, backslashes + 1));
        }
        backslashes = if unit == BACKSLASH { backslashes + 1 } else { 0 };
        units.push(unit);
    }
    units.extend(std::iter::repeat_n(BACKSLASH, backslashes));
    units.push(QUOTE);
    units
}
