//! What a surveyor or a CAD user comes to do, from opening the file to the answer. Each leaves a screenshot.

use std::fs;

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable as _;
use raypick::Vec3;
use raypick_viewer::Figure;

use super::driver::Driver;
use crate::oracle::shared_models::models;

/// The part in a window of the usual size, and its distinct vertices, read straight from the file's bytes.
fn featuretype() -> (Driver, Vec<Vec3>) {
    let path = models().into_iter().find(|path| path.ends_with("featuretype.STL")).unwrap();
    let mut vertices = Vec::new();
    for facet in fs::read(&path).unwrap()[84..].chunks(50) {
        let numbers: Vec<_> = facet[12..48].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        for &corner in numbers.as_chunks::<3>().0 {
            if !vertices.contains(&Vec3::of(corner)) {
                vertices.push(Vec3::of(corner));
            }
        }
    }
    (Driver::start(vec![path], 1.0).at_full_size(), vertices)
}

#[test]
#[ignore = "needs a GPU and ../shared"]
fn the_diameter_of_a_hole_is_measured_with_one_click() {
    let (mut driver, vertices) = featuretype();
    assert!(driver.app().camera().unwrap().up().z > 0.9, "an STL file stands with z up");
    let rim = |x: f64| {
        let around = Vec3::new(x, -1.0, 1.0);
        let rim: Vec<_> = vertices.iter().copied().filter(|it| it.z == 1.0 && it.distance(around) < 0.225).collect();
        assert_eq!(rim.len(), 36);
        let widest = rim.iter().flat_map(|a| rim.iter().map(|b| a.distance(*b))).fold(0.0, f64::max);
        (rim.iter().fold(Vec3::ZERO, |sum, &it| sum + it) / 36.0, widest)
    };
    let [(first, diameter), (second, _)] = [rim(0.003), rim(-1.122)];

    driver.choose("Circle");
    driver.click(driver.on_screen(first + Vec3::new(0.6, -0.8, 0.0) * 0.5 * diameter) + vec2(2.0, 1.0));
    let [Figure::Circle { centre, axis, radius }] = driver.figures()[..] else { panic!("{:?}", driver.figures()) };
    assert!((2.0 * radius - diameter).abs() < 1e-6 && centre.distance(first) < 1e-6 && axis.z.abs() > 1.0 - 1e-9);
    assert!(driver.shows("Diameter") && driver.shows("0.4375"));

    // From its centre to that of the next hole.
    driver.choose("Distance");
    [first, second].into_iter().for_each(|centre| driver.click(driver.on_screen(centre) + vec2(1.0, -1.0)));
    let Figure::Distance([from, to]) = driver.figures()[1] else { panic!("{:?}", driver.figures()) };
    assert!(from.distance(first) < 1e-6 && to.distance(second) < 1e-6);

    // A corner of the raised block.
    driver.choose("Angle");
    for corner in [[1.0, 0.625, 1.375], [1.0, -0.625, 1.375], [1.0, -0.625, 1.0]] {
        driver.click(driver.on_screen(corner));
    }
    assert!(matches!(driver.figures()[2], Figure::Angle { degrees, .. } if (degrees - 90.0).abs() < 1e-9));
    driver.choose("Circle");
    driver.move_to(driver.on_screen([-2.247, -0.78125, 1.0]));
    driver.settle();
    driver.screenshot("measure-a-hole");
}

#[test]
#[ignore = "needs a GPU and ../shared"]
fn a_part_is_cut_and_a_wall_is_measured_on_the_outline() {
    let (mut driver, vertices) = featuretype();
    // The pocket in the top of the raised block, and the block's side.
    let on_top = vertices.iter().filter(|it| it.z == 1.375);
    let outer = on_top.clone().map(|it| it.y).fold(0.0, f64::max);
    let inner = on_top.filter(|it| (-0.5..0.9).contains(&it.x)).map(|it| it.y).fold(0.0, f64::max);

    driver.key(Key::C);
    let handle = driver.row("Drag the section");
    let travel = driver.on_screen([0.55, 0.0, 1.55]) - driver.on_screen([0.0, 0.0, 1.55]);
    driver.drag(handle, travel);
    let x = driver.app().document().scene().sections()[0].point().x;
    assert!((0.5..0.59).contains(&x), "{x}");
    assert!(driver.selection().is_empty() && driver.place(0) == Vec3::ZERO);
    driver.screenshot("drag-a-section");
    // The file has cracks of 3e-16 in its base, and is a solid all the same.
    assert!(driver.app().document().scene().iter().all(|(_, object)| object.capped));

    driver.key(Key::O);
    driver.key(Key::Num9);
    driver.key(Key::M);
    driver.click(driver.on_screen([x, outer, 1.33]) + vec2(3.0, 0.0));
    // The hand is off by some pixels, and the measurement is still square to the wall.
    driver.click(driver.on_screen([x, inner, 1.33]) + vec2(-2.0, 4.0));
    driver.screenshot("measure-a-wall");
    let [Figure::Distance([from, to])] = driver.figures()[..] else { panic!("{:?}", driver.figures()) };
    assert!((from.x - x).abs() < 1e-9 && (to.x - x).abs() < 1e-9, "{from} or {to} is off the section");
    assert!((from.distance(to) - (outer - inner)).abs() < 1e-6, "{from} to {to}");
}

