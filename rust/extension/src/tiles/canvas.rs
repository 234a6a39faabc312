//! The canvas items and textures that show a layer's quads.

use glam::{DVec2, I64Vec2, IVec2};
use godot::classes::image::Format;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use keyline_core::tiles::{Map, Outliner, Page, QUARTERS, Quad, SectorPicture, Slice};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::rid::OwnedRid;

/// The quads that a y-sorted layer draws at one height and z-index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RowKey {
    /// In quarter pixels.
    y: i64,
    z_index: i32,
}

/// Like Godot's, a row spans the whole map: every item is sorted in every frame.
struct Row {
    item: OwnedRid,
    /// By the corner of the sector that they come from.
    quads: FxHashMap<I64Vec2, Vec<Quad>>,
}

/// Items are grouped as the layer's own are: by sector and z-index, or by row when y-sorted.
pub struct Canvas {
    /// The parent of all items. It is freed first, which spares Godot a search for each of them.
    root: OwnedRid,
    layer_item: Rid,
    y_sorted: bool,
    /// Where in a pixel the layer's own items lie, so that transform snapping moves ours alike.
    origin_fraction: DVec2,
    light_mask: i32,
    sector_items: FxHashMap<IVec2, Vec<(i32, OwnedRid)>>,
    sector_rows: FxHashMap<IVec2, Vec<RowKey>>,
    rows: FxHashMap<RowKey, Row>,
    changed_rows: FxHashSet<RowKey>,
    pages: Vec<Option<OwnedRid>>,
    server: Gd<RenderingServer>,
}

impl Canvas {
    pub fn new(layer_item: Rid, y_sorted: bool, tile_size: IVec2) -> Self {
        let mut server = RenderingServer::singleton();
        let root = new_item(&mut server, layer_item);
        // The layer's tiles have the lowest indices, and its child nodes count from 0.
        server.canvas_item_set_draw_index(root.rid(), -1);
        server.canvas_item_set_sort_children_by_y(root.rid(), y_sorted);
        Self {
            root,
            layer_item,
            y_sorted,
            origin_fraction: (tile_size % 2).as_dvec2() / 2.0,
            light_mask: 1,
            sector_items: FxHashMap::default(),
            sector_rows: FxHashMap::default(),
            rows: FxHashMap::default(),
            changed_rows: FxHashSet::default(),
            pages: Vec::new(),
            server,
        }
    }

    /// The item whose material, modulation and visibility all quads take.
    pub fn root(&self) -> Rid {
        self.root.rid()
    }

    pub fn set_light_mask(&mut self, mask: i32) {
        if std::mem::replace(&mut self.light_mask, mask) != mask {
            let of_sectors = self.sector_items.values().flatten().map(|(_, item)| item);
            for item in of_sectors.chain(self.rows.values().map(|row| &row.item)) {
                self.server.canvas_item_set_light_mask(item.rid(), mask);
            }
        }
    }

    /// Puts the lines after tiles that Godot has just redrawn.
    ///
    /// Under a y-sorted parent, a layer's items are gathered before they are sorted by draw index,
    /// so for one frame the newest would hide the lines of their row.
    pub fn raise(&mut self) {
        if self.y_sorted {
            self.server
                .canvas_item_set_parent(self.root.rid(), self.layer_item);
        }
    }

    /// Redraws the sectors that `outliner` has marked. [`Self::finish`] must follow.
    pub fn show(&mut self, outliner: &mut Outliner, map: &Map) {
        while outliner.is_dirty() {
            let pictures = outliner.redraw(map);
            self.add_pages(outliner);
            for mut picture in pictures {
                // Quads never overlap, so any order will do: this one batches best.
                picture
                    .quads
                    .sort_unstable_by_key(|quad| (quad.ink.z_index, quad.sort_y, quad.page));
                if self.y_sorted {
                    self.file_in_rows(picture);
                } else {
                    self.draw_sector(&picture);
                }
            }
        }
    }

    /// Does what is best done once after many calls of [`Self::show`].
    pub fn finish(&mut self, outliner: &mut Outliner) {
        for (texture, page) in self.pages.iter_mut().zip(outliner.pages()) {
            texture.take_if(|_| page.is_none());
        }
        for index in outliner.take_changed_pages() {
            if let (Some(texture), Some(page)) = (&self.pages[index], &outliner.pages()[index]) {
                self.server
                    .texture_2d_update(texture.rid(), image_of(page).as_ref(), 0);
            }
        }
        self.draw_rows();
    }

    /// Gives each new page a texture for quads to name. A page's size goes with its index.
    fn add_pages(&mut self, outliner: &Outliner) {
        self.pages.resize_with(outliner.pages().len(), || None);
        for (texture, page) in self.pages.iter_mut().zip(outliner.pages()) {
            if let (None, Some(page)) = (&texture, page) {
                *texture = Some(OwnedRid::new(
                    self.server.texture_2d_create(image_of(page).as_ref()),
                ));
            }
        }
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
            record(
                &mut self.server,
                &self.pages,
                item.rid(),
                -self.origin_fraction,
                quads,
            );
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
        let key_of = |quad: &Quad| RowKey {
            y: corner.y * i64::from(QUARTERS) + i64::from(quad.sort_y),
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
            if row.quads.insert(corner, quads.to_vec()).as_deref() != Some(quads) {
                self.changed_rows.insert(key);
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
            for (corner, quads) in &row.quads {
                record(
                    &mut self.server,
                    &self.pages,
                    row.item.rid(),
                    corner.as_dvec2() - key.origin(),
                    quads,
                );
            }
            self.rows.insert(key, row);
        }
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

pub fn new_item(server: &mut Gd<RenderingServer>, parent: Rid) -> OwnedRid {
    let item = OwnedRid::new(server.canvas_item_create());
    server.canvas_item_set_parent(item.rid(), parent);
    // It never moves within the layer, and interpolated it would glide in from the origin.
    server.canvas_item_set_interpolated(item.rid(), false);
    item
}

/// Adds `quads` to an item in which their sector's corner lies at `corner`.
fn record(
    server: &mut Gd<RenderingServer>,
    pages: &[Option<OwnedRid>],
    item: Rid,
    corner: DVec2,
    quads: &[Quad],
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
        let Some(page) = &pages[usize::from(quad.page)] else {
            continue;
        };
        let [x, y, width, height] = quad.destination(corner);
        let [u, v, source_width, source_height] = quad.source();
        let [r, g, b, a] = quad.ink.color.unwrap_or([1.0; 4]);
        enter(server, quad.slice);
        server
            .canvas_item_add_texture_rect_region_ex(
                item,
                Rect2::from_components(x, y, width, height),
                page.rid(),
                Rect2::from_components(u, v, source_width, source_height),
            )
            .modulate(Color::from_rgba(r, g, b, a))
            .clip_uv(false)
            .done();
    }
    enter(server, Slice::ALWAYS);
}

fn image_of(page: &Page) -> Option<Gd<Image>> {
    let bytes = PackedByteArray::from(page.bytes());
    Image::create_from_data(page.size(), page.size(), false, Format::RG8, &bytes)
}

pub fn to_vector(vector: DVec2) -> Vector2 {
    Vector2::new(vector.x as f32, vector.y as f32)
}
