//! Trying causes against the evidence, the simplest first.
//!
//! A cause's score is the squared error that it leaves, in units of the evidence's noise, plus a price for each mistake
//! and each fitted number. The least score wins, and those close to it tie.

use super::evidence::{Evidence, grid};
use super::fault::{Fault, applied};
use super::fit::{minimize, sum_of_squares};
use super::{Cause, Diagnosis, Mistake, Outcome};
use crate::camera::Pixel;

const PRICE_OF_MISTAKE: f64 = 12.0;
const PRICE_OF_UNKNOWN: f64 = 3.0;
/// Scores this close are within what noise and luck could have done.
const TIE: f64 = 12.0;

/// Some faults with their unknowns fitted.
struct Trial {
    faults: Vec<Fault>,
    /// The sum of the squared residuals.
    misfit: f64,
}

impl Trial {
    fn new(evidence: &impl Evidence, faults: Vec<Fault>) -> Self {
        Self { misfit: sum_of_squares(&evidence.residuals(&faults)), faults }
    }

    fn fitted(evidence: &impl Evidence, faults: Vec<Fault>) -> Self {
        let mut best = Self::fitted_from(evidence, faults.clone());
        for (place, fault) in faults.iter().enumerate() {
            for effect in fault.effect.other_starts() {
                if !best.is_within_noise(evidence) {
                    let mut restarted = faults.clone();
                    restarted[place].effect = effect;
                    let other = Self::fitted_from(evidence, restarted);
                    best = if other.misfit < best.misfit { other } else { best };
                }
            }
        }
        best
    }

    fn fitted_from(evidence: &impl Evidence, mut faults: Vec<Fault>) -> Self {
        let mut unknowns: Vec<f64> = faults.iter_mut().flat_map(|fault| fault.effect.unknowns().to_vec()).collect();
        let with = |values: &[f64]| {
            let mut faults = faults.clone();
            faults
                .iter_mut()
                .flat_map(|fault| fault.effect.unknowns())
                .zip(values)
                .for_each(|(slot, value)| *slot = *value);
            faults
        };
        if !unknowns.is_empty() {
            minimize(&mut unknowns, |values| evidence.residuals(&with(values)));
        }
        Self::new(evidence, with(&unknowns))
    }

    /// Noise alone goes past this bound, six deviations above its mean, less than once in a million.
    fn is_within_noise(&self, evidence: &impl Evidence) -> bool {
        let freedom = evidence.measurements().saturating_sub(unknown_count(&self.faults)) as f64;
        self.misfit <= freedom + 6.0 * (2.0 * freedom).sqrt() + 14.0
    }

    fn fits(&self, evidence: &impl Evidence) -> bool {
        self.is_within_noise(evidence)
            && self.faults.iter().all(|fault| fault.effect.is_plausible())
            && evidence.confirms(&self.faults)
    }

    fn score(&self) -> f64 {
        self.misfit + price(&self.faults)
    }

    /// Whether `other` says nothing new: it has these same mistakes, or free ones that cover them, and perhaps more.
    fn is_repeated_by(&self, other: &Self) -> bool {
        let covers = |wide: &Fault, narrow: &Fault| {
            wide.mistake == narrow.mistake
                || (wide.mistake == narrow.mistake.family() && wide.effect.unknown_count() > 0)
        };
        self.faults.iter().all(|narrow| other.faults.iter().any(|wide| covers(wide, narrow)))
    }

    /// The root mean square error of a point, in pixels.
    fn error(&self, evidence: &impl Evidence) -> f64 {
        evidence.noise() * (2.0 * self.misfit / evidence.measurements().max(1) as f64).sqrt()
    }

    fn cause(&self, evidence: &impl Evidence, also: Option<Mistake>) -> Cause {
        let found = self.faults.iter().map(|fault| (fault.mistake, fault.effect.detail(evidence.rig())));
        Cause::new(found.chain(also.map(|mistake| (mistake, String::new()))).collect(), self.error(evidence))
    }
}

