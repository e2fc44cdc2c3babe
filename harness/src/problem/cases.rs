//! A problem's inputs: generating, reading, checking and measuring them.

use generator::{Attack, CaseSeed, Family, InputError, Inputs, Measure, SeedError, Sizing};

use super::validator::{Objection, failing_as_refusal};
use super::{Derived, Generator, Problem};
use crate::model::comparison::count_words;
use crate::model::error::{AnyError, Cause, Class, Result, unknown};
use crate::model::finding::Size;
use crate::run::{Mode, Worker};

/// The greatest `{size}` for a user's generator, unless the user names another.
const DEFAULT_GENERATOR_SIZE: u32 = 100;

/// Why a text is not an input of the problem.
#[derive(Debug, thiserror::Error)]
pub(crate) enum InvalidInput {
    #[error("the input is empty")]
    Empty,
    #[error("{0}")]
    Malformed(InputError),
    #[error("{error}; this is an input of {other}, not of {problem}")]
    OfAnotherProblem { error: InputError, other: &'static str, problem: String },
}

impl Cause for InvalidInput {
    fn class(&self) -> Class {
        Class::Start
    }
}

/// Why a seed gives no input, where another seed may.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unmet {
    #[error("input.fmt: {0}")]
    Conditions(SeedError),
    #[error("the input's description gave an input that {0}")]
    Refused(Objection),
    #[error("the validator refuses every guess for this seed")]
    NoValidGuess,
    #[error("{0}")]
    GeneratorRefuses(AnyError),
}

impl Unmet {
    pub(crate) fn is_validator_s_refusal(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::NoValidGuess)
    }
}

impl Cause for Unmet {
    fn class(&self) -> Class {
        Class::Untrusted
    }
}

/// Why a seed gave no valid input.
#[derive(Debug, thiserror::Error)]
enum GenerationError {
    #[error("{seed}: {error}")]
    BadSeed { seed: CaseSeed, error: SeedError },
    #[error("the generator {generator} gave an invalid input: {cause}")]
    Invalid { generator: String, cause: InvalidInput },
    #[error("{generator} gave an input that {objection}")]
    Refused { generator: String, objection: Objection },
}

impl Cause for GenerationError {
    fn class(&self) -> Class {
        match self {
            Self::BadSeed { .. } => Class::Start,
            Self::Invalid { .. } | Self::Refused { .. } => Class::Untrusted,
        }
    }
}

impl Problem {
    /// The description, where it is also what generates the cases.
    pub(crate) fn generating_description(&self) -> Option<&dyn Inputs> {
        if self.generators.is_empty() { self.inputs.as_deref() } else { None }
    }

    /// Of the generators, or else of the description.
    pub(crate) fn families(&self) -> Vec<Family> {
        match self.generating_description() {
            Some(inputs) => inputs.families(),
            None => self.generators.iter().map(Generator::family).collect(),
        }
    }

    /// With the derived ones.
    pub(crate) fn all_families(&self) -> Vec<Family> {
        self.families()
            .into_iter()
            .chain(self.derived.iter().flat_map(|derived| derived.families()))
            .collect()
    }

    /// The sizes of a derived source's cases, given the user's bound.
    pub(crate) fn derived_sizing(&self, derived: &dyn Derived, max_size: Option<u32>) -> Sizing {
        let mut sizing = derived.sizing();
        sizing.max = sizing.max.min(max_size.or(self.max_size).unwrap_or(u32::MAX));
        sizing
    }

    /// The sizes to generate, given the user's bound.
    pub(crate) fn sizing(&self, max_size: Option<u32>) -> Sizing {
        let bound = max_size.or(self.max_size);
        match self.generating_description() {
            Some(inputs) => {
                let mut sizing = inputs.sizing();
                sizing.max = sizing.max.min(bound.unwrap_or(u32::MAX));
                sizing
            }
            None if self.generators.iter().any(Generator::takes_size) => {
                Sizing::new(1, bound.unwrap_or(DEFAULT_GENERATOR_SIZE))
            }
            None => Sizing::new(1, 1),
        }
    }

