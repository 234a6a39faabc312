//! The `WireframeOverlay3D` class: its properties, and the life of its [`Link`].

use godot::classes::notify::NodeNotification;
use godot::classes::{GeometryInstance3D, GridMap};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::style::{Unit, bounded};

use super::cache::Conversion;
use super::link::Link;
use super::passes::{Appearance, Plan, Style};
use super::reveal::Reveal;
use super::unwrap_metadata::edges_from_constant;
use super::unwrapper::{DEFAULT_CREASE_ANGLE, WireframeUnwrapper};
use crate::engine::property::{assign, choose, clamp, relist};
use crate::scene3d::nodes::Instance;
use crate::scene3d::tree::at_or_under;

const MAX_WIDTH: f32 = 1024.0;
const MAX_DISTANCE: f32 = 1e6;
/// The greatest value that a half-float colour buffer holds.
const MAX_BRIGHTNESS: f32 = 65504.0;
const NO_MESH: &str = "There is no mesh to draw wires on. Make this node a child of a MeshInstance3D \
    that has a mesh, or of a model that contains one.";

/// Draws wires on its parent and on every mesh under it.
///
/// Add it to an imported model, or to any node with meshes below it. It follows skeletons, blend
/// shapes and swapped meshes, changes no mesh or material, and saves nothing but its properties.
/// It draws [MeshInstance3D], [MultiMeshInstance3D], [GridMap] and CSG nodes. Overlays add up, so
/// one can draw thin quads and another bold creases.
///
/// ```gdscript
/// var wires := WireframeOverlay3D.new()
/// wires.edges = WireframeOverlay3D.EDGES_QUADS
/// wires.wire_color = Color.CYAN
/// wires.wire_width = 2.0
/// $Model.add_child(wires)
/// ```
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct WireframeOverlay3D {
    /// Whether the wires are drawn. Turning them off keeps the unwrapped meshes, so turning them on
    /// again is quick.
    #[export]
    #[var(set = set_enabled)]
    #[init(val = true)]
    enabled: bool,

    /// What shows between the wires: one of the `STYLE_` constants.
    #[export(enum = (Overlay = 0, Solid = 1, SeeThrough = 2))]
    #[var(set = set_style)]
    style: i32,

    /// Which edges show: one of the `EDGES_` constants.
    #[export(enum = (All = 0, Quads = 1, Creases = 2))]
    #[var(set = set_edges)]
    edges: i32,

    /// With `EDGES_CREASES`, an edge shows where the surface turns by more than this many degrees.
    /// Each new value unwraps the meshes again.
    #[export(range = (0.0, 180.0, 0.1, degrees))]
    #[var(set = set_crease_angle)]
    #[init(val = DEFAULT_CREASE_ANGLE)]
    crease_angle: f32,

    /// How lines are drawn: one of the `METHOD_` constants.
    #[export(enum = (Auto = 0, Barycentric = 1, Ribbon = 2))]
    #[var(set = set_method)]
    method: i32,

    /// The full width of a line, in the unit that `width_unit` names.
    #[export_group(name = "Width")]
    #[export(range = (0.0, 16.0, 0.001, or_greater, exp))]
    #[var(set = set_wire_width)]
    #[init(val = 1.0)]
    wire_width: f32,

    /// The unit of `wire_width`: one of the `UNIT_` constants.
    #[export(enum = (Pixels = 0, World = 1, Screen = 2))]
    #[var(set = set_width_unit)]
    width_unit: i32,

    /// The colour of the wires.
    #[export_group(name = "Colors")]
    #[export]
    #[var(set = set_wire_color)]
    #[init(val = Color::WHITE)]
    wire_color: Color,

    /// With `STYLE_SOLID`, the colour of the faces. If it is translucent, the far side's wires show
    /// through.
    #[export]
    #[var(set = set_fill_color)]
    #[init(val = Color::from_rgb(0.2, 0.23, 0.3))]
    fill_color: Color,

    /// The colour of the wires on faces that are turned away, where the model is see-through.
    #[export]
    #[var(set = set_back_color)]
    #[init(val = Color::from_rgba(1.0, 1.0, 1.0, 0.25))]
    back_color: Color,

    /// The length of a dash in world units. Zero gives unbroken lines.
    #[export_group(name = "Dashes", prefix = "dash_")]
    #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m"))]
    #[var(set = set_dash_length)]
    dash_length: f32,

    /// The gap between dashes in world units.
    #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m"))]
    #[var(set = set_dash_gap)]
    #[init(val = 0.05)]
    dash_gap: f32,

    /// How much wires fade where they are so close together on screen that the model would turn
    /// solid. Creases never fade this way.
    #[export_group(name = "Fade")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set = set_density_fade)]
    #[init(val = 1.0)]
    density_fade: f32,

    /// The distance from the camera at which wires start to fade out.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[var(set = set_fade_begin)]
    fade_begin: f32,

    /// The distance from the camera at which wires are gone. Zero turns this fade off.
    #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
    #[var(set = set_fade_end)]
    fade_end: f32,

    /// Turns the model from wires to solid. Below 1, the far part of it along `reveal_direction` is
    /// wires alone, and the rest keeps its own materials under the wires, whatever `style` is.
    #[export_group(name = "Reveal")]
    #[export(range = (0.0, 1.0, 0.001))]
    #[var(set = set_reveal)]
    #[init(val = 1.0)]
    reveal: f32,

    /// The direction in the world in which the solid part grows with `reveal`. Zero counts as up.
    #[export]
    #[var(set = set_reveal_direction)]
    #[init(val = Vector3::UP)]
    reveal_direction: Vector3,

    link: Option<Link>,
    /// Its meshes, while it is out of the tree.
    unwrapped: Vec<Conversion>,
    base: Base<Node>,
}

