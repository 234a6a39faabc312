//! The canvas items that draw Keyline's shadows, which hide nothing from an x-ray.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::engine::singleton::Singleton;

type Items = RefCell<FxHashMap<Rid, u32>>;

thread_local! {
    static ITEMS: Singleton<Items> = const { Singleton::new() };
}

/// Lists an item for as long as it lasts. It belongs to the main thread.
pub struct ShadowItem(Rid, Rc<Items>);

impl ShadowItem {
    /// The item has the first visibility layer, as a new one does.
    pub fn new(item: Rid) -> Self {
        let all = ITEMS.with(|it| it.get_or_make(Items::default));
        all.borrow_mut().insert(item, 1);
        Self(item, all)
    }

    pub fn set_layers(&self, layers: u32) {
        self.1.borrow_mut().insert(self.0, layers);
    }

    /// Calls `visit` with each item and its visibility layers.
    pub fn for_each(mut visit: impl FnMut(Rid, u32)) {
        if let Some(all) = ITEMS.with(Singleton::get) {
            (all.borrow().iter()).for_each(|(&item, &layers)| visit(item, layers));
        }
    }
}

impl Drop for ShadowItem {
    fn drop(&mut self) {
        self.1.borrow_mut().remove(&self.0);
    }
}
