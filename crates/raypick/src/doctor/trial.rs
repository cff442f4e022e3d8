//! One cause, fitted to the evidence and scored.

use super::Mistake;
use super::evidence::Evidence;
use super::fault::{Effect, Fault, unknown_count};
use super::fit::{minimize, sum_of_squares};
use super::look_alikes::is_plausible;

pub(super) const PRICE_OF_MISTAKE: f64 = 12.0;
const PRICE_OF_UNKNOWN: f64 = 3.0;

/// Some faults with their unknowns fitted.
pub(super) struct Trial {
    pub faults: Vec<Fault>,
    /// The sum of the squared residuals.
    pub misfit: f64,
}

impl Trial {
    pub fn new(evidence: &impl Evidence, faults: Vec<Fault>) -> Self {
        Self { misfit: sum_of_squares(&evidence.residuals(&faults)), faults }
    }

    pub fn fitted(evidence: &impl Evidence, faults: Vec<Fault>) -> Self {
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

    /// Noise alone goes past this misfit, six deviations above its mean, less than once in a million.
    fn bound(&self, evidence: &impl Evidence) -> f64 {
        let freedom = evidence.measurements().saturating_sub(unknown_count(&self.faults)) as f64;
        freedom + 6.0 * (2.0 * freedom).sqrt() + 14.0
    }

    pub fn is_within_noise(&self, evidence: &impl Evidence) -> bool {
        self.misfit <= self.bound(evidence)
    }

    /// The same, with the half pixel that a function may add to the pointer, or lose from it, allowed for.
    pub fn settled(self, evidence: &impl Evidence) -> Self {
        if evidence.can_grow() || self.misfit < 0.1 {
            return self;
        }
        let nudged = |by| {
            let nudge = Fault { mistake: Mistake::ConstantOffset, effect: Effect::NudgePointer(by) };
            let mut trial = Self::fitted_from(evidence, [self.faults.as_slice(), &[nudge]].concat());
            trial.faults.pop();
            trial
        };
        [[0.5, 0.5], [-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5]]
            .map(nudged)
            .into_iter()
            .fold(self, |best, other| if other.misfit < best.misfit { other } else { best })
    }

    /// Whether it fits as closely as the evidence is exact, with numbers that could be real.
    pub fn fits(&self, evidence: &impl Evidence) -> bool {
        self.misfit <= self.bound(evidence) * evidence.precision().powi(2)
            && self.faults.iter().all(|fault| is_plausible(fault.effect, evidence.rig()))
            && evidence.confirms(&self.faults)
    }

    /// Whether the evidence is enough to name it: there are more observations than fitted numbers, and luck is unlikely
    /// to have made any of the causes that were tried fit so well.
    pub fn is_convincing(&self, evidence: &impl Evidence) -> bool {
        /// Roughly how many faults there are to choose each one from.
        const CHOICES: f64 = 20.0;
        let unknowns = unknown_count(&self.faults);
        evidence.observations() > unknowns.max(1)
            && evidence.spots().map_or(0.0, |spots| spots.luck(unknowns)) * CHOICES.powi(self.faults.len() as i32)
                < 0.01
    }

    pub fn score(&self) -> f64 {
        self.misfit + price(&self.faults)
    }

    /// Whether `other` says nothing new: it has these same mistakes, or free ones that cover them, and perhaps more.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        let covers = |wide: &Fault, narrow: &Fault| {
            wide.mistake == narrow.mistake
                || (wide.mistake.family() == narrow.mistake.family() && wide.effect.unknown_count() > 0)
                || (wide.mistake == Mistake::WrongViewport && narrow.effect.is_like_a_viewport())
        };
        self.faults.len() <= other.faults.len()
            && self.faults.iter().all(|narrow| other.faults.iter().any(|wide| covers(wide, narrow)))
    }

    /// The root mean square error of a point, in pixels.
    pub fn error(&self, evidence: &impl Evidence) -> f64 {
        evidence.noise() * (2.0 * self.misfit / evidence.measurements().max(1) as f64).sqrt()
    }
}

pub(super) fn price(faults: &[Fault]) -> f64 {
    PRICE_OF_MISTAKE * faults.len() as f64 + PRICE_OF_UNKNOWN * unknown_count(faults) as f64
}
