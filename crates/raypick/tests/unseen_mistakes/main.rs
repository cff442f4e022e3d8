//! 64 mistakes in a picker that was written from the manual alone. Of each, the doctor should name no wrong cause, and
//! should give the fact that points to the fault. It is tuned to these; `blind_mistakes` has a set that it is not tuned to.

mod evidence;
mod expected;
mod mistakes;
mod picker;
mod second_expected;
mod second_set;
mod world;

use evidence::{Answer, diagnose};
use expected::{Case, Fact};
use mistakes::Evidence;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Failure {
    /// It names a cause that is not the mistake, and is not a look-alike with the same effect and a check.
    Accuses,
    /// The words lack the fact that points to the fault.
    Vague,
    /// It says that nothing is wrong.
    Healthy,
}

fn holds(fact: &Fact, words: &str) -> bool {
    match fact {
        Fact::Says(phrase) => words.contains(phrase),
        Fact::Omits(phrase) => !words.contains(phrase),
        Fact::Gives(phrase, wanted, tolerance) => words.split_once(phrase).is_some_and(|(_, rest)| {
            let mut numbers = rest
                .split(|c: char| !(c.is_ascii_digit() || c == '.' || c == '-'))
                .filter_map(|number| number.trim_end_matches('.').parse::<f64>().ok());
            wanted.iter().all(|wanted| numbers.next().is_some_and(|number| (number - wanted).abs() <= *tolerance))
        }),
    }
}

fn failures(case: &Case, answer: &Answer) -> Vec<Failure> {
    let mut failures = Vec::new();
    let wrong = answer.causes.iter().any(|cause| !case.causes.contains(&cause.as_str()));
    let unchecked = answer.causes.len() > 1 && answer.words.matches("To tell:").count() < answer.causes.len();
    if wrong || unchecked {
        failures.push(Failure::Accuses);
    }
    if !case.facts.iter().all(|fact| holds(fact, &answer.words)) {
        failures.push(Failure::Vague);
    }
    if answer.healthy {
        failures.push(Failure::Healthy);
    }
    failures
}

fn judge(cases: Vec<Case>) {
    let mut surprises = Vec::new();
    for case in cases {
        let answer = diagnose(case.slip.evidence(), Some(case.slip));
        println!("{:?}\n{}\n", case.slip, answer.words);
        let found = failures(&case, &answer);
        let named = case.causes.first().is_none_or(|right| answer.causes.iter().any(|cause| cause == right));
        if !found.is_empty() || !named {
            let Case { slip, causes, facts } = case;
            surprises.push(format!("{slip:?}: {found:?}\nwanted {causes:?} {facts:?}\n{}", answer.words));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n\n"));
}

#[test]
fn the_right_engine_is_healthy_by_every_kind_of_evidence() {
    use Evidence::*;
    for evidence in [Matrices, Sightings, Landmarks, Rays, Picks, PicksWithDistance, Mesh] {
        let answer = diagnose(evidence, None);
        assert!(answer.healthy, "{evidence:?}: {}", answer.words);
    }
}

#[test]
fn mistakes_from_the_pointer_to_the_matrices() {
    judge(expected::before_the_ray());
}

#[test]
fn mistakes_from_the_ray_to_the_hit_and_in_meshes() {
    judge(expected::from_the_ray_on());
}

#[test]
fn mistakes_of_the_second_set() {
    judge(second_expected::passes());
}
