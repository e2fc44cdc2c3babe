//! Reads `problem.xml` into plain data.

use roxmltree::{Document, Node};

/// Polygon's own elements nest seven deep.
const MOST_DEPTH: usize = 64;
const MAIN_TESTSET: &str = "tests";

type Result<T> = std::result::Result<T, String>;

pub(super) struct Descriptor {
    pub(super) short_name: Option<String>,
    pub(super) input_file: Option<String>,
    pub(super) output_file: Option<String>,
    pub(super) testset: Testset,
    pub(super) other_testsets: Vec<String>,
    pub(super) executables: Vec<Source>,
    pub(super) checker: Option<Source>,
    pub(super) interactor: Option<Source>,
    pub(super) validators: Vec<Source>,
    /// Each with its tag.
    pub(super) solutions: Vec<(String, Source)>,
}

pub(super) struct Testset {
    pub(super) name: String,
    pub(super) time_ms: u64,
    pub(super) memory_bytes: u64,
    pub(super) tests: Vec<Test>,
}

pub(super) struct Test {
    pub(super) input: String,
    pub(super) answer: Option<String>,
    pub(super) is_sample: bool,
    /// The generator's name and its arguments, if that prints this test and no other.
    pub(super) command: Option<Vec<String>>,
}

pub(super) struct Source {
    pub(super) path: String,
    /// Such as `cpp.g++17`.
    pub(super) compiler: String,
}

pub(super) fn parse(text: &str) -> Result<Descriptor> {
    if nests_too_deep(text) {
        return Err(format!("its elements nest more than {MOST_DEPTH} deep"));
    }
    let document = Document::parse(text).map_err(|error| error.to_string())?;
    let problem = document.root_element();
    let judging = require(problem, "judging")?;
    let testsets = all(judging, &["testset"]);
    let named_main = testsets.iter().find(|testset| name_of(**testset) == MAIN_TESTSET);
    let main = named_main.copied().map_or_else(|| require(judging, "testset"), Ok)?;
    let sources = |path: &[&str]| all(problem, path).into_iter().map(source).collect::<Result<Vec<_>>>();
    let file = |key: &str, stream: &str| attribute(judging, key).filter(|name| name != stream);
    let solution = |node| Ok((attribute(node, "tag").unwrap_or_default(), source(node)?));
    let mut validators = sources(&["assets", "validators", "validator"])?;
    validators.extend(sources(&["assets", "validator"])?);
    Ok(Descriptor {
        short_name: attribute(problem, "short-name"),
        input_file: file("input-file", "stdin"),
        output_file: file("output-file", "stdout"),
        testset: testset(main)?,
        other_testsets: testsets.into_iter().filter(|other| *other != main).map(name_of).collect(),
        executables: sources(&["files", "executables", "executable"])?,
        checker: sources(&["assets", "checker"])?.pop(),
        interactor: sources(&["assets", "interactor"])?.pop(),
        validators,
        solutions: all(problem, &["assets", "solutions", "solution"])
            .into_iter()
            .map(solution)
            .collect::<Result<_>>()?,
    })
}

/// The parser recurses once for each level, so this is asked first.
fn nests_too_deep(text: &str) -> bool {
    let mut depth: usize = 0;
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        let opaque = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((start, end)) = opaque.into_iter().find(|(start, _)| tag.starts_with(start)) {
            rest = tag[start.len()..].split_once(end).map_or("", |(_, after)| after);
            continue;
        }
        let (inside, after) = tag.split_at(end_of_tag(tag));
        if inside.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !inside.ends_with('/') {
            depth += 1;
        }
        if depth > MOST_DEPTH {
            return true;
        }
        rest = after;
    }
    false
}

/// Where the first `>` outside quotes is.
fn end_of_tag(tag: &str) -> usize {
    let mut quote = None;
    for (place, character) in tag.char_indices() {
        match (quote, character) {
            (None, '>') => return place,
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
    }
    tag.len()
}

fn testset(node: Node) -> Result<Testset> {
    let text =
        |name: &str| require(node, name).map(|child| child.text().unwrap_or_default().trim().to_owned());
    let number =
        |name: &str| text(name)?.parse::<u64>().map_err(|_| format!("<{name}> must be a whole number"));
    let input_pattern = text("input-path-pattern");
    let answer_pattern = text("answer-path-pattern").ok();
    let mut tests = Vec::new();
    for (number, test) in (1..).zip(all(node, &["tests", "test"])) {
        let command = attribute(test, "cmd").filter(|_| !test.has_attribute("from-file"));
        tests.push(Test {
            input: numbered(input_pattern.as_ref()?, number)?,
            answer: answer_pattern.as_ref().map(|pattern| numbered(pattern, number)).transpose()?,
            is_sample: test.attribute("sample") == Some("true"),
            command: command.map(|line| words_of(&line)),
        });
    }
    Ok(Testset {
        name: name_of(node),
        time_ms: number("time-limit")?,
        memory_bytes: number("memory-limit")?,
        tests,
    })
}

/// A lone quote is a character like any other.
fn words_of(line: &str) -> Vec<String> {
    let quoted = line.contains('"').then(|| shell_words::split(line).ok()).flatten();
    quoted.unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect())
}

/// Fills a pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().ok_or_else(|| "a path pattern must have a place for the test's number, such as %02d".to_owned())
}

fn source(program: Node) -> Result<Source> {
    let source = require(program, "source")?;
    Ok(Source {
        path: attribute(source, "path").ok_or("a <source> has no path")?,
        compiler: attribute(source, "type").unwrap_or_default(),
    })
}

fn name_of(testset: Node) -> String {
    attribute(testset, "name").unwrap_or_else(|| MAIN_TESTSET.to_owned())
}

fn attribute(node: Node, key: &str) -> Option<String> {
    node.attribute(key).filter(|value| !value.is_empty()).map(str::to_owned)
}

/// The elements that these names lead down to.
fn all<'a, 'text>(top: Node<'a, 'text>, path: &[&str]) -> Vec<Node<'a, 'text>> {
    path.iter().fold(vec![top], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(*name)).collect()
    })
}

fn require<'a, 'text>(parent: Node<'a, 'text>, name: &str) -> Result<Node<'a, 'text>> {
    let child = parent.children().find(|child| child.has_tag_name(name));
    child.ok_or_else(|| format!("<{}> has no <{name}>", parent.tag_name().name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_path_patterns() {
        assert_eq!(numbered("tests/%02d.a", 7).unwrap(), "tests/07.a");
        assert_eq!(numbered("data/%d", 123).unwrap(), "data/123");
        assert!(numbered("tests/%099999999d", 1).is_err());
    }

    #[test]
    fn depth_cannot_be_hidden() {
        for level in ["<a>", "<a b='/>'>", "<a><!-- </a> -->", "<a><![CDATA[</a>]]>"] {
            assert!(nests_too_deep(&level.repeat(100)), "{level}");
        }
        assert!(!nests_too_deep(&"<a b='>'/><c></c><!-- <d> -->".repeat(100)));
    }
}
