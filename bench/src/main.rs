//! raypick beside its peers. Start it with `bench/run`; docs/performance.md describes the method.

mod caster;
mod meshes;
mod peers;
mod race;
mod rays;
mod report;
mod rows;

use std::process::ExitCode;
use std::sync::LazyLock;

use clap::Parser;
use clap::builder::PossibleValuesParser;

use rows::ROWS;

/// Times raypick beside its peers. A ratio above 1 means that raypick is ahead. Exits with 1 if a row is under its floor.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
struct Arguments {
    /// The rows to run [default: all]
    #[arg(value_parser = PossibleValuesParser::new(ROWS.iter().map(|row| row.workload)))]
    rows: Vec<String>,
    /// Print one JSON line a row, with its worst ratio
    #[arg(long)]
    json: bool,
    /// The meshes for the rows about one mesh [default: all]
    #[arg(long, value_delimiter = ',', value_parser = meshes::NAMES)]
    meshes: Vec<String>,
    /// Count the calling thread's processor time and not the wall clock, for tuning on a busy machine
    #[arg(long)]
    cpu_time: bool,
}

static ARGUMENTS: LazyLock<Arguments> = LazyLock::new(Arguments::parse);

/// Whether a list of names on the command line asks for this one.
fn is_chosen(list: &[String], name: &str) -> bool {
    list.is_empty() || list.iter().any(|chosen| chosen == name)
}

fn main() -> ExitCode {
    let mut all_hold = true;
    for row in ROWS.iter().filter(|row| is_chosen(&ARGUMENTS.rows, row.workload)) {
        let outcome = report::Outcome { row, cases: race::on_threads(1, row.run) };
        all_hold &= outcome.holds();
        println!("{}", if ARGUMENTS.json { outcome.to_json() } else { outcome.to_table() });
    }
    if all_hold { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
