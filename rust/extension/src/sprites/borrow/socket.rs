//! Keeps the game's drawing order while its items come and go.
//!
//! Godot sorts an item's children again whenever one is added, and that sort shuffles those with equal
//! draw indices, as a game's own server items have. So a node that is borrowed hangs in a lasting socket,
//! which holds its place among its siblings.

use std::cell::Cell;
use std::rc::{Rc, Weak};

use godot::classes::{CanvasItem, Engine, RenderingServer};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::connection::closure;
use crate::engine::valid::still_in_tree;
use crate::scene3d::tree::in_tree;
use crate::sprites::draw::item::Item;
use crate::sprites::read::scope::ancestors;

/// The draw indices of a [`Spread`] node's children are this far apart.
pub const SPREAD: i32 = 4;

#[derive(Clone, Copy, PartialEq)]
struct Seat {
    parent: Rid,
    index: i32,
    is_behind: bool,
    sorts_by_y: bool,
}

pub struct Socket {
    node: Gd<CanvasItem>,
    /// The target that wants it.
    target: Cell<InstanceId>,
    item: Item,
    is_parallax_layer: bool,
    seat: Cell<Option<Seat>>,
    /// Godot may have taken the node out, as it does when that enters the tree.
    is_empty: Cell<bool>,
}

impl Socket {
    /// What its node is put back under.
    pub fn rid(&self) -> Rid {
        if self.is_bypassed() {
            self.node.get_canvas()
        } else {
            self.item.rid()
        }
    }

    /// Godot mirrors a ParallaxLayer only as a child of the canvas itself.
    fn is_bypassed(&self) -> bool {
        self.is_parallax_layer
            && still_in_tree(&self.node).is_some_and(|it| ancestors(it).next().is_none())
    }

    fn sit(&self, mut seat: Seat) {
        let (mut server, rid) = (RenderingServer::singleton(), self.rid());
        let old = self.seat.get();
        let is_new = old.is_none_or(|it| it.parent != seat.parent);
        // A first child came before the server items that share its index, and a new item would come last.
        seat.index -= i32::from(is_new && seat.index == 0);
        if is_new {
            server.canvas_item_set_parent(rid, seat.parent);
        }
        if self.is_empty.take() || is_new {
            server.canvas_item_set_parent(self.node.get_canvas_item(), rid);
        }
        if old.is_none_or(|it| it.index != seat.index) {
            server.canvas_item_set_draw_index(rid, seat.index);
        }
        if self.seat.replace(Some(seat)) != Some(seat) {
            server.canvas_item_set_draw_behind_parent(rid, seat.is_behind);
            server.canvas_item_set_sort_children_by_y(rid, seat.sorts_by_y);
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let Some(node) = still_in_tree(&self.node).filter(|_| self.seat.get().is_some()) else {
            return;
        };
        let (mut server, item) = (RenderingServer::singleton(), node.get_canvas_item());
        let parent = ancestors(node)
            .next()
            .map_or_else(|| node.get_canvas(), |it| it.get_canvas_item());
        server.canvas_item_set_parent(item, parent);
        // A first child came before the server items that share its index, so it does for one frame.
        // The editor may be unloading this library, and would call the closure afterwards.
        if is_first(node) && !Engine::singleton().is_editor_hint() {
            server.canvas_item_set_draw_index(item, -1);
            let id = node.instance_id();
            let restore = move |_: &[&Variant]| {
                if in_tree(id).is_some_and(|it| is_first(&it)) {
                    RenderingServer::singleton().canvas_item_set_draw_index(item, 0);
                }
            };
            closure("restore", restore).call_deferred(&[]);
        }
    }
}

fn is_first(node: &Gd<CanvasItem>) -> bool {
    ancestors(node).next().is_some() && node.get_index_ex().include_internal(true).done() == 0
}

/// Makes room for lines between a node's children, for as long as it is held.
pub struct Spread {
    node: Gd<CanvasItem>,
    /// For how many more frames the indices are set. Godot sets its own a little after a child moves.
    frames: Cell<u8>,
}

impl Spread {
    fn number(&self, step: i32) {
        let children =
            still_in_tree(&self.node).map(|it| it.get_children_ex().include_internal(true).done());
        for (index, child) in (0..).zip(children.unwrap_or_default().iter_shared()) {
            if let Some(child) = child
                .try_cast::<CanvasItem>()
                .ok()
                .filter(|it| !it.is_set_as_top_level())
            {
                RenderingServer::singleton()
                    .canvas_item_set_draw_index(child.get_canvas_item(), index * step);
            }
        }
    }
}

impl Drop for Spread {
    fn drop(&mut self) {
        self.number(1);
    }
}

/// The order of the items at the top of one canvas. Godot numbers them from a counter that cannot be
/// read, so they are numbered from 0 again whenever it has done so. It tells that only to the members of
/// the group that holds them, which a target joins.
struct TopOrder {
    group: StringName,
    listener: InstanceId,
    ranks: FxHashMap<InstanceId, i32>,
}

impl TopOrder {
    fn new(canvas: Rid, listener: InstanceId) -> Self {
        let group = StringName::from(&format!("_root_canvas{}", canvas.to_u64() as i64));
        in_tree::<Node>(listener)
            .iter_mut()
            .for_each(|it| it.add_to_group(&group));
        Self {
            group,
            listener,
            ranks: FxHashMap::default(),
        }
    }

