//! What was measured, as a table or as JSON.

use std::fmt::Write;

use crate::rows::Row;

/// One comparison. Less is better on both sides.
#[derive(Clone)]
pub struct Case {
    name: String,
    unit: &'static str,
    pub ours: f64,
    /// The best comes first.
    pub peers: Vec<(String, f64)>,
}

impl Case {
    pub fn new(name: impl Into<String>, unit: &'static str, ours: f64, mut peers: Vec<(String, f64)>) -> Self {
        peers.sort_by(|a, b| a.1.total_cmp(&b.1));
        Self { name: name.into(), unit, ours, peers }
    }

    /// The same, for one of the `count` jobs in a lap.
    pub fn per(mut self, count: usize) -> Self {
        self.ours /= count as f64;
        self.peers.iter_mut().for_each(|(_, value)| *value /= count as f64);
        self
    }

    fn ratio(&self) -> f64 {
        self.peers[0].1 / self.ours
    }

    /// A unit that suits raypick's figure, and how many of it make the case's own.
    fn readable_unit(&self) -> (&'static str, f64) {
        let fits = |&(_, scale): &(&str, f64)| self.unit == "s" && self.ours * scale < 1000.0;
        [("ns", 1e9), ("µs", 1e6), ("ms", 1e3)].into_iter().find(fits).unwrap_or((self.unit, 1.0))
    }
}

/// A row that has been run.
pub struct Outcome {
    pub row: &'static Row,
    pub cases: Vec<Case>,
}

impl Outcome {
    /// The case with the least ratio.
    fn worst(&self) -> &Case {
        self.cases.iter().reduce(|a, b| if b.ratio() < a.ratio() { b } else { a }).expect("a row has a case")
    }

    pub fn holds(&self) -> bool {
        self.row.floor.is_none_or(|floor| self.worst().ratio() >= floor)
    }

    pub fn to_json(&self) -> String {
        let worst = self.worst();
        let ((unit, scale), (peer_name, peer)) = (worst.readable_unit(), &worst.peers[0]);
        let line = serde_json::json!({
            "workload": self.row.workload,
            "ours": rounded(worst.ours * scale),
            "peer": rounded(peer * scale),
            "peer_name": peer_name,
            "unit": unit,
            "ratio": rounded(worst.ratio()),
        });
        line.to_string()
    }

    /// A heading with the worst ratio, then each case.
    pub fn to_table(&self) -> String {
        let verdict = if self.holds() { "holds" } else { "FALLS SHORT" };
        let floor = self.row.floor.map_or("no floor".into(), |floor| format!("floor {floor}, {verdict}"));
        let mut table = format!("{}: {} ({floor})\n", self.row.workload, rounded(self.worst().ratio()));
        for case in &self.cases {
            let ((unit, scale), ratio) = (case.readable_unit(), rounded(case.ratio()));
            let peers: Vec<_> =
                case.peers.iter().map(|(name, value)| format!("{name} {}", rounded(value * scale))).collect();
            let (name, ours, peers) = (&case.name, rounded(case.ours * scale), peers.join(", "));
            writeln!(table, "  {name:<50} {ratio:>7}    raypick {ours:>5} {unit:<2}   {peers}").unwrap();
        }
        table
    }
}

/// To three significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap()
}
