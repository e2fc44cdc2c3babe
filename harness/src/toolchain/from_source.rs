//! Builds a source file, and works out the command, the variables and the limits that it runs with.

use std::ffi::OsString;

use super::compile::{self, Built};
use super::languages::{Language, WarmKind};
use super::template::Values;
use super::{BuildError, Recipe, Source, runners};
use crate::model::digest;
use crate::model::error::Result;
use crate::model::event::{Note, Observer, Warning};
use crate::model::limits::{Bonus, Limits, MB};
use crate::run::{Files, Program, SourceFacts, WarmCommand};

/// Sanitizers slow a program down and keep freed memory.
const SANITIZER_BONUS: Bonus = Bonus { time_factor: 5, extra_ms: 1000, memory_factor: 3, extra_mb: 512 };
/// A contest program frees nothing, and that is no fault.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:print_legend=0:handle_abort=0";

/// What a JVM needs beside its heap.
const JVM_OWN_MB: u64 = 48;
/// The least heap, and the least first heap, with which a JVM starts.
const JVM_LEAST_HEAP_MB: u64 = 8;
const JVM_LEAST_FIRST_HEAP_MB: u64 = 4;
/// The stacks that a JVM takes.
const JVM_LEAST_STACK_KB: u64 = 256;
const JVM_MOST_STACK_KB: u64 = 1 << 20;

/// The words that `{warm}` stands for, or why there are none.
type Runner = Result<Vec<OsString>>;

pub(super) fn build(
    source: &Source,
    language: &Language,
    recipe: &Recipe,
    observer: &mut dyn Observer,
) -> Result<Program> {
    let can_sanitize = !language.sanitize.is_empty();
    if recipe.sanitize && !can_sanitize {
        observer.warn(&Warning::CannotSanitize { language: language.name.clone() });
    }
    let sanitize = recipe.sanitize && can_sanitize;
    let usual = recipe.limits.with_bonus(language.bonus);
    let limits = recipe.exact.over(if sanitize { usual.with_bonus(SANITIZER_BONUS) } else { usual });

    let mut values = language.tools()?;
    let (built, runner) = compile_with_runner(source, language, &values, sanitize, recipe.cold, observer)?;
    built.describe(&mut values);
    values.set("folder", [&source.folder]);
    values.set("run_flags", &language.run_flags);
    values.clear("warm");
    describe_limits(limits, &mut values);

    let neighbours = source.neighbours().into_iter().map(|path| std::fs::read(path).unwrap_or_default());
    let hash = digest::of_parts([built.hash.clone().into_bytes()].into_iter().chain(neighbours));
    let input = recipe.files.input.clone().or_else(|| source.relative_stdin());
    let files = Files { input, ..recipe.files.clone() };
    let mut program = Program::new(values.expand(&language.run)?, hash, limits, files);
    program.needed_files = [vec![source.path.clone()], source.neighbours()].concat();
    program.env = environment(source, language, &values, sanitize)?;
    program.source = Some(facts(source, language, built, sanitize));
    match runner {
        Some(Ok(words)) => {
            values.set("warm", words);
            let takes_arguments = language.warm != Some(WarmKind::Native);
            program.warm = Some(WarmCommand { words: values.expand(&language.run)?, takes_arguments });
        }
        Some(Err(error)) if error.is_interrupt() => return Err(error),
        Some(Err(cause)) => observer.note(Note::NoWarmRunner { program: &source.name, cause: &cause }),
        None => {}
    }
    Ok(program)
}

/// Also gives the warm runner, where one is wanted.
fn compile_with_runner(
    source: &Source,
    language: &Language,
    tools: &Values,
    sanitize: bool,
    cold: bool,
    observer: &mut dyn Observer,
) -> Result<(Built, Option<Runner>)> {
    let kind = if sanitize { None } else { language.warm };
    let mut compile =
        |hook: Vec<OsString>| compile::compile(source, language, tools, sanitize, hook, observer);
    match kind {
        // A cold run uses the same build as a warm one, so that both find the same faults.
        Some(WarmKind::Native) => {
            let hook = runners::prepare(WarmKind::Native, language, tools);
            let built = compile(hook.clone().unwrap_or_default())?;
            let runner =
                if built.has_hook { hook } else { hook.and(Err(BuildError::RunnerDoesNotLink.into())) };
            Ok((built, (!cold).then_some(runner)))
        }
        Some(kind) if !cold => {
            let runner = runners::prepare(kind, language, tools);
            Ok((compile(Vec::new())?, Some(runner)))
        }
        _ => Ok((compile(Vec::new())?, None)),
    }
}

/// The placeholders by which a runtime learns its limits.
fn describe_limits(limits: Limits, values: &mut Values) {
    let memory_mb = limits.memory_bytes / MB;
    let stack_kb = limits.stack_bytes / 1024;
    let first_heap_mb = memory_mb.saturating_sub(JVM_OWN_MB) / 2;
    values.set("memory_mb", [memory_mb.max(JVM_LEAST_HEAP_MB).to_string()]);
    values.set("first_heap_mb", [first_heap_mb.max(JVM_LEAST_FIRST_HEAP_MB).to_string()]);
    values.set("stack_kb", [stack_kb.clamp(JVM_LEAST_STACK_KB, JVM_MOST_STACK_KB).to_string()]);
    // Node must notice the end of its stack before the kernel does.
    values.set("inner_stack_kb", [(stack_kb * 7 / 8).to_string()]);
}

fn facts(source: &Source, language: &Language, built: Built, sanitize: bool) -> SourceFacts {
    let sanitizer_flags = if sanitize { &language.sanitize[..] } else { &[] };
    SourceFacts {
        name: source.name.clone(),
        copy: built.source,
        invented_name: built.invented_name,
        language: language.name.clone(),
        flags: [&language.flags, sanitizer_flags, &language.run_flags].concat(),
        opens: source.opened_files(),
        could_sanitize: !sanitize && !language.sanitize.is_empty(),
        could_use_pypy: language.name.starts_with("python"),
    }
}

fn environment(
    source: &Source,
    language: &Language,
    values: &Values,
    sanitize: bool,
) -> Result<Vec<(String, OsString)>> {
    let mut env = language.environment(values)?;
    // The program runs from a copy. Its folder is searched only on need, as other solutions there may be named
    // like standard modules.
    if language.warm == Some(WarmKind::Python) && !source.neighbours().is_empty() {
        let inherited = std::env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
        let folders =
            [source.folder.clone()].into_iter().chain(inherited.iter().flat_map(std::env::split_paths));
        env.extend(std::env::join_paths(folders).map(|paths| ("PYTHONPATH".to_owned(), paths)));
    }
    if sanitize {
        env.push(("ASAN_OPTIONS".to_owned(), SANITIZER_OPTIONS.into()));
    }
    Ok(env)
}
