//! Which viewports a compositor serves.

use std::collections::BTreeMap;

use godot::classes::{Camera3D, Control, EditorInterface, Engine, Viewport};
use godot::prelude::*;

use super::compositor::OutlineCompositor;
use super::rig::{Rig, ViewNodes};
use super::scene::Loose;
use super::settings::Settings;
use crate::engine::warning::Warning;

/// The group of all compositors. The editor does not list groups that start with an underscore.
pub const GROUP: &str = "_keyline_outline_compositors";

pub const SECOND: &str = "OutlineCompositor: there are two compositors in this viewport, and only \
    the first one draws. Remove or disable one.";

/// How many 3D viewports the editor has.
const EDITOR_VIEWPORTS: i32 = 4;

/// The compositors in the tree that `node` is in, in tree order.
pub fn compositors(node: &Gd<Node>) -> Vec<Gd<OutlineCompositor>> {
    let members = node
        .get_tree_or_null()
        .map(|tree| tree.get_nodes_in_group(GROUP))
        .unwrap_or_default();
    members
        .iter_shared()
        .filter_map(|member| member.try_cast().ok())
        .collect()
}

/// Whether an earlier compositor serves its viewport.
pub fn is_second(compositor: &Gd<OutlineCompositor>) -> bool {
    let all = compositors(&compositor.clone().upcast());
    let mut earlier = all.iter().take_while(|other| *other != compositor);
    earlier
        .any(|other| other.get_viewport() == compositor.get_viewport() && other.bind().is_enabled())
}

/// A rig for the game's viewport, or one for each of the editor's.
#[derive(Default)]
pub struct Rigs {
    rigs: Vec<Rig>,
    second: Warning,
    was_second: bool,
}

impl Rigs {
    pub fn update(
        &mut self,
        compositor: &Gd<OutlineCompositor>,
        views: &ViewNodes,
        mut settings: Settings,
        loose: &BTreeMap<i64, Loose>,
    ) {
        let editing = Engine::singleton().is_editor_hint();
        let second = is_second(compositor);
        // The editor shows configuration warnings instead.
        if std::mem::replace(&mut self.was_second, second) != second {
            compositor.clone().update_configuration_warnings();
        }
        self.second.raise_if(second && !editing, SECOND);
        let (Some(viewport), false) = (compositor.get_viewport(), second) else {
            return self.rigs.clear();
        };
        let tree = compositor.get_tree();
        let stage = tree
            .get_edited_scene_root()
            .and_then(|scene| scene.get_parent());
        let stage = stage.filter(|stage| stage.is_ancestor_of(compositor));
        let mut hosts = vec![viewport.clone()];
        if stage == Some(viewport.upcast()) {
            hosts = editor_viewports();
            settings.two_viewports = None;
        }
        hosts.retain(|host| !editing || host.get_camera_3d().is_some());
        if !self.rigs.iter().map(|rig| &rig.host).eq(&hosts) {
            self.rigs.clear();
            let mut views = Some(views.clone());
            self.rigs
                .extend(hosts.into_iter().map(|host| Rig::new(host, views.take())));
        }
        if let Some(root) = stage.or_else(|| tree.get_root().map(Gd::upcast)) {
            self.rigs
                .iter_mut()
                .for_each(|rig| rig.update(&root, &settings, loose));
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

/// The camera that a viewport draws with. While the editor previews one of the scene's cameras it
/// tells only the server, but it also listens for that camera leaving the tree.
pub fn camera_of(host: &Gd<Viewport>) -> Option<Gd<Camera3D>> {
    let previewed = || {
        let pane = host
            .get_parent()?
            .get_parent()
            .filter(|pane| pane.is_class("Node3DEditorViewport"))?;
        pane.get_incoming_connections()
            .iter_shared()
            .find_map(|connection| {
                let signal: Signal = connection.get("signal")?.try_to().ok()?;
                let leaving = signal.name().to_string().starts_with("tree_exit");
                signal.object().filter(|_| leaving)?.try_cast().ok()
            })
    };
    let editing = Engine::singleton().is_editor_hint();
    editing
        .then(previewed)
        .flatten()
        .or_else(|| host.get_camera_3d())
}
