//! The canvas items of one figure, and whether they are still the same.

mod bearer;
mod choice;
mod past;
mod reading;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{Affine2, Vec2};
use godot::classes::canvas_item::ClipChildrenMode;
use godot::classes::{CanvasItem, Control};
use godot::prelude::*;
use keyline_core::sprites::Trail;

use super::art::Art;
use super::kind::{Kind, is_scripted};
use super::particles::Doubt;
use super::place::{self, Place, Places};
use super::pose::Pose;
use super::scope::{Scope, children};
use super::sprite::Quad;
use crate::engine::connection::Connection;

pub use past::Past;
pub use reading::Reading;

pub struct Part {
    pub node: Gd<CanvasItem>,
    pub item: Rid,
    /// The same node, if it is one.
    pub control: Option<Gd<Control>>,
    pub is_canvas_group: bool,
    pub is_parallax: bool,
    /// It reports any view that it is in, and draws nothing.
    pub is_notifier: bool,
    /// From its pixels to its parent's, as it is drawn. It is kept only for a notifier.
    pub local: Affine2,
    /// The part that it is drawn under, unless it is the root or stands alone on the canvas.
    pub parent: Option<usize>,
    /// The index among the root's children of the one that it is, or lies under.
    branch: Option<i32>,
    pub kind: Kind,
    /// A script may draw on it.
    pub is_scripted: bool,
    /// It and all the parts above it are sprites or draw nothing, so a census can check what they draw.
    pub is_plain: bool,
    /// That census has found more, which may be its doing.
    pub has_strays: bool,
    pub art: Art,
    trail: Trail,
    pub doubt: Doubt,
    /// `None` while it is hidden.
    pub pose: Option<Pose>,
    /// It draws some of the silhouette in this frame.
    pub is_art: bool,
    /// What its alpha is multiplied by for the search.
    pub boost: f32,
    /// It draws, and is no part of the silhouette.
    pub is_muted: bool,
    /// It has redrawn for this frame.
    pub is_fresh: bool,
    /// It or something under it draws.
    pub matters: bool,
    /// It clips or groups its children.
    pub groups: bool,
    clip_children: ClipChildrenMode,
    is_top_level: bool,
    sampling: [i32; 2],
    /// It has redrawn since `art` was read.
    redrawn: Arc<AtomicBool>,
}

impl Part {
    /// Whether it may draw anywhere at all.
    pub fn is_wild(&self) -> bool {
        self.is_scripted || (self.art.is_unbounded && self.control.is_none())
    }

    /// Whether it may draw where only Godot knows, even while the figure is far from every view.
    pub fn may_reach_far(&self) -> bool {
        self.is_wild() || matches!(self.doubt, Doubt::Left | Doubt::Stopped)
    }

    /// Whether the gauge checks its bounds. Those of a plain sprite are left to the census.
    pub fn is_gauged(&self) -> bool {
        self.is_art
            && (self.art.is_unbounded || (self.kind == Kind::Other && self.art.skin.is_none()))
    }

    pub fn draws(&self) -> bool {
        self.kind.draws() || self.is_scripted
    }
}

pub struct Parts {
    /// The root comes first, and each part before those under it.
    pub all: Vec<Part>,
    /// The canvas items under parts that belong to another figure, or to none.
    pub left_out: Vec<Gd<CanvasItem>>,
    /// Every node whose children were looked at.
    walked: Vec<Gd<Node>>,
    is_stale: Arc<AtomicBool>,
    /// The root's material was set, which Godot does on the server too.
    is_touched: Arc<AtomicBool>,
    /// The root has redrawn since its art was read, and its flag was lowered.
    is_behind: Cell<bool>,
    connections: Vec<Connection>,
}

impl Parts {
    pub fn find(scope: &Scope, is_claimed: &dyn Fn(InstanceId) -> bool, past: &Past) -> Self {
        let mut parts = Self {
            all: Vec::new(),
            left_out: Vec::new(),
            walked: Vec::new(),

            is_stale: Arc::default(),
            is_touched: Arc::default(),
            is_behind: Cell::new(false),
            connections: Vec::new(),
        };
        let root = scope.root.clone().upcast::<Node>();
        let (is_excluded, holder) = (scope.leaves_out(), scope.holder.as_ref().unwrap_or(&root));
        let is_left_out = |id| scope.holder.is_none() || is_excluded(id) || is_claimed(id);
        let under =
            |node: &Gd<Node>, part| children(node).into_iter().rev().map(move |it| (it, part));
        parts.add(scope.root.clone(), None, past);
        parts.walked.push(holder.clone());
        let mut open: Vec<_> = under(holder, (*holder == root).then_some(0)).collect();
        while let Some((node, parent)) = open.pop() {
            let item = node.clone().try_cast::<CanvasItem>().ok();
            if node == root || is_left_out(node.instance_id()) {
                parts.left_out.extend(item.filter(|_| parent.is_some()));
                continue;
            }
            open.extend(under(&node, item.map(|item| parts.add(item, parent, past))));
            parts.walked.push(node);
        }
        for index in (1..parts.all.len()).rev() {
            let Part {
                parent, matters, ..
            } = parts.all[index];
            parts.all[parent.unwrap_or(0)].matters |= matters;
        }
        parts.all[0].matters = true;
        (parts.all.iter()).for_each(|it| it.redrawn.store(it.matters, Relaxed));
        parts
    }

