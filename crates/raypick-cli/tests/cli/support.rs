//! Running the command.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A file under the repository's root.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn shared(path: &str) -> PathBuf {
    in_repository("../shared").join(path)
}

/// A scratch folder to run the command in. It starts with `windmill.gltf`, and [`TWO_SQUARES`] as `squares.obj`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap()).with("squares.obj", TWO_SQUARES);
        folder.with("windmill.gltf", std::fs::read(in_repository("assets/windmill.gltf")).unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The arguments are the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_raypick"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line), "")
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Run {
        Run::of(&mut self.command(line), input)
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub out: String,
    pub errors: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
    }

    /// The lines that a successful run printed with `--json`.
    #[track_caller]
    pub fn json(&self) -> Vec<Value> {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The cells under some of the header's names, in each row that a successful run printed with `--csv`.
    #[track_caller]
    pub fn columns(&self, names: &str) -> Vec<String> {
        assert_eq!(self.status, Some(0), "{}", self.errors);
        let mut table = csv::Reader::from_reader(self.out.as_bytes());
        let header = table.headers().unwrap().clone();
        let places = names.split(' ').map(|name| header.iter().position(|own| own == name).expect(name));
        let cells = |row: csv::StringRecord| Vec::from_iter(places.clone().map(|place| &row[place])).join("|");
        table.records().map(|row| cells(row.unwrap())).collect()
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, message: &str) {
        assert!(self.status == Some(status) && self.errors.contains(message), "expected `{message}`: {self:?}");
    }
}

/// A number, or a list of numbers.
pub fn numbers(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .map_or_else(|| value.as_f64().into_iter().collect(), |list| list.iter().flat_map(numbers).collect())
}

/// How far a number or a list is from another; infinitely far if it has another length.
pub fn gap(value: &Value, expected: &[f64]) -> f64 {
    let found = numbers(value);
    let squares = found.iter().zip(expected).map(|(a, b)| (a - b) * (a - b));
    if found.len() == expected.len() { squares.sum::<f64>().sqrt() } else { f64::INFINITY }
}

#[track_caller]
pub fn assert_near(value: &Value, expected: &[f64]) {
    assert!(gap(value, expected) < 1e-6, "{value} is not {expected:?}");
}

/// Two squares that face +z: `Near` reaches 1 from the axis at z = -2, and `Wall` reaches 50 at z = -4.
pub const TWO_SQUARES: &str = "o Near\nv -1 -1 -2\nv 1 -1 -2\nv 1 1 -2\nv -1 1 -2\nf 1 2 3 4\n\
    o Wall\nv -50 -50 -4\nv 50 -50 -4\nv 50 50 -4\nv -50 50 -4\nf 5 6 7 8\n";

/// A PLY cloud of (0, 0, 0), (1, 0, 0) and (0, 1, 0).
pub const THREE_POINTS: &str = "ply\nformat ascii 1.0\nelement vertex 3\n\
    property float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n1 0 0\n0 1 0\n";

/// With these flags the pixel (x, y) looks along ((x - 400) / 200, (200 - y) / 200, -1).
pub const DOWN_Z: &str = "--eye 0,0,0 --target 0,0,-1 --fov 90 --size 800x400";
