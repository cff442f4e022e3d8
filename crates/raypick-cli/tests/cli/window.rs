//! `raypick view` in a real window, on an X server of the test's own, worked with a real pointer and keyboard.

use std::io::{BufRead as _, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Folder, Run, gap};

/// In logical pixels. With no window manager, the window lies at the screen's corner.
const WINDOW: [usize; 2] = [1280, 800];
const CENTRE: [usize; 2] = [640, 400];
const SKY: [usize; 2] = [300, 90];

/// Ends its process when the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

/// The colour of the playground's middle cube, in any light.
fn is_coral([red, green, blue]: [u8; 3]) -> bool {
    red.saturating_sub(green) > 50 && green.abs_diff(blue) < 28
}

struct Desktop {
    _server: Running,
    display: String,
    folder: Folder,
    scale: usize,
}

impl Desktop {
    fn new(scale: usize) -> Self {
        let (folder, screen) = (Folder::new(), format!("{}x{}x24", WINDOW[0] * scale, WINDOW[1] * scale));
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen, "-fbdir"])
            .arg(folder.path(""));
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is not installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { _server: server, display: format!(":{number}"), folder, scale }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.folder.command(line);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", self.scale.to_string());
        command.env_remove("WAYLAND_DISPLAY");
        command
    }

    fn open(&self, line: &str, title: &str) -> Running {
        let viewer = Running(self.command(line).stderr(Stdio::inherit()).spawn().unwrap());
        self.wait_for_title(title);
        self.xdotool("search --onlyvisible --name raypick windowfocus --sync");
        viewer
    }

    fn xdotool(&self, line: &str) -> String {
        let output = Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is not installed").stdout).unwrap()
    }

    fn move_to(&self, [x, y]: [usize; 2]) {
        self.xdotool(&format!("mousemove {} {}", x * self.scale, y * self.scale));
    }

    /// The pixels of a rectangle, given in logical ones. Xvfb keeps its screen in a file that ends with them.
    fn pixels(&self, [left, top]: [usize; 2], [right, bottom]: [usize; 2]) -> Vec<[u8; 3]> {
        let (file, scale) = (std::fs::read(self.folder.path("Xvfb_screen0")).unwrap(), self.scale);
        let screen = file[file.len() - 4 * WINDOW[0] * WINDOW[1] * scale * scale..].as_chunks::<4>().0;
        let rows = screen.chunks(WINDOW[0] * scale).take(bottom * scale).skip(top * scale);
        rows.flat_map(|row| &row[left * scale..right * scale])
            .map(|&[blue, green, red, _]| [red, green, blue])
            .collect()
    }

    fn is_coral_at(&self, [x, y]: [usize; 2]) -> bool {
        self.pixels([x, y], [x + 1, y + 1]).into_iter().all(is_coral)
    }

    /// Whether a line's worth of the view has this colour.
    fn shows(&self, color: [u8; 3]) -> bool {
        self.pixels([260, 50], [1020, 760]).into_iter().filter(|&pixel| pixel == color).count() > 150
    }

    #[track_caller]
    fn wait_for(&self, what: &str, mut holds: impl FnMut() -> bool) {
        let start = Instant::now();
        while !holds() {
            assert!(start.elapsed() < Duration::from_secs(90), "never saw {what}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    fn wait_for_title(&self, title: &str) {
        self.wait_for(title, || self.xdotool("search --onlyvisible --name raypick getwindowname").trim() == title);
    }
}

fn hover_click_drag_undo_save_and_reopen(scale: usize) {
    let (desktop, edges, outline) = (Desktop::new(scale), [255; 3], [255, 168, 41]);
    desktop.move_to(SKY);
    let mut viewer = desktop.open("", "Playground - raypick");
    desktop.wait_for("a cube over the centre", || desktop.is_coral_at(CENTRE));
    assert!(!desktop.shows(edges) && !desktop.shows(outline));

    desktop.move_to(CENTRE);
    desktop.wait_for("lit edges", || desktop.shows(edges));
    desktop.xdotool("click 1");
    desktop.wait_for("an outline", || desktop.shows(outline));
    desktop.move_to(SKY);
    desktop.xdotool("click 1");
    desktop.wait_for("neither", || !desktop.shows(edges) && !desktop.shows(outline));

    // Beside the gizmo that a selected cube has at its middle.
    let [start, end] = [400, 180].map(|y| [CENTRE[0] - 40, y + 20]);
    desktop.move_to(start);
    desktop.xdotool("mousedown 1");
    desktop.move_to([start[0], 300]);
    desktop.move_to(end);
    desktop.xdotool("mouseup 1");
    desktop.wait_for_title("Playground* - raypick");
    desktop.wait_for("the cube moved", || desktop.is_coral_at(end) && !desktop.is_coral_at(start));

    desktop.xdotool("key ctrl+z");
    desktop.wait_for_title("Playground - raypick");
    desktop.wait_for("the cube back", || desktop.is_coral_at(start) && !desktop.is_coral_at(end));
    desktop.xdotool("key ctrl+shift+z");
    desktop.wait_for_title("Playground* - raypick");

    desktop.xdotool("key ctrl+s");
    let selected_text = |pixel: &&[u8; 3]| **pixel == [88, 62, 24];
    desktop.wait_for("the file name", || {
        desktop.pixels([400, 300], [880, 500]).iter().filter(selected_text).count() > 300
    });
    desktop.xdotool("type moved.glb");
    desktop.xdotool("key Return");
    desktop.wait_for_title("Playground - raypick");
    desktop.xdotool("key ctrl+q");
    desktop.wait_for("the viewer end", || viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());

    // The cube slid 220 pixels up the view, where a pixel at its depth is about 0.0137 units.
    let cube = &desktop.folder.run("info moved.glb --json").json()[0]["objects"][0];
    assert!(gap(&cube["bounds"]["min"], &[-1.64, 1.75, -2.05]) < 0.15, "{cube}");

    let _viewer = desktop.open("view moved.glb", "moved.glb - raypick");
    // The view now frames all the cubes, and that one is the highest.
    let (corner, width) = ([260, 50], 760);
    let coral = || {
        let upper = desktop.pixels(corner, [corner[0] + width, CENTRE[1]]);
        let found: Vec<_> = (0..upper.len()).filter(|&at| is_coral(upper[at])).collect();
        let mean = |of: &dyn Fn(usize) -> usize| found.iter().map(|&at| of(at)).sum::<usize>() / found.len() / scale;
        let row = width * scale;
        (found.len() > 2000).then(|| [corner[0] + mean(&|at| at % row), corner[1] + mean(&|at| at / row)])
    };
    desktop.wait_for("the cube above the centre", || coral().is_some());
    desktop.move_to(coral().unwrap());
    desktop.xdotool("click 1");
    desktop.wait_for("an outline", || desktop.shows(outline));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU"]
fn a_real_window_at_scale_1() {
    hover_click_drag_undo_save_and_reopen(1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a GPU"]
fn a_real_window_at_scale_2() {
    hover_click_drag_undo_save_and_reopen(2);
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_gpu_it_says_so_and_points_to_pick() {
    let run = Run::of(Desktop::new(1).command("view").env("WGPU_BACKEND", "metal"), "");
    run.assert_fails(1, "no GPU");
    run.assert_fails(1, "`raypick pick`");
}

#[test]
fn with_no_display_it_says_so_and_points_to_pick() {
    for line in ["", "view", "view squares.obj"] {
        let folder = Folder::new();
        let run = Run::of(folder.command(line).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"), "");
        run.assert_fails(1, "no display");
        assert!(run.errors.contains("`raypick pick`") && run.errors.lines().count() == 1, "{}", run.errors);
    }
}

#[test]
fn a_missing_file_is_told_before_any_window_opens() {
    Folder::new().run("view squares.obj mistyped.glb").assert_fails(1, "mistyped.glb: ");
}
