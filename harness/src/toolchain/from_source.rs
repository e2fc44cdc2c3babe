//! Builds a source file, and works out the command, the variables and the limits that it runs with.

use std::ffi::OsString;
use std::path::PathBuf;

use super::compile::{self, Built, Order, is_java};
use super::dependencies::read_for_hash;
use super::languages::{Language, Tuning, WarmKind};
use super::runners::Rung;
use super::template::Values;
use super::{
    BuildError, Preprocessor, Recipe, Source, header_folders, java, modules, python, runners, sanitizers,
    staging,
};
use crate::model::digest;
use crate::model::error::Result;
use crate::model::event::{Note, Observer, Silent, Warning};
use crate::model::limits::{Limits, MB};
use crate::os::files::real_path;
use crate::os::{System, executable};
use crate::run::{Files, Program, SourceFacts, WarmCommand};

/// What a JVM needs beside its heap.
const JVM_OWN_MB: u64 = 48;
/// The least heap, and the least first heap, with which a JVM starts.
const JVM_LEAST_HEAP_MB: u64 = 8;
const JVM_LEAST_FIRST_HEAP_MB: u64 = 4;
/// The young generation's share of the heap, as `-XX:NewRatio=6` sets it.
const JVM_YOUNG_DIVISOR: u64 = 7;
/// The young generation of a judge's first heap of 1 GB. Each collection of it scans the whole stack.
const JVM_JUDGE_S_YOUNG_MB: u64 = 341;
/// The stacks that a JVM takes.
const JVM_LEAST_STACK_KB: u64 = 256;
const JVM_MOST_STACK_KB: u64 = 1 << 20;

const EMPTY_PROGRAM: (&str, &str) = ("empty.c", "int main(void) { return 0; }\n");

/// A program's warm runners, or why there are none.
type Runner = Result<Vec<Rung>>;

pub(super) fn build(
    source: &Source,
    language: &Language,
    recipe: &Recipe,
    observer: &mut dyn Observer,
) -> Result<Program> {
    let can_sanitize = !language.sanitize.is_empty();
    if recipe.sanitizers.is_some() && !can_sanitize {
        observer.warn(&Warning::CannotSanitize { language: language.name.clone() });
    }
    let sanitizers = recipe.sanitizers.filter(|_| can_sanitize);
    let usual = recipe.limits.with_bonus(language.bonus);
    let limits =
        recipe.exact.over(if sanitizers.is_some() { usual.with_bonus(sanitizers::BONUS) } else { usual });

    let tools = language.tools()?;
    let modules = modules_of(source, language);
    let none = Preprocessor::default();
    let preprocessor = if language.has_preprocessor() { &recipe.preprocessor } else { &none };
    let stack_bytes = limits.stack_bytes;
    let order =
        Order { source, language, tools: &tools, sanitizers, preprocessor, modules: &modules, stack_bytes };
    require_sanitizers(order)?;
    let (built, mut runner) = compile_with_runner(order, recipe.cold, observer)?;
    let mut values = tools.clone();
    built.describe(&mut values);
    values.set("folder", [&source.folder]);
    values.set("run_flags", &language.run_flags);
    values.clear("warm");
    describe_limits(limits, &mut values);
    let mut rule_out_runner =
        |cause: BuildError| runner = runner.take().map(|runner| runner.and(Err(cause.into())));

    let input = recipe.files.input.clone().or_else(|| source.relative_stdin());
    let files = Files { input, ..recipe.files.clone() };
    let mut program = Program::new(&source.name, Vec::new(), hash(order, &built), limits, files);
    program.may_ignore_files = recipe.may_ignore_files;
    program.stdin_file =
        source.relative_stdin().filter(|_| recipe.files.input.is_some()).or(source.stand_in_for_stdin());
    program.removed_env = language.variables.to_remove();

    let is_script = language.run.iter().any(|word| word.contains("{source}"));
    let text = staging::text_that_asks_its_place(source, &modules).filter(|_| is_script);
    let data = text.as_ref().map(|text| data_files(source, text, &recipe.files)).unwrap_or_default();
    if text.is_some() && recipe.files != Files::default() {
        program.staged = staging::copies(source, &[&modules[..], &data].concat())?;
        values.set("source", [staging::place_of(source)]);
        rule_out_runner(BuildError::RunnerCannotStage);
    }
    let mut class_path = values.get("output").iter().map(PathBuf::from).collect::<Vec<PathBuf>>();
    if is_java(language) && !modules.is_empty() {
        class_path.extend(language.variables.searched_folders());
        rule_out_runner(BuildError::RunnerHasNoClassPath);
    }
    values.set("class_path", std::env::join_paths(class_path));

    (program.words, program.env) = launch(order, &language.tuned, &mut values)?;
    let (words, env) = launch(order, &language.untuned, &mut values.clone())?;
    program.set_untuned(words, env);
    for path in [&source.path].into_iter().chain(&built.included).chain(&modules).chain(&data) {
        if !program.needed_files.contains(path) {
            program.needed_files.push(path.clone());
        }
    }
    program.source = Some(facts(order, built));
    match runner {
        Some(Ok(rungs)) => {
            for Rung { words, env, arguments } in rungs {
                values.set("warm", words);
                program.warm.push(WarmCommand { words: values.expand(&language.run)?, env, arguments });
            }
        }
        Some(Err(error)) if error.is_interrupt() => return Err(error),
        Some(Err(cause)) => observer.note(Note::NoWarmRunner { program: &source.name, cause: &cause }),
        None => {}
    }
    Ok(program)
}

