//! Mismatches in a search that accuse nobody, since the expected answer is in doubt.
//!
//! The search goes on, as the solution may well be wrong on another input too. With no finding, it cannot pass.

use super::progress::Search;
use super::sanitized::Confirmed;
use super::suspects::Suspect;
use super::{Campaign, Ending, Entrant};
use crate::judge::{Disagreement, Origin};
use crate::model::error::{AnyError, Result};
use crate::model::event::Warning;

/// Each takes a run of every accepted solution. After this many, the reference is probably the wrong one.
const MOST_DISAGREEMENTS: u32 = 32;

#[derive(Default)]
pub(super) struct Disputes {
    /// The solutions that have differed from a package's only reference under an attack.
    under_attack: Vec<(Entrant, AnyError)>,
    /// Among a package's accepted solutions.
    first_disagreement: Option<AnyError>,
    disagreements: u32,
}

impl Disputes {
    /// Why a search that has found nothing cannot be trusted.
    pub(super) fn objection(&self, ending: Ending) -> Option<AnyError> {
        let under_attack = self.under_attack.first().filter(|_| ending != Ending::WhenAllHaveFailed);
        self.first_disagreement.as_ref().or(under_attack.map(|(_, dispute)| dispute)).cloned()
    }

    /// Whether the search would only go on meeting disagreements.
    pub(super) fn are_too_many(&self) -> bool {
        self.disagreements >= MOST_DISAGREEMENTS
    }
}

impl Campaign<'_> {
    /// As `confirm_suspect`. A failure that is disputed gives nothing, and is put on record.
    pub(super) fn confirm_undisputed(
        &mut self,
        search: &mut Search,
        suspect: &Suspect,
        origin: &Origin,
    ) -> Result<Option<Confirmed>> {
        let entrant = suspect.entrant;
        let disputes = &mut search.disputes;
        let seed = if let Origin::Generated { seed, .. } = origin { Some(seed) } else { None };
        let with_seed = |error: AnyError| match seed {
            Some(seed) => error.on_seed(seed),
            None => error,
        };
        let problem = &self.targets[entrant.target].problem;
        let shared_weakness =
            seed.filter(|_| problem.reference_is_accepted).and_then(|seed| problem.attack_of(&seed.family));
        let is_disputed = disputes.under_attack.iter().any(|(known, _)| *known == entrant);
        if shared_weakness.is_some() && is_disputed && suspect.failure.mismatch.is_some() {
            return Ok(None);
        }
        let confirmed = match self.confirm_suspect(suspect, origin).map_err(with_seed) {
            Err(error) if error.cause::<Disagreement>().is_some() => {
                disputes.disagreements += 1;
                if disputes.first_disagreement.is_none() {
                    self.recorder.warn_lastingly(&Warning::Disputed(error.clone()));
                    disputes.first_disagreement = Some(error);
                }
                return Ok(None);
            }
            confirmed => confirmed?,
        };
        let dispute = shared_weakness
            .zip(confirmed.as_ref())
            .and_then(|(attack, found)| self.judge(entrant).dispute(attack, &found.example));
        let Some(dispute) = dispute.map(with_seed) else { return Ok(confirmed) };
        self.recorder.warn_lastingly(&Warning::Disputed(dispute.clone()));
        disputes.under_attack.push((entrant, dispute));
        Ok(None)
    }
}
