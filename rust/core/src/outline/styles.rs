//! The table that tells the line shaders each id's style.

use rustc_hash::FxHashMap;

use super::ids::OutlineId;
use crate::style::Placement;

/// Which parts of a target are outlined. The values are those of the public constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    VisibleParts = 0,
    AllParts = 1,
    HiddenParts = 2,
}

/// How one target is drawn. Colours are RGBA, with straight alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub color: [f32; 4],
    pub hidden_color: [f32; 4],
    pub fill: [f32; 4],
    pub width: f32,
    pub visibility: Visibility,
    /// In degrees; 0 is off.
    pub crease_angle: f32,
}

/// A silhouette on screen.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub id: OutlineId,
    pub style: Style,
    /// Shapes with the same group have no line between them.
    pub group: Option<u64>,
    /// Whether it has regions, from a mask or from its shader.
    pub painted: bool,
    /// Its distance from the camera.
    pub depth: f32,
    /// How much of it is left by the fades that its node is under.
    pub opacity: f32,
    /// Its render priority and sorting distance, if it covers those drawn before it whatever their
    /// depth.
    pub drawn_at: Option<(i32, f32)>,
    /// From [`super::overlap`].
    pub layer: usize,
}

impl Shape {
    /// An opaque shape in the first layer.
    pub fn new(id: OutlineId, style: Style, depth: f32) -> Self {
        Self {
            id,
            style,
            group: None,
            painted: false,
            depth,
            opacity: 1.0,
            drawn_at: None,
            layer: 0,
        }
    }

    /// What it is to another layer: its line keeps that layer's lines away, and is not drawn again.
    fn seen_from_outside(&self) -> Self {
        let hidden = self.style.visibility == Visibility::HiddenParts;
        Self {
            style: Style {
                width: if hidden { 0.0 } else { self.style.width },
                visibility: if hidden {
                    Visibility::HiddenParts
                } else {
                    Visibility::VisibleParts
                },
                ..Style::default()
            },
            painted: false,
            ..*self
        }
    }
}

/// What a frame's styles ask of the renderer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Needs {
    /// The farthest that any line inks outside and inside its edge, in the visible layer.
    pub visible: [f32; 2],
    /// The same in the x-ray layer.
    pub xray: [f32; 2],
    pub has_xray: bool,
    /// Some shape has no line where it is seen.
    pub has_unlined: bool,
    pub has_order: bool,
    pub has_groups: bool,
    pub has_regions: bool,
    pub has_creases: bool,
}

impl Needs {
    /// The farthest that any line inks.
    pub fn limit(&self) -> f32 {
        self.visible
            .into_iter()
            .chain(self.xray)
            .fold(0.0, f32::max)
    }
}

/// Five RGBA texels for each id, 128 ids to a row:
///
/// 0. outside limit, inside limit, group, visibility
/// 1. cosine of the crease angle, rank by depth, painted, place in the drawing order or 0
/// 2. line colour, 3. hidden colour, 4. fill colour, all premultiplied
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StyleTable {
    entries: Vec<[[f32; 4]; 5]>,
    pub needs: Needs,
}

impl StyleTable {
    /// The table's width in texels.
    pub const WIDTH: usize = Self::IDS_PER_ROW * 5;
    const IDS_PER_ROW: usize = 128;
    const RANKS: usize = 128;

