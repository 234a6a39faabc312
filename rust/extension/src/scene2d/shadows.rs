//! The canvas items that draw Keyline's shadows, which hide nothing from an x-ray.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::singleton::Singleton;

type Items = RefCell<FxHashMap<Rid, Color>>;

thread_local! {
    static ITEMS: Singleton<Items> = const { Singleton::new() };
}

/// Lists an item for as long as it lasts. It belongs to the main thread.
pub struct ShadowItem(Rid, Rc<Items>);

impl ShadowItem {
    pub fn new(item: Rid, modulate: Color) -> Self {
        let all = ITEMS.with(|it| it.get_or_make(Items::default));
        all.borrow_mut().insert(item, modulate);
        Self(item, all)
    }

    /// Calls `visit` with each item and its modulation.
    pub fn for_each(mut visit: impl FnMut(Rid, Color)) {
        if let Some(all) = ITEMS.with(Singleton::get) {
            (all.borrow().iter()).for_each(|(&item, &modulate)| visit(item, modulate));
        }
    }
}

impl Drop for ShadowItem {
    fn drop(&mut self) {
        self.1.borrow_mut().remove(&self.0);
    }
}
