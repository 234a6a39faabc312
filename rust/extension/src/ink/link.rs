//! An ink node's link to the one [`Drawing`] that all of them share.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use super::drawing::{Drawing, Posted};
use super::settings::Settings;
use crate::engine::frame::{self, BeforeDraw, Phase};
use crate::engine::property::recheck;
use crate::engine::singleton::Singleton;
use crate::scene3d::tree::in_tree;

/// What passes between a node and the frames. A node may post from a thread group, where the scene
/// and the RenderingServer must be left alone.
#[derive(Default)]
struct Mail {
    /// `None` while it is off.
    settings: Option<Settings>,
    problems: Vec<String>,
    /// Whether it has said that all of its strokes are ready.
    has_signalled: bool,
}

#[derive(Default)]
struct Mailbox(Mutex<Mail>);

impl Mailbox {
    fn open(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Shared {
    /// It is borrowed while meshes are read, which can run scripts.
    drawing: RefCell<Drawing>,
    mailboxes: RefCell<Vec<(InstanceId, Weak<Mailbox>)>>,
    _before_draw: BeforeDraw,
}

thread_local! {
    static SHARED: Singleton<Shared> = const { Singleton::new() };
}

impl Shared {
    fn prepare_frame(&self) {
        let Ok(mut drawing) = self.drawing.try_borrow_mut() else {
            return;
        };
        let mut open = Vec::new();
        self.mailboxes.borrow_mut().retain(|(id, mailbox)| {
            open.extend(mailbox.upgrade().map(|mailbox| (*id, mailbox)));
            mailbox.strong_count() > 0
        });
        let posted = open.iter().filter_map(|(id, mailbox)| {
            let settings = mailbox.open().settings.clone()?;
            Posted::new(*id, settings)
        });
        let mut reports = drawing.update(posted.collect());
        for (id, mailbox) in open {
            let (mut mail, report) = (mailbox.open(), reports.remove(&id));
            let is_ready = report.as_ref().is_some_and(|it| !it.is_waiting);
            let problems = report.map(|it| it.problems).unwrap_or_default();
            let Some(mut node) = in_tree::<Node>(id) else {
                continue;
            };
            // Both run later, when nothing is borrowed.
            if !std::mem::replace(&mut mail.has_signalled, is_ready) && is_ready {
                node.call_deferred("emit_signal", vslice!["built"]);
            }
            if mail.problems != problems {
                mail.problems = problems;
                recheck(&mut node);
            }
        }
    }
}

/// Held while an ink node is in the tree. Make it and drop it on the main thread.
pub struct Link {
    mailbox: Rc<Mailbox>,
    _shared: Rc<Shared>,
}

impl Link {
    pub fn new(node: &Gd<Node>) -> Self {
        let make = || Shared {
            drawing: Drawing::new(node.get_tree()).into(),
            mailboxes: RefCell::default(),
            _before_draw: BeforeDraw::new(Phase::Scene, || {
                SHARED.with(Singleton::get).inspect(|it| it.prepare_frame());
            }),
        };
        let (shared, mailbox) = (SHARED.with(|it| it.get_or_make(make)), Rc::default());
        let mut mailboxes = shared.mailboxes.borrow_mut();
        // On a server no frame comes to clear these out.
        if mailboxes.len() == mailboxes.capacity() {
            mailboxes.retain(|(_, mailbox)| mailbox.strong_count() > 0);
        }
        mailboxes.push((node.instance_id(), Rc::downgrade(&mailbox)));
        drop(mailboxes);
        Self {
            mailbox,
            _shared: shared,
        }
    }

    /// `None` turns the node off. For any thread.
    pub fn post(&self, settings: Option<Settings>) {
        self.mailbox.open().settings = settings;
        frame::request();
    }

    /// Why the node did not draw all that it should in the last frame.
    pub fn problems(&self) -> Vec<String> {
        self.mailbox.open().problems.clone()
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        frame::request();
    }
}
