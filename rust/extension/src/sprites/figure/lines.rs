//! A figure's searched lines: its target's, and the next one's while that fades.

use godot::prelude::*;
use keyline_core::style::Units;
use smallvec::SmallVec;

use crate::sprites::borrow::Sockets;
use crate::sprites::draw::rig::Rig;
use crate::sprites::draw::searched::{Searched, Sight};
use crate::sprites::settings::Settings;

/// The items that show lines, as [`crate::sprites::borrow::Loans::lend`] takes them.
pub type Inks = SmallVec<[(Rid, Option<Rid>); 3]>;

#[derive(Default)]
pub struct Lines(SmallVec<[Searched; 1]>);

impl Lines {
    pub fn rest(&mut self) {
        self.0.iter_mut().for_each(Searched::rest);
    }

    pub fn restyle(&mut self) {
        self.0.iter_mut().for_each(Searched::restyle);
    }

    pub fn inks(&self, root: Rid) -> Inks {
        self.0.iter().flat_map(|it| it.inks(root)).collect()
    }

    /// Returns whether any waits for [`Self::borrow`].
    pub fn update(
        &mut self,
        sight: &Sight,
        settings: &Settings,
        units: Units,
        rig: &mut Rig,
    ) -> bool {
        self.0.truncate(settings.lines.len());
        self.0
            .extend((self.0.len()..settings.lines.len()).map(Searched::new));
        let mut is_due = false;
        for (line, appearance) in self.0.iter_mut().zip(&settings.lines) {
            is_due |= line.update(sight, appearance, units, rig);
        }
        is_due
    }

    pub fn borrow(&mut self, sight: &Sight, inks: &Inks, lent: (&Sockets, Rid), rig: &mut Rig) {
        self.0
            .iter_mut()
            .for_each(|it| it.borrow(sight, inks, lent, rig));
    }
}
