//! Lists what a Rust source mentions: paths, words, literals, conditions and modules.
//!
//! It reads tokens and no syntax tree, so that it sees inside macros too. Comments are left out.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

/// The segments of a path. A glob is the segment `*`.
pub(crate) type Segments = Vec<String>;

pub(crate) struct Mention {
    pub(crate) what: What,
    pub(crate) line: usize,
    pub(crate) scope: Scope,
}

#[derive(Clone)]
pub(crate) struct Scope {
    /// From the crate's root.
    pub(crate) module: Segments,
    /// Whether it is under `#[cfg(test)]`.
    pub(crate) is_test: bool,
}

pub(crate) enum What {
    /// An identifier or a keyword.
    Word(String),
    /// As written, with its quotes.
    Literal(String),
    /// A path of two or more segments, outside a `use`.
    Path(Segments),
    /// One leaf of a `use`, and the name that it is known by afterwards.
    Import { path: Segments, name: String },
    /// A word inside `cfg` or `cfg_attr`.
    Condition(String),
    /// The name after `mod`.
    Module(String),
}

pub(crate) fn mentions(source: &str, module: Segments) -> Vec<Mention> {
    let stream: TokenStream = source.parse().expect("the source is Rust");
    let mut found = Vec::new();
    scan(stream, Scope { module, is_test: false }, &mut found);
    found
}

fn scan(stream: TokenStream, mut outer: Scope, found: &mut Vec<Mention>) {
    let tokens: Vec<TokenTree> = stream.into_iter().collect();
    let mut test_item_end = 0;
    let mut path_end = 0;
    let mut comment_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at..];
        match attribute(rest) {
            Some(attribute) if attribute.is_comment() => comment_end = at + attribute.length,
            Some(attribute) if attribute.is_cfg_test() && attribute.is_inner => outer.is_test = true,
            Some(attribute) if attribute.is_cfg_test() => test_item_end = at + item_length(rest),
            _ => {}
        }
        if at < comment_end {
            continue;
        }

        let mut scope = outer.clone();
        scope.is_test |= at < test_item_end;
        let mut whats = starting_at(rest);
        if at >= path_end {
            let (paths, length) = paths_starting_at(rest);
            whats.extend(paths);
            path_end = at + length;
        }
        let line = token.span().start().line;
        found.extend(whats.into_iter().map(|what| Mention { what, line, scope: scope.clone() }));

        let TokenTree::Group(group) = token else { continue };
        if at < path_end {
            // The paths in these braces are already listed, each with its prefix.
            let words = words_in(group).into_iter().map(What::Word);
            found.extend(words.map(|what| Mention { what, line, scope: scope.clone() }));
            continue;
        }
        if let [.., keyword, name] = &tokens[..at]
            && is_word(keyword, "mod")
        {
            scope.module.push(name.to_string());
        }
        scan(group.stream(), scope, found);
    }
}

/// What the first token mentions, paths aside.
fn starting_at(tokens: &[TokenTree]) -> Vec<What> {
    match tokens {
        [keyword, TokenTree::Ident(name), ..] if is_word(keyword, "mod") => {
            vec![What::Module(name.to_string())]
        }
        [name, TokenTree::Group(group), ..] | [name, TokenTree::Punct(_), TokenTree::Group(group), ..]
            if is_word(name, "cfg") || is_word(name, "cfg_attr") =>
        {
            words_in(group).into_iter().map(What::Condition).collect()
        }
        [TokenTree::Ident(word), ..] => vec![What::Word(word.to_string())],
        [TokenTree::Literal(literal), ..] => vec![What::Literal(literal.to_string())],
        _ => Vec::new(),
    }
}

/// The paths that start at the first token, and how many tokens they take.
fn paths_starting_at(tokens: &[TokenTree]) -> (Vec<What>, usize) {
    let mut leaves = Vec::new();
    match tokens {
        [keyword, tree @ ..] if is_word(keyword, "use") => {
            let length = read_tree(tree, Vec::new(), &mut leaves);
            let imports = leaves.into_iter().map(|Leaf { path, name }| What::Import { path, name });
            (imports.collect(), 1 + length)
        }
        [TokenTree::Ident(_), rest @ ..] if starts_with_separator(rest) => {
            let length = read_tree(tokens, Vec::new(), &mut leaves);
            (leaves.into_iter().map(|leaf| What::Path(leaf.path)).collect(), length)
        }
        _ => (Vec::new(), 0),
    }
}

