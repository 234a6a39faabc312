//! State that all nodes of a kind share on the main thread.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::{Rc, Weak};

/// The value of a thread-local. It lasts for as long as someone holds it, and so never outlives the
/// engine. It has no destructor, which would keep the library from being reloaded.
pub struct Singleton<T>(ManuallyDrop<RefCell<Weak<T>>>);

impl<T> Singleton<T> {
    pub const fn new() -> Self {
        Self(ManuallyDrop::new(RefCell::new(Weak::new())))
    }

    pub fn get(&self) -> Option<Rc<T>> {
        self.0.borrow().upgrade()
    }

    pub fn get_or_make(&self, make: impl FnOnce() -> T) -> Rc<T> {
        let value = self.get().unwrap_or_else(|| Rc::new(make()));
        self.0.replace(Rc::downgrade(&value));
        value
    }
}