pub(super) fn diagnose(evidence: &impl Evidence) -> Diagnosis {
    let (faults, plain) = (evidence.faults(), Trial::new(evidence, Vec::new()));
    let symptom = evidence.symptom(plain.error(evidence));
    if plain.fits(evidence) {
        let cannot_show = invisible(evidence, &faults, &plain);
        return Diagnosis { cannot_show, ..Diagnosis::new(Outcome::Healthy, symptom, Vec::new()) };
    }
    let tied = best_trials(evidence, &faults);
    // Rounding can pass for a small error in a fitted number.
    let may_be_rounding = |bound: f64| {
        tied.first().is_none_or(|leader| {
            let fixed: Vec<_> =
                leader.faults.iter().copied().filter(|fault| fault.effect.unknown_count() == 0).collect();
            fixed.len() < leader.faults.len() && Trial::new(evidence, fixed).error(evidence) <= bound
        })
    };
    if evidence.f32_error_bound().is_some_and(may_be_rounding) {
        let cause = beside_rounding(evidence, &faults, plain).cause(evidence, Some(Mistake::F32FarFromOrigin));
        // Rounding moves an answer, and never by more than a number can hold.
        if cause.error.is_finite() {
            return Diagnosis::new(Outcome::Explained, symptom, vec![cause]);
        }
    }
    let Some(leader) = tied.first() else { return Diagnosis::unexplained(symptom) };
    Diagnosis {
        deciding_click: deciding_click(evidence, &tied),
        cannot_show: invisible(evidence, &faults, leader),
        ..Diagnosis::new(Outcome::Explained, symptom, tied.iter().map(|trial| trial.cause(evidence, None)).collect())
    }
}

/// The trial with the least score, and those that tie with it.
fn best_trials(evidence: &impl Evidence, faults: &[Fault]) -> Vec<Trial> {
    let mut fitting: Vec<Trial> = Vec::new();
    let is_testable = |faults: &Vec<Fault>| unknown_count(faults) <= evidence.measurements();
    for candidate in candidates(faults).into_iter().filter(is_testable) {
        // No cause is expected to leave less than the noise, so a dearer one can only win back the excess over that.
        let reach =
            |trial: &Trial| price(&trial.faults) + (trial.misfit - evidence.measurements() as f64).max(0.0) + TIE;
        if fitting.iter().any(|trial| price(&candidate) >= reach(trial)) {
            break;
        }
        let unfitted = Trial { faults: candidate, misfit: 0.0 };
        let is_outdone = |trial: &Trial| trial.is_repeated_by(&unfitted) && trial.score() <= unfitted.score();
        if fitting.iter().any(is_outdone) || !evidence.admits(&unfitted.faults) {
            continue;
        }
        fitting.extend(Some(Trial::fitted(evidence, unfitted.faults)).filter(|trial| trial.fits(evidence)));
    }
    // The sort is stable and scores are rounded, so that the commoner mistake leads among equals.
    fitting.sort_by_key(|trial| trial.score().round() as i64);
    let mut tied: Vec<Trial> = Vec::new();
    for trial in fitting {
        if tied.first().is_none_or(|leader| trial.score() < leader.score() + TIE)
            && !tied.iter().any(|better| better.is_repeated_by(&trial))
        {
            tied.push(trial);
        }
    }
    tied
}

