//! An overlay's link to the one [`Drawing`] that all overlays share.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::cache::Conversion;
use super::drawing::Drawing;
use super::passes::Appearance;
use crate::engine::connection::Connection;
use crate::engine::frame::{self, BeforeDraw, Phase};
use crate::engine::singleton::Singleton;
use crate::scene3d::tree::in_tree;

/// What an overlay has asked for since the last frame. It may ask from a thread group, where the
/// scene and the RenderingServer must be left alone.
#[derive(Default)]
struct Request {
    /// `None` turns it off.
    appearance: Option<Appearance>,
    refresh: bool,
}

struct Shared {
    /// The drawing is borrowed while meshes are read, which can run scripts.
    drawing: RefCell<Drawing>,
    requests: Mutex<FxHashMap<InstanceId, Request>>,
    /// What each overlay that is off had unwrapped.
    unwrapped: RefCell<FxHashMap<InstanceId, Vec<Conversion>>>,
    _before_draw: BeforeDraw,
    _each_frame: Connection,
}

thread_local! {
    static SHARED: Singleton<Shared> = const { Singleton::new() };
}

impl Shared {
    fn requests(&self) -> MutexGuard<'_, FxHashMap<InstanceId, Request>> {
        self.requests.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn grant(&self, drawing: &mut Drawing, id: InstanceId, request: Request) {
        let parent = in_tree::<Node>(id).and_then(|overlay| overlay.get_parent());
        let mut unwrapped = self.unwrapped.borrow_mut().remove(&id).unwrap_or_default();
        if request.refresh {
            drawing.all.refresh(id);
            unwrapped.iter().for_each(Conversion::void);
        }
        match (request.appearance, parent) {
            (Some(appearance), Some(parent)) => {
                drawing.all.show(id, &parent, appearance);
                drawing.all.released.append(&mut unwrapped);
            }
            (_, parent) => {
                unwrapped.extend(drawing.all.hide(id));
                if parent.is_some() {
                    self.unwrapped.borrow_mut().insert(id, unwrapped);
                }
            }
        }
    }

    /// A server or a minimised game draws no frames, and a script may be waiting for `unwrapped`.
    fn serve_listeners(&self) {
        let is_awaited = |id: &InstanceId| {
            in_tree::<Node>(*id).is_some_and(|overlay| overlay.has_connections("unwrapped"))
        };
        let is_on_and_awaited = |drawing: Ref<Drawing>| drawing.all.overlays.keys().any(is_awaited);
        if !frame::are_drawn()
            && (self.drawing.try_borrow().is_ok_and(is_on_and_awaited)
                || self.requests().keys().any(is_awaited))
        {
            self.prepare_frame();
        }
    }

    fn prepare_frame(&self) {
        if let Ok(mut drawing) = self.drawing.try_borrow_mut() {
            let requests = std::mem::take(&mut *self.requests());
            for (id, request) in requests {
                self.grant(&mut drawing, id, request);
            }
            drawing.update();
        }
    }
}

/// Held while an overlay is in the tree. Make it and end it on the main thread.
pub struct Link {
    id: InstanceId,
    shared: Rc<Shared>,
}

impl Link {
    /// `unwrapped` is what [`Link::end`] returned when the overlay last left the tree.
    pub fn new(
        overlay: &Gd<Node>,
        appearance: Option<Appearance>,
        unwrapped: Vec<Conversion>,
    ) -> Self {
        let make = || Shared {
            drawing: Drawing::new(overlay.get_tree()).into(),
            requests: Mutex::default(),
            unwrapped: RefCell::default(),
            _before_draw: BeforeDraw::new(Phase::Scene, || {
                if let Some(shared) = SHARED.with(Singleton::get) {
                    shared.prepare_frame();
                }
            }),
            _each_frame: Connection::new(&overlay.get_tree(), "process_frame", |_| {
                if let Some(shared) = SHARED.with(Singleton::get) {
                    shared.serve_listeners();
                }
            }),
        };
        let shared = SHARED.with(|it| it.get_or_make(make));
        let link = Self {
            id: overlay.instance_id(),
            shared,
        };
        link.shared
            .unwrapped
            .borrow_mut()
            .insert(link.id, unwrapped);
        link.set(appearance);
        link.grant_now();
        link
    }

    /// `None` turns the overlay off. For any thread.
    pub fn set(&self, appearance: Option<Appearance>) {
        self.shared
            .requests()
            .entry(self.id)
            .or_default()
            .appearance = appearance;
        frame::request();
    }

    /// Like [`Link::set`], and has its meshes unwrapped again.
    pub fn refresh(&self, appearance: Option<Appearance>) {
        let refresh = true;
        self.shared.requests().insert(
            self.id,
            Request {
                appearance,
                refresh,
            },
        );
        frame::request();
    }

    pub fn problems(&self) -> Vec<GString> {
        let drawing = self.shared.drawing.try_borrow();
        drawing
            .map(|drawing| drawing.all.problems(self.id))
            .unwrap_or_default()
    }

    /// Returns what the overlay had unwrapped.
    pub fn end(self) -> Vec<Conversion> {
        self.set(None);
        self.grant_now();
        self.shared
            .unwrapped
            .borrow_mut()
            .remove(&self.id)
            .unwrap_or_default()
    }

    /// Unless a frame is being prepared, in which case the next one does it.
    fn grant_now(&self) {
        if let Ok(mut drawing) = self.shared.drawing.try_borrow_mut() {
            let request = self.shared.requests().remove(&self.id);
            self.shared
                .grant(&mut drawing, self.id, request.unwrap_or_default());
        }
    }
}
