//! Expands a quoted set of characters, such as `"a-z"` or `".#"`, into its members.

pub(super) fn is_printable(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// A hyphen makes a range between two digits or two letters of one case, and is itself beside a mark
/// or at either end. What looks like another tool's notation is refused, since it would give other inputs.
pub(super) fn letters(text: &str) -> Result<Vec<u8>, String> {
    if !is_printable(&text.replace(' ', "")) {
        return Err("expected ASCII characters, such as \"a-z\" or \".#\"".to_owned());
    }
    if text.starts_with('[') && text.ends_with(']') && text.contains('-') {
        return Err("characters need no brackets, as in \"a-z\"; if brackets are among them, put both last"
            .to_owned());
    }
    if text.contains(',')
        && text
            .split(',')
            .map(str::trim_start)
            .all(|part| part.len() == 1 || part.len() == 3 && part.contains('-'))
    {
        return Err(
            "characters need no commas, as in \"LR\"; if the comma is one of them, put it last".to_owned()
        );
    }
    let kinds = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    let (mut letters, mut rest): (Vec<u8>, &[u8]) = (Vec::new(), text.as_bytes());
    while let [first, ..] = *rest {
        let (last, length) = match *rest {
            [_, b'-', last, ..] if kinds.iter().any(|is| is(&first) && is(&last)) => (last, 3),
            [_, b'-', last, ..] if first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() => {
                return Err(
                    "a range stays within one kind, as in \"A-Za-z\"; if the hyphen is meant, put it last"
                        .to_owned(),
                );
            }
            _ => (first, 1),
        };
        if first > last {
            return Err(format!("the range {}-{} runs backwards", char::from(first), char::from(last)));
        }
        for letter in first..=last {
            if !letters.contains(&letter) {
                letters.push(letter);
            }
        }
        rest = &rest[length..];
    }
    Ok(letters)
}
