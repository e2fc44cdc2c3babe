//! A problem as plain data: its inputs, its programs and its limits, wherever they came from.

mod answers;
mod cases;
mod changed;
mod checker;
mod derived;
mod dialogues;
mod dials;
mod drawn;
mod failure;
mod generator;
mod hash_tables;
mod interactor;
mod lazy;
mod narrow;
mod recall;
mod score;
pub(crate) mod story;
mod test;
mod validator;
mod vetting;

use std::sync::Arc;

use ::generator::{Clues, Inputs};
pub(crate) use cases::Unmet;
pub(crate) use changed::Changed;
pub(crate) use checker::{Checker, CheckerStyle, Mismatch, Rejection};
pub(crate) use derived::Derived;
pub(crate) use dialogues::Interactive;
pub(crate) use dials::{Axis, Dial, Dials};
pub(crate) use drawn::{Backwards, Choice, Key, ValueKind};
pub(crate) use failure::{Breakdown, RoleFailure, RoleVaries};
pub(crate) use generator::Generator;
pub(crate) use hash_tables::HashTables;
pub(crate) use interactor::{Interactor, Topic};
pub(crate) use lazy::LazySolver;
pub(crate) use recall::Recall;
pub(crate) use test::{Test, TestKind, TestText};
pub(crate) use validator::Validator;
pub(crate) use vetting::Vetting;

use crate::model::comparison::Comparison;
use crate::model::diagnosis::Quote;
use crate::model::finding::Unit;
use crate::model::limits::Limits;
use crate::model::naming::Naming;
use crate::model::role::{Replaced, Role};
use crate::run::Solver;
use crate::store::{MAX_CASE_BYTES, Record};

pub(crate) struct Problem {
    /// Its folder in a corpus.
    pub(crate) name: String,
    /// How a command line names it.
    pub(crate) word: String,
    pub(crate) naming: Naming,
    pub(crate) identity: Identity,
    pub(crate) limits: Limits,
    pub(crate) unit: Unit,
    /// A larger file is refused unread.
    pub(crate) max_input_bytes: u64,
    pub(crate) max_size: Option<u32>,
    /// The description of its inputs, if it has one.
    pub(crate) inputs: Option<Box<dyn Inputs>>,
    /// The lines of the description that say that they are guessed, or that a constraint is left out.
    pub(crate) guesses: Vec<Quote>,
    /// The words and numbers of its samples and its reference.
    pub(crate) clues: Clues,
    /// Of its clues, as far as they come from no program that runs.
    pub(crate) clues_hash: Option<String>,
    /// If there are any, they are the families, in place of the description's.
    pub(crate) generators: Vec<Generator>,
    /// More sources of cases, beside the generators or the description.
    pub(crate) derived: Vec<Box<dyn Derived>>,
    /// A validator that can take an input apart into its values.
    pub(crate) backwards: Option<Arc<Backwards>>,
    /// All of them must accept an input.
    pub(crate) validators: Vec<Validator>,
    /// Whether it has another validator that cannot run. Then no input that banrye has edited is known to be valid.
    pub(crate) lacks_a_validator: bool,
    /// The samples first.
    pub(crate) tests: Vec<Test>,
    /// From the most trusted to the fastest.
    pub(crate) references: Vec<Reference>,
    /// Further solutions that are declared right. They are asked before anyone is accused.
    pub(crate) second_opinions: Vec<LazySolver>,
    /// Whether the reference is a solution that its package declares right, and so keeps to the limits at any size.
    pub(crate) reference_is_accepted: bool,
    pub(crate) vetting: Option<Vetting>,
    pub(crate) comparison: Comparison,
    /// Whether the judge is known to compare this way, so that no other way is worth suggesting.
    pub(crate) comparison_is_known: bool,
    pub(crate) checker: Option<Checker>,
    /// If there is one, every solver talks to it, and the checker reads its output.
    pub(crate) interactor: Option<Interactor>,
    pub(crate) replaced: Replaced,
    pub(crate) abilities: Abilities,
}

/// What tells this problem from another in a journal. It is the same on every machine.
#[derive(Default)]
pub(crate) struct Identity {
    pub(crate) kind: &'static str,
    /// Of the files that describe it.
    pub(crate) files_hash: String,
}