    fn rank_of(&mut self, node: &Gd<CanvasItem>) -> i32 {
        if !self.ranks.contains_key(&node.instance_id()) {
            let members = node.get_tree().get_nodes_in_group(&self.group);
            let items = members
                .iter_shared()
                .filter_map(|it| it.try_cast::<CanvasItem>().ok());
            self.ranks.clear();
            for (rank, item) in (0..).zip(items) {
                RenderingServer::singleton()
                    .canvas_item_set_draw_index(item.get_canvas_item(), rank);
                self.ranks.insert(item.instance_id(), rank);
            }
        }
        *self.ranks.entry(node.instance_id()).or_default()
    }
}

impl Drop for TopOrder {
    fn drop(&mut self) {
        if let Ok(mut listener) = Gd::<Node>::try_from_instance_id(self.listener) {
            listener.remove_from_group(&self.group);
        }
    }
}

#[derive(Default)]
pub struct Sockets {
    all: FxHashMap<InstanceId, Weak<Socket>>,
    spreads: FxHashMap<InstanceId, Weak<Spread>>,
    orders: FxHashMap<Rid, TopOrder>,
}

impl Sockets {
    /// Call it again whenever the node may have entered the tree anew.
    pub fn plug(&mut self, node: &Gd<CanvasItem>, target: InstanceId) -> Rc<Socket> {
        let socket = self.of(node.instance_id()).unwrap_or_else(|| {
            let item = Item::under(Rid::Invalid);
            RenderingServer::singleton().canvas_item_set_use_parent_material(item.rid(), true);
            Rc::new(Socket {
                node: node.clone(),
                target: target.into(),
                is_parallax_layer: node.is_class("ParallaxLayer"),
                item,
                seat: None.into(),
                is_empty: true.into(),
            })
        });
        socket.target.set(target);
        socket.is_empty.set(true);
        self.all.insert(node.instance_id(), Rc::downgrade(&socket));
        socket
    }

    pub fn of(&self, node: InstanceId) -> Option<Rc<Socket>> {
        self.all.get(&node)?.upgrade()
    }

    /// Call it again whenever the node's children have changed.
    pub fn spread(&mut self, node: &Gd<CanvasItem>) -> Rc<Spread> {
        let known = self
            .spreads
            .get(&node.instance_id())
            .and_then(Weak::upgrade);
        let spread = known.unwrap_or_else(|| {
            Rc::new(Spread {
                node: node.clone(),
                frames: 0.into(),
            })
        });
        spread.frames.set(2);
        self.spreads
            .insert(node.instance_id(), Rc::downgrade(&spread));
        spread
    }

    /// Puts each socket where its node would be. `renumbered` are the targets that Godot has called.
    pub fn follow_nodes(&mut self, renumbered: &FxHashSet<InstanceId>) {
        self.spreads.retain(|_, spread| {
            let spread = spread.upgrade();
            if let Some(spread) = spread.as_ref().filter(|it| it.frames.get() > 0) {
                spread.frames.update(|frames| frames - 1);
                spread.number(SPREAD);
            }
            spread.is_some()
        });
        self.all.retain(|_, socket| socket.strong_count() > 0);
        let mut old = std::mem::take(&mut self.orders);
        old.retain(|_, order| in_tree::<Node>(order.listener).is_some());
        for order in old
            .values_mut()
            .filter(|it| renumbered.contains(&it.listener))
        {
            order.ranks.clear();
        }
        for socket in self.all.values().filter_map(Weak::upgrade) {
            let Some(node) = still_in_tree(&socket.node).filter(|_| !socket.is_bypassed()) else {
                continue;
            };
            socket.sit(match ancestors(node).next() {
                Some(parent) => {
                    let step = if self.spreads.contains_key(&parent.instance_id()) {
                        SPREAD
                    } else {
                        1
                    };
                    Seat {
                        parent: parent.get_canvas_item(),
                        index: node.get_index_ex().include_internal(true).done() * step,
                        is_behind: node.is_draw_behind_parent_enabled(),
                        sorts_by_y: parent.is_y_sort_enabled(),
                    }
                }
                None => {
                    let canvas = node.get_canvas();
                    let make = || {
                        old.remove(&canvas)
                            .unwrap_or_else(|| TopOrder::new(canvas, socket.target.get()))
                    };
                    let index = self.orders.entry(canvas).or_insert_with(make).rank_of(node);
                    Seat {
                        parent: canvas,
                        index,
                        is_behind: false,
                        sorts_by_y: false,
                    }
                }
            });
        }
    }
}
