//! Seeded damage to sound files: each is loaded or refused, and nothing panics.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::exercise;
use crate::samples::{LISTS, models, three_mf, three_mf_documents};

const WORDS: [&str; 12] = ["0", "-1", "4294967296", "1e39", "nan", "inf", "\n", "\\\n", "/", "#", "\"", ","];

fn damaged(sound: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(0..=bytes.len());
        let end = (start + random.usize(0..5)).min(bytes.len());
        let replacement = match random.u8(0..4) {
            0 => WORDS[random.usize(0..WORDS.len())].into(),
            1 => sound.iter().skip(random.usize(0..sound.len())).take(random.usize(0..24)).copied().collect(),
            2 => vec![0xff; end - start],
            _ => (start..end).map(|_| random.u8(..)).collect(),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// Changes one value and leaves the JSON sound, which damage to its bytes seldom does.
fn change_a_value(value: &mut Value, random: &mut Rng) {
    let children: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = random.choice(children).filter(|_| random.u8(0..16) > 0) {
        return change_a_value(child, random);
    }
    let others =
        [json!(random.u8(0..9)), json!(5120 + random.u32(0..7)), json!(1e300), json!([]), json!({}), json!("VEC4")];
    *value = random.choice(others).filter(|_| random.bool()).unwrap_or(json!(random.u8(0..5)));
}

/// Damage that is always refused, or never, would test little.
#[track_caller]
fn assert_mixed(name: &str, outcomes: impl Iterator<Item = bool>) {
    let outcomes: Vec<_> = outcomes.collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false), "{name}");
}

#[test]
fn damaged_models_never_panic() {
    let random = &mut Rng::with_seed(2);
    for (name, sound) in models() {
        assert_mixed(&name, (0..1000).map(|_| exercise::model(&name, &damaged(&sound, random)).is_ok()));
    }
}

#[test]
fn gltf_documents_with_wrong_values_never_panic() {
    let random = &mut Rng::with_seed(3);
    for (name, sound) in models().into_iter().filter(|(name, _)| name.ends_with(".gltf")) {
        let sound: Value = serde_json::from_slice(&sound).unwrap();
        let outcome = |_| {
            let mut document = sound.clone();
            (0..random.usize(1..3)).for_each(|_| change_a_value(&mut document, random));
            exercise::model(&name, document.to_string().as_bytes()).is_ok()
        };
        assert_mixed(&name, (0..2000).map(outcome));
    }
}

#[test]
fn damaged_documents_in_a_sound_archive_never_panic() {
    let random = &mut Rng::with_seed(5);
    for sound in three_mf_documents() {
        let archives = (0..300).map(|_| three_mf::packed(damaged(sound.as_bytes(), random)));
        assert_mixed(&sound, archives.map(|archive| exercise::model("a.3mf", &archive).is_ok()));
    }
}

#[test]
fn damaged_lists_never_panic() {
    let random = &mut Rng::with_seed(4);
    for sound in LISTS {
        let lists = (0..5000).map(|_| damaged(sound.as_bytes(), random));
        assert_mixed(
            sound,
            lists.map(|bytes| exercise::list::<2>(&bytes).is_ok() | exercise::list::<6>(&bytes).is_ok()),
        );
    }
}
