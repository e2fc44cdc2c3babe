//! Lets a source that reads `/dev/stdin`, as judges on Linux allow, find its input on other systems too.

use crate::os::System;

/// In the program's working folder.
pub(super) const RELATIVE_STDIN: &str = "dev/stdin";
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Whether it needs its input at [`RELATIVE_STDIN`] once it is adapted.
pub(super) fn lacks_stdin(text: &str, system: System) -> bool {
    system == System::Windows && names_stdin(text)
}

fn names_stdin(text: &str) -> bool {
    QUOTES.iter().any(|quote| text.contains(&format!("{quote}/{RELATIVE_STDIN}{quote}")))
}

/// Every line stays where it was.
pub(super) fn adapted(text: &str, system: System) -> String {
    let mut text = text.to_owned();
    if system == System::Linux || !names_stdin(&text) {
        return text;
    }
    // JavaScript often asks, to choose between the judge's input and a file of the author's.
    text = text.replace("process.platform", "\"linux\"");
    if system == System::Windows {
        for quote in QUOTES {
            text = text.replace(
                &format!("{quote}/{RELATIVE_STDIN}{quote}"),
                &format!("{quote}{RELATIVE_STDIN}{quote}"),
            );
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_takes_the_judge_s_branch() {
        let text = "read(process.platform === 'linux' ? '/dev/stdin' : 'input.txt')";
        assert_eq!(adapted(text, System::Linux), text);
        assert_eq!(adapted(text, System::MacOs), "read(\"linux\" === 'linux' ? '/dev/stdin' : 'input.txt')");
        assert_eq!(adapted(text, System::Windows), "read(\"linux\" === 'linux' ? 'dev/stdin' : 'input.txt')");
        assert_eq!([System::MacOs, System::Windows].map(|system| lacks_stdin(text, system)), [false, true]);
        assert_eq!(adapted("log(process.platform)", System::Windows), "log(process.platform)");
    }
}
