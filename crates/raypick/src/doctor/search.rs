//! Trying causes against the evidence, the simplest first.
//!
//! A cause's score is the squared error that it leaves, in units of the evidence's noise, plus a price for each mistake
//! and each fitted number. The least score wins, and those close to it tie.

use std::collections::BTreeSet;

use super::evidence::{Evidence, grid};
use super::fault::{Effect, Fault, applied, unknown_count};
use super::look_alikes::{causes, is_plausible};
use super::measured::oddities;
use super::trial::{PRICE_OF_MISTAKE, Trial, price};
use super::{Cause, Diagnosis, Field, Measured, Mistake, Outcome};
use crate::camera::Pixel;

/// Half a pixel on each axis, and a little more. A function that is this near the right one is healthy.
const CONVENTION: f64 = 0.75;
/// Scores this close are within what noise and luck could have done.
const TIE: f64 = 12.0;

pub(super) fn diagnose(evidence: &impl Evidence) -> Diagnosis {
    let (faults, plain) = (evidence.faults(), Trial::new(evidence, Vec::new()));
    let error = plain.error(evidence);
    let mut diagnosis = Diagnosis::unexplained(evidence.symptom(error));
    (diagnosis.measured, diagnosis.all_at_origin) = (evidence.measured(), evidence.setting().placed_objects == Some(0));
    if !evidence.repeats() {
        return Diagnosis { symptom: "your function does not give the same answer each time".into(), ..diagnosis };
    }
    let is_near = evidence.can_grow() || evidence.precision() >= 1.0 || error <= CONVENTION;
    if is_near && plain.is_within_noise(evidence) && evidence.confirms(&[]) {
        if evidence.differs_from_the_picture() {
            return diagnosis;
        }
        return Diagnosis { outcome: Outcome::Healthy, cannot_show: invisible(evidence, &faults, &plain), ..diagnosis };
    }
    // Countless mistakes leave a function with no answers.
    if evidence.observations() < 2 && !evidence.can_grow() {
        return Diagnosis { too_little_evidence: true, ..diagnosis };
    }
    let mut tied = best_trials(evidence, &faults);
    diagnosis.causes = rounding(evidence, &faults, tied.first(), plain);
    if diagnosis.causes.is_empty() {
        tied.extend(moved_camera(evidence, &tied));
        drop_worse_fits(evidence, &mut tied);
        tied.retain(|trial| !evidence.has_simpler_account(&trial.faults));
        diagnosis.deciding_click = deciding_click(evidence, &tied);
        match tied.first().filter(|leader| {
            leader.is_convincing(evidence) && !is_contrived(leader, error, evidence, &diagnosis.measured)
        }) {
            Some(leader) => {
                (diagnosis.causes, diagnosis.cannot_show) =
                    (causes(evidence, &tied), invisible(evidence, &faults, leader));
            }
            None => diagnosis.causes = evidence.scene_causes(),
        }
    }
    if diagnosis.causes.is_empty() {
        return Diagnosis {
            too_little_evidence: evidence.can_grow() && (!tied.is_empty() || evidence.observations() < 4),
            ..diagnosis
        };
    }
    Diagnosis { outcome: Outcome::Explained, ..diagnosis }
}

/// Whether a cause is more elaborate than what was measured, and so likely to fit by coincidence.
fn is_contrived(trial: &Trial, error: f64, evidence: &impl Evidence, measured: &Measured) -> bool {
    let rig = evidence.rig();
    // Any fitted number can take away an error of a pixel or two.
    let is_slight = unknown_count(&trial.faults) > 0 && error > 0.0 && error < 2.0;
    // A rolled camera and one more mistake can imitate a swap or a shear on screen.
    let is_sheared =
        measured.screen.is_some_and(|map| map.fits && map.linear[0][1] != 0.0) && rig.projection.w_axis.w == 0.0;
    let imitates = is_sheared && trial.faults.iter().any(|fault| matches!(fault.effect, Effect::MovePose(_)));
    // Two mistakes that left every point right would have to cancel.
    let fields = || measured.differences.iter().map(|difference| difference.field);
    let cancel = fields().next().is_some() && fields().all(|field| matches!(field, Field::Normal | Field::Distance));
    // A fitted number would only make up for what is plainly wrong with the matrices.
    let is_beside_the_point = unknown_count(&trial.faults) > 0 && evidence.can_grow() && {
        let fixed = Vec::from_iter(trial.faults.iter().copied().filter(|fault| fault.effect.unknown_count() == 0));
        applied(*rig, &fixed).is_some_and(|rig| !oddities(&rig).is_empty())
    };
    is_slight || is_beside_the_point || (trial.faults.len() > 1 && (imitates || cancel))
}

/// A camera that has moved, or a scene that has, can imitate a fitted number. If it does, it ties whatever its price.
fn moved_camera(evidence: &impl Evidence, tied: &[Trial]) -> Option<Trial> {
    let (free, mut faults): (Vec<Fault>, _) = tied.first()?.faults.iter().partition(|it| it.effect.unknown_count() > 0);
    let is_listed = tied.iter().flat_map(|trial| &trial.faults).any(|it| it.mistake.family() == Mistake::StalePose);
    faults.push(Fault { mistake: Mistake::StalePose, effect: Effect::MovePose([0.0; 6]) });
    (!free.is_empty() && !is_listed)
        .then(|| Trial::fitted(evidence, faults).settled(evidence))
        .filter(|trial| trial.fits(evidence))
}

