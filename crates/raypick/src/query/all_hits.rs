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
        let ray = self.options.limit(ray);
        let contacts = Pass::IN_ORDER.into_iter().flat_map(|pass| self.all_contacts(pass, &ray));
        let open = contacts.take_while(|contact| contact.placed.object.presence != Presence::Blocker);
        open.map(|contact| contact.hit(&ray)).collect()
    }

    /// The contacts with one pass's surfaces, in order, blockers included.
    pub(crate) fn all_contacts(&self, pass: Pass, ray: &Ray) -> Vec<Contact<'a>> {
        let mut contacts = Vec::new();
        self.scene.along(pass, ray, &mut |placed: Placed<'a>| {
            self.contacts(placed, ray, ray.end, &mut (), |contact| {
                contacts.push(*contact);
                f64::INFINITY
            });
            f64::INFINITY
        });
        // The sort is stable, so that a shape's entry stays before its exit at the same distance.
        contacts.sort_by(|a, b| {
            let key = |contact: &Contact| (tie_rank(contact.placed), contact.crossing.primitive);
            (a.crossing.distance + 0.0).total_cmp(&(b.crossing.distance + 0.0)).then_with(|| key(a).cmp(&key(b)))
        });
        let mut seams = BTreeSet::new();
        contacts
            .retain(|contact| contact.crossing.seam().is_none_or(|seam| seams.insert((contact.placed.handle, seam))));
        promote_winner(&mut contacts, ray);
        contacts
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