#[godot_api]
impl INode for WireframeOverlay3D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE | NodeNotification::EXTENSION_RELOADED
                if self.base().is_inside_tree() =>
            {
                let (node, unwrapped) =
                    (self.to_gd().upcast(), std::mem::take(&mut self.unwrapped));
                self.link = Some(Link::new(&node, self.appearance(), unwrapped));
            }
            NodeNotification::EXIT_TREE => {
                self.unwrapped = self.link.take().map(Link::end).unwrap_or_default()
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if self.optional_properties().contains(&(&name, false)) {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = self.link.as_ref().map(Link::problems).unwrap_or_default();
        warnings.sort();
        warnings.dedup();
        let has_mesh = self.base().get_parent().is_some_and(|parent| {
            let meshes = at_or_under::<GeometryInstance3D>(&parent)
                .filter_map(|node| Instance::new(node).mesh());
            { meshes }.any(|mesh| mesh.get_surface_count() > 0)
                || at_or_under::<GridMap>(&parent).any(|grid| grid.get_mesh_library().is_some())
        });
        warnings
            .into_iter()
            .chain((!has_mesh).then(|| NO_MESH.into()))
            .collect()
    }
}

#[godot_api]
impl WireframeOverlay3D {
    /// Wires go over the model's own look.
    #[constant]
    const STYLE_OVERLAY: i32 = 0;
    /// The model is drawn as wires on a flat-shaded fill.
    #[constant]
    const STYLE_SOLID: i32 = 1;
    /// The model is drawn as wires alone, those on its far side too.
    #[constant]
    const STYLE_SEE_THROUGH: i32 = 2;

    /// Every edge of every triangle.
    #[constant]
    const EDGES_ALL: i32 = WireframeUnwrapper::EDGES_ALL;
    /// Hides the diagonals of quads and the cuts across flat polygons, as judged from their shape.
    #[constant]
    const EDGES_QUADS: i32 = WireframeUnwrapper::EDGES_QUADS;
    /// Only folds sharper than `crease_angle`, and borders.
    #[constant]
    const EDGES_CREASES: i32 = WireframeUnwrapper::EDGES_CREASES;

    /// Ribbons for creases, and barycentric lines for other edges.
    #[constant]
    const METHOD_AUTO: i32 = 0;
    /// Lines are painted on the triangles. This is the lighter method, but lines are half as wide
    /// on borders and silhouettes, and bold ones are notched.
    #[constant]
    const METHOD_BARYCENTRIC: i32 = 1;
    /// Each line is a strip of its own, with its full width everywhere and round joints.
    #[constant]
    const METHOD_RIBBON: i32 = 2;

