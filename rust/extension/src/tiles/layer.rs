//! The `OutlineTileMapLayer` class.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use glam::IVec2;
use godot::classes::notify::CanvasItemNotification;
use godot::classes::{Engine, ITileMapLayer, TileMapLayer};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use keyline_core::style::{Corners, Placement, Style};
use keyline_core::tiles::{MAX_WIDTH, Role, SideCodes, Stacking};

use super::appearance::Appearance;
use super::chunk_signals::ChunkSignals;
use super::convert::{to_area, to_glam, to_godot};
use super::edit_hook::advice_if_swallowed;
use super::links::layer_list::LayerList;
use super::links::spare::SpareLinks;
use super::links::stacking::{Outlined, stacking_of};
use super::pending_changes::PendingChanges;
use super::problems::Problems;
use super::read::tile_rules::data_layer_names;
use super::regions::RegionList;
use super::rules::{Grouping, Rules, Shape};
use super::session::Session;
use super::settings::Settings;
use super::side_query::read_codes;
use crate::engine::connection::Connection;
use crate::engine::property::{assign, choose, clamp, relist};
use crate::style::{OutlineStyle, StyleSlot, rgba, spare_of};

const MAX_CHUNK_SIZE: i64 = 256;
const MAX_HOLE_SIZE: i64 = 4096;
/// The properties that name a custom data layer, and the type that it must have.
const DATA_LAYERS: [(&str, Option<VariantType>); 3] = [
    ("group_data_layer", None),
    ("color_data_layer", Some(VariantType::COLOR)),
    ("exclude_data_layer", Some(VariantType::BOOL)),
];

/// A TileMapLayer that draws an outline around its tiles.
///
/// The line follows the art's alpha, or the cells' own shape, across neighbouring tiles and on any
/// grid. It is sorted, lit and modulated like the tiles, follows every edit, and leaves your
/// materials alone. To use it, change the type of a TileMapLayer to this class.
///
/// ```gdscript
/// var ground: OutlineTileMapLayer = $Ground
/// ground.outline_color = Color.GOLD
/// ground.outline_width = 2.0
/// ground.outline_placement = OutlineTileMapLayer.PLACEMENT_OUTSIDE
/// ground.erase_cell(Vector2i(3, 4))  # The line closes around the hole.
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = TileMapLayer)]
pub struct OutlineTileMapLayer {
    /// Whether the line is drawn. Side codes and `chunk_changed` work either way.
    #[export_group(name = "Outline", prefix = "outline_")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    outline_enabled: bool,

    /// Whether the line follows the art's alpha or the cells' own shape.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Cell,Silhouette")]
    #[init(val = Self::SHAPE_SILHOUETTE)]
    outline_shape: i32,

    /// A look to share with other nodes, with glow, fill, dashes and more. It takes the place of
    /// this node's own colour, width, placement, corners and smoothing, which keep their values.
    #[export]
    #[var(set)]
    outline_style: Option<Gd<OutlineStyle>>,
    #[var(get = _get_spare_style, set = _set_spare_style, usage_flags = [STORAGE, INTERNAL])]
    _spare_style: PhantomVar<VarArray>,

    /// Fades this layer's line, glow and fill, and its regions. A shared style is left alone.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_opacity: f32,

    /// Multiplies this layer's line, glow and fill, with or without a style: a team's colour on a shared
    /// style.
    #[export]
    #[var(set)]
    #[init(val = Color::WHITE)]
    outline_modulate: Color,

    /// The colour of the line, for tiles that have none of their own in `color_data_layer`.
    #[export]
    #[var(set)]
    #[init(val = Color::BLACK)]
    outline_color: Color,

    /// The width of the line in the layer's pixels, up to 32. Zoomed out, the line is kept at
    /// least one screen pixel wide. Without `outline_smooth`, a width under 1 draws nothing.
    #[export(range = (0.0, 32.0, 0.05, suffix = "px"))]
    #[var(set)]
    #[init(val = 1.0)]
    outline_width: f32,

    /// The side of the edge that the line lies on.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Inside,Outside,Centered")]
    outline_placement: i32,

    /// The shape of the line's corners.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Round,Square,Diamond")]
    outline_corners: i32,

    /// Anti-aliases the line. Use it for high-resolution art, and leave it off for pixel art.
    #[export]
    #[var(set)]
    outline_smooth: bool,

    /// Draws the line at its full colour, whatever the 2D lights and CanvasModulate.
    #[export]
    #[var(set)]
    outline_unshaded: bool,

