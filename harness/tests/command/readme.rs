//! The commands that the manual shows do what it says.

use crate::common::{BANRYE, Sandbox, gcc_is_clang, have, project};

fn page(name: &str) -> String {
    std::fs::read_to_string(project(name)).unwrap()
}

fn blocks(page: &str, language: &str) -> Vec<String> {
    page.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

const CLONE: &str = "git clone --depth 1 https://github.com/testcase-ac/testcase-ac";

/// A folder in the form of that repository, and a `mine.cpp` that forgets negative numbers.
fn write_stand_in_for_the_clone(sandbox: &Sandbox) {
    let folder = "testcase-ac/testcase/boj/1912";
    let generator = "import random, sys\nrandom.seed(sys.argv[1])\nprint(1)\nprint(random.randint(-9, 9))\n";
    let mine = r#"int main() { int n, a; scanf("%d %d", &n, &a); printf("%d\n", a < 0 ? 0 : a); }"#;
    sandbox
        .write(&format!("{folder}/correct.py"), "input()\nprint(input())\n")
        .write(&format!("{folder}/generator.py"), generator)
        .write("mine.cpp", format!("#include <stdio.h>\n{mine}\n"));
}

/// Runs each banrye command of the page's `sh` blocks in a copy of the examples and the corpus, and gives their output.
/// Each block starts at the top of the checkout.
fn run_page(name: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&project("examples"), "examples").copy_in(&project("corpus"), "corpus");
    write_stand_in_for_the_clone(&sandbox);
    let mut outputs = Vec::new();
    for block in blocks(&page(name), "sh") {
        let mut folder = ".";
        let commands = block.lines().map(|line| line.split(" #").next().unwrap().trim());
        for line in commands.filter(|line| !line.is_empty()) {
            if let Some(next) = line.strip_prefix("cd ") {
                folder = next;
            } else if let Some(arguments) =
                line.strip_prefix("banrye ").or(line.strip_prefix("cargo run --release -- "))
            {
                let faulty_names = ["faulty", "pairs/sol.py", "mine.cpp", "fuzz a.cpp"];
                let is_faulty = faulty_names.iter().any(|name| arguments.contains(name));
                let budget = if arguments.starts_with("fuzz") && !is_faulty { " --cases 300" } else { "" };
                let ran = sandbox.shell(&format!("cd {folder} && '{BANRYE}' {arguments}{budget}"));
                outputs.push(ran.exits(i32::from(is_faulty)).stdout);
            } else {
                assert!(
                    ["cargo install --locked --path harness", "cargo test", CLONE].contains(&line),
                    "{name} shows {line:?}, which nothing runs"
                );
            }
        }
    }
    assert!(!outputs.is_empty());
    outputs.concat()
}

#[test]
fn the_readme_s_commands_give_the_output_that_it_shows() {
    if !have(&["g++", "rustc", "python3"]) {
        return;
    }
    let output = run_page("README.md").replace(BANRYE, "banrye");
    // The fault is an overflow, of which Clang makes other wrong answers.
    if gcc_is_clang() {
        return assert!(output.contains("fault     a.cpp:14: signed integer overflow"), "{output}");
    }
    // The dots stand for the path of the build cache.
    for shown in blocks(&page("README.md"), "text")[0].split("...") {
        assert!(output.contains(shown), "{shown} is not in {output}");
    }
}

#[test]
fn the_other_pages_commands_run() {
    if have(&["g++", "python3"]) {
        for name in
            ["docs/quick-start.ko.md", "docs/baekjoon.md", "docs/problems.md", "examples/problems/README.md"]
        {
            run_page(name);
        }
    }
}

#[test]
fn the_settings_that_the_manual_shows_are_read() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".config/banrye/languages.toml", &blocks(&page("docs/languages.md"), "toml")[0])
        .run("list")
        .exits(0)
        .says("ruby");
    sandbox
        .write("problem.toml", &blocks(&page("docs/problems.md"), "toml")[0])
        .run("corpus list .")
        .exits(0);
}

#[test]
fn the_manual_names_every_family() {
    let search = page("docs/search.md");
    for family in [generator::swans(), generator::garden()].iter().flat_map(|inputs| inputs.families()) {
        assert!(search.contains(&format!("`{}`", family.name)), "{}", family.name);
    }
}

/// With a budget of a few cases, and a solution that always fails.
fn recipe_in_small(commands: &str) -> String {
    let small = commands.replace("sol.cpp", "--cmd 'echo 99' --cases 16 --shrink-runs 1");
    format!("banrye() {{ '{BANRYE}' \"$@\"; }}\n{small}")
}

#[test]
fn the_slurm_recipe_is_a_script_whose_shards_make_a_run() {
    let recipe = &blocks(&page("docs/overnight.md"), "bash")[0];
    assert!(recipe.starts_with("#!/bin/bash\n#SBATCH --array=1-16\n"));
    let sandbox = Sandbox::new();
    for task in 1..=16 {
        sandbox.shell(&format!("SLURM_ARRAY_TASK_ID={task}\n{}", recipe_in_small(recipe))).exits(0);
    }
    sandbox.shell(&recipe_in_small("banrye report runs/shard-*")).exits(0).says("16 of 16 shards");
}

#[test]
fn the_github_recipe_s_artifacts_make_a_run() {
    let workflow = &blocks(&page("docs/overnight.md"), "yaml")[0];
    assert!(workflow.contains("fail-fast: false"));
    let values = |key: &str| -> Vec<&str> {
        workflow.lines().filter_map(|line| Some(line.split_once(key)?.1)).collect()
    };
    let commands: Vec<&str> = values("run: ").into_iter().filter(|line| line.starts_with("banrye")).collect();
    let [uploaded, downloaded, _] = values("path: ")[..] else { panic!("{workflow}") };
    let last_job = Sandbox::new();
    for shard in 1..=4 {
        let job = Sandbox::new().with_env("GITHUB_RUN_ID", "7").with_env("SHARD", &shard.to_string());
        job.shell(&recipe_in_small(commands[0])).exits(1);
        // An artifact holds a folder's content, and is downloaded into a folder with the artifact's name.
        let content = job.path(&uploaded.replace("${{ matrix.shard }}", &shard.to_string()));
        last_job.copy_in(content.to_str().unwrap(), &format!("{downloaded}/shard-{shard}"));
    }
    last_job.shell(&recipe_in_small(&commands[1..].join(" && "))).exits(0).says("4 of 4 shards");
    assert!(!last_job.tree("corpus").is_empty());
}
