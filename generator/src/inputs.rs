//! The one interface through which the harness sees a problem's inputs.

use std::sync::LazyLock;

use crate::{CaseSeed, Clues, SeedError};

/// The valid inputs of one problem.
///
/// `input` always means a text in the judge's exact form; `pasted` is anything that a person saved.
pub trait Inputs: Send + Sync {
    /// The families that [`generate`](Self::generate) knows.
    fn families(&self) -> Vec<Family>;

    /// Gives the families the problem's words and numbers. Case seeds then depend on them.
    fn set_clues(&mut self, _clues: &Clues) {}

    /// The keys that the families against hash tables have room for, if there are such families.
    #[doc(hidden)]
    fn keys(&self, _size: u32) -> Option<crate::Keys> {
        None
    }

    /// The range of a case seed's SIZE.
    fn sizing(&self) -> Sizing;

    /// The input that a seed stands for. Its size is at most the seed's.
    fn generate(&self, seed: &CaseSeed) -> Result<Vec<u8>, SeedError>;

    /// As [`generate`](Self::generate) and then [`measure`](Self::measure), without reading the text again.
    #[doc(hidden)]
    fn generate_measured(&self, seed: &CaseSeed) -> Result<(Vec<u8>, Measure), SeedError> {
        let input = self.generate(seed)?;
        let measure = self.measure(&input);
        Ok((input, measure))
    }

    /// Accepts a valid input in the judge's exact form, and nothing else.
    fn check(&self, input: &[u8]) -> Result<(), InputError>;

    /// Turns a text as people save it into the judge's exact form.
    fn read(&self, pasted: &[u8]) -> Result<Vec<u8>, InputError>;

    /// How large a valid input is.
    fn measure(&self, input: &[u8]) -> Measure;

    /// A valid input's place in the order of simplicity. Lower is simpler, and the bytes break a tie.
    fn rank(&self, input: &[u8]) -> Vec<u64>;

    /// Ways to make a valid input simpler, the most promising first.
    ///
    /// The same passes come in the same order for every input, so that a shrinker can go on at the
    /// same place after it has adopted a proposal. A pass that does not apply is empty.
    fn passes(&self, input: &[u8]) -> Vec<Pass>;

    /// Every smaller input, the smallest first, where they can be listed.
    ///
    /// None may be missing, since a proof rests on it. For a grid they are those with fewer cells, and for a
    /// description all that [`rank`](Self::rank) and the bytes put before this one.
    fn every_smaller(&self, _input: &[u8]) -> Option<Pass> {
        None
    }

    /// How many inputs the [`Kind::Exhaustive`] family has up to a size.
    fn exhaustive_count(&self, _size: u32) -> u64 {
        0
    }

    /// A valid input that differs a little from this valid one, and whose size is at most `size`.
    ///
    /// `n` picks the change. There is nothing where that change does not apply.
    fn vary(&self, _input: &[u8], _size: u32, _clues: &Clues, _n: u64) -> Option<Vec<u8>> {
        None
    }

    /// A valid input in which one number is greater or less by `distance`. `n` picks the number.
    #[doc(hidden)]
    fn shift(&self, _input: &[u8], _size: u32, _distance: i64, _n: u64) -> Option<Vec<u8>> {
        None
    }

    /// The small trees, graphs, grids and point sets that a valid input is sure to hold.
    #[doc(hidden)]
    fn drawings(&self, _input: &[u8]) -> Vec<crate::drawing::Drawing> {
        Vec::new()
    }

    /// A valid input about halfway between two valid ones, and neither of them.
    ///
    /// Halving again and again leads to two inputs that differ by one in one value, if there is such a way.
    fn between(&self, _a: &[u8], _b: &[u8]) -> Option<Vec<u8>> {
        None
    }
}

/// A named way to generate inputs.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Family {
    /// The first part of a case seed. It has no hyphen.
    pub name: String,
    /// The shape, in a few words.
    pub about: String,
    /// How the family uses SIZE and N.
    pub kind: Kind,
    /// The weakness that it is built against, if it is adversarial.
    pub attack: Option<Attack>,
    /// Whether it aims at a known kind of fault, and not just at a shape.
    pub is_aimed: bool,
}

