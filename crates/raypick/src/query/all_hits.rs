//! Every hit along a ray.

use std::collections::BTreeSet;

use super::contact::Contact;
use super::nearest::tie_rank;
use super::{Hit, Query};
use crate::math::Ray;
use crate::scene::{Pass, Placed, Presence};

impl<'a> Query<'a> {
    /// Every hit of a ray, nearest first, up to the first blocker. Overlays come before all else, and the first hit is
    /// the one that [`cast`](Self::cast) gives.
    ///
    /// A crossing on an edge or vertex that triangles of one object share counts once, on the lowest of them.
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        self.cast_all_at_most(ray, usize::MAX).unwrap_or_default()
    }

    /// [`cast_all`](Self::cast_all), for scenes that you do not control. It gives up at once, with `None`, when the ray
    /// has crossed more than `limit` triangles and shapes.
    pub fn cast_all_at_most(&self, ray: &Ray, limit: usize) -> Option<Vec<Hit>> {
        let (ray, mut contacts) = (self.options.limit(ray), Vec::new());
        for pass in Pass::IN_ORDER {
            contacts.extend(self.all_contacts(pass, &ray, limit - contacts.len())?);
        }
        let open = contacts.iter().take_while(|contact| contact.placed.object.presence != Presence::Blocker);
        Some(open.map(|contact| contact.hit(&ray)).collect())
    }

    /// The contacts with one pass's surfaces, in order, blockers included. `None` if there are more than `limit`.
    pub(crate) fn all_contacts(&self, pass: Pass, ray: &Ray, limit: usize) -> Option<Vec<Contact<'a>>> {
        let mut contacts = Vec::new();
        let onward = |count: usize| if count > limit { f64::NEG_INFINITY } else { f64::INFINITY };
        self.scene.along(pass, ray, &mut |placed: Placed<'a>| {
            self.contacts(placed, ray, ray.end, &mut (), |contact| {
                contacts.push(*contact);
                onward(contacts.len())
            });
            onward(contacts.len())
        });
        if contacts.len() > limit {
            return None;
        }
        contacts.sort_by(|a, b| {
            let key = |it: &Contact| (tie_rank(it.placed), !it.crossing.front_face, it.crossing.primitive);
            let distance = |it: &Contact| it.crossing.biased_distance() + 0.0;
            distance(a).total_cmp(&distance(b)).then_with(|| key(a).cmp(&key(b)))
        });
        let mut seams = BTreeSet::new();
        contacts
            .retain(|contact| contact.crossing.seam().is_none_or(|seam| seams.insert((contact.placed.handle, seam))));
        promote_winner(&mut contacts, ray);
        Some(contacts)
    }
}

/// Moves the contact that wins the nearest tie to the front.
fn promote_winner(contacts: &mut [Contact], ray: &Ray) {
    let mut seen = BTreeSet::new();
    let firsts: Vec<_> =
        contacts.iter().enumerate().filter(|(_, contact)| seen.insert(contact.placed.handle)).collect();
    let far_ends = firsts.iter().map(|(_, contact)| contact.crossing.distance + contact.slack(ray));
    let horizon = far_ends.fold(f64::INFINITY, f64::min);
    let tied = firsts.iter().filter(|(_, contact)| contact.crossing.distance - contact.slack(ray) <= horizon);
    if let Some(&(winner, _)) = tied.min_by_key(|(_, contact)| tie_rank(contact.placed)) {
        contacts[..=winner].rotate_right(1);
    }
}