    /// The greatest size that the description allows, where it generates the cases.
    pub(crate) fn full_size(&self) -> Option<u32> {
        self.generating_description().map(|inputs| inputs.sizing().max)
    }

    /// A seed's input, known to be valid.
    pub(crate) fn generate(&self, worker: &mut Worker, seed: &CaseSeed, mode: Mode) -> Result<Vec<u8>> {
        if let Some(generator) = self.generators.iter().find(|generator| generator.name == seed.family) {
            return self.printed_by(generator, worker, seed, mode).map_err(|error| {
                let is_excused = generator.may_refuse_seeds && error.class() == Class::Untrusted;
                if is_excused { Unmet::GeneratorRefuses(error).into() } else { error }
            });
        }
        if let Some(derived) = self.derived_with(&seed.family) {
            return self.derive(derived, worker, seed);
        }
        let (input, _) = self.draw(seed)?;
        match self.refusal_of_draw(worker, &input, mode)? {
            Some(refusal) => Err(refusal),
            None => Ok(input),
        }
    }

    /// The description's input for a seed, and how large it is. No validator has seen it.
    pub(crate) fn draw(&self, seed: &CaseSeed) -> Result<(Vec<u8>, Measure)> {
        let inputs = self.generating_description().ok_or_else(|| self.unknown_family(&seed.family))?;
        inputs.generate_measured(seed).map_err(|error| self.no_input_for(seed, error))
    }

    /// The description may be looser than the validators, which then filter its draws.
    pub(crate) fn refusal_of_draw(
        &self,
        worker: &mut Worker,
        input: &[u8],
        mode: Mode,
    ) -> Result<Option<AnyError>> {
        Ok(self.objection(worker, input, mode)?.map(|objection| Unmet::Refused(objection).into()))
    }

    /// As `generate`, for a caller that can do without a seed that gives no input.
    pub(crate) fn try_generate(
        &self,
        worker: &mut Worker,
        seed: &CaseSeed,
        mode: Mode,
    ) -> Result<Option<Vec<u8>>> {
        match self.generate(worker, seed, mode) {
            Ok(input) => Ok(Some(input)),
            Err(error) if error.cause::<Unmet>().is_some() => Ok(None),
            Err(error) => Err(error.on_seed(seed)),
        }
    }

    /// An input that the problem's author had in mind, and that is small: a first sample, or a generated one.
    pub(crate) fn small_input(&self, worker: &mut Worker) -> Result<Option<Vec<u8>>> {
        if let Some(family) = self.families().pop() {
            let seed = CaseSeed { family: family.name, size: self.sizing(None).min, n: 1 };
            return self.try_generate(worker, &seed, Mode::Cold);
        }
        let Some(test) = self.tests.first() else { return Ok(None) };
        Ok(self.read(&test.input.read(worker)?).ok())
    }

    /// The derived source that has this family.
    pub(crate) fn derived_with(&self, family: &str) -> Option<&dyn Derived> {
        let has_it = |derived: &&dyn Derived| derived.families().iter().any(|own| own.name == family);
        self.derived.iter().map(Box::as_ref).find(has_it)
    }

    fn derive(&self, derived: &dyn Derived, worker: &mut Worker, seed: &CaseSeed) -> Result<Vec<u8>> {
        for attempt in 0..derived.attempts() {
            if let Some(input) = derived.propose(worker, seed, attempt)?
                && failing_as_refusal(self.accepts(worker, &input))?
            {
                return Ok(input);
            }
        }
        Err(Unmet::NoValidGuess.into())
    }

    fn printed_by(
        &self,
        generator: &Generator,
        worker: &mut Worker,
        seed: &CaseSeed,
        mode: Mode,
    ) -> Result<Vec<u8>> {
        let printed = generator.run(worker, seed, mode)?;
        // A seed that is only skipped accuses nobody.
        let needs_new_process = printed.is_warm && !generator.may_refuse_seeds;
        match self.require_valid(generator, worker, printed.input, mode) {
            Err(error) if needs_new_process && error.cause::<GenerationError>().is_some() => {
                self.printed_by(generator, worker, seed, Mode::Cold)
            }
            input => input,
        }
    }

