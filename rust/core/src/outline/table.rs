//! The table that tells the line shaders about each id.

use glam::{IVec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::OutlineId;
use super::needs::{Needs, SceneNeeds};
use super::pen::{Parts, Pen};

/// A silhouette on screen.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub id: OutlineId,
    /// An index into the frame's pens.
    pub pen: usize,
    /// Shapes with the same group have no line between them.
    pub group: Option<u64>,
    /// Whether the shape has regions, from a mask or from its shader.
    pub painted: bool,
    /// The shape's distance from the camera.
    pub depth: f32,
    /// The most pixels that a metre of it spans.
    pub pixels_per_metre: f32,
    /// The pixel and the depth that its dashes and wobble keep to, and a number that picks one of
    /// its parts' anchors: the least.
    pub anchor: (Vec3, i64),
    /// Half its breadth, in pixels.
    pub radius: f32,
    /// How much of it is left by the fades that its node is under.
    pub opacity: f32,
    /// The shape's render priority and sorting distance, if it covers those drawn before it whatever their
    /// depth.
    pub drawn_at: Option<(i32, f32)>,
    /// In the scene, its ink is drawn after the blended surfaces.
    pub is_inked_late: bool,
    /// The shape's materials take no fog.
    pub is_unfogged: bool,
    /// Its place in [`super::contact::ranks`].
    pub contact_rank: u16,
    /// The layer that [`super::overlap`] gave the shape.
    pub layer: usize,
}

impl Shape {
    /// An opaque shape in the first layer.
    pub fn new(id: OutlineId, pen: usize, depth: f32) -> Self {
        Self {
            id,
            pen,
            group: None,
            painted: false,
            depth,
            pixels_per_metre: 1.0,
            anchor: (Vec3::Z, 0),
            radius: 0.0,
            opacity: 1.0,
            drawn_at: None,
            is_inked_late: false,
            is_unfogged: false,
            contact_rank: 0,
            layer: 0,
        }
    }
}

/// What lies above a shape's parts in their number, as in pen.gdshaderinc. A search reads these for each
/// edge that it tries, so they lie beside the limits.
const CORNERS: u16 = 4;
const SEARCHES_SMOOTHLY: u16 = 16;
const GLOWS: u16 = 32;

/// The bits of an entry's last number, as in pen.gdshaderinc. The contact rank lies above them.
const JOINS_FLUSH: u16 = 1;
const INKED_LATE: u16 = 2;
const UNFOGGED: u16 = 4;
const CONTACT_RANK: u32 = 8;

/// Four RGBA texels for each id, then the [`Pen::texels`] of each pen's first line, and then those of
/// the further lines. An id has:
///
/// 0. outside limit, inside limit, group, and its parts with how its edges are measured
/// 1. the place of its pen, rank from front to back (or radius, for styled lines), painted, place
///    in the drawing order or 0
/// 2. priority, opacity, cosine of the crease angle, depth threshold
/// 3. its anchor's pixel and depth, and its flags and contact rank
///
/// A shape of another layer has an opacity of -1: its line keeps this layer's lines away, and is
/// not drawn again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StyleTable {
    texels: Vec<[f32; 4]>,
    pub needs: Needs,
}

type Entry = [[f32; 4]; 4];

impl StyleTable {
    /// The table's width in texels.
    pub const WIDTH: usize = 512;
    const RANKS: usize = 128;

