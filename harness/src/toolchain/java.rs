//! Finds, in a Java source, the name that its file must have and the class that has `main`.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Layout {
    /// The public top-level class, which the file must be named after.
    pub(super) public_class: Option<String>,
    /// As `java` wants it, such as `boj.Outer$Inner`.
    pub(super) main_class: Option<String>,
}

pub(super) fn layout(text: &str) -> Layout {
    let tokens = tokens(text);
    let (mut package, mut public_class) = (String::new(), None);
    // For each open brace, the class that it opens.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut statement_start): (Option<&str>, usize) = (None, 0);
    let mut mains: Vec<String> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[statement_start..index], &tokens[index + 1..]);
        let has = |modifier: &str| before.iter().any(|token| token == modifier);
        let next = after.first().map(String::as_str).filter(|next| next.starts_with(is_word));
        match token.as_str() {
            "package" if scopes.is_empty() => {
                package =
                    after.iter().take_while(|token| *token != ";").map(String::as_str).chain(["."]).collect();
            }
            "class" | "interface" | "enum" | "record"
                if next.is_some() && before.last().is_none_or(|token| token != ".") =>
            {
                declared = next;
                if scopes.is_empty() && has("public") {
                    public_class = next.map(str::to_owned);
                }
            }
            "main"
                if has("static")
                    && has("void")
                    && after.iter().take_while(|token| *token != ")").any(|token| token == "String") =>
            {
                mains.extend(
                    scopes.iter().copied().collect::<Option<Vec<&str>>>().map(|classes| classes.join("$")),
                );
            }
            "{" => scopes.push(declared.take()),
            "}" => drop(scopes.pop()),
            ";" => declared = None,
            _ => {}
        }
        if matches!(token.as_str(), "{" | "}" | ";") {
            statement_start = index + 1;
        }
    }
    let preferred = mains.iter().min_by_key(|&class| (class != "Main", Some(class) != public_class.as_ref()));
    Layout { main_class: preferred.map(|class| format!("{package}{class}")), public_class }
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Words and single marks, without comments and literals.
fn tokens(text: &str) -> Vec<String> {
    let (mut tokens, mut rest) = (Vec::new(), text.chars().peekable());
    while let Some(first) = rest.next() {
        match first {
            '/' if rest.next_if_eq(&'/').is_some() => skip_past(&mut rest, "\n", false),
            '/' if rest.next_if_eq(&'*').is_some() => skip_past(&mut rest, "*/", false),
            '"' if rest.next_if_eq(&'"').is_none() => skip_past(&mut rest, "\"", true),
            '"' if rest.next_if_eq(&'"').is_some() => skip_past(&mut rest, "\"\"\"", true),
            '\'' => skip_past(&mut rest, "'", true),
            _ if is_word(first) => {
                tokens.push(
                    [first]
                        .into_iter()
                        .chain(std::iter::from_fn(|| rest.next_if(|&next| is_word(next))))
                        .collect(),
                );
            }
            _ if first.is_whitespace() => {}
            _ => tokens.push(first.to_string()),
        }
    }
    tokens
}

fn skip_past(rest: &mut Peekable<Chars>, end: &str, escapes: bool) {
    let mut seen = String::new();
    while !seen.ends_with(end) {
        match rest.next() {
            Some('\\') if escapes => seen = rest.next().map(|_| String::new()).unwrap_or_default(),
            Some(character) => seen.push(character),
            None => return,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::layout;

    #[test]
    fn sees_through_comments_literals_and_nesting() {
        let found = layout(
            r#"package a.b; // public class Wrong {
            /* static void main(String[] x) */ class Node { char c = '{'; String s = "\"}" + ""; Object k = Node.class; }
            public final class 백조 { static void main(int n) {} static class In { public static void main(String... x) {} } }"#,
        );
        assert_eq!(found.public_class.as_deref(), Some("백조"));
        assert_eq!(found.main_class.as_deref(), Some("a.b.백조$In"));
    }

    #[test]
    fn prefers_main_as_the_judge_does() {
        let both = "class A { public static void main(String[] a) {} } class Main { public static void main(String a[]) {} }";
        assert_eq!(layout(both).main_class.as_deref(), Some("Main"));
        assert_eq!(layout("class A {}").main_class, None);
    }
}