    /// The table for one layer. An id may be listed more than once. `linear` converts the colours
    /// from sRGB.
    pub fn new(
        shapes: &[Shape],
        layer: usize,
        placement: Placement,
        smooth: bool,
        linear: bool,
    ) -> Self {
        let ids = shapes.iter().map(|shape| shape.id.0).max().unwrap_or(0) as usize + 1;
        let mut entries = vec![[[0.0f32; 4]; 5]; ids.next_multiple_of(Self::IDS_PER_ROW)];
        entries[0][1][0] = -1.0;
        let mut needs = Needs::default();
        let mut leaders = FxHashMap::default();
        let mut depths = Vec::new();
        // A silhouette is as strong as its strongest part.
        let mut opacities = vec![0.0f32; ids];
        for shape in shapes {
            let opacity = &mut opacities[shape.id.0 as usize];
            *opacity = opacity.max(shape.opacity);
        }
        for shape in shapes {
            let is_own = shape.layer == layer;
            let shape = if is_own {
                *shape
            } else {
                shape.seen_from_outside()
            };
            let (style, entry) = (&shape.style, &mut entries[shape.id.0 as usize]);
            needs.has_regions |= shape.painted;
            if entry[0][2] != 0.0 {
                entry[1][2] = entry[1][2].max(shape.painted.into());
                continue;
            }
            let opacity = opacities[shape.id.0 as usize];
            let color = |color| premultiplied(color, linear).map(|channel| channel * opacity);
            let leader = match shape.group {
                Some(group) => *leaders.entry(group).or_insert(shape.id),
                None => shape.id,
            };
            if leader == shape.id {
                depths.push((shape.depth, leader));
            }
            let reach = placement.reach(style.width, smooth);
            // A smooth line fades over one more pixel, and stops just short of the next.
            let limits = [reach.outside, reach.inside].map(|width| match smooth && width > 0.0 {
                true => width + 0.9999,
                false => width + 1e-5,
            });
            let creased = style.crease_angle > 0.0;
            let cosine = if creased {
                style.crease_angle.to_radians().cos()
            } else {
                -1.0
            };
            *entry = [
                [
                    limits[0],
                    limits[1],
                    leader.0.into(),
                    style.visibility as i32 as f32,
                ],
                [cosine, 0.0, shape.painted.into(), 0.0],
                color(style.color),
                color(style.hidden_color),
                color(style.fill),
            ];
            let widen = |all: &mut [f32; 2]| *all = [0, 1].map(|side| all[side].max(limits[side]));
            if is_own && style.visibility != Visibility::HiddenParts {
                widen(&mut needs.visible);
            }
            if is_own && style.visibility != Visibility::VisibleParts {
                widen(&mut needs.xray);
                needs.has_xray = true;
            }
            needs.has_unlined |= style.visibility == Visibility::HiddenParts;
            needs.has_groups |= leader != shape.id;
            needs.has_creases |= creased;
        }
        let mut table = Self { entries, needs };
        // Thin lines need no ranks, and without them a moving camera leaves the table as it is.
        if needs.limit() as i32 > super::search::NEAR_REACH {
            table.rank(depths);
        }
        table.order(shapes);
        table
    }

    fn order(&mut self, shapes: &[Shape]) {
        let mut drawn: Vec<_> = (shapes.iter())
            .filter_map(|shape| Some((shape.drawn_at?, shape.id)))
            .collect();
        self.needs.has_order = drawn.iter().any(|(_, id)| *id != drawn[0].1);
        if self.needs.has_order {
            drawn.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            for (place, (_, id)) in drawn.iter().enumerate() {
                self.entries[id.0 as usize][1][3] = (place + 1) as f32;
            }
        }
    }

    fn rank(&mut self, mut leaders: Vec<(f32, OutlineId)>) {
        leaders.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for (place, (_, id)) in leaders.iter().enumerate() {
            self.entries[id.0 as usize][1][1] = (place * Self::RANKS / leaders.len()) as f32;
        }
        for id in 0..self.entries.len() {
            let leader = self.entries[id][0][2] as usize;
            self.entries[id][1][1] = self.entries[leader][1][1];
        }
    }

    /// The table as an RGBAF image.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.entries)
    }
}

fn premultiplied([r, g, b, a]: [f32; 4], linear: bool) -> [f32; 4] {
    use crate::style::bounded;
    let alpha = bounded(a, 0.0, 1.0);
    let [r, g, b] = [r, g, b].map(|channel| {
        let channel = bounded(channel, 0.0, 64.0);
        alpha
            * match channel {
                _ if !linear => channel,
                ..0.04045 => channel / 12.92,
                _ => ((channel + 0.055) / 1.055).powf(2.4),
            }
    });
    [r, g, b, alpha]
}
