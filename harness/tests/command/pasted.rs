//! Inputs as people paste them.

use crate::common::{Dice, Sandbox};

const SAMPLES: [(&str, &str, &str); 2] =
    [("swans", "3 5\nL...X\nXXXXX\nXXXXL\n", "1\n"), ("garden", "2 4 1 1\n2 1 2 1\n1 1 1 0\n", "2\n")];

fn forms(clean: &str) -> Vec<Vec<u8>> {
    let utf16 =
        |text: String, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', " \u{a0}\n"),
        clean.replace(' ', "\u{a0}"),
        clean.replace(' ', "\t").replace('\n', "\t\n  "),
        format!("\n\n{}\n", clean.replace('\n', "\n\n")),
        clean.trim_end().to_owned(),
        clean.to_lowercase(),
        clean.replace("...", "…"),
        format!("예제 입력 1 복사\n{clean}"),
        format!("```text\n{clean}```\n"),
    ];
    let mut forms = texts.map(String::into_bytes).to_vec();
    forms.push(utf16(format!("\u{feff}{}", clean.replace('\n', "\r\n")), u16::to_le_bytes));
    forms.push(utf16(format!("\u{feff}{clean}"), u16::to_be_bytes));
    forms.push(utf16(clean.to_owned(), u16::to_le_bytes));
    // A title in CP949, and no-break spaces in Windows-1252.
    forms.push([b"\xbf\xb9\xc1\xa6 1\r\n", clean.as_bytes()].concat());
    forms.push(
        clean.bytes().flat_map(|byte| if byte == b' ' { vec![0xa0, 0xa0] } else { vec![byte] }).collect(),
    );
    forms
}

#[test]
fn every_form_gives_the_clean_file_s_result() {
    for (problem, clean, answer) in SAMPLES {
        let sandbox = Sandbox::new();
        let saved = sandbox.pipe(&format!("corpus add {problem}"), clean).exits(0).stdout;
        assert_eq!(sandbox.read(saved.trim()), clean);
        // It answers only if it gets the judge's exact form.
        sandbox.write("clean", clean).write("strict.sh", format!("cmp -s - clean && echo {answer}"));
        for (index, form) in forms(clean).into_iter().enumerate() {
            sandbox.write("pasted.txt", &form).write(&format!("bare/{problem}/{index}.in"), &form);
            sandbox.write(&format!("bare/{problem}/{index}.ans"), format!("\u{feff}{answer}\r\n"));
            assert_eq!(sandbox.run(&format!("solve {problem} pasted.txt")).exits(0).stdout, answer);
            assert_eq!(
                sandbox.pipe(&format!("solve {problem} - --solver naive"), &form).exits(0).stdout,
                answer
            );
            assert_eq!(sandbox.run(&format!("corpus add {problem} pasted.txt")).exits(0).stdout, saved);
        }
        sandbox.run(&format!("shrink {problem} --cmd 'sh strict.sh' pasted.txt")).exits(0);
        sandbox
            .run(&format!("test {problem} --cmd 'sh strict.sh' --corpus bare"))
            .exits(0)
            .says("17 saved cases");
        sandbox.run("corpus verify --corpus bare").exits(0);
    }
}

