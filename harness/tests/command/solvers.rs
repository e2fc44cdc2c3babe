//! The six built-in solvers agree with each other, and with themselves on a turned input.

use generator::{CaseSeed, Inputs};

type Solve = fn(&[u8]) -> u32;

fn problems() -> [(Box<dyn Inputs>, [Solve; 3]); 2] {
    [
        (
            generator::swans(),
            [
                |input| naive::swans(input).unwrap(),
                |input| fast::swans::bisect(input).unwrap(),
                |input| fast::swans::fast(input).unwrap(),
            ],
        ),
        (
            generator::garden(),
            [
                |input| naive::garden(input).unwrap(),
                |input| fast::garden::dfs(input).unwrap(),
                |input| fast::garden::fast(input).unwrap(),
            ],
        ),
    ]
}

fn case(inputs: &dyn Inputs, family: &str, size: u32, n: u64) -> Vec<u8> {
    inputs.generate(&CaseSeed { family: family.to_owned(), size, n }).unwrap()
}

#[test]
fn they_agree_on_every_lake_of_12_cells_and_every_garden_of_9() {
    for ((inputs, solvers), (cells, count)) in problems().into_iter().zip([(12, 531_446), (9, 121_556)]) {
        let all = (0..inputs.exhaustive_count(12)).map(|n| case(&*inputs, "tiny", 12, n));
        let mut seen = 0;
        for input in all.take_while(|input| inputs.measure(input).cells <= cells) {
            let answers = solvers.map(|solve| solve(&input));
            assert_eq!(answers, [answers[0]; 3], "{}", String::from_utf8_lossy(&input));
            seen += 1;
        }
        assert_eq!(seen, count);
    }
}

/// Mirrored, transposed, and with the header's last two numbers (G and R) swapped.
fn turned(input: &[u8]) -> [Vec<u8>; 3] {
    let text = std::str::from_utf8(input).unwrap();
    let header: Vec<&str> = text.lines().next().unwrap().split(' ').collect();
    let grid: Vec<Vec<char>> =
        text.lines().skip(1).map(|row| row.chars().filter(|&cell| cell != ' ').collect()).collect();
    let print = |grid: Vec<Vec<char>>, fluids: Vec<&str>| {
        let gap = if fluids.is_empty() { "" } else { " " };
        let rows: String = grid
            .iter()
            .map(|row| row.iter().map(char::to_string).collect::<Vec<_>>().join(gap) + "\n")
            .collect();
        format!("{} {}{gap}{}\n{rows}", grid.len(), grid[0].len(), fluids.join(" ")).into_bytes()
    };
    [
        print(grid.iter().map(|row| row.iter().rev().copied().collect()).collect(), header[2..].to_vec()),
        print(
            (0..grid[0].len()).map(|col| grid.iter().map(|row| row[col]).collect()).collect(),
            header[2..].to_vec(),
        ),
        print(grid, header[2..].iter().rev().copied().collect()),
    ]
}

#[test]
fn they_keep_their_answers_under_mirroring_transposing_and_swapping_colours() {
    for (inputs, solvers) in problems() {
        let sizes = [
            (5, 0),
            (5, 2),
            (9, 3),
            (20, 1),
            (33, 5),
            (inputs.sizing().max.min(130), 9),
            (inputs.sizing().max, 1),
        ];
        for (family, (size, n)) in
            inputs.families().iter().flat_map(|family| sizes.map(|size| (family, size)))
        {
            let input = case(&*inputs, &family.name, size, n);
            let answer = solvers[2](&input);
            let affordable = usize::from(input.len() > 20_000);
            for other in turned(&input) {
                assert!(
                    solvers[affordable..].iter().all(|solve| solve(&other) == answer),
                    "{}-{size}-{n}",
                    family.name
                );
            }
        }
    }
}
