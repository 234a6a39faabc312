//! Chooses what the ID views draw in this frame, and with which ids.

mod halos;
mod in_view;
mod neighbours;
mod pens;
mod roles;
mod sight;
mod sorter;
mod warm_up;

use in_view::InView;
use pens::Pens;
use roles::Roles;
pub use roles::Selection;
pub use sight::Sight;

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

    pub fn select(&mut self, sight: &Sight, warms_up: bool) -> Selection {
        let mut pens = Pens::new(sight.settings.style, sight.screen_unit);
        let mut outlined = self.in_view.outlined(sight, &mut pens);
        let occluders = self.in_view.occluders(sight, &outlined);
        neighbours::simplify_uncut(&outlined, &occluders, &mut pens.list, sight);
        if sight.settings.in_scene {
            neighbours::order_ink(&mut outlined, &occluders, &pens.list, sight);
        }
        let mut selection =
            (self.roles).assign(outlined, occluders, pens, &sight.lens, sight.camera.size);
        if warms_up {
            warm_up::add(&mut selection, sight, &mut self.in_view.reader);
        }
        self.in_view.end_frame();
        selection
    }
}