    /// The table for one layer. An id may be listed more than once. `linear` converts the colours
    /// from sRGB.
    pub fn new(shapes: &[Shape], pens: &[Pen], layer: usize, linear: bool) -> Self {
        let ids = shapes.iter().map(|shape| shape.id.0).max().unwrap_or(0) as usize + 1;
        let first_pen = 4 * ids;
        let mut texels = vec![[0.0; 4]; first_pen];
        let entries: &mut [Entry] = texels.as_chunks_mut().0;
        entries[0][2][2] = -1.0;
        let mut needs = Needs::default();
        let mut used = vec![false; pens.len()];
        for shape in shapes.iter().filter(|shape| shape.layer == layer) {
            if !std::mem::replace(&mut used[shape.pen], true) {
                needs.add(&pens[shape.pen]);
                pens[shape.pen]
                    .under
                    .inspect(|&under| needs.add(&pens[under]));
            }
        }
        let templates: Vec<_> = (0..pens.len())
            .map(|pen| template(pens, pen, first_pen))
            .collect();
        let mut leaders = FxHashMap::default();
        let mut anchors = vec![i64::MAX; if needs.is_styled { ids } else { 0 }];
        for shape in shapes {
            let (pen, id, is_own) = (&pens[shape.pen], shape.id.0 as usize, shape.layer == layer);
            let entry = &mut entries[id];
            if entry[0][2] == 0.0 {
                let leader = shape
                    .group
                    .map_or(shape.id, |group| *leaders.entry(group).or_insert(shape.id));
                *entry = templates[shape.pen];
                entry[0][2] = leader.0.into();
                entry[3][3] += f32::from(INKED_LATE | UNFOGGED);
                needs.has_groups |= leader != shape.id;
                needs.has_unlined |= pen.parts == Parts::Hidden;
            }
            if pen.has_varying_reach() {
                let limits = limits(pens, shape.pen, shape.pixels_per_metre);
                [0, 1]
                    .into_iter()
                    .for_each(|side| entry[0][side] = entry[0][side].max(limits[side]));
            }
            if !is_own {
                make_foreign(entry, pen);
                needs.has_foreign = true;
                continue;
            }
            // A silhouette has these only if all its parts do.
            let lacks = (INKED_LATE * u16::from(!shape.is_inked_late))
                | (UNFOGGED * u16::from(!shape.is_unfogged));
            entry[3][3] = (entry[3][3] as u16 & !lacks).into();
            if pen.stays_on_screen {
                entry[1][0] = templates[shape.pen][1][0];
            }
            // A silhouette is as strong as its strongest part.
            entry[2][1] = entry[2][1].max(shape.opacity);
            entry[1][2] = entry[1][2].max(shape.painted.into());
            needs.has_regions |= shape.painted;
            if let Some(least) = anchors.get_mut(id).filter(|least| shape.anchor.1 < **least) {
                *least = shape.anchor.1;
                entry[1][1] = shape.radius;
                entry[3][..3].copy_from_slice(&shape.anchor.0.to_array());
            }
            let is_seen = match pen.parts {
                Parts::Visible => true,
                Parts::Hidden => false,
                Parts::All | Parts::Uncut => shape.painted || pen.is_touched || !needs.is_styled,
            };
            for (first, counts) in [(0, is_seen), (2, pen.parts != Parts::Visible)] {
                for side in (0..2).filter(|_| counts) {
                    needs.reach(first + side, entry[0][side]);
                }
            }
        }
        for shape in shapes.iter().filter(|shape| shape.layer == layer) {
            let flags = entries[shape.id.0 as usize][3][3] as u16;
            needs.scene |= if flags & INKED_LATE != 0 {
                SceneNeeds::LATE
            } else {
                SceneNeeds::EARLY
            };
            if flags & UNFOGGED != 0 {
                needs.scene |= SceneNeeds::UNFOGGED;
            }
        }
        for shape in shapes.iter().filter(|shape| shape.contact_rank > 0) {
            let flags = &mut entries[shape.id.0 as usize][3][3];
            let rank = CONTACT_RANK * u32::from(shape.contact_rank);
            (*flags, needs.has_contacts) = ((*flags as u32 % CONTACT_RANK + rank) as f32, true);
        }
        // Other lines need no ranks, and without them a moving camera leaves the table as it is.
        if needs.is_wide() && !needs.is_styled {
            rank(entries, shapes, pens);
        }
        needs.has_order =
            order(entries, shapes) || pens.iter().any(|it| it.priority != pens[0].priority);
        let has_rules = needs.has_xray || needs.has_unlined || needs.has_order;
        needs.is_even = !(has_rules || needs.has_groups || needs.has_regions)
            && needs.limits[1] < 1.0
            && (shapes.iter()).all(|it| entries[it.id.0 as usize][0][0] == needs.limits[0]);
        texels.resize(first_pen + pens.len() * Pen::TEXELS, [0.0; 4]);
        for (pen, place) in pens.iter().zip((first_pen..).step_by(Pen::TEXELS)) {
            let mut lines = pen.texels(linear, first_pen, texels.len());
            if let Some(first) = lines.next() {
                texels[place..][..Pen::TEXELS].copy_from_slice(&first);
            }
            texels.extend(lines.flatten());
        }
        texels.resize(texels.len().next_multiple_of(Self::WIDTH), [0.0; 4]);
        Self { texels, needs }
    }

