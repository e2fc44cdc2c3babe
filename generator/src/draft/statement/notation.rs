//! Brings the many ways to write a formula down to one: `1 ≤ A_{i} ≤ 2*10^{5}`.

use regex_lite::Captures;

#[rustfmt::skip]
const COMMANDS: &[(&[&str], &str)] = &[
    (&["le", "leq", "leqq", "leqslant"], " ≤ "), (&["ge", "geq", "geqq", "geqslant"], " ≥ "),
    (&["lt"], " < "), (&["gt"], " > "), (&["ne", "neq"], " ≠ "), (&["times", "cdot", "ast"], "*"),
    (&["dots", "ldots", "cdots", "vdots", "ddots", "dotsc", "dotsb", "hdots"], " … "),
    (&["vert", "lvert", "rvert"], "|"), (&["lfloor"], "("), (&["rfloor"], ")"), (&["div"], "/"),
    (&["bmod", "mod"], " % "), (&["in"], " ∈ "), (&["lbrace"], "{"), (&["rbrace"], "}"), (&["sim"], "~"),
    (&["frac", "dfrac", "tfrac"], " frac"), (&["alpha"], "α"), (&["beta"], "β"), (&["theta"], "θ"), (&["omega"], "ω"), (&["ell"], "l"),
    (&["left", "right", "big", "bigl", "bigr", "displaystyle", "limits", "rm", "tt", "bf", "it", "item"], ""),
    (&["quad", "qquad", "noindent"], " "),
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: [(char, char); 17] = [
    ('₀', '0'),
    ('₁', '1'),
    ('₂', '2'),
    ('₃', '3'),
    ('₄', '4'),
    ('₅', '5'),
    ('₆', '6'),
    ('₇', '7'),
    ('₈', '8'),
    ('₉', '9'),
    ('ᵢ', 'i'),
    ('ⱼ', 'j'),
    ('ₖ', 'k'),
    ('ₘ', 'm'),
    ('ₙ', 'n'),
    ('₋', '-'),
    ('₊', '+'),
];
/// Unicode has 13 styles of the 52 Latin letters for mathematics, one after the other.
const STYLED_LETTERS: std::ops::Range<u32> = 0x1D400..0x1D400 + 13 * 52;

pub(super) fn plain(text: &str) -> String {
    let text = without_doubles(&plain_characters(&joined_katex(text)));
    let text =
        pattern!(r"\$[^$]{1,200}\$").replace_all(&text, |formula: &Captures| formula[0].replace('\n', " "));
    let lines: Vec<String> = text.lines().map(|line| from_latex(&without_drawn_copies(line))).collect();
    lines.join("\n")
}

/// A copy of what KaTeX drew has every index and power on a line of its own, and a space where a line goes on.
fn joined_katex(text: &str) -> String {
    let powers = pattern!(r"(\d) \n(\d+)\n ");
    if !text.contains("\n\u{200b}") && !powers.is_match(text) {
        return text.to_owned();
    }
    let text = pattern!(" \n([^\n]+)\n\u{200b}\t?\n ").replace_all(text, "_{$1}");
    powers.replace_all(&text, "$1^{$2}").replace(" \n", " ")
}

fn plain_characters(text: &str) -> String {
    let mut plain = String::new();
    let mut open: Option<&str> = None;
    for character in text.chars() {
        let power = SUPERSCRIPTS.chars().zip('0'..='9').find(|&(raised, _)| raised == character);
        let index = SUBSCRIPTS.into_iter().find(|&(lowered, _)| lowered == character);
        let opener = power.map(|_| "^{").or(index.map(|_| "_{"));
        if opener != open {
            plain.extend(open.map(|_| "}"));
            plain.extend(opener);
            open = opener;
        }
        plain.extend(power.or(index).map_or_else(|| plain_character(character), |(_, level)| Some(level)));
    }
    plain.extend(open.map(|_| "}"));
    plain
        .replace("<=", "≤")
        .replace(">=", "≥")
        .replace("!=", "≠")
        .replace("\u{338}=", "≠")
        .replace("\u{e020}=", "≠")
}

fn plain_character(character: char) -> Option<char> {
    let code = u32::from(character);
    Some(match character {
        '\n' => '\n',
        '！'..='～' => char::from_u32(code - u32::from('！') + u32::from('!'))?,
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '×' | '⋅' | '·' | '∙' | '∗' => '*',
        '−' | '–' => '-',
        '⋯' | '⋮' | '⋱' | '‥' | '︙' => '…',
        '∣' => '|',
        '⁄' => '/',
        'Σ' => '∑',
        '、' => ',',
        'ℎ' => 'h',
        _ if STYLED_LETTERS.contains(&code) => {
            ('A'..='Z').chain('a'..='z').nth((code - STYLED_LETTERS.start) as usize % 52)?
        }
        _ if character.is_whitespace() => ' ',
        _ if crate::text::is_blank(character) || character.is_control() => return None,
        _ => character,
    })
}

/// MathJax is copied twice, as it is seen and as it is read aloud: `nn (1≤n≤1001≤n≤100)`.
fn without_doubles(text: &str) -> String {
    let formulas = pattern!(r"[-\w≤≥≠<>=*+|,…]*[\w|]");
    let is_doubled = |formula: &str| first_half(formula).is_some_and(|half| half.contains(['≤', '<']));
    if !formulas.find_iter(text).any(|formula| is_doubled(formula.as_str())) {
        return text.to_owned();
    }
    formulas
        .replace_all(text, |found: &Captures| first_half(&found[0]).unwrap_or(&found[0]).to_owned())
        .into()
}

fn first_half(text: &str) -> Option<&str> {
    text.split_at_checked(text.len() / 2).filter(|(first, second)| first == second).map(|(first, _)| first)
}

/// Some pages copy a formula as it is seen, and then its source: `1≤N≤105$1 \le N \le 10^5$`.
fn without_drawn_copies(line: &str) -> String {
    let mut kept = String::new();
    let mut end = 0;
    for formula in pattern!(r"\$+[^$]+\$+").find_iter(line) {
        let before = &line[end..formula.start()];
        let drawn = from_latex(formula.as_str()).replace([' ', '^', '_', '{', '}'], "");
        kept.push_str(before.strip_suffix(&drawn).unwrap_or(before));
        kept.push_str(formula.as_str());
        end = formula.end();
    }
    kept + &line[end..]
}

fn from_latex(line: &str) -> String {
    let line = pattern!(r"`+((?:\\texttt\{[^}]*\}|[^`' ]){1,12})'+").replace_all(line, "'$1'");
    let line =
        pattern!(r"^\s*([-*•・]|\d\.)\s+|\\(begin|end|[hv]space)\*?\{[^}]*\}|\\[()\[\]!]|\$|`|\*\*\B|\B\*\*")
            .replace_all(&line, "");
    let line =
        pattern!(r"\\(text|math|operatorname|emph|mbox)[a-z]*\s*\{([^{}]*)\}").replace_all(&line, "$2");
    let line = pattern!(r"\\sum(\\limits)?([_^](\{[^}]*\}|\w))*").replace_all(&line, "∑");
    let line = pattern!(r"\\([a-zA-Z]+|.)").replace_all(&line, |found: &Captures| match &found[1] {
        "," | ";" | ":" | "\\" => " ".to_owned(),
        name => COMMANDS
            .iter()
            .find(|(names, _)| names.contains(&name))
            .map_or(name, |(_, plain)| plain)
            .to_owned(),
    });
    let line = line.replace("{,}", ",").replace("not =", "≠").replace("not=", "≠");
    line.split_whitespace().collect::<Vec<&str>>().join(" ")
}
