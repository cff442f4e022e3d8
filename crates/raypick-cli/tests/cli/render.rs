//! `raypick render`.

use crate::point_size::{FLAT, cloud};
use crate::support::{DOWN_Z, Folder};

fn picture(folder: &Folder, flags: &str) -> raypick_io::Pixels {
    let run = folder.run(&format!("render -o out.png {flags}"));
    assert_eq!(run.status, Some(0), "{}", run.errors);
    let source = raypick_io::ImageSource::File(folder.path("out.png"));
    let images = vec![raypick_io::Image { name: String::new(), source }];
    raypick_io::ImageDecoder::new(&raypick_io::Model { images, ..Default::default() }).decode(0).unwrap()
}

#[test]
#[ignore = "needs a GPU"]
fn the_picture_is_the_one_that_picked_pixels_refer_to() {
    let folder = Folder::new();
    for flags in ["", "--camera Front", "--animation Turn --time 0.4", "--ortho 9 --up 0,0,1 --faces both"] {
        let flags = format!("windmill.gltf --size 120x90 {flags}");
        let picture = picture(&folder, &flags);
        assert_eq!((picture.width, picture.height), (120, 90));
        let pointers: String = (0..120 * 90).map(|at| format!("{}.5 {}.5\n", at % 120, at / 120)).collect();
        let picks = folder.run_with_input(&format!("pick {flags} --pointers - --json"), &pointers).json();

        // Only a pixel whose neighbours all agree is clear of the smoothed edges.
        let mut clear = [0, 0];
        for at in 121..120 * 89 - 1 {
            let is_hit = |at: usize| !picks[at]["hit"].is_null();
            if [at - 121, at - 120, at - 119, at - 1, at + 1, at + 119, at + 120, at + 121].map(is_hit)
                == [is_hit(at); 8]
            {
                let is_drawn = picture.rgba[4 * at..][..3] != [30, 33, 41];
                clear[usize::from(is_hit(at))] += 1;
                assert!(is_drawn || !is_hit(at), "{flags}: pixel {at} is picked and not drawn");
                assert!(!is_drawn || is_hit(at), "{flags}: pixel {at} is drawn and not picked");
            }
        }
        assert!(clear.iter().all(|&count| count > 100), "{flags}: {clear:?}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_section_is_drawn_with_its_cap() {
    let folder = Folder::new();
    let wedge = "v -2 -2 0\nv 2 -2 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    std::fs::write(folder.path("wedge.obj"), wedge).unwrap();
    let flags = "wedge.obj --size 100x100 --eye 0,0,8 --target 0,0,0 --section 0,0,0.5,0,0,-1";
    let is_cap = |pixel: &[u8]| i32::from(pixel[0]) - i32::from(pixel[1]) > 50 && pixel[1] < 120;
    assert!(is_cap(&picture(&folder, flags).rgba[4 * 5050..]));

    let run = folder.run(&format!("explain {flags} --at 50,50 --png why.png"));
    assert_eq!(run.status, Some(0), "{}", run.errors);
    let explained = image::open(folder.path("why.png")).unwrap().into_rgb8();
    assert!(explained.pixels().filter(|pixel| is_cap(&pixel.0)).count() > 200);
}

#[test]
#[ignore = "needs a GPU"]
fn clip_planes_and_each_style_change_the_picture() {
    let folder = Folder::new();
    let plain = picture(&folder, &format!("squares.obj {DOWN_Z} --far 3"));
    assert_eq!(plain.rgba[..3], [30, 33, 41]);
    for flag in ["--near 2.5", "--wireframe", "--face-normals", "--grid", "--edges off"] {
        assert!(picture(&folder, &format!("squares.obj {DOWN_Z} --far 3 {flag}")) != plain, "{flag}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_cloud_with_no_colours_is_shaded_and_coloured_by_height() {
    let rows: String = (0..1600).map(|at| format!("{} {} {} {at}\n", at % 40, at / 40, at % 7)).collect();
    let properties = ["x", "y", "z", "intensity"].map(|name| format!("property float {name}\n")).concat();
    let file = format!("ply\nformat ascii 1.0\nelement vertex 1600\n{properties}end_header\n{rows}");
    let folder = Folder::new().with("scan.ply", file);
    let flags = ["", "--depth-shading off", "--color-by file", "--color-by height", "--color-by intensity"];
    let pictures = flags.map(|flags| picture(&folder, &format!("scan.ply --size 600x150 {flags}")).rgba);
    assert!((0..5).all(|at| !pictures[..at].contains(&pictures[at])));
    // Asking for the height only adds its legend, at the top.
    assert!(pictures[0][4 * 600 * 70..] == pictures[3][4 * 600 * 70..]);
    folder.run("render scan.ply -o out.png --color-by class").assert_fails(2, "choose from file, height, intensity");
}

#[test]
fn the_output_never_replaces_the_model() {
    Folder::new().run("render squares.obj -o ./squares.obj").assert_fails(1, "this file is an input");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_gpu_it_says_so_and_points_to_pick() {
    use crate::support::Run;

    let folder = Folder::new();
    let run = Run::of(folder.command("render squares.obj -o out.png").env("WGPU_BACKEND", "metal"), "");
    run.assert_fails(1, "no GPU");
    assert!(run.errors.contains("`raypick pick`") && !folder.path("out.png").exists());
}

#[test]
#[ignore = "needs a GPU"]
fn a_point_is_drawn_at_the_size_that_is_asked_for() {
    let folder = Folder::new().with("dot.obj", "v 0 0 0\n");
    let picture = picture(&folder, &format!("dot.obj {FLAT} --size 60x60 --point-size 40"));
    for (at, color) in picture.rgba.chunks(4).enumerate() {
        let is_inside = [at % 60, at / 60].iter().all(|side| (10..50).contains(side));
        assert_eq!(color[..3] != [30, 33, 41], is_inside, "pixel {at}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_sheet_of_points_as_wide_as_their_spacing_hides_what_is_behind_it() {
    let color =
        |flags| picture(&cloud(), &format!("cloud.ply {FLAT} {flags}")).rgba[4 * (298 * 800 + 401)..][..3].to_vec();
    assert_eq!([color(""), color("--point-size 1")], [[255, 0, 0], [0, 0, 255]]);
}

#[test]
#[ignore = "needs a GPU"]
fn a_picture_is_written_in_the_format_that_its_name_says() {
    let (folder, png, jpeg) = (Folder::new(), &b"\x89PNG"[..], &b"\xff\xd8\xff"[..]);
    for (command, name, start) in [
        ("render -o", "a.jpg", jpeg),
        ("render -o", "b.JPEG", jpeg),
        ("render -o", "c.bmp", b"BM"),
        ("render -o", "d.webp", b"RIFF"),
        ("render -o", "e", png),
        ("explain --at 1,1 --png", "f.jpg", jpeg),
    ] {
        let run = folder.run(&format!("{command} {name} squares.obj --size 64x48"));
        assert!(std::fs::read(folder.path(name)).is_ok_and(|bytes| bytes.starts_with(start)), "{name}: {run:?}");
    }
}

#[test]
fn a_format_that_cannot_be_written_is_refused() {
    let folder = Folder::new();
    for name in ["out.gif", "out.svg"] {
        folder.run(&format!("render squares.obj -o {name}")).assert_fails(2, "end it in .png, .jpg, .bmp or .webp");
        assert!(!folder.path(name).exists());
    }
}
