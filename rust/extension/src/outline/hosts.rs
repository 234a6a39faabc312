//! Which viewports a compositor serves.

use godot::classes::{Control, EditorInterface, Engine, Viewport};
use godot::prelude::*;

use super::rig::{Rig, ViewNodes};
use super::server_geometry::ServerGeometry;
use super::settings::Settings;

/// The group of all compositors. The editor does not list groups that start with an underscore.
pub const GROUP: &str = "_keyline_outline_compositors";

/// How many 3D viewports the editor has.
const EDITOR_VIEWPORTS: i32 = 4;

/// A rig for the game's viewport, or one for each of the editor's.
#[derive(Default)]
pub struct Rigs(Vec<Rig>);

impl Rigs {
    pub fn refresh(&mut self) {
        self.0.iter_mut().for_each(Rig::refresh);
    }

    pub fn update(
        &mut self,
        compositor: &Gd<Node>,
        views: &ViewNodes,
        mut settings: Settings,
        server_geometry: &[ServerGeometry],
        warms_up: bool,
    ) {
        let editing = Engine::singleton().is_editor_hint();
        let Some(viewport) = compositor.get_viewport() else {
            return self.0.clear();
        };
        let tree = compositor.get_tree();
        let edited_root = tree
            .get_edited_scene_root()
            .and_then(|scene| scene.get_parent());
        let edited_root = edited_root.filter(|edited_root| edited_root.is_ancestor_of(compositor));
        let mut hosts = vec![viewport.clone()];
        if edited_root == Some(viewport.upcast()) {
            hosts = editor_viewports();
            settings.two_viewports = None;
        }
        hosts.retain(|host| !editing || host.get_camera_3d().is_some());
        if !self.0.iter().map(|rig| &rig.host).eq(&hosts) {
            self.0.clear();
            let mut views = Some(views.clone());
            self.0
                .extend(hosts.into_iter().map(|host| Rig::new(host, views.take())));
        }
        if let Some(root) = edited_root.or_else(|| tree.get_root().map(Gd::upcast)) {
            self.0
                .iter_mut()
                .for_each(|rig| rig.update(&root, &settings, server_geometry, warms_up));
        }
    }
}

/// The editor's 3D viewports that are on show. The first always counts.
fn editor_viewports() -> Vec<Gd<Viewport>> {
    let editor = EditorInterface::singleton();
    let shown = |index| {
        let viewport = editor.get_editor_viewport_3d_ex().idx(index).done()?;
        let frame = viewport.get_parent()?.try_cast::<Control>().ok()?;
        let usable = viewport.get_size().x.min(viewport.get_size().y) > 2;
        (usable && (index == 0 || frame.is_visible_in_tree())).then(|| viewport.upcast())
    };
    (0..EDITOR_VIEWPORTS).filter_map(shown).collect()
}