/// Every fault, every pair, and the triples with at most one unknown; the cheapest first, and then the commonest.
fn candidates(faults: &[Fault]) -> Vec<Vec<Fault>> {
    let mut all: Vec<(Vec<Fault>, usize)> = vec![(Vec::new(), 0)];
    let mut next = 0;
    while let Some((chosen, from)) = all.get(next).filter(|(chosen, _)| chosen.len() < 3).cloned() {
        for (place, fault) in faults.iter().enumerate().skip(from) {
            let grown = [chosen.as_slice(), &[*fault]].concat();
            if chosen.iter().all(|other| other.mistake.family() != fault.mistake.family())
                && (grown.len() < 3 || unknown_count(&grown) <= 1)
            {
                all.push((grown, place + 1));
            }
        }
        next += 1;
    }
    let mut candidates: Vec<_> = all.into_iter().skip(1).map(|(faults, _)| faults).collect();
    candidates.sort_by_cached_key(|faults| {
        (price(faults) as u32, faults.iter().map(|fault| fault.mistake as u32).sum::<u32>())
    });
    candidates
}

fn unknown_count(faults: &[Fault]) -> usize {
    faults.iter().map(|fault| fault.effect.unknown_count()).sum()
}

fn price(faults: &[Fault]) -> f64 {
    PRICE_OF_MISTAKE * faults.len() as f64 + PRICE_OF_UNKNOWN * unknown_count(faults) as f64
}

/// Rounding errors cannot be predicted, so a mistake beside them has to stand out: it must take away most of the error.
fn beside_rounding(evidence: &impl Evidence, faults: &[Fault], plain: Trial) -> Trial {
    let error = |trial: &Trial| evidence.rough_error(&trial.faults) * price(&trial.faults).max(PRICE_OF_MISTAKE / 2.0);
    let singles = faults.iter().filter(|fault| fault.effect.unknown_count() < 2);
    let trials = [plain].into_iter().chain(singles.map(|&fault| Trial::fitted(evidence, vec![fault])));
    let best =
        trials.map(|trial| (error(&trial), trial)).reduce(|best, other| if other.0 < best.0 { other } else { best });
    best.map_or_else(|| Trial::new(evidence, Vec::new()), |(_, trial)| trial)
}

/// The mistakes that would fit as well beside the leader's, however they were made.
fn invisible(evidence: &impl Evidence, faults: &[Fault], leader: &Trial) -> Vec<Mistake> {
    let fits_beside = |extra: &Fault| {
        let mut together = leader.faults.clone();
        together.push(Fault { effect: extra.effect.typical(), ..*extra });
        together.sort_by_key(|fault| faults.iter().position(|listed| listed.mistake == fault.mistake));
        Trial::new(evidence, together).fits(evidence)
    };
    let is_new = |mistake: Mistake| leader.faults.iter().all(|known| known.mistake.family() != mistake.family());
    let ways = faults.chunk_by(|a, b| a.mistake == b.mistake);
    let mut mistakes: Vec<_> = ways
        .filter(|ways| is_new(ways[0].mistake) && ways.iter().all(fits_beside))
        .map(|ways| ways[0].mistake)
        .collect();
    mistakes.sort();
    mistakes
}

/// The pixel at which the leader's ray is furthest from those of the causes that it ties with.
fn deciding_click(evidence: &impl Evidence, tied: &[Trial]) -> Option<Pixel> {
    let rig = evidence.rig();
    let rigs: Vec<_> = tied.iter().filter_map(|trial| Some(applied(*rig, &trial.faults)?.unprojector())).collect();
    let (leader, rivals) = rigs.split_first().filter(|(_, rivals)| !rivals.is_empty() && evidence.can_grow())?;
    let separation = |pixel: [f64; 2]| {
        let Some(line) = leader.line(pixel).filter(|_| leader.device(pixel).iter().all(|x| x.abs() < 0.95)) else {
            return 0.0;
        };
        let point = line.origin + line.direction * rig.length;
        // A sum of logarithms favours a pixel that tells the leader from all of them.
        rivals
            .iter()
            .map(|rival| libm::log1p(rival.offset(pixel, point).map_or(1e3, |offset| offset.length().min(1e3))))
            .sum()
    };
    let pixels = grid(rig.corner, rig.size, [16, 12]).map(|pixel| (separation(pixel), pixel));
    pixels.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pixel)| Pixel::Physical(pixel.map(f64::round)))
}