/// Ground with a mound and a house, in millimetres from a corner. Each point has an intensity.
fn scan() -> Vec<[i64; 4]> {
    let mut random = fastrand::Rng::with_seed(22);
    let mut point = |index: i64| {
        let [x, y] = [index % 200, index / 200].map(|step| 250 * step + random.i64(0..200));
        let mound = 5000.0 * (-((x - 12_000).pow(2) + (y - 26_000).pow(2)) as f64 / 6e7).exp();
        let is_house = (28_000..42_000).contains(&x) && (12_000..22_000).contains(&y);
        let roof = if is_house { 7000 - (y - 17_000).abs() * 3 / 5 } else { 0 };
        [x, y, mound as i64 + roof + random.i64(0..40), random.i64(0..4096)]
    };
    (0..200 * 160).map(&mut point).collect()
}

#[test]
#[ignore = "needs a GPU"]
fn three_points_of_a_scan_at_map_coordinates_are_pinned_and_exported() {
    let metres = |[x, y, z, _]: [i64; 4]| [512_345_000 + x, 5_412_345_000 + y, 310_000 + z].map(|mm| mm as f64 / 1e3);
    let (scan, written) = (scan(), |point| metres(point).map(|number| number.to_string()));
    let header = "property double x\nproperty double y\nproperty double z\nproperty ushort intensity\nend_header";
    let rows: String = scan.iter().map(|&point| format!("{} {}\n", written(point).join(" "), point[3])).collect();
    let file = format!("ply\nformat ascii 1.0\nelement vertex {}\n{header}\n{rows}", scan.len());
    let mut driver = Driver::with_files(&[("site.ply", &file)]).at_full_size();
    assert!(driver.shows("1 object, 32,000 points") && driver.app().camera().unwrap().up().z > 0.9);

    // The top of the mound, the ridge of the roof and the near corner.
    let chosen = [104 * 200 + 48, 68 * 200 + 140, 199];
    driver.choose("Pin");
    chosen.into_iter().for_each(|index| driver.click(driver.on_screen(metres(scan[index]))));
    driver.type_in("P2", "Ridge, east");
    driver.move_to(driver.on_screen(metres(scan[0])));
    driver.settle();
    assert!(driver.shows("intensity") && driver.harness.query_by_label(&scan[0][3].to_string()).is_some());
    driver.screenshot("pin-a-scan");

    driver.chord(Modifiers::COMMAND, Key::E);
    driver.key(Key::Enter);
    let rows = chosen.into_iter().zip(["P1", "\"Ridge, east\"", "P3"]).map(|(index, name)| {
        format!("{name},{},pin,site,{index},{}\n", written(scan[index]).join(","), scan[index][3])
    });
    let expected = format!("name,x,y,z,kind,object,primitive,properties.intensity\n{}", rows.collect::<String>());
    assert_eq!(fs::read_to_string(driver.folder.path().join("site-pins.csv")).unwrap(), expected);
    assert_eq!(driver.copied(|driver| driver.press_button("Copy")), expected);
}

