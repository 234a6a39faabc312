//! Chooses what the ID views draw in this frame, and with which ids.

mod in_view;
mod roles;

use in_view::InView;
pub use in_view::Sight;
use roles::Roles;
pub use roles::Selection;

use crate::scene3d::tree::Changes;

#[derive(Default)]
pub struct Selector {
    in_view: InView,
    roles: Roles,
}

impl Selector {
    pub fn follow(&mut self, changes: &Changes) {
        self.in_view.follow(changes);
    }

    /// Forgets all that it has learnt of the scene.
    pub fn refresh(&mut self) {
        self.in_view.refresh();
    }

    pub fn select(&mut self, sight: &Sight) -> Selection {
        let outlined = self.in_view.outlined(sight);
        let occluders = self.in_view.occluders(sight, &outlined);
        self.in_view.end_frame();
        self.roles
            .assign(outlined, occluders, &sight.lens, sight.camera.size)
    }
}