/// A known weakness of programs. It shows only on large inputs that are built against it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attack {
    /// What has the weakness, such as "a hash table with a fixed hash function".
    pub target: &'static str,
    /// What usually helps, as an order, such as "add a random offset to the keys".
    pub mend: &'static str,
}

impl Family {
    /// A family with this name and description.
    pub fn new(name: &str, about: &str, kind: Kind) -> Self {
        Self { name: name.to_owned(), about: about.to_owned(), kind, attack: None, is_aimed: false }
    }
}

/// How a family uses the parts of a case seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// N counts through the smallest inputs up to SIZE, in order.
    Exhaustive,
    /// The size is drawn evenly up to SIZE.
    Uniform,
    /// The size is SIZE, and N carries a [`Load`](crate::Load).
    Shaped,
}

/// The sizes that a problem's inputs have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sizing {
    /// The least SIZE.
    pub min: u32,
    /// The greatest SIZE.
    pub max: u32,
    /// Whether a [`Load::Light`](crate::Load::Light) case is cheap to run even at the greatest SIZE.
    pub light_is_cheap: bool,
}

impl Sizing {
    /// Sizes from `min` to `max`, where a large size is always costly.
    pub fn new(min: u32, max: u32) -> Self {
        Self { min, max, light_is_cheap: false }
    }
}

/// How large one input is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measure {
    /// What `--max-size` bounds: for a grid, the longer side.
    pub size: u32,
    /// The amount of data: a grid's cells, or else the number of values.
    pub cells: u64,
}

/// When a shrinker should run a pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effort {
    /// Few proposals that make the input smaller. Repeated until none helps.
    Cut,
    /// Proposals that make it plainer at the same size.
    Tidy,
    /// Many long shots, to get out of a local minimum.
    Escape,
}

type Propose = Box<dyn Fn(usize) -> Option<Vec<u8>> + Send + Sync>;
type MakePass = Box<dyn FnOnce() -> Pass + Send>;

/// Numbered proposals for a simpler input, built on demand and on any thread.
///
/// A proposal is valid, but it need not be simpler: the shrinker's gate decides that.
pub struct Pass {
    effort: Effort,
    proposals: Proposals,
}

enum Proposals {
    Ready { count: usize, propose: Propose },
    Deferred(Box<LazyLock<Pass, MakePass>>),
}

impl Pass {
    /// A pass of `count` proposals, where `propose` may decline any of them.
    pub fn new(
        effort: Effort,
        count: usize,
        propose: impl Fn(usize) -> Option<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self { effort, proposals: Proposals::Ready { count, propose: Box::new(propose) } }
    }

    /// A pass that is made only once its proposals are asked about.
    pub(crate) fn deferred(effort: Effort, make: impl FnOnce() -> Self + Send + 'static) -> Self {
        Self { effort, proposals: Proposals::Deferred(Box::new(LazyLock::new(Box::new(make)))) }
    }

    /// When to run the pass.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// How many proposals there are.
    pub fn count(&self) -> usize {
        match &self.proposals {
            Proposals::Ready { count, .. } => *count,
            Proposals::Deferred(pass) => pass.count(),
        }
    }

    /// The proposal with this number, which must be below [`count`](Self::count).
    pub fn propose(&self, index: usize) -> Option<Vec<u8>> {
        match &self.proposals {
            Proposals::Ready { propose, .. } => propose(index),
            Proposals::Deferred(pass) => pass.propose(index),
        }
    }
}

/// Why a text is not a valid input, and where.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
#[non_exhaustive]
pub struct InputError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

impl InputError {
    pub(crate) fn new(line: usize, column: usize, cause: impl Into<String>) -> Self {
        Self { line, column, cause: cause.into() }
    }

    /// Points at the first byte in which `input` differs from its `exact` form.
    pub(crate) fn inexact(input: &[u8], exact: &[u8]) -> Self {
        let same = input.iter().zip(exact).take_while(|(a, b)| a == b).count();
        let line = 1 + input[..same].iter().filter(|&&byte| byte == b'\n').count();
        let column = 1 + input[..same].iter().rev().take_while(|&&byte| byte != b'\n').count();
        Self::new(line, column, "not the judge's exact form (single spaces, one LF after each line)")
    }
}
