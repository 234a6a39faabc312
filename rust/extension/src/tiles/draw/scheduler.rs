//! Turns, in every frame, for each layer that has to follow the viewports.
//!
//! Nothing is connected while no layer has to.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::{Engine, SceneTree};
use godot::prelude::*;

use crate::engine::connection::Connection;
use crate::engine::frame::{BeforeDraw, Phase};
use crate::engine::singleton::Singleton;
use crate::scene2d::Viewports;

thread_local! {
    static SCHEDULER: Singleton<Scheduler> = const { Singleton::new() };
}

pub trait ViewFollower {
    fn follow_views(&mut self, viewports: &Viewports);
}

type Follower = Weak<RefCell<dyn ViewFollower>>;

struct Scheduler {
    tree: InstanceId,
    followers: RefCell<Vec<Weak<Follower>>>,
    /// Cameras move until the frame is drawn, but a game with no window draws none.
    _moments: (Connection, BeforeDraw),
}

/// Gives a follower turns for as long as it lasts. It belongs to the main thread.
pub struct Turns {
    _follower: Rc<Follower>,
    _scheduler: Rc<Scheduler>,
}

impl Turns {
    pub fn new(follower: Follower, tree: &Gd<SceneTree>) -> Self {
        let make = || Scheduler {
            tree: tree.instance_id(),
            followers: RefCell::default(),
            _moments: (
                Connection::new(tree, "process_frame", |_| give_turns()),
                BeforeDraw::new(Phase::Scene, give_turns),
            ),
        };
        let scheduler = SCHEDULER.with(|it| it.get_or_make(make));
        let follower = Rc::new(follower);
        (scheduler.followers.borrow_mut()).push(Rc::downgrade(&follower));
        Self {
            _follower: follower,
            _scheduler: scheduler,
        }
    }
}

fn give_turns() {
    let Some(scheduler) = SCHEDULER.with(Singleton::get) else {
        return;
    };
    let Ok(tree) = Gd::<SceneTree>::try_from_instance_id(scheduler.tree) else {
        return;
    };
    let followers: Vec<_> = {
        let mut all = scheduler.followers.borrow_mut();
        all.retain(|follower| follower.strong_count() > 0);
        all.iter()
            .filter_map(|it| it.upgrade()?.upgrade())
            .collect()
    };
    let viewports = Viewports::of(&tree);
    // The first has the whole budget, so each is first in its turn.
    let first = (Engine::singleton().get_process_frames() % followers.len().max(1) as u64) as usize;
    for follower in followers[first..].iter().chain(&followers[..first]) {
        // It is borrowed only if a script that its update ran has forced a frame.
        if let Ok(mut follower) = follower.try_borrow_mut() {
            follower.follow_views(&viewports);
        }
    }
}
