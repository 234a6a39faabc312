//! Drawing lines. A thin line around one sprite is drawn by that sprite ([`lone`]). Any other is
//! [`searched`] for in [`pages`], into which its art gets as [`stand_ins`] or by a [`capture`], and
//! is then drawn as [`ink`].

mod capture;
mod cover;
mod eraser;
mod fence;
mod ink;
pub mod item;
pub mod layers;
pub mod lone;
pub mod offscreen;
pub mod pages;
pub mod searched;
mod stand_ins;
