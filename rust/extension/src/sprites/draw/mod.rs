//! Drawing lines. A thin line around one sprite is drawn by that sprite ([`lone`]). Any other is
//! [`searched`] for in [`pages`], into which its art gets as [`copies`] or by a [`capture`], and is then
//! drawn as [`ink`]. A [`rig`] holds all that the figures of one viewport share for that.

pub mod bias;
mod capture;
mod copies;
mod cover;
mod ink;
pub mod item;
pub mod lone;
pub mod nudge;
mod page;
mod pages;
mod recipe;
pub mod rig;
pub mod searched;