    /// In texels.
    pub fn size(&self) -> IVec2 {
        IVec2::new(Self::WIDTH as i32, (self.texels.len() / Self::WIDTH) as i32)
    }

    /// Its floats, row by row.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }
}

/// The [`Pen::limits`] of a pen and of the one under it, together.
pub fn limits(pens: &[Pen], pen: usize, pixels_per_metre: f32) -> [f32; 2] {
    let [top, under] =
        [pen, pens[pen].under.unwrap_or(pen)].map(|pen| pens[pen].limits(pixels_per_metre));
    [0, 1].map(|side| top[side].max(under[side]))
}

/// What all shapes of a pen have in their entries.
fn template(pens: &[Pen], index: usize, first_pen: usize) -> Entry {
    let pen = &pens[index];
    let [outside, inside] = pen.limits(0.0);
    let cosine = if pen.crease_angle > 0.0 {
        pen.crease_angle.to_radians().cos()
    } else {
        -1.0
    };
    let measure = CORNERS * pen.style.corners as u16
        + SEARCHES_SMOOTHLY * u16::from(pen.style.searches_smoothly())
        + GLOWS * u16::from(pen.style.has_glow());
    [
        [outside, inside, 0.0, (pen.parts as u16 + measure).into()],
        [(first_pen + index * Pen::TEXELS) as f32, 0.0, 0.0, 0.0],
        [pen.priority as f32, 0.0, cosine, pen.depth_threshold],
        [
            0.0,
            0.0,
            1.0,
            (JOINS_FLUSH * u16::from(pen.joins_flush)).into(),
        ],
    ]
}

fn make_foreign(entry: &mut Entry, pen: &Pen) {
    match pen.parts {
        Parts::Hidden => entry[0][..2].fill(0.0),
        _ => entry[0][3] -= f32::from(entry[0][3] as u16 % CORNERS),
    }
    entry[2][1..].copy_from_slice(&[-1.0, -1.0, 0.0]);
}

/// Numbers the blended shapes in the order of their drawing, and says whether that matters. A silhouette
/// with an opaque part goes by its depth.
fn order(entries: &mut [Entry], shapes: &[Shape]) -> bool {
    let mut drawn: Vec<_> = (shapes.iter())
        .filter_map(|shape| Some((shape.drawn_at?, shape.id)))
        .collect();
    if !drawn.is_empty() {
        let opaque = shapes.iter().filter(|shape| shape.drawn_at.is_none());
        let opaque: FxHashSet<_> = opaque.map(|shape| shape.id).collect();
        drawn.retain(|(_, id)| !opaque.contains(id));
    }
    let matters = drawn.iter().any(|(_, id)| *id != drawn[0].1);
    if matters {
        drawn.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        for (place, (_, id)) in drawn.iter().enumerate() {
            entries[id.0 as usize][1][3] = (place + 1) as f32;
        }
    }
    matters
}

/// Numbers the groups from front to back, each by its foremost part, in whatever order those are listed.
/// A search keeps only two shapes, so of those that touch, the narrower lines come after the widest: else
/// a floor's seams would crowd out a highlight.
fn rank(entries: &mut [Entry], shapes: &[Shape], pens: &[Pen]) {
    let width = |it: &Shape| (it.contact_rank > 0).then(|| entries[it.id.0 as usize][0][0]);
    let widest = shapes.iter().filter_map(width).fold(0.0, f32::max);
    let place = |it: &Shape| {
        let leader = entries[it.id.0 as usize][0][2] as usize;
        let yields = width(it).is_some_and(|width| width < widest);
        (
            (std::cmp::Reverse(pens[it.pen].priority), yields),
            it.depth,
            leader,
        )
    };
    let mut leaders: Vec<_> = shapes.iter().map(place).collect();
    leaders.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    let mut is_listed = vec![false; entries.len()];
    leaders.retain(|&(.., id)| !std::mem::replace(&mut is_listed[id], true));
    for (place, &(.., id)) in leaders.iter().enumerate() {
        entries[id][1][1] = (place * StyleTable::RANKS / leaders.len()) as f32;
    }
    for id in 0..entries.len() {
        entries[id][1][1] = entries[entries[id][0][2] as usize][1][1];
    }
}
