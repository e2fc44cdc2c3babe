//! What must stay the same for a run to be continued, or for shards to be of one run.

use super::{Plan, schedule};
use crate::judge::Target;
use crate::model::show;
use crate::problem::Problem;
use crate::run::{Program, Solver};
use crate::store::{Setting, Settings};

/// Programs stand here by content and never by path, so that shards agree across machines.
pub(super) fn of(targets: &[Target], plan: &Plan) -> Settings {
    let mut settings = Settings::default();
    settings.add(
        Setting::Release,
        format!("{} (schedule {})", env!("CARGO_PKG_VERSION"), schedule::revision_for(targets)),
    );
    if let Some(family) = &plan.family {
        settings.add(Setting::Family, family);
    }
    if let Some(size) = plan.max_size {
        settings.add(Setting::MaxSize, size);
    }
    for target in targets {
        add_problem(&mut settings, &target.problem);
        for judge in &target.judges {
            add_solution(&mut settings, &judge.solution);
        }
    }
    settings
}

fn add_problem(settings: &mut Settings, problem: &Problem) {
    settings.add(Setting::Problem, problem.identity.kind);
    settings.add(Setting::ProblemFiles, &problem.identity.files_hash);
    if let Some(hash) = problem.clues_hash.as_ref().filter(|_| problem.generating_description().is_some()) {
        settings.add(Setting::ProblemFiles, hash);
    }
    settings.add(Setting::Comparison, problem.comparison);
    for (role, solver) in problem.roles() {
        settings.add(Setting::Program(role), solver.identity());
    }
    for derived in &problem.derived {
        settings.add(Setting::Derived, derived.identity());
    }
    for generator in &problem.generators {
        settings.add(Setting::GeneratorArguments, generator.arguments.join(" "));
    }
}

fn add_solution(settings: &mut Settings, solution: &Solver) {
    let limits = solution.limits;
    settings.add(Setting::Solution, solution.identity());
    settings.add(Setting::TimeLimit, format!("{:?}", limits.time));
    settings.add(Setting::MemoryLimit, show::bytes(limits.memory_bytes));
    settings.add(Setting::Stack, show::bytes(limits.stack_bytes));
    settings.add(Setting::OutputLimit, show::bytes(limits.output_bytes));
    if let Some(program) = solution.as_program() {
        settings.add(Setting::WayOfRunning, way_of_running(program));
    }
}

/// The language, the flags and the files, in words that are the same on every machine.
fn way_of_running(program: &Program) -> String {
    let mut way = match &program.source {
        Some(source) => format!("{} {}", source.language, source.flags.join(" ")).trim_end().to_owned(),
        None => String::new(),
    };
    for (flag, file) in [("--input-file", &program.files.input), ("--output-file", &program.files.output)] {
        if let Some(file) = file {
            way += &format!(" {flag} {}", file.display());
        }
    }
    way
}