/// A trainer's file: a striped ball of radius 1 on a lawn, and last a floater too faint to see, at `floater`.
fn splat_file(floater: Vec3) -> String {
    let (mut random, mut rows) = (fastrand::Rng::with_seed(7), Vec::new());
    let mut add = |at: Vec3, normal: Vec3, scales: [f64; 3], opacity: f64, color: [f64; 3]| {
        // The shortest turn from z to the normal, with w first.
        let rotation = [1.0 + normal.z, -normal.y, normal.x, 0.0];
        let (color, logit) = (color.map(|channel| (channel - 0.5) / 0.282_095), (opacity / (1.0 - opacity)).ln());
        let numbers = [&at.to_array()[..], &color, &[logit], &scales.map(f64::ln), &rotation].concat();
        rows.push(numbers.iter().map(|number| format!("{number:.5} ")).collect::<String>());
    };
    for index in 0..6000 {
        let (share, (sin, cos)) = ((f64::from(index) + 0.5) / 6000.0, (f64::from(index) * 2.399_963).sin_cos());
        let (height, shade) = (2.0 * share - 1.0, 0.85 + 0.15 * random.f64());
        let outward = Vec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt() + Vec3::Y * height;
        let stripe = if (4.0 * sin.atan2(cos)).sin() > 0.0 { [0.9, 0.3, 0.2] } else { [0.95, 0.9, 0.8] };
        add(outward + Vec3::Y, outward, [0.035, 0.03, 0.002], 0.9, stripe.map(|it| it * (0.7 + 0.3 * height)));
        let (on_lawn, light) = (Vec3::new(cos, 0.0, sin) * 2.5 * share.sqrt(), (0.4 + 3.0 * share).min(1.0) * shade);
        add(on_lawn, Vec3::Y, [0.05, 0.035, 0.002], 0.8, [0.35, 0.6, 0.25].map(|it| it * light));
    }
    add(floater, Vec3::Z, [0.15; 3], 0.03, [1.0; 3]);
    let names = "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3".split(' ');
    let properties: String = names.map(|name| format!("property float {name}\n")).collect();
    format!("ply\nformat ascii 1.0\nelement vertex {}\n{properties}end_header\n{}\n", rows.len(), rows.join("\n"))
}

#[test]
#[ignore = "needs a GPU"]
fn a_pick_on_splats_passes_a_floater_and_lands_on_what_is_seen() {
    let (middle, floater) = (Vec3::Y, Vec3::new(0.7, 1.6, 1.2));
    let mut driver = Driver::with_files(&[("ball.ply", &splat_file(floater))]).at_full_size();
    assert!(driver.shows("1 object, 12,001 splats"));

    // Where the line of sight through the floater meets the ball.
    let eye = driver.app().camera().unwrap().position();
    let sight = (floater - eye).normalized().unwrap();
    let along = (middle - eye).dot(sight);
    let on_ball = eye + sight * (along - (1.0 - (eye + sight * along).distance(middle).powi(2)).sqrt());
    driver.choose("Pin");
    driver.hold(Modifiers::COMMAND);
    driver.click(driver.on_screen(floater));
    driver.hold(Modifiers::NONE);
    driver.click(driver.on_screen([1.5, 0.0, 1.0]));
    let [Figure::Pin(first), Figure::Pin(second)] = driver.figures()[..] else { panic!("{:?}", driver.figures()) };
    assert!(first.distance(on_ball) < 0.01, "{first} is not {on_ball}");
    assert!(second.distance(Vec3::new(1.5, 0.0, 1.0)) < 0.08 && second.y.abs() < 0.002, "{second}");
    driver.move_to(driver.on_screen([-0.3, 1.2, 0.93]));
    driver.settle();
    driver.screenshot("pick-splats");

    // The ball's upper half is selected and hidden.
    driver.key(Key::Num7);
    [Key::V, Key::X].into_iter().for_each(|key| driver.key(key));
    let corner = driver.on_screen([-1.5, 2.2, 0.0]);
    driver.drag(corner, driver.on_screen([1.5, 1.0, 0.0]) - corner);
    driver.screenshot("select-splats");
    let pick_at = |driver: &Driver, height: f64| {
        let (app, at) = (driver.app(), driver.on_screen([0.0, height, 0.0]));
        app.document().scene().pick(app.camera().unwrap(), raypick::Pixel::logical(at.x, at.y)).is_some()
    };
    assert!(pick_at(&driver, 1.7));
    driver.key(Key::H);
    assert!(!pick_at(&driver, 1.7) && pick_at(&driver, 0.5));
}

#[test]
#[ignore = "needs a GPU"]
fn the_playground_shows_a_selection_and_a_hover() {
    let mut driver = Driver::playground().at_full_size();
    driver.click(driver.over(2));
    driver.move_to(driver.over(0));
    driver.settle();
    assert_eq!((driver.selection(), driver.app().hovered()), (vec![2], Some(0)));
    driver.screenshot("viewer");
    driver.key(Key::F1);
    driver.screenshot("help");
}
