//! The detective's verdicts, in the file's own terms.

use std::collections::HashSet;

use raypick::Detail;
use raypick::detective::{Explanation, Finding, Verdict};

use super::ModelScene;
use crate::Model;

impl ModelScene {
    /// One finding for each node: the first of those on its parts and instances, with triangles numbered as in the
    /// file. Each comes with its place in [`Explanation::findings`].
    pub fn findings(&self, model: &Model, explanation: &Explanation) -> Vec<(usize, Finding)> {
        let mut nodes = HashSet::new();
        let all = explanation.findings.iter().enumerate();
        let firsts = all.filter(|(_, finding)| finding.subject.id.is_none_or(|node| nodes.insert(node)));
        firsts.map(|(place, finding)| (place, self.renumbered(model, finding.clone()))).collect()
    }

    fn renumbered(&self, model: &Model, mut finding: Finding) -> Finding {
        let piece = finding.subject.handle.and_then(|handle| self.piece(handle));
        let Some(ids) = piece.and_then(|piece| model.parts_of(piece.node).get(piece.part)?.primitive_ids.as_ref())
        else {
            return finding;
        };
        let in_file = |own: u32| ids.get(own as usize).copied().unwrap_or(own);
        if let Some(Detail::Triangle(triangle)) = finding.hit.as_mut().map(|hit| &mut hit.detail) {
            triangle.index = in_file(triangle.index);
        }
        if let Verdict::Missed(miss) = &mut finding.verdict {
            miss.primitive = miss.primitive.map(in_file);
        }
        finding
    }
}