/// What only some problems can do. Whoever uses one of these must also work without it.
#[derive(Default)]
pub(crate) struct Abilities {
    /// What `profile` varies beside the size.
    pub(crate) dials: Option<&'static Dials>,
    /// Gives a number that is higher for a more interesting input, at next to no cost.
    pub(crate) score: Option<Arc<Solver>>,
    /// The right answer, where a flag has put a less trusted reference in place of the problem's own.
    pub(crate) true_answer: Option<Solve>,
    /// The name of another problem that a refused text is an input of.
    pub(crate) mistaken_for: Option<Recognise>,
}

type Recognise = fn(&[u8]) -> Option<&'static str>;

/// Gives an input's answer, or says why it refuses the input.
pub(crate) type Solve = fn(&[u8]) -> Result<u32, String>;

pub(crate) struct Reference {
    pub(crate) solver: Arc<Solver>,
    /// Missing where it is always quick enough.
    pub(crate) reach: Option<Reach>,
}

/// How far a slow reference is asked. It is an estimate and never a clock, so every machine picks the same one.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// From an input and its answer.
    pub(crate) work: fn(&[u8], u64) -> u64,
    pub(crate) most_work: u64,
}

impl Reference {
    pub(crate) fn always(solver: Arc<Solver>) -> Self {
        Self { solver, reach: None }
    }

    /// Whether it is quick enough for an input with about this answer.
    pub(crate) fn reaches(&self, input: &[u8], answer: &[u8]) -> bool {
        self.reach.zip(self.work(input, answer)).is_none_or(|(reach, work)| work <= reach.most_work)
    }

    /// About how many steps it takes, where that is known.
    pub(crate) fn work(&self, input: &[u8], answer: &[u8]) -> Option<u64> {
        let work = self.reach?.work;
        Some(work(input, String::from_utf8_lossy(answer).trim().parse().unwrap_or(u64::MAX)))
    }
}

impl Problem {
    /// One that has no inputs and no programs yet.
    pub(crate) fn new(name: &str, word: &str, limits: Limits) -> Self {
        Self {
            name: name.to_owned(),
            word: word.to_owned(),
            naming: Naming::Folder,
            identity: Identity::default(),
            limits,
            unit: Unit::Value,
            max_input_bytes: MAX_CASE_BYTES,
            max_size: None,
            inputs: None,
            guesses: Vec::new(),
            clues: Clues::default(),
            clues_hash: None,
            generators: Vec::new(),
            derived: Vec::new(),
            backwards: None,
            validators: Vec::new(),
            lacks_a_validator: false,
            tests: Vec::new(),
            second_opinions: Vec::new(),
            reference_is_accepted: false,
            vetting: None,
            references: Vec::new(),
            comparison: Comparison::Words,
            comparison_is_known: false,
            checker: None,
            interactor: None,
            replaced: Replaced::default(),
            abilities: Abilities::default(),
        }
    }

    /// The record of a case that is saved with this problem's answer, and that nothing is known to fail.
    pub(crate) fn plain_record(&self) -> Record {
        let mut record = Record::plain(self.replaced.clone());
        record.reference_hash = self.reference_hash().map(str::to_owned);
        record
    }

    /// Of the program that gives the answers. A function cannot be edited, and has none.
    pub(crate) fn reference_hash(&self) -> Option<&str> {
        Some(&self.fastest_reference()?.as_program()?.hash)
    }

    /// Every program and function that serves the problem, with its role.
    pub(crate) fn roles(&self) -> impl Iterator<Item = (Role, &Arc<Solver>)> {
        let generators = self.generators.iter().map(|generator| (Role::Generator, &generator.solver));
        let references = self.references.iter().map(|reference| (Role::Reference, &reference.solver));
        let checker = self.checker.iter().map(|checker| (Role::Checker, &checker.solver));
        let validators = self.validators.iter().map(|validator| (Role::Validator, &validator.solver));
        let interactor = self.interactor.iter().map(|interactor| (Role::Interactor, &interactor.solver));
        generators.chain(references).chain(checker).chain(validators).chain(interactor)
    }
}
