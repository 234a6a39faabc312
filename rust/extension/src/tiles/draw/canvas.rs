//! The canvas items that show a layer's quads.

use glam::{DVec2, I64Vec2, IVec2};
use godot::classes::{RenderingServer, TileMapLayer};
use godot::prelude::*;
use keyline_core::tiles::{Lattice, PageId, Pages, QUARTERS, Quad, Renderer, SectorPicture, Slice};
use rustc_hash::{FxHashMap, FxHashSet};

use super::page_textures::PageTextures;
use crate::engine::rid::OwnedRid;
use crate::scene2d::ShadowItem;
use crate::tiles::convert::to_vector;

/// Dashes and wobble start afresh after this many pixels, within which a float places a quad well.
const ANCHOR_SPAN: i64 = 1 << 17;

/// How the quads lie among the layer's tiles. The outliner starts afresh whenever `is_under` or
/// `is_anchored` changes, or on a y-sorted layer `shadow_shift`.
#[derive(Clone, Copy, Default)]
pub struct Placing {
    /// Canvases of a higher rank are drawn later.
    pub rank: i32,
    /// Whether they are drawn before their tiles.
    pub is_under: bool,
    /// Whether the shader must find their places on the layer in their vertices.
    pub is_anchored: bool,
    /// Whether the look leaves any ink.
    pub shows: bool,
    /// How far they are moved, if they are a shadow's. Those take no tile's own colour.
    pub shadow_shift: Option<DVec2>,
}

/// The quads that a y-sorted layer draws at one height and z-index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RowKey {
    /// In quarter pixels.
    y: i64,
    z_index: i32,
}

/// Like Godot's, a row spans all that is drawn: every item is sorted in every frame.
struct Row {
    item: OwnedRid,
    /// By the corner of the sector that they come from.
    quads: FxHashMap<I64Vec2, Vec<Quad>>,
}

/// Items are grouped as the layer's own are: by sector and z-index, or by row when y-sorted.
pub struct Canvas {
    /// The item whose material, modulation and visibility all quads take. It is the parent of the
    /// others, and is freed first, which spares Godot a search for each of them.
    root: OwnedRid,
    /// Held if that draws a shadow.
    listed: Option<ShadowItem>,
    layer_item: Rid,
    material: Rid,
    modulate: Color,
    placing: Placing,
    y_sorted: bool,
    /// Where in a pixel the layer's own items lie, so that transform snapping moves ours alike.
    origin_fraction: DVec2,
    light_mask: i32,
    sector_items: FxHashMap<IVec2, Vec<(i32, OwnedRid)>>,
    sector_rows: FxHashMap<IVec2, Vec<RowKey>>,
    rows: FxHashMap<RowKey, Row>,
    changed_rows: FxHashSet<RowKey>,
    pages: PageTextures,
    server: Gd<RenderingServer>,
}

impl Renderer for Canvas {
    fn clear(&mut self) {
        self.root = new_item(&mut self.server, self.layer_item);
        self.set_up_root();
        self.sector_items.clear();
        self.rows.clear();
        self.sector_rows.clear();
        self.changed_rows.clear();
        self.pages = PageTextures::default();
    }

    fn draw(&mut self, mut picture: SectorPicture, pages: &Pages) {
        // But for the few that lie on top, the order of quads does not show: this one batches best.
        (picture.quads)
            .sort_unstable_by_key(|it| (it.ink.z_index, it.sort_y, it.is_on_top(), it.page));
        for quads in picture.quads.chunk_by(|a, b| a.page == b.page) {
            self.pages.add(quads[0].page, pages);
        }
        if self.y_sorted {
            self.file_in_rows(picture);
        } else {
            self.draw_sector(&picture);
        }
    }

    fn finish(&mut self, changed: &[PageId], pages: &Pages) {
        changed.iter().for_each(|&id| self.pages.update(id, pages));
        self.draw_rows();
    }
}

impl Canvas {
    pub fn new(layer_item: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        Self {
            root: new_item(&mut server, layer_item),
            listed: None,
            layer_item,
            material: Rid::Invalid,
            modulate: Color::WHITE,
            placing: Placing::default(),
            y_sorted: false,
            origin_fraction: DVec2::ZERO,
            light_mask: 1,
            sector_items: FxHashMap::default(),
            sector_rows: FxHashMap::default(),
            rows: FxHashMap::default(),
            changed_rows: FxHashSet::default(),
            pages: PageTextures::default(),
            server,
        }
    }

