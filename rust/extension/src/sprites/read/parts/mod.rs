//! The canvas items of one figure, and whether they are still the same.

mod reading;

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{Affine2, Vec2};
use godot::classes::canvas_item::ClipChildrenMode;
use godot::classes::{CanvasItem, Control};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::art::{Art, Kind};
use super::place;
use super::pose::Pose;
use super::scope::{Scope, ancestors, children};
use super::sprite::Quad;
use crate::engine::connection::Connection;
use crate::scene2d::convert::affine;

pub use reading::Reading;

pub struct Part {
    pub node: Gd<CanvasItem>,
    /// The same node, if it is one.
    control: Option<Gd<Control>>,
    is_canvas_group: bool,
    /// The part that it is drawn under, unless it is the root or stands alone.
    parent: Option<usize>,
    pub kind: Kind,
    pub art: Art,
    /// `None` while it is hidden.
    pub pose: Option<Pose>,
    /// It or something under it draws.
    matters: bool,
    /// It clips or groups its children.
    groups: bool,
    clip_children: ClipChildrenMode,
    is_top_level: bool,
    own_sampling: [i32; 2],
    /// It has redrawn since `art` was read.
    redrawn: Arc<AtomicBool>,
}

pub struct Parts {
    /// The root comes first, and each part before those under it.
    pub all: Vec<Part>,
    pub ancestors: Vec<Gd<CanvasItem>>,
    /// The place among the root's children just after the last that holds any of the art.
    pub after_art: i32,
    /// Every node whose children were looked at.
    walked: Vec<Gd<Node>>,
    /// Some canvas item under the root is not among them.
    leaves_out: bool,
    is_parallax: bool,
    /// The root or a node above it is a Control.
    is_in_gui: bool,
    blank_ancestors: OnceCell<usize>,
    is_stale: Arc<AtomicBool>,
    /// The root's material was set, which Godot does on the server too.
    is_touched: Arc<AtomicBool>,
    /// The root has redrawn since its art was read, and its flag was lowered.
    is_behind: Cell<bool>,
    connections: Vec<Connection>,
}

impl Parts {
    pub fn find(scope: &Scope, is_claimed: &dyn Fn(InstanceId) -> bool) -> Self {
        let ancestors: Vec<_> = ancestors(&scope.root).collect();
        let is_parallax =
            |it: &Gd<CanvasItem>| it.is_class("Parallax2D") || it.is_class("ParallaxLayer");
        let is_control = |it: &Gd<CanvasItem>| it.is_class("Control");
        let mut parts = Self {
            all: Vec::new(),
            is_parallax: is_parallax(&scope.root) || ancestors.iter().any(is_parallax),
            is_in_gui: is_control(&scope.root) || ancestors.iter().any(is_control),
            blank_ancestors: OnceCell::new(),
            ancestors,
            after_art: -1,
            walked: Vec::new(),
            leaves_out: false,
            is_stale: Arc::default(),
            is_touched: Arc::default(),
            is_behind: Cell::new(false),
            connections: Vec::new(),
        };
        let is_left_out = scope.leaves_out();
        let mut open = vec![(scope.root.clone().upcast::<Node>(), None)];
        while let Some((node, parent)) = open.pop() {
            let is_root = parts.walked.is_empty();
            let id = node.instance_id();
            if !is_root && (is_left_out(id) || is_claimed(id)) {
                parts.leaves_out |= node.is_class("CanvasItem");
                continue;
            }
            let index = node
                .clone()
                .try_cast()
                .ok()
                .map(|item| parts.add(item, parent));
            open.extend(
                children(&node)
                    .into_iter()
                    .rev()
                    .map(|child| (child, index)),
            );
            parts.walked.push(node);
        }
        for index in (1..parts.all.len()).rev() {
            let Part {
                ref node,
                parent,
                matters,
                ..
            } = parts.all[index];
            if matters && parent == Some(0) {
                let index = node.get_index_ex().include_internal(true).done();
                parts.after_art = parts.after_art.max(index);
            }
            parts.all[parent.unwrap_or(0)].matters |= matters;
        }
        parts.all[0].matters = true;
        parts
            .all
            .iter()
            .for_each(|it| it.redrawn.store(it.matters, Relaxed));
        // Children of one index are drawn in no certain order, so a line takes a free one if it can.
        let children = scope.root.get_children_ex().include_internal(true).done();
        let next = children.get((parts.after_art + 1) as usize);
        parts.after_art += i32::from(!next.is_some_and(|it| it.is_class("CanvasItem")));
        parts
    }

