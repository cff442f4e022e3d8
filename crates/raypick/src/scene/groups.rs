//! Several objects that act as one target.
//!
//! An object follows the one that its [`Object::group`] names. No edit may close a ring of followers, so following always
//! ends, at the leader.

use std::iter::successors;

use super::{Handle, InstanceRef, Object, Scene};
use crate::error::{Result, require};

impl Scene {
    /// The object that stands for a handle's group. That is the handle itself if it is in no group, or if its leader is
    /// not in this scene. A leader that joins another group brings its members along.
    ///
    /// Excluding any member excludes the whole group, and [`select`](crate::Query::select) gives only its leader.
    ///
    /// ```
    /// use raypick::{Matrix4, Object, Scene, Shape};
    ///
    /// let mut scene = Scene::new();
    /// let post = scene.insert(Shape::cuboid([-0.1, 0.0, -0.1], [0.1, 3.0, 0.1]), Matrix4::IDENTITY)?;
    /// let lamp = scene.insert(Object::new(Shape::sphere([0.0, 3.0, 0.0], 0.4)).with_group(post), Matrix4::IDENTITY)?;
    /// assert_eq!((scene.leader(lamp), scene.members(lamp)), (post, vec![post, lamp]));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "group", alias = "root")]
    #[inline]
    pub fn leader(&self, handle: Handle) -> Handle {
        self.instance(handle).map_or(handle, |instance| self.leader_of(instance).handle)
    }

    /// Every object of a handle's group: the leader, and then the rest in the order of their insertion. An object in no
    /// group is its only member, and one that has been removed has none. It takes time only for the members.
    pub fn members(&self, handle: Handle) -> Vec<Handle> {
        let mut members = Vec::from_iter(self.instance(self.leader(handle)));
        let mut visited = 0;
        while let Some(&InstanceRef { handle, .. }) = members.get(visited) {
            members.extend(self.followers_of(handle));
            visited += 1;
        }
        if let [_leader, rest @ ..] = &mut members[..] {
            rest.sort_unstable_by_key(|member| member.order);
        }
        members.iter().map(|member| member.handle).collect()
    }

    #[inline]
    pub(crate) fn leader_of<'a>(&'a self, mut member: InstanceRef<'a>) -> InstanceRef<'a> {
        while let Some(followed) = self.followed_by(member) {
            member = followed;
        }
        member
    }

    #[inline]
    pub(crate) fn has_followers(&self, handle: Handle) -> bool {
        !self.followers.is_empty() && self.followers_of(handle).next().is_some()
    }

    /// An object that names itself follows nothing.
    #[inline]
    fn followed_by(&self, follower: InstanceRef) -> Option<InstanceRef<'_>> {
        self.instance(follower.object.group.filter(|&followed| followed != follower.handle)?)
    }

    fn followers_of(&self, handle: Handle) -> impl Iterator<Item = InstanceRef<'_>> {
        let slots = self.followers.range((handle, 0)..=(handle, u32::MAX)).map(|&(_, slot)| slot);
        slots.filter(move |&slot| slot != handle.slot).filter_map(|slot| self.in_slot(slot))
    }

    /// Refuses an object that, under this handle, would follow one of its own followers.
    pub(super) fn check_group(&self, handle: Handle, object: &Object) -> Result<()> {
        let Some(first) = object.group.filter(|&first| first != handle && self.has_followers(handle)) else {
            return Ok(());
        };
        let mut chain = successors(self.instance(first), |&follower| self.followed_by(follower));
        let is_ring = chain.any(|member| member.object.group == Some(handle));
        require(!is_ring, "the object's group", "names one of its own members", first)
    }
}