    /// Follows the layer. The outliner starts afresh whenever its grid or y-sorting changes.
    pub fn show(
        &mut self,
        layer: &Gd<TileMapLayer>,
        lattice: Lattice,
        material: Rid,
        placing: Placing,
    ) {
        (self.material, self.modulate) = (material, layer.get_self_modulate());
        self.placing = placing;
        self.y_sorted = layer.is_y_sort_enabled();
        self.set_up_root();
        let first_centre = lattice.centre(lattice.slot_of(IVec2::ZERO)).as_dvec2();
        self.origin_fraction = (first_centre / f64::from(QUARTERS)).fract();
        let mask = layer.get_light_mask();
        if std::mem::replace(&mut self.light_mask, mask) != mask {
            let of_sectors = self.sector_items.values().flatten().map(|(_, item)| item);
            for item in of_sectors.chain(self.rows.values().map(|row| &row.item)) {
                self.server.canvas_item_set_light_mask(item.rid(), mask);
            }
        }
    }

    pub fn set_material(&mut self, material: Rid) {
        self.material = material;
        self.server
            .canvas_item_set_material(self.root.rid(), material);
    }

    /// Moves a shadow.
    pub fn set_shift(&mut self, shift: DVec2) {
        if self.placing.shadow_shift.replace(shift) != Some(shift) {
            self.set_up_root();
        }
    }

    pub fn hide(&mut self) {
        self.server.canvas_item_set_visible(self.root.rid(), false);
    }

    /// Puts the lines after tiles that Godot has just redrawn.
    ///
    /// Under a y-sorted parent, a layer's items are gathered before they are sorted by draw index,
    /// so for one frame the newest would hide the lines of their row.
    pub fn raise(&mut self) {
        if self.y_sorted {
            (self.server).canvas_item_set_parent(self.root.rid(), self.layer_item);
        }
    }

    fn set_up_root(&mut self) {
        let (server, root) = (&mut self.server, self.root.rid());
        // The layer's tiles have the lowest indices, and its child nodes count from 0. The line lies
        // next to the tiles, on either side.
        let is_behind = self.placing.is_under && !self.y_sorted;
        let first = if is_behind { i32::MAX } else { i32::MIN } / 2;
        server.canvas_item_set_draw_index(root, first + self.placing.rank);
        server.canvas_item_set_draw_behind_parent(root, is_behind);
        server.canvas_item_set_sort_children_by_y(root, self.y_sorted);
        let shift = to_vector(self.placing.shadow_shift.unwrap_or_default());
        server.canvas_item_set_transform(root, Transform2D::IDENTITY.translated(shift));
        server.canvas_item_set_material(root, self.material);
        server.canvas_item_set_modulate(root, self.modulate);
        // The old listing must end first, or it would take the new one with it.
        self.listed = None;
        self.listed = (self.placing.shadow_shift).map(|_| ShadowItem::new(root));
        server.canvas_item_set_visible(root, self.modulate.a > 0.0 && self.placing.shows);
    }

    fn draw_sector(&mut self, picture: &SectorPicture) {
        let mut spare = self
            .sector_items
            .remove(&picture.sector)
            .unwrap_or_default();
        let origin = picture.corner.as_dvec2() + self.origin_fraction;
        for quads in picture
            .quads
            .chunk_by(|a, b| a.ink.z_index == b.ink.z_index)
        {
            let z_index = quads[0].ink.z_index;
            let item = match spare.iter().position(|&(z, _)| z == z_index) {
                Some(index) => spare.swap_remove(index).1,
                None => self.add_item(origin, z_index),
            };
            self.server.canvas_item_clear(item.rid());
            self.record((item.rid(), origin), picture.corner, quads);
            self.sector_items
                .entry(picture.sector)
                .or_default()
                .push((z_index, item));
        }
    }

    fn file_in_rows(&mut self, picture: SectorPicture) {
        let SectorPicture {
            sector,
            corner,
            quads,
        } = picture;
        // A shadow is sorted with the tiles that cast it, wherever it falls.
        let shift = self.placing.shadow_shift.unwrap_or_default().y.ceil() as i64;
        let top = corner.y - i64::from(self.placing.is_under) - shift;
        let key_of = |quad: &Quad| RowKey {
            y: top * i64::from(QUARTERS) + i64::from(quad.sort_y),
            z_index: quad.ink.z_index,
        };
        let mut vacated = self.sector_rows.remove(&sector).unwrap_or_default();
        for quads in quads.chunk_by(|a, b| key_of(a) == key_of(b)) {
            let key = key_of(&quads[0]);
            vacated.retain(|&other| other != key);
            self.sector_rows.entry(sector).or_default().push(key);
            let mut row = self.rows.remove(&key).unwrap_or_else(|| Row {
                item: self.add_item(key.origin(), key.z_index),
                quads: FxHashMap::default(),
            });
            match row.quads.insert(corner, quads.to_vec()) {
                Some(old) if old == quads => {}
                Some(_) => _ = self.changed_rows.insert(key),
                None => self.record((row.item.rid(), key.origin()), corner, quads),
            }
            self.rows.insert(key, row);
        }
        for key in vacated {
            self.rows
                .entry(key)
                .and_modify(|row| drop(row.quads.remove(&corner)));
            self.changed_rows.insert(key);
        }
    }

