//! Splits a statement at its headings.

#[derive(Debug, Clone, Copy, PartialEq)]
enum Section {
    Story,
    Constraints,
    Input,
    Output,
    /// After it, "Input" is the heading of a sample.
    Examples,
    Sample,
    /// Kattis sets a sample beside its answer, and a copy has only an empty line between them.
    SampleAndAnswer,
    Other,
}

/// In lower case, and without spaces, digits and marks.
#[rustfmt::skip]
const HEADINGS: &[(Section, &[&str])] = &[
    (Section::Story, &["problemstatement", "statement", "problem", "description", "問題文", "문제", "题目描述", "说明提示", "условие"]),
    (Section::Constraints, &[
        "constraints", "constraint", "limits", "inputconstraints", "制約", "制約条件", "제한", "제한사항", "제약조건",
        "ограничения", "数据范围", "数据规模", "数据规模与约定", "数据范围与提示", "数据范围与约定", "约束", "约束条件",
    ]),
    (Section::Input, &[
        "input", "inputs", "inputformat", "inputspecification", "inputdata", "入力", "入力形式", "입력", "입력형식",
        "входныеданные", "форматвходныхданных", "форматввода", "输入", "输入格式", "输入描述", "entrada", "eingabe", "indata",
    ]),
    (Section::Output, &[
        "output", "outputs", "outputformat", "outputspecification", "outputdata", "出力", "出力形式", "출력", "출력형식",
        "выходныеданные", "форматвыходныхданных", "форматвывода", "输出", "输出格式", "输出描述", "salida", "ausgabe", "utdata",
    ]),
    (Section::Examples, &["example", "examples", "sample", "samples", "пример", "примеры", "输入输出样例", "样例", "예제", "入出力例"]),
    (Section::Sample, &["sampleinput", "exampleinput", "inputexample", "入力例", "예제입력", "输入样例", "样例输入"]),
    (Section::SampleAndAnswer, &["sampleinputsampleoutput"]),
    (Section::Other, &[
        "sampleoutput", "outputforthesampleinput", "outputforsampleinput", "exampleoutput", "outputexample", "出力例", "예제출력", "输出样例", "样例输出", "note", "notes", "hint",
        "explanation", "partialscore", "subtasks", "scoring", "힌트", "출처", "서브태스크", "примечание", "部分点",
    ]),
];
/// The label of a button, which is copied with the page.
const BUTTONS: [&str; 5] = ["copy", "복사", "скопировать", "复制", "コピー"];
/// Under "input" at the head of a page, these name a stream.
const STREAMS: [&str; 8] = [
    "standardinput",
    "standardoutput",
    "stdin",
    "stdout",
    "стандартныйввод",
    "стандартныйвывод",
    "inputtxt",
    "outputtxt",
];
const LONGEST_HEADING_BYTES: usize = 100;

/// The text of each section, as it was written.
#[derive(Default)]
pub(super) struct Sections {
    pub(super) story: String,
    pub(super) constraints: String,
    pub(super) input: String,
    pub(super) samples: Vec<String>,
}

pub(super) fn split(text: &str) -> Sections {
    let mut sections = Sections::default();
    let mut current = Section::Story;
    let mut is_among_examples = false;
    let lines: Vec<&str> = text.lines().filter(|line| !is_furniture(line)).collect();
    for (index, line) in lines.iter().enumerate() {
        let names_stream =
            || lines.get(index + 1).is_some_and(|next| STREAMS.contains(&letters(next).as_str()));
        if let Some(section) = heading(line).filter(|_| !names_stream()) {
            current = if section == Section::Input && is_among_examples { Section::Sample } else { section };
            is_among_examples = match current {
                Section::Examples => !sections.input.is_empty(),
                Section::Story => false,
                _ => is_among_examples,
            };
            if matches!(current, Section::Sample | Section::SampleAndAnswer) {
                sections.samples.push(String::new());
            }
            continue;
        }
        let target = match (current, sections.samples.last_mut()) {
            (Section::Story, _) => &mut sections.story,
            (Section::Constraints, _) => &mut sections.constraints,
            (Section::Input, _) => &mut sections.input,
            (Section::SampleAndAnswer, Some(sample)) if line.trim().is_empty() => {
                if !sample.is_empty() {
                    current = Section::Other;
                }
                continue;
            }
            (Section::Sample | Section::SampleAndAnswer, Some(sample)) => sample,
            _ => continue,
        };
        target.push_str(line);
        target.push('\n');
    }
    sections
}

fn is_furniture(line: &str) -> bool {
    line.trim_start().starts_with("```")
        || BUTTONS.contains(&line.trim().to_lowercase().as_str()) && line.trim() != "copy"
}

fn heading(line: &str) -> Option<Section> {
    let line = line.trim().trim_start_matches("\\section").trim_start_matches("\\subsection");
    // A sample may hold the word "input" or "note" among other things.
    let is_title = !line.starts_with(|first: char| first.is_ascii_lowercase() || first.is_ascii_digit())
        || line.to_lowercase().ends_with("copy")
        || line == "input"
        || line == "output";
    if line.len() > LONGEST_HEADING_BYTES || !is_title {
        return None;
    }
    let letters = letters(line);
    if letters.ends_with("standardinputinthefollowingformat") {
        return Some(Section::Input);
    }
    let title = BUTTONS.iter().fold(letters.as_str(), |title, button| title.trim_end_matches(button));
    HEADINGS.iter().find(|(_, titles)| titles.contains(&title)).map(|&(section, _)| section)
}

fn letters(line: &str) -> String {
    line.chars().filter(|character| character.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
