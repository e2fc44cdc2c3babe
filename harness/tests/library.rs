//! The library: canaries prove that a faulty function is caught, and the faulty solvers how well.

mod common;
mod faulty;

use std::time::Duration;

use banrye::{Error, Fuzz, Verdict};
use faulty::{FAULTS, Fault, garden, hunt, swans};

fn right(input: &str) -> u32 {
    fast::swans::bisect(input.as_bytes()).unwrap()
}

fn canary(solve: fn(&str) -> u32) -> (banrye::Counterexample, String) {
    let corpus = tempfile::tempdir().unwrap();
    let found = Fuzz::new("swans")
        .family("maze")
        .seed(1)
        .time(Duration::from_secs(60))
        .corpus(corpus.path())
        .run(solve)
        .unwrap()
        .unwrap();
    let path = found.path.clone().unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), found.input);
    (found, std::fs::read_to_string(path.with_extension("out")).unwrap())
}

#[test]
fn a_wrong_canary_is_caught_shrunk_and_saved() {
    let (found, answer) = canary(|input| right(input).min(1));
    assert_eq!(
        (found.verdict, found.input.as_str(), answer.as_str()),
        (Verdict::WrongAnswer, "1 5\nLXXXL\n", "2\n")
    );
}

#[test]
fn a_panicking_canary_is_caught_shrunk_and_saved() {
    let (found, answer) = canary(|input| [0, 1][right(input) as usize]);
    assert_eq!(
        (found.verdict, found.input.as_str(), answer.as_str()),
        (Verdict::RuntimeError, "1 5\nLXXXL\n", "2\n")
    );
    assert!(
        found.to_string().contains("runtime-error (panic)")
            && found.to_string().contains("index out of bounds"),
        "{found}"
    );
}

#[test]
fn a_hanging_canary_keeps_its_seed() {
    let (found, _) = canary(|input| {
        std::thread::sleep(Duration::from_secs(if right(input) == 2 { 120 } else { 0 }));
        right(input)
    });
    assert_eq!(found.verdict, Verdict::TimeLimit);
    assert_eq!(
        generator::swans().generate(&found.seed.unwrap().parse().unwrap()).unwrap(),
        found.input.as_bytes()
    );
}

#[test]
fn an_aborting_canary_names_its_seed() {
    if std::env::var_os("BANRYE_TEST_ABORT").is_some() {
        let _ = Fuzz::new("swans")
            .cases(9)
            .jobs(1)
            .run(|input| if input == "1 3\nLXL\n" { std::process::abort() } else { right(input) });
        return;
    }
    let sandbox = common::Sandbox::new().with_env("BANRYE_TEST_ABORT", "1");
    let own = std::env::current_exe().unwrap();
    let child =
        sandbox.program(own.to_str().unwrap()).arg("an_aborting_canary_names_its_seed").spawn().unwrap();
    common::Ran::of(child).exits(-1).says("the function aborted on swans tiny-12-5");
    assert_eq!(sandbox.run("gen swans tiny-12-5").stdout, "1 3\nLXL\n");
}

#[test]
fn a_mistyped_name_is_an_error() {
    assert!(matches!(Fuzz::new("swan").run(right), Err(Error::Start(message)) if message.contains("swans")));
}

#[test]
fn the_solvers_without_their_faults_pass() {
    for fault in [Fault::Swans(swans::Fault::None), Fault::Garden(garden::Fault::None)] {
        if let Some((found, _)) = hunt(fault, |fuzz| fuzz.seed(1).cases(1000)) {
            panic!("{found}");
        }
    }
}

#[test]
fn each_fault_is_found_and_shrunk_to_its_size() {
    let results =
        FAULTS.map(|(fault, most)| (fault, most, hunt(fault, |fuzz| fuzz.seed(1)).map(|(_, cells)| cells)));
    let short: Vec<_> =
        results.iter().filter(|(_, most, cells)| cells.is_none_or(|cells| cells > *most)).collect();
    assert!(short.is_empty(), "(fault, target, cells): {short:?}");
}

#[cfg(feature = "full-tests")]
#[test]
fn a_search_that_learns_finds_the_faults_that_need_a_coincidence() {
    let corpus = tempfile::tempdir().unwrap();
    let fuzz = |problem| Fuzz::new(problem).seed(1).time(Duration::from_secs(300)).corpus(corpus.path());
    let found = [
        fuzz("swans").run(|input| swans::solve(input, swans::Fault::FullWordStaysFrozen)),
        fuzz("garden").run(|input| garden::solve(input, garden::Fault::EachByteLosesOne)),
    ];
    assert_eq!(found.map(|found| found.unwrap().map(|found| found.verdict)), [Some(Verdict::WrongAnswer); 2]);
}