    fn add(&mut self, node: Gd<CanvasItem>, parent: Option<usize>) -> usize {
        let kind = Kind::of(&node);
        self.all.push(Part {
            parent: parent.filter(|_| !node.is_set_as_top_level()),
            is_top_level: node.is_set_as_top_level(),
            control: node.clone().try_cast().ok(),
            is_canvas_group: node.is_class("CanvasGroup"),
            node,
            kind,
            art: Art::NONE,
            pose: None,
            matters: kind != Kind::Blank,
            groups: false,
            clip_children: ClipChildrenMode::DISABLED,
            own_sampling: [0; 2],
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
                    && (it.kind != Kind::Blank || Kind::of(&it.node) == Kind::Blank))
        };
        !self.is_stale.load(Relaxed)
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

    /// Those that show and draw, or lead to some that do.
    pub fn shown(&self) -> impl Iterator<Item = (&Part, &Pose)> {
        self.all
            .iter()
            .filter_map(|it| Some((it, it.pose.as_ref()?)))
    }

    /// From the root's pixels to the canvas.
    pub fn global(&self) -> Affine2 {
        match self.is_in_gui {
            true => place::on_canvas(&self.root().node),
            false => affine(self.root().node.get_global_transform()),
        }
    }

    /// The part of the canvas that Controls above it leave to it, if any of them clips.
    pub fn clip(&self) -> Option<Bounds> {
        self.is_in_gui.then(|| place::clip(&self.ancestors))?
    }

    pub fn root_clips(&self) -> bool {
        self.root().control.as_ref().is_some_and(place::clips)
    }

    /// How many of the nearest nodes above it draw nothing.
    pub fn blank_ancestors(&self) -> usize {
        let is_blank = |it: &&Gd<CanvasItem>| Kind::of(it) == Kind::Blank;
        *(self.blank_ancestors).get_or_init(|| self.ancestors.iter().take_while(is_blank).count())
    }

    /// A node whose script draws where an exported game would not look.
    pub fn stray(&self) -> Option<&Gd<CanvasItem>> {
        let (part, _) = self.shown().find(|(part, _)| part.art.strays)?;
        Some(&part.node)
    }

    /// Whether a parallax node draws copies of it.
    pub fn repeats(&self) -> bool {
        let repeats = |it: &Gd<CanvasItem>| {
            let size = |name: &str| {
                it.get(name)
                    .try_to::<Vector2>()
                    .is_ok_and(|it| it != Vector2::ZERO)
            };
            size("repeat_size") || size("motion_mirroring")
        };
        self.is_parallax
            && self
                .ancestors
                .iter()
                .chain([&self.root().node])
                .any(repeats)
    }

    /// The middle of the sprite, if that is all there is and a material of ours would disturb nothing.
    pub fn lone_centre(&self) -> Option<Vec2> {
        let root = self.root();
        let is_alone = self.is_single() && !self.leaves_out && !root.groups;
        let has_material =
            root.pose.as_ref()?.material.is_some() || root.node.get_use_parent_material();
        let bounds = root
            .art
            .quad
            .as_ref()
            .filter(|it| it.is_plain && is_alone && !has_material)?
            .bounds();
        Some((bounds.min + bounds.max) / 2.0)
    }
}