/// MinGW has none. An empty program shows that at a tenth of the cost of the user's, which a search pays each time.
fn require_sanitizers(order: Order) -> Result<()> {
    if System::THIS != System::Windows || order.sanitizers.is_none() || !order.language.has_preprocessor() {
        return Ok(());
    }
    let folders = header_folders(&[(EMPTY_PROGRAM.0.to_owned(), EMPTY_PROGRAM.1.to_owned())])?;
    let source = Source::read(&folders[0].join(EMPTY_PROGRAM.0))?;
    compile::compile(Order { source: &source, ..order }, Vec::new(), &mut Silent).map(drop)
}

fn modules_of(source: &Source, language: &Language) -> Vec<PathBuf> {
    let searched = language.variables.searched_folders();
    if is_java(language) {
        modules::on_class_path(source, &java::layout(&source.text).classes, &searched)
    } else {
        modules::imported(source, &searched)
    }
}

/// The files beside a script that it names, other than those that banrye stands in for.
fn data_files(source: &Source, text: &str, files: &Files) -> Vec<PathBuf> {
    let replaced: Vec<PathBuf> =
        files.input.iter().chain(&files.output).map(|name| source.folder.join(name)).collect();
    modules::named_in(text, &source.folder).into_iter().filter(|path| !replaced.contains(path)).collect()
}

/// What a journal knows the program by.
fn hash(order: Order, built: &Built) -> String {
    let modules = order.modules.iter().map(|path| read_for_hash(path).unwrap_or_default());
    let defines = order.preprocessor.defines.iter().map(|define| define.clone().into_bytes());
    digest::of_parts([built.hash.clone().into_bytes()].into_iter().chain(modules).chain(defines))
}

/// A command line and its variables.
type Launch = (Vec<OsString>, Vec<(String, OsString)>);

fn launch(order: Order, tuning: &Tuning, values: &mut Values) -> Result<Launch> {
    values.set("tuning", values.expand(&tuning.flags)?);
    let env = [tuning.environment(values)?, environment(order, values)?].concat();
    Ok((values.expand(&order.language.run)?, env))
}

