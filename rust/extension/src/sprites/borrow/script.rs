//! The changes that the hooks of one frame make to canvas items, and take back.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::IVec2;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::{
    CanvasGroupMode, ViewportRenderInfo, ViewportRenderInfoType, ViewportUpdateMode,
};
use godot::prelude::*;

use super::hook::Hook;
use crate::engine::connection::closure;
use crate::engine::offscreen::Offscreen;

/// What is drawn between two hooks, in this order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Turn {
    Census,
    Gauge,
    Alarm,
    /// An item has one parent at a time, so a figure's second line has a turn of its own.
    Capture,
    SecondCapture,
    Cover,
}

impl Turn {
    pub const ALL: [Self; TURNS] = [
        Self::Census,
        Self::Gauge,
        Self::Alarm,
        Self::Capture,
        Self::SecondCapture,
        Self::Cover,
    ];
}

pub const TURNS: usize = 6;
/// The size of a spare view while it is not needed. Compatibility gives a smaller one no copy of its screen.
const SPARE_SIDE: i32 = 41;
/// The most texels that the views of a frame's raised alarms have, unless there is only one. It is two
/// lines over all of a 1080p screen.
const MOST_RAISED: i64 = 15_000_000;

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
    /// The end of that, for an item whose own rectangle is known.
    OwnRectangle(Rect2),
    Clip(bool),
    /// How far apart a parallax node draws copies, and how many.
    Repeat(Vector2, i32),
    Skeleton(Rid),
    /// With a CanvasGroup's clear and fit margins, and whether it makes mipmaps.
    Group(CanvasGroupMode, Option<(f32, f32, bool)>),
}

impl Setting {
    pub fn apply(self, item: Rid, server: &mut RenderingServer) {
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
            Self::OwnRectangle(rect) => {
                let custom = server.canvas_item_set_custom_rect_ex(item, false);
                custom.rect(rect).done();
            }
            Self::Repeat(step, times) => server.canvas_set_item_repeat(item, step, times),
            Self::Clip(clips) => server.canvas_item_set_clip(item, clips),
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
    /// The views whose objects are counted after the census's turn, and after the gauge's.
    pub counters: Vec<Rid>,
    pub probes: Vec<Rid>,
    pub alarms: Vec<Alarm>,
    /// In the script of an alarm, the views that it draws and their sizes.
    spares: Option<Vec<(Rid, IVec2)>>,
}

/// More for the rest of a frame, in case any of some probes draws.
pub struct Alarm {
    /// That of its figure.
    pub root: InstanceId,
    pub probes: Vec<Rid>,
    pub script: Script,
    /// These are not taken back.
    pub lasting: Vec<(Rid, Setting)>,
}

impl Script {
    pub fn for_alarm() -> Self {
        Self {
            spares: Some(Vec::new()),
            ..Self::default()
        }
    }

    pub fn during(&mut self, turn: Turn) -> &mut Changes {
        &mut self.turns[turn as usize]
    }

    /// Has a view drawn in this frame. That of an alarm takes its size, and so its memory, only if raised.
    pub fn draw_once(&mut self, view: &mut Offscreen, size: IVec2) {
        match &mut self.spares {
            Some(spares) => {
                spares.push((view.rid, size));
                RenderingServer::singleton()
                    .viewport_set_update_mode(view.rid, ViewportUpdateMode::ONCE);
            }
            None => view.draw_once(size),
        }
    }

    /// Gives an alarm's views their sizes, or the least at which Godot still has them in its round.
    pub fn size_spares(&self, is_large: bool) {
        for &(view, size) in self.spares.iter().flatten() {
            let size = if is_large {
                size
            } else {
                IVec2::splat(SPARE_SIDE)
            };
            RenderingServer::singleton().viewport_set_size(view, size.x, size.y);
        }
    }

    fn spare_texels(&self) -> i64 {
        let sizes = self.spares.iter().flatten();
        sizes
            .map(|(_, size)| size.as_i64vec2().element_product())
            .sum()
    }

    /// Hook `index` ends the turn before it, and begins the turn of its own number.
    fn around(&self, index: usize) -> [&[(Rid, Setting, Setting)]; 2] {
        [index.wrapping_sub(1), index].map(|turn| self.turns.get(turn).map_or(&[][..], |it| &it.0))
    }

    fn needs_hook(&self, index: usize) -> bool {
        self.around(index).iter().any(|it| !it.is_empty())
            || self.alarms.iter().any(|it| it.script.needs_hook(index))
    }

    fn raise(&mut self, alarm: Alarm, server: &mut RenderingServer) {
        alarm.script.size_spares(true);
        for &(item, setting) in &alarm.lasting {
            setting.apply(item, server);
        }
        // Forward+ and Mobile hand resized textures to their materials when a frame begins, and in this call.
        if let Some((item, _)) = alarm.lasting.first() {
            server.canvas_item_get_instance_shader_parameter_list(*item);
        }
        for (own, more) in self.turns.iter_mut().zip(alarm.script.turns) {
            own.0.extend(more.0);
        }
    }
}

/// What the hooks of a frame have found.
#[derive(Default)]
pub struct Report {
    /// For each of the script's counters.
    pub counts: Vec<i32>,
    /// For each of its probes, whether it drew anything.
    pub hits: Vec<bool>,
    /// The roots of the figures whose alarms were raised.
    pub raised: Vec<InstanceId>,
}

#[derive(Default)]
struct Shared {
    script: Script,
    report: Report,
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
        let needed: [_; TURNS + 1] = std::array::from_fn(|index| script.needs_hook(index));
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

    pub fn take_report(&self) -> Report {
        std::mem::take(&mut locked(&self.shared).report)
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
    let Shared { script, report } = shared;
    let count = |&view: &Rid| {
        let (canvas, objects) = (
            ViewportRenderInfoType::CANVAS,
            ViewportRenderInfo::OBJECTS_IN_FRAME,
        );
        RenderingServer::singleton().viewport_get_render_info(view, canvas, objects)
    };
    match Turn::ALL.get(index.wrapping_sub(1)) {
        Some(Turn::Census) => report.counts = script.counters.iter().map(count).collect(),
        Some(Turn::Gauge) => report.hits = script.probes.iter().map(|it| count(it) > 0).collect(),
        Some(Turn::Alarm) => {
            let mut texels = 0;
            for alarm in std::mem::take(&mut script.alarms) {
                let with_it = texels + alarm.script.spare_texels();
                let has_room = texels == 0 || with_it <= MOST_RAISED;
                if has_room && alarm.probes.iter().any(|it| count(it) > 0) {
                    texels = with_it;
                    report.raised.push(alarm.root);
                    script.raise(alarm, &mut server);
                }
            }
        }
        _ => {}
    }
    let [ending, beginning] = script.around(index);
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
