//! The wordings of constraints in prose, in lower case and with a space between any two words or signs.

use std::sync::LazyLock;

use regex_lite::Regex;

/// What a phrase says about its subject. The terms are those that the pattern captures.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Between,
    AtLeast,
    AtMost,
    Above,
    Below,
    Length,
    EqualLengths,
    MultipleOf,
    Remainder(i128),
    From(i128),
    Distinct,
    Permutation,
    Rising,
    Falling,
    IsString,
    Graph(&'static [&'static str]),
}

/// `#` stands for a term. An earlier phrase takes its words first.
#[rustfmt::skip]
const PHRASES: &[(Meaning, &str)] = &[
    (Meaning::Between, r"between # and #|(?:ranges? |ranging )?from # (?:to|through) #|от # до #|# (?:부터|에서) # (?:까지|사이)|# から # まで|# (?:到|至) # 之间"),
    (Meaning::AtLeast, r"(?:at least|not? (?:less|smaller|fewer|shorter) than|greater than or equal to) (?:that of )?#|# (?:이상|以上|보다 크거나 같)\S*|(?:не мен\S+|\S*不小于|\S*不少于) #"),
    (Meaning::AtMost, r"(?:at most|up to|not? (?:more|greater|larger|longer) than|(?:less|smaller) than or equal to|(?:not|n ['’] t|never) exceed\w*) (?:that of )?#|# (?:이하|以下|보다 작거나 같|[을를] 넘지|を超え)\S*(?: 않\S*)?|(?:не (?:прев|бол)\S+|\S*不超过|\S*不大于|최대) #"),
    (Meaning::Above, r"(?:greater|larger|more) than #"),
    (Meaning::Below, r"(?:less|smaller) than #|# (?:미만|未満|보다 작)\S*"),
    (Meaning::EqualLengths, r"(?:equal|the same) lengths?"),
    (Meaning::Length, r"(?:of length|has length|長さ|длины|长度为|길이가) #|(?:with |of |has )?(?:exactly )?# (?:- )?(?:characters?|digits|文字\S*)|(?:is|exactly|equals) #$"),
    (Meaning::MultipleOf, r"(?:multiples? of|divisible by) #|# の倍数\S*"),
    (Meaning::Remainder(0), r"(?:is|are) even\b|an even (?:number|integer)|\S*(?:偶数|짝수)\S*"),
    (Meaning::Remainder(1), r"(?:is|are) odd\b|an odd (?:number|integer)|\S*(?:奇数|홀수)\S*"),
    (Meaning::From(0), r"non (?:- )?negative|nonnegative|음이 아닌|\S*(?:非負|非负)\S*|неотрицательн\S+"),
    (Meaning::From(1), r"\bpositive (?:integer|number)s?|(?:is|are) positive|양의 정수\S*|\S*(?:자연수|正整数|正の整数)\S*|натуральн\S+"),
    (Meaning::Permutation, r"permutation(?: of (?:the )?(?:integers |numbers )?(?:[({] )?\S(?: [)}])?)?|\S*(?:順列|순열|排列|перестановк)\S*"),
    (Meaning::Distinct, r"\b(?:distinct|different|unique)\b|서로 다\S+|\S*(?:異なる|異なり|互不相同|各不相同|различн)\S*"),
    (Meaning::Rising, r"(?:ascending|non (?:- )?decreasing|increasing) order|\S*(?:昇順|오름차순|неубыван)\S*"),
    (Meaning::Falling, r"(?:descending|non (?:- )?increasing|decreasing) order|\S*(?:降順|내림차순|невозрастан)\S*"),
    (Meaning::IsString, r"\bstrings?\b|digit sequence|\S*(?:文字列|문자열|字符串)\S*"),
    (Meaning::Graph(&["tree"]), r"(?:is|forms?|describes?) a tree|\S*(?:は木|木であ|образуют дерево|一棵树)\S*"),
    (Meaning::Graph(&["simple"]), r"(?:no|neither|not \w+(?: any)?|without) (?:self (?:- )?)?loops? (?:n?or|and)(?: no)? (?:double|multiple|multi -|parallel) edges?|(?:no|neither|not \w+(?: any)?|without) (?:double|multiple|multi -|parallel) edges? (?:n?or|and)(?: no)? (?:self (?:- )?)?loops?|\bsimple\b|no two \w+ connect the same pair of \w+|\S*単純\S*|петель и кратных р\S+"),
    (Meaning::Graph(&["loopless"]), r"no (?:self (?:- )?)?loops?"),
    (Meaning::Graph(&["connected"]), r"(?:is|and) connected(?: \.|$| and| ,)|\S*(?:連結|连通|связный|связен)\S*|every \w+ (?:can be reached|is reachable) from every (?:other )?\w+(?: by \w+)?"),
];