/// Also gives the warm runner, where one is wanted.
fn compile_with_runner(
    order: Order,
    cold: bool,
    observer: &mut dyn Observer,
) -> Result<(Built, Option<Runner>)> {
    let Order { language, tools, .. } = order;
    let kind = language.warm.filter(|&kind| order.sanitizers.is_none() && runners::exist_for(kind));
    let mut compile = |hook: Vec<OsString>| compile::compile(order, hook, observer);
    match kind {
        // A cold run uses the same build as a warm one, so that both find the same faults.
        Some(WarmKind::Native) => {
            let rungs = runners::prepare(WarmKind::Native, language, tools);
            let hook = rungs.iter().flatten().next().map(|rung| rung.words.clone());
            let built = compile(hook.unwrap_or_default())?;
            let runner =
                if built.has_hook { rungs } else { rungs.and(Err(BuildError::RunnerDoesNotLink.into())) };
            Ok((built, (!cold).then_some(runner)))
        }
        // A table of the user's may have a `run` line with no place for the runner.
        Some(kind) if !cold && language.run.iter().any(|word| word.contains("{warm}")) => {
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
    let first_heap_mb = (memory_mb.saturating_sub(JVM_OWN_MB) / 2).max(JVM_LEAST_FIRST_HEAP_MB);
    let young_heap_mb = (memory_mb / JVM_YOUNG_DIVISOR).clamp(1, first_heap_mb / 2);
    values.set("memory_mb", [memory_mb.max(JVM_LEAST_HEAP_MB).to_string()]);
    values.set("first_heap_mb", [first_heap_mb.to_string()]);
    values.set("young_heap_mb", [young_heap_mb.to_string()]);
    values.set("roomy_young_mb", [JVM_JUDGE_S_YOUNG_MB.to_string()]);
    values.set("roomy_heap_mb", [(memory_mb.max(JVM_LEAST_HEAP_MB) + JVM_JUDGE_S_YOUNG_MB).to_string()]);
    values.set("stack_kb", [stack_kb.clamp(JVM_LEAST_STACK_KB, JVM_MOST_STACK_KB).to_string()]);
    // Node must notice the end of its stack before the kernel does.
    let linked_bytes =
        values.get("interpreter").first().and_then(|path| executable::stack_bytes(path.as_ref()));
    let real_stack_kb = linked_bytes.map_or(stack_kb, |bytes| stack_kb.min(bytes / 1024));
    values.set("inner_stack_kb", [(real_stack_kb * 7 / 8).to_string()]);
}

fn facts(Order { source, language, sanitizers, preprocessor, .. }: Order, built: Built) -> SourceFacts {
    let sanitize = sanitizers.is_some();
    let sanitizer_flags = if sanitize { &language.sanitize[..] } else { &[] };
    SourceFacts {
        name: source.name.clone(),
        is_sanitized: sanitize,
        build: super::record::read(&built.folder),
        copy: built.source,
        invented_name: built.invented_name,
        language: language.name.clone(),
        flags: [&language.flags, sanitizer_flags, &preprocessor.written_flags(), &language.run_flags]
            .concat(),
        bonus: language.bonus,
        opens: source.opened_files(),
        could_sanitize: !sanitize && !language.sanitize.is_empty(),
        has_narrow_long: System::THIS == System::Windows
            && language.has_preprocessor()
            && source.has_plain_long(),
        could_use_pypy: language.name.starts_with("python") && language.name != python::PYTHON_2,
    }
}

fn environment(
    Order { source, language, sanitizers, modules, .. }: Order,
    values: &Values,
) -> Result<Vec<(String, OsString)>> {
    let mut env = language.environment(values)?;
    // The program runs from a copy. Its folder is searched only on need, as other solutions there may be named
    // like standard modules.
    let searched = language.variables.searched_folders();
    let real_folder = real_path(&source.folder).unwrap_or_default();
    let is_installed = |path: &PathBuf| {
        !path.starts_with(&real_folder)
            && searched.iter().flat_map(real_path).any(|folder| path.starts_with(folder))
    };
    if language.is_python() && !modules.iter().all(is_installed) {
        let folders = [&source.folder].into_iter().chain(&searched);
        env.extend(std::env::join_paths(folders).map(|paths| ("PYTHONPATH".to_owned(), paths)));
    }
    env.extend(sanitizers.into_iter().flat_map(sanitizers::Sanitizers::environment));
    Ok(env)
}