    fn draw_rows(&mut self) {
        for key in std::mem::take(&mut self.changed_rows) {
            let Some(row) = self.rows.remove(&key).filter(|row| !row.quads.is_empty()) else {
                continue;
            };
            self.server.canvas_item_clear(row.item.rid());
            for (&corner, quads) in &row.quads {
                self.record((row.item.rid(), key.origin()), corner, quads);
            }
            self.rows.insert(key, row);
        }
    }

    /// Adds the quads of the sector at `corner` to an item that lies at `origin`.
    fn record(&mut self, (item, origin): (Rid, DVec2), corner: I64Vec2, quads: &[Quad]) {
        let mut in_item = corner.as_dvec2() - origin;
        if self.placing.is_anchored {
            let half = I64Vec2::splat(ANCHOR_SPAN / 2);
            let on_layer = ((corner + half).rem_euclid(2 * half) - half).as_dvec2();
            let shift = Transform2D::IDENTITY.translated(to_vector(in_item - on_layer));
            self.server.canvas_item_add_set_transform(item, shift);
            in_item = on_layer;
        }
        let has_colors = self.placing.shadow_shift.is_none();
        record(
            &mut self.server,
            &self.pages,
            (item, in_item),
            quads,
            has_colors,
        );
    }

    fn add_item(&mut self, origin: DVec2, z_index: i32) -> OwnedRid {
        let server = &mut self.server;
        let item = new_item(server, self.root.rid());
        let z_index = z_index.clamp(
            RenderingServer::CANVAS_ITEM_Z_MIN,
            RenderingServer::CANVAS_ITEM_Z_MAX,
        );
        server.canvas_item_set_transform(
            item.rid(),
            Transform2D::IDENTITY.translated(to_vector(origin)),
        );
        server.canvas_item_set_z_index(item.rid(), z_index);
        server.canvas_item_set_light_mask(item.rid(), self.light_mask);
        server.canvas_item_set_use_parent_material(item.rid(), true);
        item
    }
}

impl RowKey {
    fn origin(self) -> DVec2 {
        DVec2::new(0.0, self.y as f64 / f64::from(QUARTERS))
    }
}

fn new_item(server: &mut Gd<RenderingServer>, parent: Rid) -> OwnedRid {
    let item = OwnedRid::new(server.canvas_item_create());
    server.canvas_item_set_parent(item.rid(), parent);
    // It never moves within the layer, and interpolated it would glide in from the origin.
    server.canvas_item_set_interpolated(item.rid(), false);
    item
}

/// Adds `quads` to an item in which their sector's corner lies at `corner`.
fn record(
    server: &mut Gd<RenderingServer>,
    pages: &PageTextures,
    (item, corner): (Rid, DVec2),
    quads: &[Quad],
    has_colors: bool,
) {
    let mut current = Slice::ALWAYS;
    let mut enter = |server: &mut Gd<RenderingServer>, slice: Slice| {
        if std::mem::replace(&mut current, slice) != slice {
            server.canvas_item_add_animation_slice(
                item,
                slice.period.into(),
                slice.begin.into(),
                slice.end.into(),
            );
        }
    };
    for quad in quads {
        let Some(page) = pages.rid(quad.page) else {
            continue;
        };
        let [x, y, width, height] = quad.destination(corner);
        let [u, v, source_width, source_height] = quad.source();
        let [r, g, b, a] = quad.ink.color.filter(|_| has_colors).unwrap_or([1.0; 4]);
        enter(server, quad.slice);
        server
            .canvas_item_add_texture_rect_region_ex(
                item,
                Rect2::from_components(x, y, width, height),
                page,
                Rect2::from_components(u, v, source_width, source_height),
            )
            .modulate(Color::from_rgba(r, g, b, a))
            .clip_uv(false)
            .done();
    }
    enter(server, Slice::ALWAYS);
}