    /// The least alpha at which a pixel is part of the silhouette.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.5)]
    alpha_threshold: f32,

    /// Holes in the shape that have fewer pixels than this get no line. One that is over 64 pixels
    /// long always gets one.
    #[export(range = (0.0, 256.0, 1.0, or_greater, suffix = "px"))]
    #[var(set)]
    min_hole_size: i64,

    /// Where lines also fall between solid cells.
    #[export_group(name = "Outline Tiles")]
    #[export]
    #[var(set, hint = ENUM, hint_string = "None,Terrain,Source,Custom Data,Tile")]
    outline_grouping: i32,

    /// The TileSet custom data layer, of any type, that `GROUP_CUSTOM_DATA` compares.
    #[export]
    #[var(set)]
    group_data_layer: GString,

    /// A TileSet custom data layer of type Color that gives tiles a line colour of their own.
    /// Opaque black, which unpainted tiles have, stands for `outline_color`. A tile whose colour is
    /// fully transparent stays solid but gets no line.
    #[export]
    #[var(set)]
    color_data_layer: GString,

    /// A TileSet custom data layer of type bool. Tiles for which it is on, such as grass or
    /// torches, are treated as empty cells.
    #[export]
    #[var(set)]
    exclude_data_layer: GString,

    #[var(get = _get_spare_links, set = _set_spare_links, usage_flags = [STORAGE, INTERNAL])]
    _spare_links: PhantomVar<VarArray>,

    /// Other layers on the same grid whose cells count as solid neighbours. They may be set apart
    /// by whole cells. Layers that link to each other share one outline. A plain TileMapLayer
    /// reports no edits, so it is polled; make it an OutlineTileMapLayer with `outline_enabled`
    /// off to save that work.
    #[export_group(name = "Outline Neighbors")]
    #[var(get, set, hint = TYPE_STRING, hint_string = "24/34:TileMapLayer", usage_flags = [STORAGE, EDITOR])]
    linked_layers: LayerList,

    /// A rectangle of cells. Everything beyond it counts as solid, so no line runs along the edge
    /// of the map. A rectangle with no area turns this off.
    #[export]
    #[var(set)]
    map_bounds: Rect2i,

    /// The side, in cells, of the chunks of `get_chunk_sides` and `chunk_changed`; up to 256. It
    /// has no effect on the line.
    #[export(range = (1.0, 256.0, 1.0, suffix = "cells"))]
    #[var(set)]
    #[init(val = 16)]
    chunk_size: i64,

    slot: StyleSlot,
    spare_links: SpareLinks,
    regions: RegionList,
    /// The choices for each of `DATA_LAYERS`, as the inspector last heard.
    listed_layers: [Vec<String>; 3],
    /// These two are set while the layer is in the tree. Only the main thread touches the session.
    session: Option<Rc<RefCell<Session>>>,
    pending: Option<Arc<PendingChanges>>,
    /// Outlasts the session, so that re-entering the tree signals only real changes.
    codes: SideCodes,
    chunk_signals: ChunkSignals,
    /// Set while signals wait for the next frame.
    next_frame: Option<Connection>,
    /// The pending changes of the layers that link to this one.
    watchers: Vec<Weak<PendingChanges>>,
    /// The script that the layer had when `update_outline_cells` was last called.
    forwarder: Option<InstanceId>,
    /// Whether the script overrides `_update_cells` without doing that.
    swallows_edits: bool,
    /// Its z-index and y-sorting, as the layers that link to it last heard.
    stacking: Option<Stacking>,
    problems: Problems,
    base: Base<TileMapLayer>,
}

