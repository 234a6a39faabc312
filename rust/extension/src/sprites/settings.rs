//! What targets ask for, as plain values that a frame can read.

use godot::prelude::*;
use keyline_core::sprites::Bounds;
use keyline_core::style::{cross_fade, over};
use smallvec::{SmallVec, smallvec};

use crate::engine::exclusion::Exclusion;
use crate::style::{Look, LookSource};
use crate::tiles;

/// The values are those of the public constants.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Visible = 0,
    All = 1,
    Hidden = 2,
}

/// What a target that is on asks for.
#[derive(Clone)]
pub struct Request {
    /// Its parent may have been drawn before. It is lowered once a frame has taken it.
    pub is_late: bool,
    pub parent: InstanceId,
    pub priority: i64,
    pub look: LookSource,
    pub visibility: Visibility,
    pub unshaded: bool,
    pub on_top: bool,
    pub splits: bool,
    pub exclude: Exclusion,
    pub silhouette: Silhouette,
}

/// What of a figure's art counts.
#[derive(Clone, Copy, PartialEq)]
pub struct Silhouette {
    pub alpha_threshold: f32,
    pub skips_additive: bool,
    /// A Control's rectangle takes the place of its art.
    pub is_rectangle: bool,
    /// Where the user says that the art lies, in the pixels of the target's parent.
    pub bounds: Option<Bounds>,
}

impl Silhouette {
    /// The least alpha of a solid pixel, from 1 to 255.
    pub fn alpha_cut(self) -> u8 {
        (self.alpha_threshold * 255.0).ceil().max(1.0) as u8
    }
}

/// One target's line.
#[derive(Clone)]
pub struct Appearance {
    pub look: Look,
    /// The `OutlineStyle` that the look was read from.
    pub resource: Option<InstanceId>,
    pub visibility: Visibility,
    pub unshaded: bool,
    pub on_top: bool,
}

/// What all the targets on one node come to.
#[derive(Clone)]
pub struct Settings {
    pub silhouette: Silhouette,
    /// In the order of their drawing. There are two while the winning target fades over another, and
    /// none if no ink is left.
    pub lines: SmallVec<[Appearance; 1]>,
}

impl Settings {
    /// The winner comes first of `requests`.
    pub fn new(requests: &[&Request]) -> Self {
        let appearance = |request: &Request| {
            let mut look = request.look.resolve();
            look.style.flash_color = [0.0; 4];
            Appearance {
                look,
                resource: request.look.resource(),
                visibility: request.visibility,
                unshaded: request.unshaded,
                on_top: request.on_top,
            }
        };
        let mut lines: SmallVec<[_; 1]> = smallvec![appearance(requests[0])];
        let opacity = |request: &Request| request.look.own.opacity;
        if let Some(next) = requests
            .get(1)
            .filter(|it| opacity(requests[0]) < 1.0 && opacity(it) > 0.0)
        {
            let mut under = appearance(next);
            let is_top_first = cross_fade(&mut lines[0].look.style, &mut under.look.style);
            lines.insert(usize::from(is_top_first), under);
        }
        // A flash shows whichever target has the line.
        let flashes = requests.iter().map(|it| it.look.own.flash_color);
        let last = lines.len() - 1;
        lines[last].look.style.flash_color = flashes.fold([0.0; 4], over);
        lines.retain(|it| it.look.style.shows());
        Self {
            silhouette: requests[0].silhouette,
            lines,
        }
    }

    /// Its first line, for the tile path.
    pub fn of_tiles(&self) -> tiles::Appearance {
        let line = &self.lines[0];
        tiles::Appearance {
            look: line.look.clone(),
            resource: line.resource,
            alpha_threshold: self.silhouette.alpha_threshold,
            unshaded: line.unshaded,
            min_hole_size: 0,
        }
    }
}