    /// Lines are as wide on screen at any distance.
    #[constant]
    const UNIT_PIXELS: i32 = 0;
    /// Lines have a size in the world, and thin with distance.
    #[constant]
    const UNIT_WORLD: i32 = 1;
    /// Lines are measured in pixels of the project's base resolution, so they keep their share of the
    /// screen in a larger window.
    #[constant]
    const UNIT_SCREEN: i32 = 2;

    /// Emitted when the wires of a large mesh are ready. A mesh of over 50,000 triangles is unwrapped
    /// on another thread, and has no wires until then. With several, it comes after the last. It also
    /// comes when an overlay is turned on whose large mesh has been unwrapped already.
    #[signal]
    fn unwrapped();

    /// Unwraps the meshes again for the next frame. Call it after editing one straight on the
    /// [RenderingServer], which Godot does not report. Edits through nodes and resources need no call.
    #[func]
    fn refresh(&mut self) {
        if let Some(link) = &self.link {
            link.refresh(self.appearance());
        }
    }

    /// Sets `enabled`.
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.edit(|this| assign(&mut this.enabled, enabled));
    }

    /// Sets `style`.
    #[func]
    fn set_style(&mut self, style: i32) {
        self.edit(|this| {
            choose(
                &mut this.style,
                style,
                Self::STYLE_SEE_THROUGH,
                "WireframeOverlay3D.style",
            )
        });
    }

    /// Sets `edges`.
    #[func]
    fn set_edges(&mut self, edges: i32) {
        self.edit(|this| {
            choose(
                &mut this.edges,
                edges,
                Self::EDGES_CREASES,
                "WireframeOverlay3D.edges",
            )
        });
    }

    /// Sets `crease_angle`.
    #[func]
    fn set_crease_angle(&mut self, degrees: f32) {
        self.edit(|this| clamp(&mut this.crease_angle, degrees, 0.0..=180.0));
    }

    /// Sets `method`.
    #[func]
    fn set_method(&mut self, method: i32) {
        self.edit(|this| {
            choose(
                &mut this.method,
                method,
                Self::METHOD_RIBBON,
                "WireframeOverlay3D.method",
            )
        });
    }

    /// Sets `wire_width`.
    #[func]
    fn set_wire_width(&mut self, width: f32) {
        self.edit(|this| clamp(&mut this.wire_width, width, 0.0..=MAX_WIDTH));
    }

    /// Sets `width_unit`.
    #[func]
    fn set_width_unit(&mut self, unit: i32) {
        self.edit(|this| {
            choose(
                &mut this.width_unit,
                unit,
                Self::UNIT_SCREEN,
                "WireframeOverlay3D.width_unit",
            )
        });
    }

    /// Sets `wire_color`.
    #[func]
    fn set_wire_color(&mut self, color: Color) {
        self.edit(|this| assign(&mut this.wire_color, drawable(color)));
    }

    /// Sets `fill_color`.
    #[func]
    fn set_fill_color(&mut self, color: Color) {
        self.edit(|this| assign(&mut this.fill_color, drawable(color)));
    }

    /// Sets `back_color`.
    #[func]
    fn set_back_color(&mut self, color: Color) {
        self.edit(|this| assign(&mut this.back_color, drawable(color)));
    }

    /// Sets `dash_length`.
    #[func]
    fn set_dash_length(&mut self, length: f32) {
        self.edit(|this| clamp(&mut this.dash_length, length, 0.0..=MAX_DISTANCE));
    }

    /// Sets `dash_gap`.
    #[func]
    fn set_dash_gap(&mut self, length: f32) {
        self.edit(|this| clamp(&mut this.dash_gap, length, 0.0..=MAX_DISTANCE));
    }

    /// Sets `density_fade`.
    #[func]
    fn set_density_fade(&mut self, amount: f32) {
        self.edit(|this| clamp(&mut this.density_fade, amount, 0.0..=1.0));
    }

    /// Sets `fade_begin`.
    #[func]
    fn set_fade_begin(&mut self, distance: f32) {
        self.edit(|this| clamp(&mut this.fade_begin, distance, 0.0..=MAX_DISTANCE));
    }

    /// Sets `reveal`.
    #[func]
    fn set_reveal(&mut self, share: f32) {
        self.edit(|this| clamp(&mut this.reveal, share, 0.0..=1.0));
    }

    /// Sets `reveal_direction`.
    #[func]
    fn set_reveal_direction(&mut self, direction: Vector3) {
        self.edit(|this| assign(&mut this.reveal_direction, direction));
    }

    /// Sets `fade_end`.
    #[func]
    fn set_fade_end(&mut self, distance: f32) {
        self.edit(|this| clamp(&mut this.fade_end, distance, 0.0..=MAX_DISTANCE));
    }
}

