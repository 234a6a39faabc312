//! Finds each figure a slot, in as few pages as will do.

use std::rc::Rc;

use glam::IVec2;
use godot::prelude::*;
use keyline_core::sprites::surplus;

use super::page::{Page, Slot};
use super::recipe::{Flavour, Recipe};

/// The side of a usual page. A figure that needs more gets one of its own size.
const SIDE: i32 = 512;
/// No page is closed for this many frames, once the slots of one have found no room in the others.
const PAUSE: u32 = 16;

pub struct Pages {
    host: Rid,
    all: Vec<Rc<Page>>,
    /// It has made viewports, which are yet to be put in order.
    pub has_new: bool,
    pause: u32,
}

impl Pages {
    pub fn new(host: Rid) -> Self {
        Self {
            host,
            all: Vec::new(),
            has_new: false,
            pause: 0,
        }
    }

    pub fn take(&mut self, recipe: &Recipe) -> Slot {
        let (size, flavour) = (recipe.size(), recipe.flavour);
        let is_large = size.max_element() > SIDE || flavour.is_spare;
        // With room for what a pan adds.
        let wanted = match is_large {
            true => (size + 64).min(IVec2::splat(4096)),
            false => IVec2::splat(SIDE),
        };
        // A small slot would keep a large page from being freed.
        let fits = |page: &&Rc<Page>| {
            let is_alike = page.flavour == flavour && is_usual(page) != is_large;
            is_alike && !flavour.is_spare && page.packer.borrow().size().cmple(2 * wanted).all()
        };
        for is_closing in [false, true] {
            let pages = self.all.iter().filter(fits);
            for page in pages.filter(|it| it.is_closing.get() == is_closing) {
                let Some(slot) = page.take(size) else {
                    continue;
                };
                if page.is_closing.take() {
                    self.pause = PAUSE;
                }
                if slot.suits(recipe) {
                    return slot;
                }
            }
        }
        let page = Rc::new(Page::new(self.host, wanted, flavour));
        self.all.push(page.clone());
        self.has_new = true;
        page.take(size).expect("a new page has the room")
    }

    /// The viewports of one pass, in the pages whose flavour is `wanted`.
    pub fn viewports(&self, pass: usize, wanted: impl Fn(Flavour) -> bool) -> Vec<Rid> {
        let pages = self.all.iter().filter(|it| wanted(it.flavour));
        pages.map(|it| it.viewport(pass)).collect()
    }

    /// Ends a frame. One empty page is kept.
    pub fn finish(&mut self) {
        let mut has_empty = false;
        self.all.retain(|page| {
            page.finish();
            let may_stay_empty = !page.is_closing.take() && is_usual(page);
            Rc::strong_count(page) > 1
                || (may_stay_empty && !std::mem::replace(&mut has_empty, true))
        });
        self.pause = self.pause.saturating_sub(1);
        if self.pause == 0 {
            self.close_surplus();
        }
    }

    fn close_surplus(&self) {
        let in_use = (self.all.iter()).filter(|it| is_usual(it) && Rc::strong_count(it) > 1);
        let mut rest: Vec<_> = in_use.collect();
        while let Some(flavour) = rest.first().map(|it| it.flavour) {
            let alike: Vec<_> = rest.extract_if(.., |it| it.flavour == flavour).collect();
            let loads: Vec<_> = alike.iter().map(|it| it.packer.borrow().load()).collect();
            (surplus(&loads).into_iter()).for_each(|it| alike[it].is_closing.set(true));
        }
    }
}

fn is_usual(page: &Page) -> bool {
    page.packer.borrow().size() == IVec2::splat(SIDE) && !page.flavour.is_spare
}
