//! Finds, in a Java source, the name that its file must have and the class that has `main`.

use std::iter::Peekable;
use std::str::Chars;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Layout {
    /// The public top-level class, which the file must be named after.
    pub(super) public_class: Option<String>,
    /// As `java` wants it, such as `boj.Outer$Inner`.
    pub(super) main_class: Option<String>,
    /// Whether `main` stands outside any class, so that the file's name becomes its class.
    pub(super) is_compact: bool,
    /// The simple names of all its classes.
    pub(super) classes: Vec<String>,
}

/// A method that could start the program.
struct Main {
    /// Empty in a compact source.
    class: String,
    /// Whether it is static and takes the arguments, as it had to before Java 25.
    is_classic: bool,
}

pub(super) fn layout(text: &str) -> Layout {
    let tokens = tokens(text);
    let (mut package, mut public_class) = (String::new(), None);
    // For each open brace, the class that it opens.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut statement_start): (Option<&str>, usize) = (None, 0);
    let mut mains: Vec<Main> = Vec::new();
    let mut classes: Vec<String> = Vec::new();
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
                classes.extend(next.map(str::to_owned));
                if scopes.is_empty() && has("public") {
                    public_class = next.map(str::to_owned);
                }
            }
            "main" if before.last().is_some_and(|token| token == "void") && !has("private") => {
                let parameters: Vec<&String> =
                    after.iter().skip(1).take_while(|token| *token != ")").collect();
                let takes_arguments = parameters.iter().any(|token| *token == "String");
                let nesting: Option<Vec<&str>> = scopes.iter().copied().collect();
                if let Some(nesting) = nesting
                    && (takes_arguments || parameters.is_empty())
                {
                    mains.push(Main {
                        class: nesting.join("$"),
                        is_classic: takes_arguments && has("static"),
                    });
                }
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
    if mains.iter().any(|main| main.class.is_empty()) {
        // The class that the file becomes may not share its name with one inside it.
        let name = if classes.iter().any(|class| class == "Main") { "BanryeMain" } else { "Main" };
        return Layout {
            public_class: Some(name.to_owned()),
            main_class: Some(name.to_owned()),
            is_compact: true,
            classes,
        };
    }
    let rank =
        |main: &&Main| (!main.is_classic, main.class != "Main", Some(&main.class) != public_class.as_ref());
    let main_class = mains.iter().min_by_key(rank).map(|main| format!("{package}{}", main.class));
    Layout { public_class, main_class, is_compact: false, classes }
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
    fn finds_the_mains_of_java_25() {
        let main_of = |text| layout(text).main_class;
        assert_eq!(main_of("class A { void main() {} }").as_deref(), Some("A"));
        assert_eq!(main_of("class A { private void main() {} void main(int n) {} }"), None);
        assert_eq!(main_of("public class Pair {} void main() {}").as_deref(), Some("Main"));
        assert_eq!(main_of("class Main {} void main(String[] a) {}").as_deref(), Some("BanryeMain"));
        let both = "class Main { void main() {} } class B { public static void main(String[] a) {} }";
        assert_eq!(main_of(both).as_deref(), Some("B"));
    }

    #[test]
    fn prefers_main_as_the_judge_does() {
        let both = "class A { public static void main(String[] a) {} } class Main { public static void main(String a[]) {} }";
        assert_eq!(layout(both).main_class.as_deref(), Some("Main"));
        assert_eq!(layout("class A {}").main_class, None);
    }
}
