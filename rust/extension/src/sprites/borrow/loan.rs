//! What is changed on a figure's items while a view of ours draws them.

use godot::classes::canvas_item::ClipChildrenMode;
use godot::classes::rendering_server::CanvasGroupMode;
use godot::classes::{CanvasGroup, CanvasItem, RenderingServer};
use godot::prelude::*;

use super::script::{Changes, Setting};
use super::socket::Sockets;
use crate::sprites::draw::item::Pool;
use crate::sprites::read::kind::Kind;
use crate::sprites::read::parts::{Part, Parts};
use crate::sprites::read::place;

/// Gathers one turn's loans. A figure may lie within another, so what is left out is settled last.
#[derive(Default)]
pub struct Loans {
    left_out: Vec<Gd<CanvasItem>>,
    stand_ins: Pool,
}

impl Loans {
    /// Moves each of a figure's tops under the item that `holder_of` gives for it, without the nodes
    /// that it leaves out. `inks` are its own lines, each with the socket that it lies in, if it does.
    pub fn lend(
        &mut self,
        (parts, inks): (&Parts, &[(Rid, Option<Rid>)]),
        sockets: &Sockets,
        changes: &mut Changes,
        mut holder_of: impl FnMut(Rid) -> Rid,
    ) {
        // The items that parts' children hang under, where those are not the parts' own.
        let mut stand_ins = Vec::new();
        for (index, part) in parts.all.iter().enumerate().filter(|it| it.1.matters) {
            let above = part.parent.map(|it| parts.all[it].item);
            let parents = match part.parent {
                Some(parent) => (stand_ins.iter().find(|(it, _)| *it == parent))
                    .map(|&(_, stand_in)| (stand_in, parts.all[parent].item)),
                None => (sockets.of(part.node.instance_id()))
                    .map(|socket| (holder_of(part.item), socket.rid())),
            };
            if let Some((during, after)) = parents {
                changes.swap(part.item, Setting::Parent(during), Setting::Parent(after));
            }
            let parent = parents.map(|it| it.0).or(above);
            if let Some(parent) = parent.filter(|_| part.is_notifier && part.pose.is_some()) {
                stand_ins.push((index, self.stand_in_for(part, index == 0, parent)));
                hide(&part.node, changes);
            }
        }
        for &(ink, socket) in inks {
            match socket {
                // Under a parent that sorts by y, items at one height are drawn as they were added.
                Some(socket) => changes.swap(ink, Setting::Parent(socket), Setting::Parent(socket)),
                None => changes.swap(ink, Setting::Visible(false), Setting::Visible(true)),
            }
        }
        // A flash or a fade of the whole is no part of its shape. The line inherits it.
        let root = parts.root();
        let modulate = root.node.get_modulate();
        if modulate != Color::WHITE {
            changes.swap(
                root.item,
                Setting::Modulate(Color::WHITE),
                Setting::Modulate(modulate),
            );
        }
        // Its line is repeated with it.
        if let Some((step, times)) = root
            .is_parallax
            .then(|| place::repeat_of(&root.node))
            .flatten()
        {
            changes.swap(
                root.item,
                Setting::Repeat(Vector2::ZERO, 0),
                Setting::Repeat(step, times),
            );
        }
        self.left_out.extend(parts.left_out.iter().cloned());
        // This also keeps a VisibleOnScreenNotifier2D from reporting our view.
        for part in parts
            .all
            .iter()
            .filter(|it| it.kind == Kind::Gizmo && !it.matters)
        {
            hide(&part.node, changes);
        }
    }

    /// A VisibleOnScreenNotifier2D would report our view, so its children hang under this instead.
    fn stand_in_for(&mut self, part: &Part, is_root: bool, parent: Rid) -> Rid {
        let (node, mut server) = (&part.node, RenderingServer::singleton());
        let item = self.stand_ins.take(parent, part.local);
        let modulate = if is_root {
            Color::WHITE
        } else {
            node.get_modulate()
        };
        let material = part.pose.as_ref().and_then(|it| it.material.as_ref());
        let material = material.map_or(Rid::Invalid, |it| it.get_rid());
        Setting::Modulate(modulate).apply(item, &mut server);
        Setting::Material(material, false).apply(item, &mut server);
        item
    }

    /// A node that has a socket may be on loan itself, so it is the socket that hides.
    pub fn finish(&mut self, sockets: &Sockets, changes: &mut Changes) {
        self.stand_ins.reset();
        for node in std::mem::take(&mut self.left_out)
            .iter()
            .filter(|it| it.is_instance_valid() && !it.is_set_as_top_level())
        {
            match sockets.of(node.instance_id()) {
                Some(socket) => {
                    changes.swap(socket.rid(), Setting::Layers(0), Setting::Layers(u32::MAX))
                }
                None => hide(node, changes),
            }
        }
    }
}

pub fn hide(node: &Gd<CanvasItem>, changes: &mut Changes) {
    changes.swap(
        node.get_canvas_item(),
        Setting::Layers(0),
        Setting::Layers(node.get_visibility_layer()),
    );
}

/// Has each part draw its plain shape, or with the material `nothing` if it is no part of the silhouette.
pub fn repaint(parts: &Parts, tint: Color, nothing: Rid, changes: &mut Changes) {
    for (index, part) in parts.all.iter().enumerate() {
        let is_tinted = index == 0 && tint != Color::WHITE;
        if is_tinted || part.boost != 1.0 {
            let own = part.node.get_self_modulate();
            let plain = if is_tinted { Color::WHITE } else { own };
            let during = Setting::SelfModulate(plain.with_alpha(plain.a * part.boost));
            changes.swap(part.item, during, Setting::SelfModulate(own));
        }
    }
    let mut has_repainted = false;
    for (part, pose) in parts
        .all
        .iter()
        .filter_map(|it| Some((it, it.pose.as_ref()?)))
    {
        let is_gizmo = part.kind == Kind::Gizmo && !part.is_scripted;
        let wanted = match part.is_muted || is_gizmo {
            true => nothing,
            false if part.is_art => pose.paint.for_capture,
            false => pose
                .material
                .as_ref()
                .map_or(Rid::Invalid, |it| it.get_rid()),
        };
        let shown = pose
            .material
            .as_ref()
            .map_or(Rid::Invalid, |it| it.get_rid());
        // What it would inherit is gone, or has been changed.
        let is_orphaned = pose.inherits_material && (has_repainted || part.parent.is_none());
        if wanted != shown || is_orphaned {
            let own = part
                .node
                .get_material()
                .map_or(Rid::Invalid, |it| it.get_rid());
            changes.swap(
                part.item,
                Setting::Material(wanted, false),
                Setting::Material(own, pose.inherits_material),
            );
            has_repainted = true;
        }
    }
}

/// Has a node's children drawn straight into the view, and not into a buffer of its own.
pub fn ungroup(node: &Gd<CanvasItem>, changes: &mut Changes) {
    let after = match (
        node.clone().try_cast::<CanvasGroup>(),
        node.get_clip_children_mode(),
    ) {
        (Ok(it), _) => Setting::Group(
            CanvasGroupMode::TRANSPARENT,
            Some((
                it.get_clear_margin(),
                it.get_fit_margin(),
                it.is_using_mipmaps(),
            )),
        ),
        (_, ClipChildrenMode::DISABLED) => return,
        (_, mode) => Setting::Group(CanvasGroupMode::from_ord(mode.ord()), None),
    };
    changes.swap(
        node.get_canvas_item(),
        Setting::Group(CanvasGroupMode::DISABLED, None),
        after,
    );
}