impl WireframeOverlay3D {
    /// `edit` returns whether it changed anything.
    fn edit(&mut self, edit: impl FnOnce(&mut Self) -> bool) {
        let listed = self.optional_properties();
        if edit(self)
            && let Some(link) = &self.link
        {
            link.set(self.appearance());
        }
        if self.optional_properties() != listed {
            relist(&mut self.base_mut());
        }
    }

    /// `None` while it is off.
    fn appearance(&self) -> Option<Appearance> {
        let plan = self.plan();
        let is_solid = self.drawn_style() == Self::STYLE_SOLID;
        let has_far_side = plan.style == Style::SeeThrough;
        self.enabled.then_some(Appearance {
            plan,
            colors: [
                ("wire_color", self.wire_color),
                (
                    "fill_color",
                    if is_solid {
                        self.fill_color
                    } else {
                        Color::TRANSPARENT_BLACK
                    },
                ),
                (
                    "back_color",
                    if has_far_side {
                        self.back_color
                    } else {
                        self.wire_color
                    },
                ),
            ],
            numbers: [
                ("dash_length", self.dash_length),
                ("dash_gap", self.dash_gap),
                ("density_fade", self.density_fade),
                ("fade_begin", self.fade_begin),
                ("fade_end", self.fade_end),
            ],
            width: self.wire_width,
            width_unit: match self.width_unit {
                Self::UNIT_WORLD => Unit::World,
                Self::UNIT_SCREEN => Unit::Screen,
                _ => Unit::Pixels,
            },
            reveal: (self.reveal < 1.0).then(|| Reveal {
                share: self.reveal,
                direction: (self.reveal_direction.try_normalized())
                    .filter(|direction| direction.is_finite())
                    .unwrap_or(Vector3::UP),
            }),
        })
    }

    fn drawn_style(&self) -> i32 {
        if self.reveal < 1.0 {
            Self::STYLE_OVERLAY
        } else {
            self.style
        }
    }

    fn plan(&self) -> Plan {
        let tinted = self.drawn_style() == Self::STYLE_SOLID && self.fill_color.a < 1.0;
        Plan {
            style: match self.drawn_style() {
                Self::STYLE_OVERLAY => Style::Overlay,
                Self::STYLE_SOLID if !tinted => Style::Solid,
                _ => Style::SeeThrough,
            },
            tinted,
            ribbons: match self.method {
                Self::METHOD_AUTO => self.edges == Self::EDGES_CREASES,
                method => method == Self::METHOD_RIBBON,
            },
            edges: edges_from_constant(self.edges, self.crease_angle),
        }
    }

    /// The properties that do not always have an effect, and whether they have one now.
    fn optional_properties(&self) -> [(&'static str, bool); 3] {
        [
            ("crease_angle", self.edges == Self::EDGES_CREASES),
            ("fill_color", self.style == Self::STYLE_SOLID),
            // Not by the fill's alpha: rebuilding the inspector would close its colour picker.
            ("back_color", self.style != Self::STYLE_OVERLAY),
        ]
    }
}

fn drawable(color: Color) -> Color {
    let [r, g, b] = [color.r, color.g, color.b].map(|value| bounded(value, 0.0, MAX_BRIGHTNESS));
    Color::from_rgba(r, g, b, bounded(color.a, 0.0, 1.0))
}
