//! The commands that give one input, or one input's answer.

use std::path::Path;

use super::args::{Gen, Solve};
use super::pasted::Pasted;
use super::{CommandError, Exit, load_cold};
use crate::campaign::resolve_seed;
use crate::load::{self, Overrides};
use crate::model::error::{Result, unknown};
use crate::model::role::Role;
use crate::report::print_bytes;
use crate::run::{Mode, Worker};

pub(super) fn generate(args: Gen) -> Result<Exit> {
    let problem = load_cold(&args.problem, &[Role::Generator, Role::Validator], &args.roles.into())?.problem;
    let seed = resolve_seed(&problem, &args.seed)?;
    let input =
        problem.generate(&mut Worker::default(), &seed, Mode::Cold).map_err(|error| error.on_seed(&seed))?;
    print_bytes(&input)?;
    Ok(Exit::Passed)
}

pub(super) fn solve(args: &Solve) -> Result<Exit> {
    let answer = match answer_of_function(args)? {
        Some(answer) => format!("{answer}\n").into_bytes(),
        None => answer_of_program(args)?,
    };
    print_bytes(&answer)?;
    Ok(Exit::Passed)
}

/// Nothing, if the solver is a program.
fn answer_of_function(args: &Solve) -> Result<Option<u32>> {
    let (functions, most_bytes) = load::functions_of(&args.problem);
    let Some(fastest) = functions.fastest() else { return Ok(None) };
    let name = args.solver.as_deref().map_or(fastest.into(), Path::to_string_lossy);
    let Some(solve) = functions.get(&name) else {
        return if Path::new(&*name).exists() {
            Ok(None)
        } else {
            Err(unknown("solver", &name, functions.names()))
        };
    };
    let pasted = Pasted::read(args.file.as_deref(), most_bytes)?;
    // Most inputs are in exact form already, and so are read just once.
    if functions.is_strict(&name)
        && let Ok(answer) = solve(pasted.bytes())
    {
        return Ok(Some(answer));
    }
    let input = pasted.exact(&load_cold(&args.problem, &[], &Overrides::default())?.problem)?;
    Ok(Some(solve(&input).map_err(|cause| CommandError::SolverRefuses { solver: name.into_owned(), cause })?))
}

fn answer_of_program(args: &Solve) -> Result<Vec<u8>> {
    let overrides = Overrides { reference: args.solver.clone(), ..args.build.clone().into() };
    let roles = [Role::Reference, Role::Validator, Role::Interactor];
    let problem = load_cold(&args.problem, &roles, &overrides)?.problem;
    problem.require_no_interactor("solve")?;
    let worker = &mut Worker::default();
    let input = Pasted::read(args.file.as_deref(), problem.max_input_bytes)?.valid(&problem, worker)?;
    Ok(problem.answer(worker, &input)?.ok_or(CommandError::NoReference(problem.word, problem.naming))?)
}
