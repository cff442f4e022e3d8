//! Crowds of small objects, far from a top level's anchor.
//!
//! Space is cut into cubic cells, each about a thousandth as wide as it is far from the anchor. Once a cell holds a few
//! objects whose boxes are coarse, those that arrive later go into a site of that cell. A lone one is left where it is,
//! since a coarse box costs nothing where there is nothing else.

use std::collections::BTreeMap;

use super::box_index::BoxIndex;
use super::placement::Bounds;
use super::top_level::TopLevel;
use crate::math::{Vec3, power_of_two};

/// How many coarse boxes a cell takes before it gets a site.
const MOST_COARSE: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    /// Its side is two to this power.
    exponent: i16,
    index: [i16; 3],
}

impl Cell {
    /// The cell at an offset from the anchor.
    fn at(offset: Vec3) -> Self {
        let exponent = libm::ilogb(offset.abs().max_element()) - 10;
        let index = (offset * power_of_two(-exponent)).to_array().map(|at| at.floor() as i16);
        Self { exponent: exponent as i16, index }
    }

    /// A box around all of its objects. One with a coarse box reaches less than a tenth of a side from its middle, which
    /// leaves ample room for padding.
    fn bounds(self) -> Bounds {
        let corner =
            |at: f32| self.index.map(|index| (f32::from(index) + at) * power_of_two(self.exponent.into()) as f32);
        Bounds::Within(corner(-0.25), corner(1.25))
    }
}

#[derive(Default)]
pub(super) struct Site {
    pub top: TopLevel,
    /// For each id in `top`, the object's id in the level above.
    pub members: Vec<u32>,
    pub vacant: Vec<u32>,
}

#[derive(Default)]
struct Crowd {
    coarse: u32,
    site: Option<u32>,
}

/// Where an object with a coarse box is.
#[derive(Clone, Copy)]
struct Home {
    cell: Cell,
    /// Its site, and its id there.
    member: Option<(u32, u32)>,
}

#[derive(Default)]
pub(super) struct Sites {
    /// The box of each site.
    pub boxes: BoxIndex,
    sites: Vec<Site>,
    vacant: Vec<u32>,
    crowds: BTreeMap<Cell, Crowd>,
    /// By id.
    homes: Vec<Option<Home>>,
}

impl Sites {
    #[inline]
    pub fn get(&self, site: u32) -> &Site {
        &self.sites[site as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter()
    }

    /// Whether an object is in a site.
    pub fn holds(&self, id: u32) -> bool {
        matches!(self.homes.get(id as usize), Some(Some(Home { member: Some(_), .. })))
    }

    /// Moves an object to an offset from the anchor, or to `None` if its box is not coarse. Returns the site that it is
    /// then in, and its id there.
    pub fn enter(&mut self, id: u32, offset: Option<Vec3>) -> Option<(&mut TopLevel, u32)> {
        let cell = offset.map(Cell::at);
        if self.homes.get(id as usize).copied().flatten().map(|home| home.cell) != cell {
            self.leave(id);
            let home = Home { cell: cell?, member: self.join(id, cell?) };
            self.homes.resize(self.homes.len().max(id as usize + 1), None);
            self.homes[id as usize] = Some(home);
        }
        let (site, member) = (*self.homes.get(id as usize)?)?.member?;
        Some((&mut self.sites[site as usize].top, member))
    }

    fn join(&mut self, id: u32, cell: Cell) -> Option<(u32, u32)> {
        let crowd = self.crowds.entry(cell).or_default();
        if crowd.site.is_none() && crowd.coarse < MOST_COARSE {
            crowd.coarse += 1;
            return None;
        }
        let number = *crowd.site.get_or_insert_with(|| {
            let number = allocate(&mut self.sites, &mut self.vacant, Site::default());
            self.boxes.write(number, cell.bounds());
            number
        });
        let Site { members, vacant, .. } = &mut self.sites[number as usize];
        Some((number, allocate(members, vacant, id)))
    }

    /// Forgets an object, and returns whether it was in a site. A site ends with its last member.
    pub fn leave(&mut self, id: u32) -> bool {
        let Some(Home { cell, member }) = self.homes.get_mut(id as usize).and_then(Option::take) else { return false };
        let crowd = self.crowds.entry(cell).or_default();
        if let Some((number, member)) = member {
            let site = &mut self.sites[number as usize];
            site.top.remove(member);
            site.vacant.push(member);
            if site.vacant.len() == site.members.len() {
                (*site, crowd.site) = (Site::default(), None);
                self.boxes.write(number, Bounds::Nowhere);
                self.vacant.push(number);
            }
        } else {
            crowd.coarse -= 1;
        }
        if crowd.coarse == 0 && crowd.site.is_none() {
            self.crowds.remove(&cell);
        }
        member.is_some()
    }
}

/// Puts a value into a vacant place or a new one, and returns which.
fn allocate<T>(values: &mut Vec<T>, vacant: &mut Vec<u32>, value: T) -> u32 {
    let Some(place) = vacant.pop() else {
        values.push(value);
        return values.len() as u32 - 1;
    };
    values[place as usize] = value;
    place
}