// Queries take `&mut self` too. Threads that bind an object exclusively wait for one another, but
// once two have shared it, gdext lets the first go on to a setter without waiting, and panics.
#[godot_api]
impl OutlineTileMapLayer {
    /// The line follows the cells' exposed sides, whatever the art.
    #[constant]
    const SHAPE_CELL: i32 = Shape::Cell as i32;
    /// The line follows the art's alpha.
    #[constant]
    const SHAPE_SILHOUETTE: i32 = Shape::Silhouette as i32;
    /// The line covers the edge of the shape.
    #[constant]
    const PLACEMENT_INSIDE: i32 = Placement::Inside as i32;
    /// The line surrounds the shape.
    #[constant]
    const PLACEMENT_OUTSIDE: i32 = Placement::Outside as i32;
    /// Half of the line lies on each side. Without smoothing, an odd pixel goes inside.
    #[constant]
    const PLACEMENT_CENTERED: i32 = Placement::Centered as i32;
    /// Rounded corners. At width 1, diagonal neighbours are not inked.
    #[constant]
    const CORNERS_ROUND: i32 = Corners::Round as i32;
    /// Square corners. At width 1, diagonal neighbours are inked.
    #[constant]
    const CORNERS_SQUARE: i32 = Corners::Square as i32;
    /// Corners cut at 45 degrees.
    #[constant]
    const CORNERS_DIAMOND: i32 = Corners::Diamond as i32;
    /// All solid cells form one shape.
    #[constant]
    const GROUP_NONE: i32 = Grouping::None as i32;
    /// Lines also fall between tiles of different terrains.
    #[constant]
    const GROUP_TERRAIN: i32 = Grouping::Terrain as i32;
    /// Lines also fall between tiles from different TileSet sources.
    #[constant]
    const GROUP_SOURCE: i32 = Grouping::Source as i32;
    /// Lines also fall between tiles with different values in `group_data_layer`.
    #[constant]
    const GROUP_CUSTOM_DATA: i32 = Grouping::CustomData as i32;
    /// Lines also fall wherever different tiles meet. A flipped or turned tile is still the same.
    #[constant]
    const GROUP_TILE: i32 = Grouping::Tile as i32;

    /// Emitted once for each chunk whose side codes changed, also through a neighbouring chunk or
    /// a linked layer. It comes after each batch of edits, before the frame is drawn.
    #[signal]
    fn chunk_changed(chunk: Vector2i);

    /// The side code of a cell, or 0 if it is empty. It is right at once after an edit.
    ///
    /// With T, R, B and L for exposed sides: 0 none, 1 T, 2 R, 3 B, 4 L, 5 TR, 6 RB, 7 BL, 8 TL,
    /// 9 TRB, 10 RBL, 11 TBL, 12 TRL, 13 TB, 14 RL, 15 TRBL. Sides lie along the map's x and y.
    #[func]
    fn get_sides(&mut self, cell: Vector2i) -> i32 {
        read_codes(&self.layer(), &self.settings(), to_glam(cell), IVec2::ONE)[0].into()
    }

    /// The side codes of a chunk, at index `x + y * chunk_size`. The chunk of a cell is its
    /// coordinates divided by `chunk_size`, rounded down.
    #[func]
    fn get_chunk_sides(&mut self, chunk: Vector2i) -> PackedInt32Array {
        let size = IVec2::splat(self.chunk_size as i32);
        let codes = read_codes(
            &self.layer(),
            &self.settings(),
            to_glam(chunk).saturating_mul(size),
            size,
        );
        codes.into_iter().map(i32::from).collect()
    }

    /// Outlines and fills a set of cells in a style of their own, such as a movement range or a
    /// realm. It follows the cells' shape, needs no tiles, and shows with `outline_enabled` off too.
    ///
    /// `id` is any name or number. Setting it again replaces that region, and a new one lies over
    /// the others. With a `style` of `null` it takes the layer's look. Regions are not saved.
    ///
    /// ```gdscript
    /// ground.set_region("reach", ground.get_surrounding_cells(unit_cell), reach_style)
    /// ```
    #[func]
    fn set_region(&mut self, id: Variant, cells: AnyArray, style: Option<Gd<OutlineStyle>>) {
        self.regions.set(id, &cells, style);
        self.queue_update();
    }

    /// Removes the region that [method set_region] made with this `id`, if there is one.
    #[func]
    fn clear_region(&mut self, id: Variant) {
        self.regions.clear(&id);
        self.queue_update();
    }

    /// Whether the line has work left: edits to catch up with, or parts near the view to prepare.
    /// What is in view is always drawn in time, so only a loading screen has reason to wait for it.
    #[func]
    fn is_outline_busy(&mut self) -> bool {
        self.pending.as_ref().is_some_and(|it| it.is_busy())
    }

    /// Tells the outline that cells have changed. Only a script that overrides `_update_cells`
    /// needs this, since that hides edits from the layer:
    ///
    /// ```gdscript
    /// func _update_cells(coords: Array[Vector2i], forced_cleanup: bool) -> void:
    ///     update_outline_cells(coords)
    /// ```
    ///
    /// In a script that extends TileMapLayer, write `call("update_outline_cells", coords)`.
    #[func]
    fn update_outline_cells(&mut self, coords: AnyArray) {
        self.forwarder = self.script_id();
        self.add_cells(&coords);
    }