    fn add(&mut self, node: Gd<CanvasItem>, parent: Option<usize>, past: &Past) -> usize {
        let (kind, is_scripted) = (Kind::of_class(&node), is_scripted(&node));
        let is_top_level = node.is_set_as_top_level();
        let parent = parent.filter(|_| !is_top_level);
        let (is_canvas_group, is_parallax) =
            (node.is_class("CanvasGroup"), place::is_parallax(&node));
        let is_plain = matches!(kind, Kind::Blank | Kind::Sprite)
            && !(is_scripted || is_canvas_group || is_parallax)
            && parent.map_or(self.all.is_empty(), |it| self.all[it].is_plain);
        let has_strays = past.has_strays && is_plain && (kind.draws() || self.all.is_empty());
        let is_scripted = is_scripted || has_strays;
        self.all.push(Part {
            trail: past.trail_of(node.get_canvas_item()),
            item: node.get_canvas_item(),
            parent,
            branch: match parent {
                Some(0) => Some(node.get_index_ex().include_internal(true).done()),
                other => other.and_then(|it| self.all[it].branch),
            },
            is_top_level,
            control: node.clone().try_cast().ok(),
            is_canvas_group,
            is_parallax,
            is_notifier: !is_scripted && node.is_class("VisibleOnScreenNotifier2D"),
            local: Affine2::IDENTITY,
            node,
            kind,
            is_scripted,
            art: Art::NONE,
            is_plain,
            has_strays,
            doubt: Doubt::None,
            pose: None,
            is_art: false,
            boost: 1.0,
            is_muted: false,
            is_fresh: false,
            matters: kind.draws() || is_scripted,
            groups: false,
            clip_children: ClipChildrenMode::DISABLED,
            sampling: [0; 2],
            redrawn: Arc::new(AtomicBool::new(true)),
        });
        self.all.len() - 1
    }

    /// Has the nodes report their changes from now on.
    pub fn listen(&mut self) {
        if !self.connections.is_empty() {
            return;
        }
        let raise = |node: &Gd<Node>, signal, flag: &Arc<AtomicBool>| {
            let flag = flag.clone();
            Connection::new(node, signal, move |_| flag.store(true, Relaxed))
        };
        let orders = self
            .walked
            .iter()
            .map(|it| raise(it, "child_order_changed", &self.is_stale));
        let draws = self
            .all
            .iter()
            .map(|it| raise(&it.node.clone().upcast(), "draw", &it.redrawn));
        self.connections = orders.chain(draws).collect();
        let root = &self.walked[0];
        self.connections
            .push(raise(root, "property_list_changed", &self.is_touched));
        self.connections
            .push(raise(root, "tree_exiting", &self.is_stale));
    }

    /// Whether these are still the figure's nodes.
    pub fn is_current(&self) -> bool {
        let is_same = |it: &Part| {
            // Only `read` lowers the flag of one that matters.
            let is_redrawn = it.redrawn.fetch_and(it.matters, Relaxed);
            !is_redrawn
                || (it.node.is_set_as_top_level() == it.is_top_level
                    && (it.draws() || !is_scripted(&it.node)))
        };
        !self.is_stale.load(Relaxed)
            && self.left_out.iter().all(Gd::is_instance_valid)
            && self
                .all
                .iter()
                .all(|it| it.node.is_instance_valid() && is_same(it))
    }

    /// For a lone sprite: whether nothing has changed but which of its frames it shows.
    pub fn is_same_sprite(&self) -> bool {
        let root = self.root();
        let mut flags = self.all[1..]
            .iter()
            .map(|it| &it.redrawn)
            .chain([&self.is_stale, &self.is_touched]);
        let is_alike = |old: &Quad| {
            Quad::of(&root.node, old.snaps)
                .is_some_and(|new| new.is_plain && new.bounds() == old.bounds())
        };
        if flags.any(|it| it.load(Relaxed)) {
            return false;
        }
        if root.redrawn.load(Relaxed) {
            // The next reading must still find its new frame.
            self.is_behind.set(true);
            root.redrawn
                .store(!root.art.quad.as_ref().is_some_and(is_alike), Relaxed);
        }
        !root.redrawn.load(Relaxed)
    }

    pub fn take_touched(&self) -> bool {
        self.is_touched.swap(false, Relaxed)
    }

    pub fn root(&self) -> &Part {
        &self.all[0]
    }

    /// Whether only the root draws.
    pub fn is_single(&self) -> bool {
        !self.all[1..].iter().any(|it| it.matters)
    }

    /// Those that draw the silhouette in this frame.
    pub fn art(&self) -> impl Iterator<Item = (&Part, &Pose)> + Clone {
        let art = self.all.iter().filter(|it| it.is_art);
        art.filter_map(|it| Some((it, it.pose.as_ref()?)))
    }

    /// The root, and the parts that Godot hangs on the canvas itself.
    pub fn tops(&self) -> impl Iterator<Item = &Part> {
        self.all
            .iter()
            .filter(|it| it.parent.is_none() && it.matters)
    }

    pub fn place(&self, places: &mut Places) -> Place {
        places.read(
            &self.root().node,
            self.root().control.as_ref(),
            self.root().is_parallax,
        )
    }

    /// The middle of the sprite, if that is all there is and a material of ours would disturb nothing.
    pub fn lone_centre(&self) -> Option<Vec2> {
        let root = self.root();
        let is_alone = self.is_single() && self.left_out.is_empty() && !root.groups;
        let pose = root.pose.as_ref()?;
        let has_material = pose.material.is_some() || pose.inherits_material;
        let quad = root.art.quad.as_ref();
        let bounds = quad
            .filter(|it| it.is_plain && is_alone && !has_material)?
            .bounds();
        Some((bounds.min + bounds.max) / 2.0)
    }
}
