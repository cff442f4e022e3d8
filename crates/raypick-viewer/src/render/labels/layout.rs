//! Where labels go: each beside its own point, and off the others and the lines of the drawing.

use egui::{Pos2, Rect, Vec2, vec2};

/// The gaps that are tried between a point and its label, in logical pixels.
const GAPS: [f32; 5] = [7.0, 20.0, 36.0, 56.0, 80.0];

/// The sides of its point that a label may be on, the preferred first.
const SIDES: [[f32; 2]; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

/// How many pixels farther a label would rather be than cover a line, or a point.
const LINE_COST: f32 = 4.0;
const POINT_COST: f32 = 30.0;

/// The picture, and what is in it so far.
pub struct Layout {
    pub area: Rect,
    /// No label may touch these.
    pub taken: Vec<Rect>,
    pub points: Vec<Pos2>,
    pub lines: Vec<[Pos2; 2]>,
}

impl Layout {
    /// Takes the best free place for a label of this size about `anchor`; `None` if there is none near it.
    pub fn place(&mut self, anchor: Pos2, size: Vec2) -> Option<Rect> {
        let mut best: Option<(f32, Rect)> = None;
        for gap in GAPS {
            if best.is_some_and(|(cost, _)| cost <= gap) {
                break;
            }
            for side in SIDES.map(Vec2::from) {
                let corner = anchor + side.normalized() * gap + (side - vec2(1.0, 1.0)) * 0.5 * size;
                let place = Rect::from_min_size(corner.min(self.area.max - size).max(self.area.min), size);
                if self.taken.iter().any(|other| other.expand(1.0).intersects(place)) {
                    continue;
                }
                let points = self.points.iter().filter(|&&point| place.expand(4.0).contains(point)).count();
                let lines = self.lines.iter().filter(|&&line| crosses(line, place)).count();
                let cost = gap + POINT_COST * points as f32 + LINE_COST * lines as f32;
                best = best.filter(|&(least, _)| least <= cost).or(Some((cost, place)));
            }
        }
        best.map(|(_, place)| place).inspect(|&place| self.taken.push(place))
    }
}

/// Their boxes overlap, and the rectangle has a corner on each side of the line.
fn crosses([from, to]: [Pos2; 2], place: Rect) -> bool {
    let across = (to - from).rot90();
    Rect::from_two_pos(from, to).intersects(place)
        && across.dot(place.center() - from).abs() <= across.abs().dot(0.5 * place.size())
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    const SIZE: Vec2 = vec2(60.0, 20.0);

    fn layout(lines: Vec<[Pos2; 2]>) -> Layout {
        Layout { area: Rect::from_min_size(Pos2::ZERO, vec2(400.0, 300.0)), taken: vec![], points: vec![], lines }
    }

    #[test]
    fn a_label_goes_past_the_tip_of_its_arrow() {
        let tip = pos2(200.0, 100.0);
        let left_of = |tail| layout(vec![[tail, tip]]).place(tip, SIZE).unwrap().left_center();
        assert_eq!(left_of(pos2(100.0, 100.0)), pos2(207.0, 100.0));
        assert_eq!(left_of(pos2(300.0, 100.0)), pos2(133.0, 100.0));
    }

    #[test]
    fn labels_of_one_point_stay_apart_near_it_and_in_the_picture_until_there_is_no_room() {
        for anchor in [pos2(200.0, 150.0), pos2(398.0, 298.0)] {
            let mut layout = layout(Vec::new());
            let places: Vec<_> = (0..100).filter_map(|_| layout.place(anchor, SIZE)).collect();
            assert!((4..100).contains(&places.len()), "{}", places.len());
            for (index, place) in places.iter().enumerate() {
                assert!(layout.area.contains_rect(*place) && place.distance_to_pos(anchor) < 80.1);
                assert!(!places[..index].iter().any(|other| other.intersects(*place)));
            }
        }
    }
}
