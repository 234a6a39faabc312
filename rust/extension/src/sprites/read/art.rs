//! What one canvas item draws, as far as can be told from outside.

use glam::Vec2;
use godot::classes::{
    Bone2D, CanvasItem, Control, GpuParticles2D, Line2D, MeshInstance2D, Os, Polygon2D,
    RenderingServer, Skeleton2D, Texture2D, TileMapLayer,
};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::sprite::Quad;
use super::textures;
use crate::engine::render_thread::ask;
use crate::scene2d::convert::{affine, bounds, point};

/// How far from its node drawing is taken to reach, where nothing tells.
pub const GUESSED_REACH: f32 = 256.0;
/// How far shadows, focus frames and the outlines of text are taken to reach beyond a Control.
const CONTROL_MARGIN: f32 = 16.0;

/// These draw nothing, or only for the editor and the debug menu.
const BLANK: [&str; 26] = [
    "Node2D",
    "Marker2D",
    "Camera2D",
    "Skeleton2D",
    "Bone2D",
    "CollisionShape2D",
    "CollisionPolygon2D",
    "RayCast2D",
    "ShapeCast2D",
    "Path2D",
    "PathFollow2D",
    "RemoteTransform2D",
    "LightOccluder2D",
    "AudioStreamPlayer2D",
    "AudioListener2D",
    "NavigationRegion2D",
    "NavigationLink2D",
    "NavigationObstacle2D",
    "Parallax2D",
    "ParallaxLayer",
    "CanvasModulate",
    "BackBufferCopy",
    "Control",
    "Container",
    "ReferenceRect",
    "CanvasGroup",
];
/// And so do all that inherit these.
const BLANK_FAMILIES: [&str; 10] = [
    "CollisionObject2D",
    "Light2D",
    "Joint2D",
    "VisibleOnScreenNotifier2D",
    "BoxContainer",
    "MarginContainer",
    "CenterContainer",
    "GridContainer",
    "FlowContainer",
    "AspectRatioContainer",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Blank,
    Sprite,
    /// Only Godot can draw it.
    Other {
        scripted: bool,
    },
}

impl Kind {
    pub fn of(node: &Gd<CanvasItem>) -> Self {
        // Keyline's own closures belong to no object.
        let is_theirs =
            |it: VarDictionary| it.at("callable").to::<Callable>().object_id().is_some();
        let scripted = node.has_method("_draw")
            || node.has_method("_notification")
            || node
                .get_signal_connection_list("draw")
                .iter_shared()
                .any(is_theirs);
        match &*node.get_class().to_string() {
            _ if scripted => Self::Other { scripted },
            "Sprite2D" | "AnimatedSprite2D" => Self::Sprite,
            class
                if BLANK.contains(&class) || BLANK_FAMILIES.iter().any(|it| node.is_class(*it)) =>
            {
                Self::Blank
            }
            _ => Self::Other { scripted },
        }
    }
}

/// What it drew when it last redrew.
pub struct Art {
    pub quad: Option<Quad>,
    pub textures: Vec<Gd<Texture2D>>,
    bounds: Bounds,
    skin: Option<Skin>,
    /// It may change with no redraw.
    pub is_live: bool,
    /// A corner of its grid of pixels, if it is made of those.
    pub grid: Option<Vec2>,
    /// A script draws where an exported game would not look.
    pub strays: bool,
}

impl Art {
    pub const NONE: Self = Self {
        quad: None,
        textures: Vec::new(),
        bounds: Bounds::EMPTY,
        skin: None,
        is_live: false,
        grid: None,
        strays: false,
    };

    pub fn of(node: &Gd<CanvasItem>, kind: Kind, snaps: bool) -> Self {
        let mut art = match kind {
            Kind::Blank => Self::NONE,
            Kind::Sprite => Quad::of(node, snaps).map_or(Self::NONE, |quad| Self {
                bounds: quad.bounds(),
                textures: vec![quad.texture.clone()],
                grid: Some(quad.bounds().min),
                quad: Some(quad),
                ..Self::NONE
            }),
            Kind::Other { scripted: false } => Self::built_in(node, snaps),
            Kind::Other { scripted: true } => Self::scripted(node, snaps),
        };
        if matches!(kind, Kind::Other { .. }) && !art.is_live {
            art.textures.extend(textures::held_by(node));
        }
        art.is_live |= art.textures.iter().any(textures::is_live);
        art
    }

    pub fn bounds(&self, node: &Gd<CanvasItem>) -> Bounds {
        let posed = self
            .skin
            .as_ref()
            .map_or(Bounds::EMPTY, |it| it.bounds(node));
        self.bounds.union(posed)
    }

