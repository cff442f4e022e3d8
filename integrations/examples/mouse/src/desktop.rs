//! A private X server with one program on it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::picture::{Picture, Spot};

/// Long enough for a software GPU on a busy machine. Nothing waits this long unless it fails.
const PATIENCE: Duration = Duration::from_secs(60);

/// A program in a window, with a mouse to move.
pub struct Desktop {
    _program: Process,
    _server: Process,
    display: String,
    folder: PathBuf,
    output: Receiver<String>,
}

impl Desktop {
    /// Starts a program. With no window manager, its window is at the screen's top left corner.
    pub fn start(program: &str, scale: usize, folder: &Path) -> Self {
        fs::create_dir_all(folder).unwrap();
        let screen = format!("{}x{}x24", 900 * scale, 600 * scale);
        let arguments = ["-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-screen", "0", &screen, "-fbdir"];
        let (server, number) = Process::start(Command::new("Xvfb").args(arguments).arg(folder));
        let display = format!(":{}", number.recv_timeout(PATIENCE).expect("Xvfb names its display"));

        let environment = [("DISPLAY", &display), ("WINIT_X11_SCALE_FACTOR", &scale.to_string())];
        let (program, output) = Process::start(Command::new(program).envs(environment).env_remove("WAYLAND_DISPLAY"));
        Self { _program: program, _server: server, display, folder: folder.into(), output }
    }

    /// Runs xdotool commands.
    pub fn act(&self, commands: &str) {
        let status = Command::new("xdotool").args(commands.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {commands} failed");
    }

    /// Moves the mouse, and then runs xdotool commands.
    pub fn act_at(&self, [x, y]: Spot, commands: &str) {
        self.act(&format!("mousemove {x} {y} {commands}"));
    }

    /// What the program prints, up to and including a line that contains `text`.
    pub fn read_until(&self, text: &str) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        while !lines.last().is_some_and(|line| line.contains(text)) {
            let line = self.output.recv_timeout(PATIENCE);
            lines.push(line.unwrap_or_else(|error| panic!("no {text:?} after {lines:?}: {error}")));
        }
        lines
    }

    /// Waits for a picture that passes a test, and leaves it in the folder as `NAME.xwd`, pass or fail.
    pub fn wait_for(&self, name: &str, test: impl Fn(&Picture) -> bool) -> Picture {
        let (start, kept) = (Instant::now(), self.folder.join(name).with_extension("xwd"));
        let read = || fs::read(self.folder.join("Xvfb_screen0")).unwrap();
        loop {
            let dump = read();
            let picture = Picture::from_dump(&dump);
            thread::sleep(Duration::from_millis(100));
            // A dump that is read while a frame arrives holds parts of two.
            let passed = test(&picture) && dump == read();
            if passed || start.elapsed() > PATIENCE {
                fs::write(&kept, dump).unwrap();
                assert!(passed, "the screen never showed {name:?}; see {}", kept.display());
                return picture;
            }
        }
    }
}

/// A child that ends with the test.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> (Self, Receiver<String>) {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        (Self(child), lines)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
