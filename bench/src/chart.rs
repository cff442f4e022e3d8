//! The ratios as a bar chart, on a logarithmic scale.

use std::fmt::Write;

use crate::rows::ROWS;

const WIDTH: f64 = 760.0;
const ROW_HEIGHT: f64 = 22.0;
const TOP: f64 = 52.0;

fn x_of(ratio: f64) -> f64 {
    (390.0 + 125.0 * ratio.log10()).round()
}

/// An SVG picture of those lines of `--json` whose rows have a floor.
pub fn draw(lines: &str) -> String {
    let bar = |line: &str| {
        let line: serde_json::Value = serde_json::from_str(line).expect("a line of `--json`");
        let row = ROWS.iter().find(|row| line["workload"] == row.workload)?;
        Some((row.workload, line["ratio"].as_f64()?, row.floor?))
    };
    let bars: Vec<_> = lines.lines().filter_map(bar).collect();
    let bottom = TOP + ROW_HEIGHT * bars.len() as f64;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">
<rect width="{WIDTH}" height="{height}" fill="#fff"/>
<text x="12" y="22" font-size="15" font-weight="bold">The peer's cost divided by raypick's, in each row's worst case</text>
<text x="12" y="40" fill="#555">Bars to the right are leads. A black tick is the row's floor, and an orange bar falls short of it.</text>
"##,
        height = bottom + 28.0
    );
    for ratio in [0.01, 0.1, 1.0, 10.0, 100.0] {
        let (x, color, y) = (x_of(ratio), if ratio == 1.0 { "#555" } else { "#ddd" }, bottom + 17.0);
        writeln!(svg, r#"<path d="M{x} {TOP}V{bottom}" stroke="{color}"/>"#).unwrap();
        writeln!(svg, r##"<text x="{x}" y="{y}" text-anchor="middle" fill="#555">{ratio}×</text>"##).unwrap();
    }
    for (place, (workload, ratio, floor)) in bars.into_iter().enumerate() {
        let (y, even, end, tick) = (TOP + ROW_HEIGHT * (place as f64 + 0.5), x_of(1.0), x_of(ratio), x_of(floor));
        let (color, label) = (if ratio >= floor { "#2b7bba" } else { "#e08214" }, even.max(end).max(tick) + 7.0);
        writeln!(svg, r#"<path d="M{even} {y}H{end}" stroke="{color}" stroke-width="14"/>"#).unwrap();
        writeln!(svg, r##"<path d="M{tick} {y}m0 -9v18" stroke="#000" stroke-width="2"/>"##).unwrap();
        writeln!(svg, r#"<text x="12" y="{y}" dy="4">{workload}</text>"#).unwrap();
        writeln!(svg, r#"<text x="{label}" y="{y}" dy="4">{ratio}</text>"#).unwrap();
    }
    svg + "</svg>"
}
