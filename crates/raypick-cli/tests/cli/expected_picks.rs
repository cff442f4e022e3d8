//! Picks on other people's models, cast by two independent implementations.

use serde_json::Value;

use crate::support::{Folder, Run, gap, numbers, shared};

#[test]
#[ignore = "needs ../shared"]
fn every_expected_pick_agrees() {
    let rows = std::fs::read_to_string(shared("picks/expected.jsonl")).expect("../shared is missing");
    let (folder, mut count, mut wrong) = (Folder::new(), 0, Vec::new());
    for row in rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (picks, tolerance) = (row["picks"].as_array().unwrap(), row["tolerance"].as_f64().unwrap());
        let answers = ask(&folder, &row, picks);
        assert_eq!(answers.len(), picks.len(), "{}", row["model"]);
        for (expected, answer) in picks.iter().zip(answers) {
            let hit = &answer["hit"];
            let is_near = |field: &str| gap(&hit[field], &numbers(&expected[field])) <= tolerance;
            if !(is_near("point") && is_near("distance") && hit["node"] == expected["node"]) {
                wrong.push(format!("{} at {} s: expected {expected}, found {hit}", row["model"], row["time"]));
            }
            count += 1;
        }
    }
    assert!(wrong.is_empty(), "{} picks differ:\n{}", wrong.len(), wrong[..wrong.len().min(20)].join("\n"));
    assert_eq!(count, 16_440);
}

fn ask(folder: &Folder, row: &Value, picks: &[Value]) -> Vec<Value> {
    let joined = |value: &Value, between| numbers(value).iter().map(f64::to_string).collect::<Vec<_>>().join(between);
    let mut command = folder.command("pick --pointers - --faces both --json");
    command.arg(shared("models").join(row["model"].as_str().unwrap()));
    command.args(["--size", &joined(&row["size"], "x")]);
    for flag in ["eye", "target", "up", "fov", "animation", "time"].into_iter().filter(|&flag| !row[flag].is_null()) {
        command.args([format!("--{flag}"), joined(&row[flag], ",")]);
    }
    let pointers: String = picks.iter().map(|pick| joined(&pick["at"], ",") + "\n").collect();
    Run::of(&mut command, &pointers).json()
}