#[test]
fn an_invalid_input_gets_its_line_column_and_cause() {
    let sandbox = Sandbox::new();
    for (problem, input, words) in [
        ("swans", "2 3\nL.L\n.L.\n", "line 3, column 2: 3 swans; this lake must have exactly 2"),
        ("swans", "1 3\nL..\n", "line 1, column 1: 1 swan;"),
        ("swans", "2 3\nL.L\n..\n", "line 3, column 3: this row is short"),
        ("swans", "1 2\nL.L\n", "line 2, column 3: this row is longer"),
        ("swans", "3 2\nLL\n..\n", "line 4, column 1: the text ends after 2 of the 3 rows"),
        ("swans", "1 2\nLL\n0\n", "line 3, column 1: \"0\" follows the last"),
        ("swans", "1 3\nL#L\n", "line 2, column 2: '#' is not a cell"),
        ("swans", "1 3\nL\u{1b}L\n", "'\\u{1b}' is not a cell"),
        ("swans", "LXL\n", "line 1, column 1: expected the header `R C`"),
        ("swans", "1\n1 3\nLXL\n", "line 1, column 1: the header is `R C`"),
        ("swans", "", "the input is empty"),
        ("swans", "1 99999999999999999999\nLL\n", "line 1, column 3: C is"),
        ("swans", "2000000000 2000000000\nLL\n", "from 1 to 1500"),
        ("swans", SAMPLES[1].1, "this is an input of garden"),
        ("garden", SAMPLES[0].1, "this is an input of swans"),
        (
            "garden",
            "2 6 1 1\n2 2 2 2 2 2\n2 2 2 2 2 1\n",
            "line 3, column 9: 11 sites; this garden must have from 2 to 10",
        ),
        ("garden", "2 2 6 1\n2 2\n2 2\n", "line 1, column 5: G is \"6\""),
        ("garden", "2 3 1 1\n2 12\n1 1 1\n", "line 2, column 3: \"12\" is not one cell"),
    ] {
        for command in ["solve {}", "solve {} --solver naive", "corpus add {}", "shrink {} fast"] {
            assert_eq!(sandbox.pipe(&command.replace("{}", problem), input).exits(2).says(words).stdout, "");
        }
    }
    assert!(sandbox.tree("").is_empty());
}

#[test]
fn a_huge_file_or_stream_is_refused() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(1 << 40).unwrap();
    for file in ["huge", "/dev/zero"] {
        sandbox.run(&format!("solve swans {file}")).exits(2).says("larger than 32 MB");
    }
}

/// Mutated texts never panic a reader, and all readers of a problem agree on which are valid.
/// `BANRYE_READER_SECONDS` makes it go on for that long.
#[test]
fn the_readers_survive_mutated_inputs() {
    let seconds: u64 = std::env::var("BANRYE_READER_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (mut dice, start, mut accepted, mut texts) = (Dice(seconds), std::time::Instant::now(), 0, 0);
    let pieces: [&[u8]; 14] = [
        b" ",
        b"\n",
        b"\r",
        b"\0",
        b"L",
        b"X",
        b"2",
        b"0",
        b"1500",
        b"-",
        b"\xff\xfe",
        b"\xa0",
        "…".as_bytes(),
        b"99999999999999999999",
    ];
    let problems = [generator::swans(), generator::garden()];
    while texts < 40_000 || start.elapsed().as_secs() < seconds {
        let which = dice.below(2) as usize;
        let (inputs, seed) =
            (&problems[which], format!("uniform-{}-{}", 2 + dice.below(6), dice.below(1 << 40)));
        let clean = String::from_utf8(inputs.generate(&seed.parse().unwrap()).unwrap()).unwrap();
        let mut forms = forms(&clean);
        let mut text =
            if dice.below(2) == 0 { clean.into_bytes() } else { forms.swap_remove(dice.below(17) as usize) };
        for _ in 0..dice.below(4) {
            let (at, random) = (dice.below(text.len() as u64 + 1) as usize, [dice.below(256) as u8]);
            let piece =
                pieces.get(dice.below(17) as usize).copied().unwrap_or(&random[..dice.below(2) as usize]);
            text.splice(at..(at + dice.below(3) as usize).min(text.len()), piece.iter().copied());
        }
        let solve = |text: &[u8]| match which {
            0 => [fast::swans::fast(text).ok(), fast::swans::bisect(text).ok(), naive::swans(text).ok()],
            _ => [fast::garden::fast(text).ok(), fast::garden::dfs(text).ok(), naive::garden(text).ok()],
        };
        let (raw, is_exact) = (solve(&text), inputs.check(&text).is_ok());
        assert_eq!([raw[0].is_some(), raw[1].is_some()], [is_exact; 2], "{text:?}");
        if let Ok(exact) = inputs.read(&text) {
            assert!(
                inputs.check(&exact).is_ok() && solve(&exact)[0].is_some() && (exact == text) == is_exact,
                "{text:?}"
            );
            accepted += 1;
        }
        texts += 1;
    }
    println!("{texts} texts, {accepted} accepted");
    assert!(accepted > texts / 5 && accepted < texts / 5 * 4);
}
