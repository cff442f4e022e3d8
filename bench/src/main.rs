//! raypick beside its peers. Start it with `bench/run`; docs/performance.md describes the method.

mod brushes;
mod caster;
mod chart;
mod heap;
mod meshes;
mod peers;
mod places;
mod race;
mod rays;
mod report;
mod rows;
mod splat_scene;

use std::num::NonZeroUsize;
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
    /// Print one JSON line a row, with its worst ratio, and send the table to standard error
    #[arg(long)]
    json: bool,
    /// Run nothing, and draw the JSON lines on standard input as an SVG chart
    #[arg(long, exclusive = true)]
    chart: bool,
    /// The meshes for the rows about one mesh [default: all]
    #[arg(long, value_delimiter = ',', value_parser = meshes::NAMES)]
    meshes: Vec<String>,
    /// The threads on each side, in the cases that have more than one
    #[arg(long, default_value = "2")]
    threads: NonZeroUsize,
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
    if ARGUMENTS.chart {
        println!("{}", chart::draw(&std::io::read_to_string(std::io::stdin()).expect("JSON lines")));
        return ExitCode::SUCCESS;
    }
    let mut all_hold = true;
    for row in ROWS.iter().filter(|row| is_chosen(&ARGUMENTS.rows, row.workload)) {
        let outcome = report::Outcome { row, cases: race::on_threads(1, row.run) };
        all_hold &= outcome.holds();
        if ARGUMENTS.json {
            eprintln!("{}", outcome.to_table());
            println!("{}", outcome.to_json());
        } else {
            println!("{}", outcome.to_table());
        }
    }
    if all_hold { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
