//! Turns a saved page into the text that it shows, with each formula once, in LaTeX.

use regex_lite::Captures;

/// Each of these starts a line, and so does its end.
const BLOCKS: [&str; 18] = [
    "p", "div", "br", "li", "ul", "ol", "pre", "tr", "td", "th", "hr", "section", "h1", "h2", "h3", "h4",
    "h5", "title",
];
const UNSEEN_TAGS: [&str; 7] = ["script", "style", "head", "nav", "button", "svg", "mrow"];
/// What KaTeX and MathJax draw. The formula's source stands beside it.
const DRAWN_CLASSES: [&str; 3] = ["katex-html", "\"MathJax", "btn-copy"];
const ENTITIES: [(&str, char); 16] = [
    ("lt", '<'),
    ("gt", '>'),
    ("amp", '&'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("thinsp", ' '),
    ("le", '≤'),
    ("ge", '≥'),
    ("ne", '≠'),
    ("times", '×'),
    ("middot", '·'),
    ("sdot", '·'),
    ("minus", '-'),
    ("hellip", '…'),
    ("mdash", '—'),
];

pub(super) fn is_page(text: &str) -> bool {
    ["</p>", "</div>", "</pre>", "</li>", "</h3>", "</P>"].iter().any(|tag| text.contains(tag))
}

pub(super) fn text_of(page: &str) -> String {
    let is_bilingual = page.contains("\"lang-en\"");
    let mut text = String::new();
    let mut is_preformatted = false;
    let mut rest = page;
    while let Some(tag) =
        pattern!(r"(?s)<!--.*?-->|<[!?][^>]*>|<(/?)([a-zA-Z][\w-]*)(\s[^<>]*)?/?>").captures(rest)
    {
        let whole = tag.get(0).map_or(0..rest.len(), |whole| whole.range());
        push_content(&mut text, &rest[..whole.start], is_preformatted);
        rest = &rest[whole.end..];
        let part = |index: usize| tag.get(index).map_or("", |part| part.as_str());
        let (is_end, name, attributes) = (part(1) == "/", part(2).to_lowercase(), part(3));
        let is_formula = name == "script" && attributes.contains("math/tex");
        let is_unseen = UNSEEN_TAGS.contains(&name.as_str())
            || DRAWN_CLASSES.iter().any(|class| attributes.contains(class))
            || is_bilingual && attributes.contains("\"lang-ja\"");
        match name.as_str() {
            _ if is_formula => {}
            _ if is_unseen && !is_end => rest = after_element(rest, part(2)),
            "sup" | "sub" if is_end => text.push('}'),
            "sup" => text.push_str("^{"),
            "sub" => text.push_str("_{"),
            name if BLOCKS.contains(&name) && !text.ends_with('\n') => text.push('\n'),
            _ => {}
        }
        if name == "pre" {
            is_preformatted = !is_end;
        }
    }
    push_content(&mut text, rest, is_preformatted);
    text
}

/// What follows the end of the element whose content starts `text`.
fn after_element<'a>(text: &'a str, name: &str) -> &'a str {
    let mut depth = 1;
    for (at, _) in text.match_indices('<') {
        let tag = &text[at + 1..];
        let is_named =
            |tag: &str| tag.strip_prefix(name).is_some_and(|rest| rest.starts_with([' ', '>', '\n']));
        if is_named(tag) && name != "script" {
            depth += 1;
        } else if tag.strip_prefix('/').is_some_and(is_named) {
            depth -= 1;
        }
        if depth == 0 {
            return tag.split_once('>').map_or("", |(_, rest)| rest);
        }
    }
    ""
}

fn push_content(text: &mut String, content: &str, is_preformatted: bool) {
    let content = pattern!(r"&(#?\w+);").replace_all(content, |found: &Captures| {
        entity(&found[1]).map_or_else(|| found[0].to_owned(), String::from)
    });
    if is_preformatted {
        text.push_str(&content);
    } else {
        text.push_str(&content.replace('\n', " "));
    }
}

fn entity(name: &str) -> Option<char> {
    match name.strip_prefix('#') {
        Some(code) => match code.strip_prefix(['x', 'X']) {
            Some(digits) => char::from_u32(u32::from_str_radix(digits, 16).ok()?),
            None => char::from_u32(code.parse().ok()?),
        },
        None => ENTITIES.iter().find(|(known, _)| *known == name).map(|&(_, character)| character),
    }
}