/// Words that add nothing to what the formulas and phrases of a sentence say.
#[rustfmt::skip]
pub(super) const FILLERS: &[&str] = &[
    "a", "all", "also", "an", "and", "any", "are", "as", "be", "both", "case", "cases", "character", "characters",
    "coordinates", "do", "does", "each", "element", "elements", "every", "file", "for", "given", "graph", "guaranteed",
    "has", "have", "holds", "if", "in", "inclusive", "input", "inputs", "integer", "integers", "is", "it", "its", "length",
    "lengths", "locations", "long", "number", "numbers", "of", "or", "edges", "order", "over", "pairs", "pairwise", "positions", "satisfies",
    "satisfy", "satisfying", "such", "either", "then", "when", "contains", "contain", "letter", "composed", "equals", "sorted", "sum", "test", "tests", "that", "the", "total", "value", "values", "where", "will", "with", "は",
    "は整数", "は整数である", "はすべて整数", "は全て整数", "の", "の長さは", "の整数", "整数", "入力はすべて整数", "入力は全て整数",
    "入力はすべて整数である", "入力は全て整数である", "入力される値はすべて整数", "入力される値は全て整数", "入力される数値はすべて整数",
    "은", "는", "의", "정수", "정수이다", "정수다", "길이는", "对于", "对于所有数据", "的数据", "保证", "гарантируется", "что", "рёбра", "ребра", "граф",
];

/// Stand-ins for the formulas of a sentence, from Unicode's area for private use.
pub(super) const STAND_INS: std::ops::RangeInclusive<char> = '\u{e100}'..='\u{e4ff}';

pub(super) static ALL: LazyLock<Vec<(Meaning, Regex)>> = LazyLock::new(|| {
    let term = format!("([{}-{}])", STAND_INS.start(), STAND_INS.end());
    let compiled =
        |pattern: &str| Regex::new(&pattern.replace('#', &term)).expect("a phrase is a valid pattern");
    PHRASES.iter().map(|&(meaning, pattern)| (meaning, compiled(pattern))).collect()
});

pub(super) fn is_about_length(words: &str) -> bool {
    pattern!("length|character|letters|digits|長さ|길이|длин|长度").is_match(words)
}

pub(super) fn is_about_sum(words: &str) -> bool {
    pattern!("sum of|total length|сумма|総和|合計|합[은이]|之和|总和|的和").is_match(words)
}

pub(super) fn is_about_type(words: &str) -> bool {
    pattern!("integer|整数|정수").is_match(words)
}

/// What it says holds only sometimes, or is denied.
pub(super) fn is_conditional(words: &str) -> bool {
    pattern!(
        r"\b(if|when|unless|otherwise|or|except|exists?)\b|ならば|場合|または|경우|또는|если|или|如果|若|或"
    )
    .is_match(words)
}

/// It tells where something stands in the input.
pub(super) fn is_about_layout(words: &str) -> bool {
    pattern!(r"\b(lines?|follows?|following|format|input|given|denot\w+|describ\w+|test cases)\b|줄|주어|行|形式|строк|следу|输入").is_match(words)
}

/// It restricts the input, even if it also tells where something stands.
pub(super) fn is_restriction(words: &str) -> bool {
    let marks = pattern!(concat!(
        r"\b(guarantee\w*|assume|not?|never|only|exactly|always|most|least|same|equal|order|sorted|either|between|",
        r"range|prime|even|odd|connected|twice|once|\w+case|valid|must|decimal|than|exceed\w*|positive|solely|one of)\b|",
        "보장|없|않|항상|보다|이하|이상|중복|순서|순으로|保証|ない|保证|不|гарантир|не |только|ровно"
    ));
    marks.is_match(words)
}

/// A name before this word says how many there are, as in "n lines".
pub(super) fn is_counted(word: &str) -> bool {
    let is_verb = ["consists", "contains", "does", "denotes", "satisfies", "equals"].contains(&word);
    let nouns = pattern!(
        "^([a-z]{2,}[^ia]s|space|distinct|different|positive|non|more|(개|줄|個|行|个|цел|чис|строк|различ).*)$"
    );
    !is_verb && nouns.is_match(word)
}

/// A name before this word says how many things follow in the input, unlike one before "coins".
pub(super) fn is_counted_in_input(word: &str) -> bool {
    pattern!("^(lines|rows|integers|space|test|testcases|(줄|개의|行|строк|цел).*)$").is_match(word)
}
