//! The `WireframeOverlay3D` class: its properties, and the life of its [`Drawing`].

use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, RenderingServer};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use keyline_core::style::bounded;

use super::drawing::Drawing;
use super::look::{Plan, Style};
use super::source::{Found, Source, each_geometry};
use super::unwrapper::{DEFAULT_CREASE_ANGLE, WireframeUnwrapper, edges_from_constant};
use crate::engine::connection::Connection;
use crate::engine::property::choose;
use crate::engine::warning::Warning;

const MAX_WIDTH: f32 = 1024.0;
const MAX_DISTANCE: f32 = 1e6;
/// The greatest value that a half-float colour buffer holds.
const MAX_BRIGHTNESS: f32 = 65504.0;
const GRID_STAYS: &str = "A GridMap keeps its own look under the wires, since Godot has no way to \
    hide that alone. Set style to Overlay, or move the GridMap out from under this node's parent.";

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
    #[export(enum = (Pixels = 0, World = 1))]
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

    drawing: Drawing,
    grid_warning: Warning,
    /// That moment comes after all scripts, animations and physics interpolation, and while the tree
    /// is paused.
    before_draw: Option<Connection>,
    /// What the editor was last told, so that it is told again only of a change.
    shown_properties: Option<[bool; 3]>,
    shown_problems: Option<(bool, usize)>,
    base: Base<Node>,
}

#[godot_api]
impl INode for WireframeOverlay3D {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE | NodeNotification::EXTENSION_RELOADED => self.refresh(),
            NodeNotification::EXIT_TREE => self.stop(),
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
        let mut warnings: Vec<GString> = self.drawing.errors().cloned().collect();
        warnings.sort();
        warnings.dedup();
        let mut has_mesh = false;
        if let Some(parent) = self.base().get_parent() {
            each_geometry(parent, |found| {
                has_mesh |= match found {
                    Found::Geometry(node) => Source::of(node).and_then(|it| it.mesh()).is_some(),
                    Found::Grid(grid) => grid.get_mesh_library().is_some(),
                }
            });
        }
        warnings.extend(self.drawing.overrules_style().then(|| GRID_STAYS.into()));
        if !has_mesh {
            warnings.push(
                "There is no mesh to draw wires on. Make this node a child of a MeshInstance3D \
                 that has a mesh, or of a model that contains one."
                    .into(),
            );
        }
        warnings.into_iter().collect()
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

    /// Sets `enabled`.
    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.refresh();
    }

    /// Sets `style`.
    #[func]
    fn set_style(&mut self, style: i32) {
        choose(
            &mut self.style,
            style,
            Self::STYLE_SEE_THROUGH,
            "WireframeOverlay3D.style",
        );
        self.refresh();
    }

    /// Sets `edges`.
    #[func]
    fn set_edges(&mut self, edges: i32) {
        choose(
            &mut self.edges,
            edges,
            Self::EDGES_CREASES,
            "WireframeOverlay3D.edges",
        );
        self.refresh();
    }

    /// Sets `crease_angle`.
    #[func]
    fn set_crease_angle(&mut self, degrees: f32) {
        self.crease_angle = bounded(degrees, 0.0, 180.0);
        self.refresh();
    }

    /// Sets `method`.
    #[func]
    fn set_method(&mut self, method: i32) {
        choose(
            &mut self.method,
            method,
            Self::METHOD_RIBBON,
            "WireframeOverlay3D.method",
        );
        self.refresh();
    }

    /// Sets `wire_width`.
    #[func]
    fn set_wire_width(&mut self, width: f32) {
        self.wire_width = bounded(width, 0.0, MAX_WIDTH);
        self.refresh();
    }

    /// Sets `width_unit`.
    #[func]
    fn set_width_unit(&mut self, unit: i32) {
        choose(
            &mut self.width_unit,
            unit,
            Self::UNIT_WORLD,
            "WireframeOverlay3D.width_unit",
        );
        self.refresh();
    }

    /// Sets `wire_color`.
    #[func]
    fn set_wire_color(&mut self, color: Color) {
        self.wire_color = drawable(color);
        self.refresh();
    }

    /// Sets `fill_color`.
    #[func]
    fn set_fill_color(&mut self, color: Color) {
        self.fill_color = drawable(color);
        self.refresh();
    }

    /// Sets `back_color`.
    #[func]
    fn set_back_color(&mut self, color: Color) {
        self.back_color = drawable(color);
        self.refresh();
    }

    /// Sets `dash_length`.
    #[func]
    fn set_dash_length(&mut self, length: f32) {
        self.dash_length = bounded(length, 0.0, MAX_DISTANCE);
        self.refresh();
    }

    /// Sets `dash_gap`.
    #[func]
    fn set_dash_gap(&mut self, length: f32) {
        self.dash_gap = bounded(length, 0.0, MAX_DISTANCE);
        self.refresh();
    }

    /// Sets `density_fade`.
    #[func]
    fn set_density_fade(&mut self, amount: f32) {
        self.density_fade = bounded(amount, 0.0, 1.0);
        self.refresh();
    }

    /// Sets `fade_begin`.
    #[func]
    fn set_fade_begin(&mut self, distance: f32) {
        self.fade_begin = bounded(distance, 0.0, MAX_DISTANCE);
        self.refresh();
    }

    /// Sets `fade_end`.
    #[func]
    fn set_fade_end(&mut self, distance: f32) {
        self.fade_end = bounded(distance, 0.0, MAX_DISTANCE);
        self.refresh();
    }
}