    /// Catches up with all that has happened, and tells the user of it.
    // Handlers may do anything to the layer, even free it, so it is never bound while they run.
    #[func(gd_self)]
    fn _update_outline(this: Gd<Self>) {
        let signal = Signal::from_object_signal(&this, "chunk_changed");
        for chunk in Self::catch_up(this.clone()).unwrap_or_default() {
            if this.is_instance_valid() {
                signal.emit(vslice![to_godot(chunk)]);
            }
        }
    }

    #[func]
    fn set_outline_enabled(&mut self, enabled: bool) {
        if assign(&mut self.outline_enabled, enabled) {
            self.queue_updates();
        }
    }

    #[func]
    fn set_outline_shape(&mut self, shape: i32) {
        let name = "OutlineTileMapLayer.outline_shape";
        if choose(&mut self.outline_shape, shape, Self::SHAPE_SILHOUETTE, name) {
            self.queue_update_and_relist();
        }
    }

    #[func]
    fn set_outline_style(&mut self, style: Option<Gd<OutlineStyle>>) {
        if assign(&mut self.outline_style, style) {
            self.slot.set(self.outline_style.as_ref());
            self.queue_update_and_relist();
        }
    }

    #[func]
    fn _get_spare_style(&self) -> VarArray {
        spare_of(self.outline_style.as_ref())
    }

    #[func]
    fn _set_spare_style(&mut self, spare: VarArray) {
        let node = self.to_gd();
        if let Some(style) = self.slot.recover(&node, &spare) {
            self.set_outline_style(style);
        }
    }

    #[func]
    fn set_outline_opacity(&mut self, opacity: f32) {
        if clamp(&mut self.outline_opacity, opacity, 0.0..=1.0) {
            self.queue_update();
        }
    }

    #[func]
    fn set_outline_modulate(&mut self, color: Color) {
        if assign(&mut self.outline_modulate, color) {
            self.queue_update();
        }
    }

    #[func]
    fn set_min_hole_size(&mut self, pixels: i64) {
        if clamp(&mut self.min_hole_size, pixels, 0..=MAX_HOLE_SIZE) {
            self.queue_update();
        }
    }

    #[func]
    fn set_outline_color(&mut self, color: Color) {
        if assign(&mut self.outline_color, color) {
            self.queue_own("OutlineTileMapLayer.outline_color");
        }
    }

    #[func]
    fn set_outline_width(&mut self, width: f32) {
        if clamp(&mut self.outline_width, width, 0.0..=MAX_WIDTH) {
            self.queue_own("OutlineTileMapLayer.outline_width");
        }
    }

    #[func]
    fn set_outline_placement(&mut self, placement: i32) {
        let name = "OutlineTileMapLayer.outline_placement";
        if choose(
            &mut self.outline_placement,
            placement,
            Self::PLACEMENT_CENTERED,
            name,
        ) {
            self.queue_own("OutlineTileMapLayer.outline_placement");
        }
    }

    #[func]
    fn set_outline_corners(&mut self, corners: i32) {
        let name = "OutlineTileMapLayer.outline_corners";
        if choose(
            &mut self.outline_corners,
            corners,
            Self::CORNERS_DIAMOND,
            name,
        ) {
            self.queue_own("OutlineTileMapLayer.outline_corners");
        }
    }

    #[func]
    fn set_outline_smooth(&mut self, smooth: bool) {
        if assign(&mut self.outline_smooth, smooth) {
            self.queue_own("OutlineTileMapLayer.outline_smooth");
        }
    }

    #[func]
    fn set_outline_unshaded(&mut self, unshaded: bool) {
        if assign(&mut self.outline_unshaded, unshaded) {
            self.queue_update();
        }
    }

    #[func]
    fn set_alpha_threshold(&mut self, threshold: f32) {
        if clamp(&mut self.alpha_threshold, threshold, 0.0..=1.0) {
            self.queue_update();
        }
    }

    #[func]
    fn set_outline_grouping(&mut self, grouping: i32) {
        let name = "OutlineTileMapLayer.outline_grouping";
        if choose(&mut self.outline_grouping, grouping, Self::GROUP_TILE, name) {
            self.queue_update_and_relist();
        }
    }

    #[func]
    fn set_group_data_layer(&mut self, name: GString) {
        if assign(&mut self.group_data_layer, name) {
            self.queue_update();
        }
    }