    /// A generator's input in the judge's form.
    fn require_valid(
        &self,
        generator: &Generator,
        worker: &mut Worker,
        mut input: Vec<u8>,
        mode: Mode,
    ) -> Result<Vec<u8>> {
        let name = || generator.solver.name.clone();
        if self.inputs.is_some() {
            input =
                self.read(&input).map_err(|cause| GenerationError::Invalid { generator: name(), cause })?;
        }
        match self.objection(worker, &input, mode)? {
            Some(objection) => Err(GenerationError::Refused { generator: name(), objection }.into()),
            None => Ok(input),
        }
    }

    fn no_input_for(&self, seed: &CaseSeed, error: SeedError) -> AnyError {
        match error {
            SeedError::UnknownFamily(name) => self.unknown_family(&name),
            SeedError::Size { .. } => GenerationError::BadSeed { seed: seed.clone(), error }.into(),
            _ => Unmet::Conditions(error).into(),
        }
    }

    pub(crate) fn unknown_family(&self, name: &str) -> AnyError {
        unknown("family", name, self.all_families().into_iter().map(|family| family.name))
    }

    /// Turns a text as people save it into the judge's form. Without a description only its encoding is mended.
    pub(crate) fn read(&self, pasted: &[u8]) -> std::result::Result<Vec<u8>, InvalidInput> {
        let Some(inputs) = &self.inputs else { return read_undescribed(pasted) };
        inputs.read(pasted).map_err(|error| match self.abilities.mistaken_for.and_then(|find| find(pasted)) {
            Some(other) => InvalidInput::OfAnotherProblem { error, other, problem: self.name.clone() },
            None => InvalidInput::Malformed(error),
        })
    }

    /// What a validator has against an input.
    pub(crate) fn objection(
        &self,
        worker: &mut Worker,
        input: &[u8],
        mode: Mode,
    ) -> Result<Option<Objection>> {
        for validator in &self.validators {
            if let Some(objection) = validator.objection(worker, input, mode)? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    /// Whether the description and the validators, as far as there are any, accept an input.
    pub(crate) fn accepts(&self, worker: &mut Worker, input: &[u8]) -> Result<bool> {
        if self.inputs.as_ref().is_some_and(|inputs| inputs.check(input).is_err()) {
            return Ok(false);
        }
        for validator in &self.validators {
            if !validator.accepts(worker, input)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The size that `--max-size` bounds, where the input itself tells it.
    pub(crate) fn size(&self, input: &[u8]) -> Option<u32> {
        self.inputs.as_ref().map(|inputs| inputs.measure(input).size)
    }

    /// The amount of data, in the problem's `unit`.
    pub(crate) fn cells(&self, input: &[u8]) -> u64 {
        match &self.inputs {
            Some(inputs) => inputs.measure(input).cells,
            None => count_words(input),
        }
    }

    /// `size` and `cells`, for one reading of the input.
    pub(crate) fn size_and_cells(&self, input: &[u8]) -> (Option<u32>, u64) {
        match self.inputs.as_ref().map(|inputs| inputs.measure(input)) {
            Some(measure) => (Some(measure.size), measure.cells),
            None => (None, self.cells(input)),
        }
    }

    /// The weakness that a family is built against.
    pub(crate) fn attack_of(&self, family: &str) -> Option<Attack> {
        self.all_families().into_iter().find(|own| own.name == family)?.attack
    }

    pub(crate) fn amount(&self, input: &[u8]) -> Size {
        Size { count: self.cells(input), unit: self.unit }
    }

    /// The input's place in the one order of simplicity.
    pub(crate) fn rank(&self, input: &[u8]) -> Vec<u64> {
        match &self.inputs {
            Some(inputs) => inputs.rank(input),
            None => vec![self.cells(input), input.len() as u64],
        }
    }
}

fn read_undescribed(pasted: &[u8]) -> std::result::Result<Vec<u8>, InvalidInput> {
    let mut text = generator::decode(pasted);
    if text.trim().is_empty() {
        return Err(InvalidInput::Empty);
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text.into_bytes())
}