impl WireframeOverlay3D {
    /// Makes the drawing agree with the properties.
    fn refresh(&mut self) {
        if self.enabled && self.base().is_inside_tree() {
            self.start();
        } else {
            self.stop();
        }
        let shown = Some(self.optional_properties().map(|(_, shown)| shown));
        if std::mem::replace(&mut self.shown_properties, shown) != shown {
            self.base_mut().notify_property_list_changed();
        }
    }

    fn start(&mut self) {
        let plan = self.plan();
        let fill_color = if self.style == Self::STYLE_SOLID {
            self.fill_color
        } else {
            Color::TRANSPARENT_BLACK
        };
        let back_color = if plan.style == Style::SeeThrough {
            self.back_color
        } else {
            self.wire_color
        };
        let uniforms = [
            ("wire_color", self.wire_color.to_variant()),
            ("fill_color", fill_color.to_variant()),
            ("back_color", back_color.to_variant()),
            ("wire_width", self.wire_width.to_variant()),
            ("width_unit", self.width_unit.to_variant()),
            ("dash_length", self.dash_length.to_variant()),
            ("dash_gap", self.dash_gap.to_variant()),
            ("density_fade", self.density_fade.to_variant()),
            ("fade_begin", self.fade_begin.to_variant()),
            ("fade_end", self.fade_end.to_variant()),
        ];
        self.drawing.set_look(plan, &uniforms);

        let id = self.base().instance_id();
        self.before_draw.get_or_insert_with(|| {
            Connection::new(&RenderingServer::singleton(), "frame_pre_draw", move |_| {
                if let Ok(mut overlay) = Gd::<Self>::try_from_instance_id(id) {
                    overlay.bind_mut().follow();
                }
            })
        });
    }

    fn stop(&mut self) {
        self.before_draw = None;
        self.drawing.pause();
    }

    fn follow(&mut self) {
        // An earlier handler of the same signal may have stopped this overlay.
        let Some(parent) = self
            .before_draw
            .as_ref()
            .and_then(|_| self.base().get_parent())
        else {
            return;
        };
        self.drawing.follow(parent);
        let overruled = self.drawing.overrules_style();
        if Engine::singleton().is_editor_hint() {
            let problems = Some((
                self.drawing.mesh_count() == 0,
                self.drawing.errors().count() + usize::from(overruled),
            ));
            if std::mem::replace(&mut self.shown_problems, problems) != problems {
                self.base_mut().update_configuration_warnings();
            }
        } else {
            self.grid_warning.raise_if(overruled, GRID_STAYS);
        }
    }

    fn plan(&self) -> Plan {
        let tinted = self.style == Self::STYLE_SOLID && self.fill_color.a < 1.0;
        Plan {
            style: match self.style {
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
