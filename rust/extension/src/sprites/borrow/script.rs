//! The changes that the hooks of one frame make to canvas items, and take back.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::RenderingServer;
use godot::classes::rendering_server::{
    CanvasGroupMode, ViewportRenderInfo, ViewportRenderInfoType,
};
use godot::prelude::*;

use super::hook::Hook;
use crate::engine::connection::closure;

/// What is drawn between two hooks, in this order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Turn {
    Gauge,
    /// An item has one parent at a time, so a figure's second line has a turn of its own.
    Capture,
    SecondCapture,
    Cover,
}

impl Turn {
    pub const ALL: [Self; TURNS] = [Self::Gauge, Self::Capture, Self::SecondCapture, Self::Cover];
}

const TURNS: usize = 4;

/// One of an item's settings on the server.
#[derive(Clone, Copy)]
pub enum Setting {
    Parent(Rid),
    Layers(u32),
    Visible(bool),
    Modulate(Color),
    SelfModulate(Color),
    /// The second is `use_parent_material`.
    Material(Rid, bool),
    /// What a Control is culled by, or with `None` all that it draws.
    Rectangle(Option<Rect2>),
    Skeleton(Rid),
    /// With a CanvasGroup's clear and fit margins, and whether it makes mipmaps.
    Group(CanvasGroupMode, Option<(f32, f32, bool)>),
}

impl Setting {
    fn apply(self, item: Rid, server: &mut RenderingServer) {
        match self {
            Self::Parent(parent) => server.canvas_item_set_parent(item, parent),
            Self::Layers(layers) => server.canvas_item_set_visibility_layer(item, layers),
            Self::Visible(is_visible) => server.canvas_item_set_visible(item, is_visible),
            Self::Modulate(color) => server.canvas_item_set_modulate(item, color),
            Self::SelfModulate(color) => server.canvas_item_set_self_modulate(item, color),
            Self::Material(material, inherits) => {
                server.canvas_item_set_material(item, material);
                server.canvas_item_set_use_parent_material(item, inherits);
            }
            Self::Rectangle(rect) => {
                let custom = server.canvas_item_set_custom_rect_ex(item, rect.is_some());
                custom.rect(rect.unwrap_or_default()).done();
            }
            Self::Skeleton(skeleton) => server.canvas_item_attach_skeleton(item, skeleton),
            Self::Group(mode, None) => server.canvas_item_set_canvas_group_mode(item, mode),
            Self::Group(mode, Some((clear, fit, mipmaps))) => {
                let group = server
                    .canvas_item_set_canvas_group_mode_ex(item, mode)
                    .fit_empty(true);
                group
                    .clear_margin(clear)
                    .fit_margin(fit)
                    .blur_mipmaps(mipmaps)
                    .done();
            }
        }
    }
}

/// What differs during one turn.
#[derive(Default)]
pub struct Changes(Vec<(Rid, Setting, Setting)>);

impl Changes {
    pub fn swap(&mut self, item: Rid, during: Setting, after: Setting) {
        self.0.push((item, during, after));
    }
}

#[derive(Default)]
pub struct Script {
    turns: [Changes; TURNS],
    /// The views whose draw calls are counted after the gauge's turn.
    pub probes: Vec<Rid>,
}

impl Script {
    pub fn during(&mut self, turn: Turn) -> &mut Changes {
        &mut self.turns[turn as usize]
    }

    /// Hook `index` ends the turn before it, and begins the turn of its own number.
    fn around(&self, index: usize) -> [&[(Rid, Setting, Setting)]; 2] {
        [index.wrapping_sub(1), index].map(|turn| self.turns.get(turn).map_or(&[][..], |it| &it.0))
    }
}

#[derive(Default)]
struct Shared {
    script: Script,
    hits: Vec<bool>,
}

/// The hooks under one of the game's viewports. Each is made when it is first needed.
pub struct Hooks {
    host: Rid,
    all: [Option<Hook>; TURNS + 1],
    shared: Arc<Mutex<Shared>>,
    is_armed: bool,
}

impl Hooks {
    pub fn new(host: Rid) -> Self {
        Self {
            host,
            all: Default::default(),
            shared: Arc::default(),
            is_armed: false,
        }
    }

    /// Has `script` run in the coming frame. Returns whether there are new hooks.
    pub fn run(&mut self, script: Script) -> bool {
        let needed: [_; TURNS + 1] =
            std::array::from_fn(|index| script.around(index).iter().any(|it| !it.is_empty()));
        let was_armed = std::mem::replace(&mut self.is_armed, needed.contains(&true));
        if !(was_armed || self.is_armed) {
            return false;
        }
        let (shared, script) = (self.shared.clone(), Mutex::new(script));
        let hand_over =
            move |_: &[&Variant]| locked(&shared).script = std::mem::take(&mut locked(&script));
        RenderingServer::singleton().call_on_render_thread(&closure("script", hand_over));
        let mut has_new = false;
        for (index, (hook, is_needed)) in self.all.iter_mut().zip(needed).enumerate() {
            if is_needed && hook.is_none() {
                let shared = self.shared.clone();
                *hook = Some(Hook::new(self.host, move || {
                    step(&mut locked(&shared), index)
                }));
                has_new = true;
            }
            hook.iter().for_each(|it| it.arm(is_needed));
        }
        has_new
    }

    /// For each probe of the last script, whether it drew anything.
    pub fn take_hits(&self) -> Vec<bool> {
        std::mem::take(&mut locked(&self.shared).hits)
    }

    /// The viewport of the hook that begins `turn`, or with `None` ends the last one.
    pub fn viewport(&self, turn: Option<Turn>) -> Option<Rid> {
        self.all[turn.map_or(TURNS, |it| it as usize)]
            .as_ref()
            .map(Hook::viewport)
    }
}

fn step(shared: &mut Shared, index: usize) {
    let mut server = RenderingServer::singleton();
    if index == Turn::Gauge as usize + 1 {
        let (canvas, calls) = (
            ViewportRenderInfoType::CANVAS,
            ViewportRenderInfo::DRAW_CALLS_IN_FRAME,
        );
        let has_drawn = |&view: &Rid| server.viewport_get_render_info(view, canvas, calls) > 0;
        shared.hits = shared.script.probes.iter().map(has_drawn).collect();
    }
    let [ending, beginning] = shared.script.around(index);
    ending
        .iter()
        .for_each(|&(item, _, after)| after.apply(item, &mut server));
    beginning
        .iter()
        .for_each(|&(item, during, _)| during.apply(item, &mut server));
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