    #[func]
    fn set_color_data_layer(&mut self, name: GString) {
        if assign(&mut self.color_data_layer, name) {
            self.queue_update();
        }
    }

    #[func]
    fn set_exclude_data_layer(&mut self, name: GString) {
        if assign(&mut self.exclude_data_layer, name) {
            self.queue_update();
        }
    }

    #[func]
    fn set_map_bounds(&mut self, bounds: Rect2i) {
        if assign(&mut self.map_bounds, bounds) {
            self.queue_update();
        }
    }

    #[func]
    fn set_chunk_size(&mut self, size: i64) {
        if clamp(&mut self.chunk_size, size, 1..=MAX_CHUNK_SIZE) {
            self.queue_update();
        }
    }

    #[func]
    fn get_linked_layers(&self) -> LayerList {
        self.recover_links();
        // The caller may be about to append to the array, and nothing would tell of that.
        self.queue_updates();
        self.linked_layers.clone()
    }

    #[func]
    fn set_linked_layers(&mut self, layers: LayerList) {
        self.spare_links.discard();
        self.linked_layers = layers.checked_copy();
        self.queue_updates();
    }

    #[func]
    fn _get_spare_links(&self) -> VarArray {
        (self.spare_links).get(&self.layer().upcast(), &self.linked_layers)
    }

    #[func]
    fn _set_spare_links(&mut self, paths: VarArray) {
        self.spare_links.set(&self.layer(), &paths);
    }
}

#[godot_dyn]
impl Outlined for OutlineTileMapLayer {
    fn add_watcher(&mut self, watcher: &Arc<PendingChanges>) -> bool {
        (self.watchers).retain(|it| it.strong_count() > 0 && it.as_ptr() != Arc::as_ptr(watcher));
        self.watchers.push(Arc::downgrade(watcher));
        !self.swallows_edits
    }

    fn shares_outline_with(&mut self, other: InstanceId) -> bool {
        self.outline_enabled
            && self.base().is_visible_in_tree()
            && self.linked_layers.contains(other)
    }
}

#[godot_api]
impl ITileMapLayer for OutlineTileMapLayer {
    fn update_cells(&mut self, coords: Array<Vector2i>, _forced_cleanup: bool) {
        self.add_cells(&coords);
    }

