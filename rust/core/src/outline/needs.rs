//! What a frame's lines ask of the renderer: which views and passes run, and how far they look.

use bitflags::bitflags;

use super::pen::{Parts, Pen};
use super::search::{NEAR_REACH, SCAN_REACH};
use crate::style::Corners;

bitflags! {
    /// The kinds of ink that go into the scene.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct SceneNeeds: u8 {
        /// Ink that is drawn before the blended surfaces.
        const EARLY = 1;
        /// Ink that is drawn after them.
        const LATE = 1 << 1;
        const ADDS = 1 << 2;
        const UNFOGGED = 1 << 3;
        const TINTS = 1 << 4;
        /// Lines that do not cover all their pixels wholly.
        const TRANSLUCENT = 1 << 5;
    }
}

/// What a layer's shapes ask of the renderer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    /// The greatest [`Pen::limits`] outside and inside in the visible layer, the same in the x-ray
    /// layer, and the greatest [`Pen::crease_limit`].
    pub limits: [f32; 5],
    /// The greatest of the shapes' limits that are within [`NEAR_REACH`].
    pub narrow_limit: f32,
    /// The corners that reach farthest, where they differ.
    pub corners: Option<Corners>,
    /// Some line is more than plain.
    pub is_styled: bool,
    pub is_smooth: bool,
    pub has_effects: bool,
    pub moves: bool,
    pub has_glow: bool,
    /// Some line has no glow.
    pub has_bare: bool,
    pub has_weight: bool,
    pub has_layers: bool,
    pub has_patterns: bool,
    pub wants_direction: bool,
    /// The [`Pen::painter`] of each pass.
    pub painters: Vec<usize>,
    pub has_xray: bool,
    /// Some ink must lie over the finished picture.
    pub has_overlay: bool,
    /// Some line keeps off what stands in front of its edge.
    pub has_uncut: bool,
    /// Some shape has no line where it is seen.
    pub has_unlined: bool,
    /// Some shape belongs to another layer.
    pub has_foreign: bool,
    pub has_fills: bool,
    pub has_flashes: bool,
    pub has_order: bool,
    /// Some shapes may touch.
    pub has_contacts: bool,
    pub has_groups: bool,
    pub has_joins: bool,
    pub has_regions: bool,
    pub has_creases: bool,
    pub has_jumps: bool,
    /// All lines are outside and equally wide, so the nearest shape in reach owns a pixel, unless they touch.
    pub is_even: bool,
    pub scene: SceneNeeds,
}

impl Needs {
    /// The farthest that any line around a shape inks.
    pub fn limit(&self) -> f32 {
        self.limits[..4].iter().copied().fold(0.0, f32::max)
    }

    /// Whether lines are too wide to find by testing every neighbour.
    pub fn is_wide(&self) -> bool {
        // Each neighbour costs a styled line several times what it costs a plain one.
        self.limit() as i32 > if self.is_styled { 1 } else { NEAR_REACH }
    }

    /// How far the ink scans in the visible and in the x-ray layer, or 0. A glow is softened with the
    /// results of a search, and the ink has one texture for either.
    pub fn scans(&self) -> [i32; 2] {
        let can_scan = self.is_styled && !self.has_glow && !self.has_wide_creases();
        let does_scan = can_scan && self.is_wide() && self.limit() as i32 <= SCAN_REACH;
        [0, 2].map(|first| {
            self.limits[first].max(self.limits[first + 1]) as i32 * i32::from(does_scan)
        })
    }

    /// Which word of edgels.gdshaderinc is needed besides the first, or 0 if several are.
    pub fn second_word(&self) -> i32 {
        let has_inner_lines = self.has_creases || self.has_jumps;
        match (self.has_xray, has_inner_lines, self.wants_direction) {
            (_, false, false) => 1,
            (false, true, false) => 2,
            (false, false, true) => 3,
            _ => 0,
        }
    }

    pub fn has_wide_creases(&self) -> bool {
        self.limits[4] as i32 > NEAR_REACH
    }

    /// Beside a search, the neighbours this near make sure that no shared edge goes without a line.
    pub fn nearest(&self) -> f32 {
        if self.is_styled { 1.01 } else { 1.0 }
    }

    /// How far the neighbours are tested for lines. Narrow plain lines stay exact beside a wide one.
    pub fn tested(&self) -> f32 {
        match (self.is_wide(), self.is_styled) {
            (false, _) => self.limit(),
            (_, true) => self.nearest(),
            (_, false) => self.nearest().max(self.narrow_limit),
        }
    }

    /// Takes in how far a shape's line reaches on one side, in one of the first four searches.
    pub(super) fn reach(&mut self, search: usize, limit: f32) {
        self.limits[search] = self.limits[search].max(limit);
        if limit as i32 <= NEAR_REACH {
            self.narrow_limit = self.narrow_limit.max(limit);
        }
    }

    /// How far each search of search.gdshaderinc reaches, or 0 if it need not run.
    pub fn reaches(&self) -> [i32; 5] {
        std::array::from_fn(|search| {
            let is_wide = if search < 4 {
                self.is_wide() && self.scans() == [0, 0]
            } else {
                self.has_wide_creases()
            };
            let limit = self.limits[search];
            limit as i32 * i32::from(is_wide && limit >= self.nearest())
        })
    }

    pub(super) fn add(&mut self, pen: &Pen) {
        let (style, corners) = (&pen.style, self.corners);
        self.is_styled |= pen.is_styled() || corners.is_some_and(|it| it != style.corners);
        let reach = |it: &Corners| [1, 2, 0][*it as usize];
        self.corners = corners.into_iter().chain([style.corners]).max_by_key(reach);
        self.limits[4] = self.limits[4].max(pen.crease_limit());
        self.is_smooth |= style.any_line(|it| it.smooth);
        self.has_effects |= pen.has_effects();
        self.moves |= style.moves();
        self.has_glow |= style.has_glow();
        self.has_bare |= !style.has_glow();
        self.has_weight |= style.has_weight();
        self.has_layers |= style.is_layered();
        self.has_patterns |= style.has_pattern();
        self.wants_direction |= style.has_dashes() || style.has_weight() || pen.painter != 0;
        if !self.painters.contains(&pen.painter) {
            self.painters.push(pen.painter);
        }
        self.has_xray |= pen.parts != Parts::Visible;
        self.has_overlay |= matches!(pen.parts, Parts::All | Parts::Hidden) || pen.stays_on_screen;
        for (need, holds) in [
            (SceneNeeds::ADDS, style.any_line(|it| it.adds)),
            (SceneNeeds::TINTS, style.has_tint() && !pen.stays_on_screen),
            (
                SceneNeeds::TRANSLUCENT,
                pen.is_styled() || style.modulated(style.color)[3] < 1.0,
            ),
        ] {
            self.scene |= if holds { need } else { SceneNeeds::empty() };
        }
        self.has_uncut |= pen.parts == Parts::Uncut;
        self.has_fills |= style.has_fill();
        self.has_flashes |= style.has_flash();
        self.has_joins |= pen.joins_flush;
        self.has_creases |= pen.crease_angle > 0.0;
        self.has_jumps |= pen.depth_threshold > 0.0;
    }
}