struct Leaf {
    path: Segments,
    name: String,
}

/// Reads a tree such as `a::{b, c::d as e}` below `path`, and gives the number of its tokens.
fn read_tree(tokens: &[TokenTree], mut path: Segments, leaves: &mut Vec<Leaf>) -> usize {
    let mut at = if starts_with_separator(tokens) { SEPARATOR_TOKENS } else { 0 };
    loop {
        match tokens.get(at) {
            Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => {
                let inside: Vec<TokenTree> = group.stream().into_iter().collect();
                let branches = inside.split(|token| is_mark(token, ','));
                for branch in branches.filter(|branch| !branch.is_empty()) {
                    read_tree(branch, path.clone(), leaves);
                }
                return at + 1;
            }
            // The `self` of `a::{self}` adds nothing to the path.
            Some(token) if is_word(token, "self") && !path.is_empty() => {}
            Some(TokenTree::Ident(segment)) => path.push(segment.to_string()),
            Some(token) if is_mark(token, '*') => path.push("*".to_owned()),
            _ => break,
        }
        at += 1;
        if !starts_with_separator(&tokens[at..]) {
            break;
        }
        at += SEPARATOR_TOKENS;
    }
    let name = match &tokens[at..] {
        [keyword, name, ..] if is_word(keyword, "as") => Some(name.to_string()),
        _ => path.last().cloned(),
    };
    leaves.extend(name.map(|name| Leaf { path, name }));
    at
}

struct Attribute {
    /// What stands in the brackets, without spaces.
    text: String,
    /// Written with `#!`, and so about all that surrounds it.
    is_inner: bool,
    /// In tokens.
    length: usize,
}

impl Attribute {
    /// The lexer turns a doc comment into an attribute.
    fn is_comment(&self) -> bool {
        self.text.starts_with("doc=")
    }

    fn is_cfg_test(&self) -> bool {
        self.text == "cfg(test)" || self.text.starts_with("cfg(all(test,")
    }
}

fn attribute(tokens: &[TokenTree]) -> Option<Attribute> {
    if !is_mark(tokens.first()?, '#') {
        return None;
    }
    let is_inner = is_mark(tokens.get(1)?, '!');
    let brackets_at = 1 + usize::from(is_inner);
    let TokenTree::Group(brackets) = tokens.get(brackets_at)? else { return None };
    let text = brackets.stream().to_string().replace(' ', "");
    Some(Attribute { text, is_inner, length: brackets_at + 1 })
}

/// How many tokens the first item, statement, field or variant takes.
fn item_length(tokens: &[TokenTree]) -> usize {
    // A comma ends a field or a variant. After these keywords it only parts generic arguments.
    const KEYWORDS: [&str; 9] = ["const", "enum", "fn", "impl", "let", "static", "struct", "trait", "type"];
    let mut comma_ends_it = true;
    for (at, token) in tokens.iter().enumerate() {
        if KEYWORDS.iter().any(|keyword| is_word(token, keyword)) {
            comma_ends_it = false;
        }
        let is_body = matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        if is_body || is_mark(token, ';') || comma_ends_it && is_mark(token, ',') {
            return at + 1;
        }
    }
    tokens.len()
}

fn words_in(group: &Group) -> Vec<String> {
    let words = group.stream().into_iter().flat_map(|token| match token {
        TokenTree::Ident(word) => vec![word.to_string()],
        TokenTree::Group(inner) => words_in(&inner),
        _ => Vec::new(),
    });
    words.collect()
}

/// `::` is one token for each colon.
const SEPARATOR_TOKENS: usize = 2;

fn starts_with_separator(tokens: &[TokenTree]) -> bool {
    let [TokenTree::Punct(first), second, ..] = tokens else { return false };
    first.as_char() == ':' && first.spacing() == Spacing::Joint && is_mark(second, ':')
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}
