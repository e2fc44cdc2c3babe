//! Keeps the rules with which a description accepts every sample and still generates inputs.

use std::collections::BTreeSet;

use super::layout::FieldId;
use super::sketch::{Proposal, Rule, Sketch, Source, Topic};
use super::statement::Statement;
use super::write::{self, edges_at, is_lost};
use super::{guesses, told};
use crate::{CaseSeed, describe};

/// A description generates if one of so many seeds of this size gives an input.
const TRIAL_SEEDS: u64 = 3;
const TRIAL_SIZE: u32 = 12;
/// No more rules are tried once the samples have been read for this many bytes, or so many rules have been tried.
const MOST_BYTES_READ: usize = 60 << 20;
const MOST_TRIALS: usize = 400;

pub(super) struct Settled {
    pub(super) lines: String,
    /// The sentences that the lines do not express in full.
    pub(super) unused: BTreeSet<usize>,
}

struct Trial<'a> {
    sketch: &'a Sketch,
    samples: &'a [String],
    kept: Vec<Proposal>,
    trials_left: usize,
}

/// The error is why not even the loosest description of this sketch will do.
pub(super) fn settle(sketch: &Sketch, statement: &Statement, samples: &[String]) -> Result<Settled, String> {
    let bytes: usize = samples.iter().map(String::len).sum();
    let trials_left = (MOST_BYTES_READ / bytes.max(1)).min(MOST_TRIALS);
    let mut trial = Trial { sketch, samples, kept: Vec::new(), trials_left };
    let told::Told { proposals, mut unused } = told::rules(sketch, statement);
    if !trial.adopts(&proposals) {
        trial.check(&[])?;
        // A rule may fail only for want of a later one, as `distinct` does before the range is wide enough.
        let refused: Vec<&Proposal> =
            proposals.iter().filter(|&proposal| !trial.adopts(std::slice::from_ref(proposal))).collect();
        for proposal in refused {
            if let (false, Source::Sentence(at)) =
                (trial.adopts(std::slice::from_ref(proposal)), &proposal.source)
            {
                unused.insert(*at);
            }
        }
    }
    unused.extend(
        statement.sentences.iter().enumerate().filter(|(_, sentence)| sentence.says_more).map(|(at, _)| at),
    );
    let may_lack_graph =
        statement.sentences.is_empty() || !unused.is_empty() || statement.speaks_of_connection();
    for guess in guesses::proposals(sketch, &trial.rules(), may_lack_graph) {
        if !trial.is_settled(&guess) {
            trial.adopts(&[guess]);
        }
    }
    let rules = trial.rules();
    let mut reasons: Vec<(FieldId, String)> = Vec::new();
    for proposal in trial.kept {
        match proposal.source {
            Source::Sentence(at) if proposal.rules.iter().any(|rule| is_lost(rule, &rules)) => {
                unused.insert(at);
            }
            Source::Guess { field, reason, .. } => reasons.push((field, reason)),
            _ => {}
        }
    }
    Ok(Settled { lines: write::description(sketch, &rules, &reasons), unused })
}

impl Trial<'_> {
    fn rules(&self) -> Vec<Rule> {
        self.kept.iter().flat_map(|proposal| proposal.rules.iter().cloned()).collect()
    }

    /// Whether a guess that was kept leaves no room for this one.
    fn is_settled(&self, guess: &Proposal) -> bool {
        let Source::Guess { field, topic, .. } = guess.source else { return false };
        let is_rival = |kept: &Proposal| matches!(kept.source, Source::Guess { field: own, topic: settled, .. } if own == field && (settled == topic || settled == Topic::Values));
        self.kept.iter().any(is_rival) || topic != Topic::Graph && edges_at(&self.rules(), field).is_some()
    }

    fn adopts(&mut self, proposals: &[Proposal]) -> bool {
        self.trials_left = self.trials_left.saturating_sub(1);
        let holds = self.trials_left > 0 && self.check(proposals).is_ok();
        if holds {
            self.kept.extend_from_slice(proposals);
        }
        holds
    }

    fn check(&self, added: &[Proposal]) -> Result<(), String> {
        let mut rules = self.rules();
        rules.extend(added.iter().flat_map(|proposal| proposal.rules.iter().cloned()));
        let inputs = describe(&write::description(self.sketch, &rules, &[])).map_err(|error| error.cause)?;
        for sample in self.samples {
            inputs.read(sample.as_bytes()).map_err(|error| error.cause)?;
        }
        let size = TRIAL_SIZE.min(inputs.sizing().max);
        let generate = |n| inputs.generate(&CaseSeed { family: "uniform".to_owned(), size, n }).map(drop);
        (1..TRIAL_SEEDS)
            .fold(generate(0), |outcome, n| outcome.or_else(|_| generate(n)))
            .map_err(|error| error.to_string())
    }
}
