//! Work that is done just before a frame is drawn.
//!
//! That moment comes after all scripts, animations and physics interpolation, on the main thread,
//! and also while the tree is paused.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::{DisplayServer, Engine, Os, RenderingServer, Time};
use godot::prelude::*;

use super::connection::Connection;
use super::rid::OwnedRid;
use super::singleton::Singleton;

/// The order of a frame's work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Work that changes what the scene shows.
    Scene,
    /// Work on 2D figures, which notes canvas items that the work before may have replaced.
    Figures,
    /// Work that reads what the scene shows.
    Screen,
}

type Handlers = Vec<(Phase, Weak<dyn Fn()>)>;

struct Schedule {
    handlers: RefCell<Handlers>,
    _connection: Connection,
}

thread_local! {
    static SCHEDULE: Singleton<Schedule> = const { Singleton::new() };
}

/// A handler that runs before each frame for as long as this is held. For the main thread.
pub struct BeforeDraw {
    _handler: Rc<dyn Fn()>,
    _schedule: Rc<Schedule>,
}

impl BeforeDraw {
    pub fn new(phase: Phase, handler: impl Fn() + 'static) -> Self {
        let make = || Schedule {
            handlers: RefCell::default(),
            _connection: Connection::new(&RenderingServer::singleton(), "frame_pre_draw", |_| {
                run()
            }),
        };
        let schedule = SCHEDULE.with(|it| it.get_or_make(make));
        let handler: Rc<dyn Fn()> = Rc::new(handler);
        let mut handlers = schedule.handlers.borrow_mut();
        handlers.retain(|(_, handler)| handler.strong_count() > 0);
        handlers.push((phase, Rc::downgrade(&handler)));
        handlers.sort_by_key(|(phase, _)| *phase);
        drop(handlers);
        Self {
            _handler: handler,
            _schedule: schedule,
        }
    }
}

/// Handlers can reach scripts, which may add or end others.
fn run() {
    let schedule = SCHEDULE.with(Singleton::get);
    let handlers = schedule.map(|schedule| schedule.handlers.borrow().clone());
    for (_, handler) in handlers.into_iter().flatten() {
        if let Some(handler) = handler.upgrade() {
            handler();
        }
    }
}

/// The milliseconds since the engine started.
pub fn now() -> u64 {
    Time::singleton().get_ticks_msec()
}

/// Has a frame drawn at a later time, in the editor and in games that draw only after a change.
pub struct Reminder {
    due: Arc<AtomicU64>,
    _connection: Connection,
}

impl Reminder {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let due = Arc::new(AtomicU64::new(u64::MAX));
        let shared = due.clone();
        let check = move |_: &[&Variant]| {
            if now() > shared.load(Ordering::Relaxed) {
                shared.store(u64::MAX, Ordering::Relaxed);
                request();
            }
        };
        Self {
            due,
            _connection: Connection::new(tree, "process_frame", check),
        }
    }

    /// Replaces any earlier time.
    pub fn set(&self, milliseconds: u64) {
        self.due.store(now() + milliseconds, Ordering::Relaxed);
    }
}

/// Whether Godot draws frames at all. On a dedicated server it does not.
pub fn are_drawn() -> bool {
    DisplayServer::singleton().window_can_draw()
        && RenderingServer::singleton().is_render_loop_enabled()
}

/// Has frames drawn for as long as the result is held, for work that only a later frame can finish.
pub fn keep_drawing(tree: &Gd<SceneTree>) -> Connection {
    Connection::new(tree, "process_frame", |_| request())
}

/// Makes sure that a frame is drawn. The editor and low-processor games draw only after a change on
/// the RenderingServer, so this makes one. For any thread.
pub fn request() {
    if Engine::singleton().is_editor_hint() || Os::singleton().is_in_low_processor_usage_mode() {
        let mut server = RenderingServer::singleton();
        let item = OwnedRid::new(server.canvas_item_create());
        server.canvas_item_set_visible(item.rid(), false);
    }
}