    fn built_in(node: &Gd<CanvasItem>, snaps: bool) -> Self {
        let (still, live) = (
            |bounds| Self {
                bounds,
                ..Self::NONE
            },
            |bounds| Self {
                bounds,
                is_live: true,
                ..Self::NONE
            },
        );
        if let Some(it) = cast::<Control>(node, "Control") {
            let bounds = Bounds::new(Vec2::ZERO, point(it.get_size())).grown(CONTROL_MARGIN);
            let is_live = ["SubViewportContainer", "VideoStreamPlayer"]
                .iter()
                .any(|it| node.is_class(*it));
            Self {
                is_live,
                ..still(bounds)
            }
        } else if let Some(it) = cast::<Polygon2D>(node, "Polygon2D") {
            let offset = point(it.get_offset());
            let points: Vec<_> = it
                .get_polygon()
                .as_slice()
                .iter()
                .map(|&at| point(at) + offset)
                .collect();
            let border = if it.get_invert_enabled() {
                it.get_invert_border()
            } else {
                0.0
            };
            let skin = Skin::of(&it, &points);
            Self {
                is_live: skin.is_some(),
                skin,
                ..still(Bounds::around(points).grown(border + 1.0))
            }
        } else if let Some(it) = cast::<Line2D>(node, "Line2D") {
            let width =
                it.get_width() * it.get_curve().map_or(1.0, |it| it.get_max_value().max(1.0));
            let points = Bounds::around(it.get_points().as_slice().iter().copied().map(point));
            still(points.grown(width * (1.0 + it.get_sharp_limit()) / 2.0))
        } else if let Some(it) = cast::<MeshInstance2D>(node, "MeshInstance2D") {
            let ends = it
                .get_mesh()
                .map(|it| it.get_aabb())
                .map(|it| [it.position, it.end()]);
            live(Bounds::around(
                ends.into_iter().flatten().map(|it| Vec2::new(it.x, it.y)),
            ))
        } else if let Some(it) = cast::<TileMapLayer>(node, "TileMapLayer") {
            Self {
                grid: Some(Vec2::ZERO),
                ..live(cells_bounds(&it))
            }
        } else if let Some(it) = cast::<GpuParticles2D>(node, "GPUParticles2D") {
            live(bounds(it.get_visibility_rect()))
        } else if node.is_class("Sprite2D") || node.is_class("AnimatedSprite2D") {
            Self {
                quad: None,
                ..Self::of(node, Kind::Sprite, snaps)
            }
        } else {
            live(guess())
        }
    }

    /// Only the editor's build tells where a script has drawn.
    fn scripted(node: &Gd<CanvasItem>, snaps: bool) -> Self {
        let class = node.get_class().to_string();
        let is_blank =
            BLANK.contains(&&*class) || BLANK_FAMILIES.iter().any(|it| node.is_class(*it));
        let own = match is_blank && !node.is_class("Control") {
            true => Self::NONE,
            false => Self::built_in(node, snaps),
        };
        let assumed = own.bounds.union(guess());
        let item = node.get_canvas_item();
        let drawn = match Os::singleton().has_feature("editor") {
            true => bounds(ask(move |_| {
                RenderingServer::singleton().debug_canvas_item_get_rect(item)
            })),
            false => assumed,
        };
        let drawn = if drawn.is_empty() {
            Bounds::EMPTY
        } else {
            drawn
        };
        Self {
            // Lines are wider than Godot reckons.
            bounds: own.bounds.union(drawn.grown(2.0)),
            strays: !assumed.encloses(drawn),
            grid: None,
            ..own
        }
    }
}

/// With room for art that is larger than its cell.
pub fn cells_bounds(layer: &Gd<TileMapLayer>) -> Bounds {
    let used = layer.get_used_rect();
    let (first, last) = (used.position, used.end());
    let cells = [
        first,
        Vector2i::new(first.x, last.y),
        Vector2i::new(last.x, first.y),
        last,
    ];
    layer.get_tile_set().map_or(Bounds::EMPTY, |tiles| {
        let cell = point(tiles.get_tile_size().to_vector2()).max_element();
        Bounds::around(cells.map(|it| point(layer.map_to_local(it))))
            .grown(2.0 * cell + GUESSED_REACH)
    })
}

fn guess() -> Bounds {
    Bounds::around([Vec2::ZERO]).grown(GUESSED_REACH)
}

/// By name first, since a slimmed engine may lack the class.
fn cast<T: Inherits<CanvasItem>>(node: &Gd<CanvasItem>, class: &str) -> Option<Gd<T>> {
    node.is_class(class).then(|| node.clone().cast())
}

/// The bones of a polygon, each with the bounds of the points that it moves.
struct Skin {
    skeleton: Gd<Skeleton2D>,
    bones: Vec<(Gd<Bone2D>, Bounds)>,
}

impl Skin {
    fn of(polygon: &Gd<Polygon2D>, points: &[Vec2]) -> Option<Self> {
        let skeleton: Gd<Skeleton2D> = polygon
            .get_node_or_null(&polygon.get_skeleton())?
            .try_cast()
            .ok()?;
        let bone = |index| {
            let bone = skeleton
                .get_node_or_null(&polygon.get_bone_path(index))?
                .try_cast()
                .ok()?;
            let weights = polygon.get_bone_weights(index);
            let moved = points
                .iter()
                .zip(weights.as_slice())
                .filter(|(_, weight)| **weight > 0.0);
            Some((bone, Bounds::around(moved.map(|(at, _)| *at)).grown(1.0)))
        };
        let bones = (0..polygon.get_bone_count()).filter_map(bone).collect();
        Some(Self { skeleton, bones })
    }

    /// A point lies among the places where each of its bones alone would put it.
    fn bounds(&self, polygon: &Gd<CanvasItem>) -> Bounds {
        if !(self.skeleton.is_instance_valid() && self.skeleton.is_inside_tree()) {
            return Bounds::EMPTY;
        }
        let global = affine(polygon.get_global_transform());
        let to_skeleton = affine(self.skeleton.get_global_transform()).inverse() * global;
        let bones = self
            .bones
            .iter()
            .filter(|(it, _)| it.is_instance_valid() && it.is_inside_tree());
        bones.fold(Bounds::EMPTY, |all, (bone, moved)| {
            let pose =
                affine(bone.get_global_transform()) * affine(bone.get_skeleton_rest()).inverse();
            all.union(moved.through(global.inverse() * pose * to_skeleton))
        })
    }
}