/// Some people point better than others. The leader's error shows how well these landmarks were placed. A cause that
/// leaves far more than that is no look-alike.
fn drop_worse_fits(evidence: &impl Evidence, tied: &mut Vec<Trial>) {
    /// Fewer spare measurements than this say too little of the noise.
    const LEAST_FREEDOM: usize = 12;
    /// In variances of that noise. A wrong leader seldom gains half as much on the right cause.
    const MOST_EXCESS: f64 = 40.0;
    let Some(leader) = tied.first().filter(|_| evidence.can_grow() && evidence.noise() > 0.0) else { return };
    let freedom = evidence.measurements().saturating_sub(unknown_count(&leader.faults));
    if freedom >= LEAST_FREEDOM {
        // Fits to exact landmarks stop short of zero, each at its own place.
        let most = leader.misfit + MOST_EXCESS * (leader.misfit / freedom as f64).max(0.01);
        tied.retain(|trial| trial.misfit <= most);
    }
}

/// Rounding to `f32` as the cause, if it could make all the error that is left.
fn rounding(evidence: &impl Evidence, faults: &[Fault], leader: Option<&Trial>, plain: Trial) -> Vec<Cause> {
    let Some(bound) = evidence.f32_error_bound() else { return Vec::new() };
    // Rounding can pass for a small error in a fitted number.
    let may_be_rounding = leader.is_none_or(|leader| {
        let fixed: Vec<_> = leader.faults.iter().copied().filter(|fault| fault.effect.unknown_count() == 0).collect();
        fixed.len() < leader.faults.len() && Trial::new(evidence, fixed).error(evidence) <= bound
    });
    let beside = may_be_rounding.then(|| beside_rounding(evidence, faults, plain));
    let beside = beside.filter(|trial| trial.error(evidence) <= bound && evidence.may_be_blurred(&trial.faults));
    let mut causes = causes(evidence, beside.as_slice());
    causes.iter_mut().for_each(|cause| *cause = cause.with(Mistake::F32FarFromOrigin));
    causes
}

/// The trial with the least score, and those that tie with it.
fn best_trials(evidence: &impl Evidence, faults: &[Fault]) -> Vec<Trial> {
    let mut fitting: Vec<Trial> = Vec::new();
    // The places in `faults` of those that put the rays elsewhere than the evidence does. No flaw can mend that.
    let mut astray = BTreeSet::new();
    if !Trial::new(evidence, Vec::new()).is_within_noise(evidence) {
        astray.insert(Vec::new());
    }
    for mut places in candidates(faults) {
        let candidate: Vec<_> = places.iter().map(|&place| faults[place]).collect();
        places.retain(|&place| evidence.can_grow() || !faults[place].effect.spares_the_ray());
        if unknown_count(&candidate) > evidence.measurements() || astray.contains(&places) {
            continue;
        }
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
        let trial = Trial::fitted(evidence, unfitted.faults);
        if !trial.is_within_noise(evidence) {
            astray.insert(places);
        } else {
            fitting.extend(Some(trial.settled(evidence)).filter(|trial| trial.fits(evidence)));
        }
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

/// The places of every fault, of every pair, and of the triples of common ones with at most one unknown; the cheapest
/// first, and then the commonest.
fn candidates(faults: &[Fault]) -> Vec<Vec<usize>> {
    // A free rectangle beside another fitted number would fit almost anything.
    let clashes = |a: Fault, b: Fault| {
        a.mistake == Mistake::WrongViewport && (b.effect.unknown_count() > 0 || b.effect.is_like_a_viewport())
    };
    let go_together = |a: usize, b: usize| {
        let (a, b) = (faults[a], faults[b]);
        a.mistake.family() != b.mistake.family() && !clashes(a, b) && !clashes(b, a)
    };
    let mut all = Vec::new();
    let mut add = |places: &[usize]| {
        let chosen: Vec<_> = places.iter().map(|&place| faults[place]).collect();
        if chosen.len() < 3 || unknown_count(&chosen) <= 1 {
            all.push((price(&chosen) as u32, chosen.iter().map(|it| it.mistake as u32).sum::<u32>(), places.to_vec()));
        }
    };
    for a in 0..faults.len() {
        add(&[a]);
        for b in (a + 1..faults.len()).filter(|&b| go_together(a, b)) {
            add(&[a, b]);
            let are_common = |c: usize| [a, b, c].iter().all(|&place| faults[place].mistake.is_common());
            for c in (b + 1..faults.len()).filter(|&c| are_common(c) && go_together(a, c) && go_together(b, c)) {
                add(&[a, b, c]);
            }
        }
    }
    all.sort_unstable();
    all.into_iter().map(|(_, _, places)| places).collect()
}

/// Rounding errors cannot be predicted, so a mistake beside them has to stand out: it must take away most of the error.
fn beside_rounding(evidence: &impl Evidence, faults: &[Fault], plain: Trial) -> Trial {
    let error = |trial: &Trial| evidence.rough_error(&trial.faults) * price(&trial.faults).max(PRICE_OF_MISTAKE / 2.0);
    let singles = faults.iter().filter(|fault| fault.effect.unknown_count() < 2);
    let trials = [plain].into_iter().chain(singles.map(|&fault| Trial::fitted(evidence, vec![fault])));
    let trials = trials.filter(|trial| trial.faults.iter().all(|fault| is_plausible(fault.effect, evidence.rig())));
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
        let trial = Trial::new(evidence, together);
        evidence.admits(&trial.faults) && trial.is_within_noise(evidence) && evidence.confirms(&trial.faults)
    };
    let is_new = |mistake: Mistake| leader.faults.iter().all(|known| known.mistake.family() != mistake.family());
    let ways = faults.chunk_by(|a, b| a.mistake == b.mistake);
    let mut mistakes: Vec<_> = ways
        .filter(|ways| is_new(ways[0].mistake) && ways.iter().all(fits_beside))
        .map(|ways| ways[0].mistake)
        .collect();
    mistakes.sort();
    mistakes.dedup();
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