    fn on_notification(&mut self, what: CanvasItemNotification) {
        use CanvasItemNotification as Notification;
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED
                if self.base().is_inside_tree() =>
            {
                self.recover_links();
                let pending = PendingChanges::new(Some(self.base().instance_id()));
                self.session = Some(Session::start(self.layer(), &pending));
                self.pending = Some(pending);
                self.queue_updates();
            }
            Notification::EXIT_TREE => {
                (self.session, self.pending, self.next_frame) = (None, None, None);
                self.queue_updates();
            }
            Notification::VISIBILITY_CHANGED => self.queue_updates(),
            Notification::TRANSFORM_CHANGED
                if !self.watchers.is_empty() || !self.linked_layers.is_empty() =>
            {
                self.queue_updates();
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.slot.validate(&self.base(), property);
        self.spare_links.validate(&self.base(), property);
        let name = property.property_name.to_string();
        if let Some(&(_, kind)) = DATA_LAYERS.iter().find(|(listed, _)| *listed == name) {
            let names = data_layer_names(self.base().get_tile_set(), kind);
            property.hint_info = PropertyHintInfo {
                hint: PropertyHint::ENUM_SUGGESTION,
                hint_string: (&names.join(",")).into(),
            };
        }
        let irrelevant = match name.as_str() {
            "outline_color" | "outline_width" | "outline_placement" | "outline_corners"
            | "outline_smooth" => self.outline_style.is_some(),
            "alpha_threshold" => self.outline_shape == Self::SHAPE_CELL,
            "group_data_layer" => self.outline_grouping != Self::GROUP_CUSTOM_DATA,
            _ => false,
        };
        if irrelevant {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.problems.messages().map(GString::from).collect()
    }
}

impl OutlineTileMapLayer {
    /// Returns the chunks to signal. Reading a texture or logging may run a script, so the layer is
    /// bound only in between.
    fn catch_up(mut this: Gd<Self>) -> Option<Vec<IVec2>> {
        let mut layer = this.clone().upcast::<TileMapLayer>();
        let session = this.bind_mut().session.clone()?;
        let mut session = session.try_borrow_mut().ok()?;
        let mut bound = this.bind_mut();
        let (settings, forwards) = (bound.settings(), bound.forwarder == bound.script_id());
        let mut codes = std::mem::take(&mut bound.codes);
        let mut problems = std::mem::take(&mut bound.problems);
        drop(bound);

        let advice = (!forwards).then(|| advice_if_swallowed(&layer)).flatten();
        let swallows = advice.is_some();
        let stacking = stacking_of(&layer, Role::Own, &layer);
        let mut report = session.update(&settings, !swallows, &mut codes)?;
        report.problems.extend(advice);
        let problems_changed = problems.set(report.problems, &layer.clone().upcast());
        drop(session);

        let mut bound = this.is_instance_valid().then(|| this.bind_mut())?;
        (bound.codes, bound.problems) = (codes, problems);
        let has_moved = (bound.stacking.replace(stacking)).is_some_and(|old| old != stacking);
        if assign(&mut bound.swallows_edits, swallows) || has_moved {
            bound.queue_updates();
        }
        if Engine::singleton().is_editor_hint() {
            let names = DATA_LAYERS.map(|(_, kind)| data_layer_names(layer.get_tile_set(), kind));
            if assign(&mut bound.listed_layers, names) {
                relist(&mut layer);
            }
        }
        let chunks = bound.chunk_signals.take_round(report.changed_chunks);
        let holder = (bound.pending.as_ref()).filter(|_| bound.chunk_signals.is_holding());
        bound.next_frame = holder.map(|it| it.update_on(&layer.get_tree(), "process_frame"));
        drop(bound);
        if problems_changed {
            layer.update_configuration_warnings();
        }
        Some(chunks)
    }

    fn layer(&self) -> Gd<TileMapLayer> {
        self.base().clone()
    }

    fn script_id(&self) -> Option<InstanceId> {
        self.base().get_script().map(|script| script.instance_id())
    }

    fn recover_links(&self) {
        self.spare_links.recover(&self.base(), &self.linked_layers);
    }

    fn settings(&self) -> Settings {
        const CHECKED: &str = "setters refuse other values";
        self.recover_links();
        let own = Style {
            color: rgba(self.outline_color),
            width: self.outline_width,
            placement: Placement::from_constant(self.outline_placement).expect(CHECKED),
            corners: Corners::from_constant(self.outline_corners).expect(CHECKED),
            smooth: self.outline_smooth,
            opacity: self.outline_opacity,
            modulate: rgba(self.outline_modulate),
            ..Style::default()
        };
        let source = self.slot.source(own);
        Settings {
            enabled: self.outline_enabled,
            rules: Rules {
                shape: Shape::from_constant(self.outline_shape).expect(CHECKED),
                grouping: Grouping::from_constant(self.outline_grouping).expect(CHECKED),
                color_layer: self.color_data_layer.clone(),
                group_layer: self.group_data_layer.clone(),
                exclude_layer: self.exclude_data_layer.clone(),
                reads_colors: false,
            },
            appearance: Appearance {
                look: source.resolve(),
                resource: source.resource(),
                alpha_threshold: self.alpha_threshold,
                unshaded: self.outline_unshaded,
                min_hole_size: self.min_hole_size as u16,
            },
            source,
            style: self.outline_style.clone(),
            regions: self.regions.clone(),
            linked_layers: self.linked_layers.clone(),
            bounds: Some(to_area(self.map_bounds)).filter(|bounds| !bounds.is_empty()),
            chunk_size: self.chunk_size as i32,
        }
    }

    /// This layer's pending changes, and those of the layers that link to it.
    fn all_pending(&self) -> impl Iterator<Item = Arc<PendingChanges>> {
        let watchers = self.watchers.iter().filter_map(Weak::upgrade);
        self.pending.iter().cloned().chain(watchers)
    }

    fn add_cells(&self, cells: &AnyArray) {
        let id = self.base().instance_id();
        self.all_pending().for_each(|it| it.add_cells(id, cells));
    }

    fn queue_update(&self) {
        self.pending.iter().for_each(|it| it.queue_update());
    }

    /// For a property that a style replaces.
    fn queue_own(&mut self, property: &str) {
        self.queue_update();
        if self.pending.is_some() {
            self.slot.note_change(property);
        }
    }

    /// Also of the layers that link to this one.
    fn queue_updates(&self) {
        self.all_pending().for_each(|it| it.queue_update());
    }

    fn queue_update_and_relist(&self) {
        self.queue_update();
        if self.pending.is_some() {
            relist(&mut self.layer());
        }
    }
}
