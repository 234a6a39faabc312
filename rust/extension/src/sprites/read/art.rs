//! What one canvas item draws, as far as can be told from outside.

use glam::Vec2;
use godot::classes::{
    CanvasItem, Control, Line2D, MeshInstance2D, MultiMeshInstance2D, Polygon2D, Texture2D,
    TileMapLayer,
};
use godot::prelude::*;
use keyline_core::sprites::Bounds;

use super::colors::Colors;
use super::kind::Kind;
use super::skin::Skin;
use super::sprite::Quad;
use super::{colors, textures};
use crate::scene2d::convert::point;

/// The box that the gauge starts from, for drawing of which nothing is known.
pub const LEAST_BOX: Bounds = Bounds {
    min: Vec2::splat(-16.0),
    max: Vec2::splat(16.0),
};
/// Focus frames and smoothed corners reach this far beyond a Control.
const CONTROL_MARGIN: f32 = 4.0;

/// What it drew when it last redrew.
pub struct Art {
    pub quad: Option<Quad>,
    pub textures: Vec<Gd<Texture2D>>,
    pub bounds: Bounds,
    pub skin: Option<Skin>,
    /// It may draw beyond its bounds, which only the gauge can tell.
    pub is_unbounded: bool,
    /// It may change with no redraw.
    pub is_live: bool,
    /// A corner of its grid of pixels, if it is made of those.
    pub grid: Option<Vec2>,
    /// The greatest alpha among its own colours, if it is known to draw with those.
    pub alpha: Option<f32>,
    /// The alpha of the box that a Control draws the rest on, if it has one.
    pub ground: Option<f32>,
    /// It is a Control with nothing to show.
    pub is_blank: bool,
    /// It is a Control that shows a texture and nothing else.
    pub is_picture: bool,
    /// How far its bounds reach beyond its own rectangle.
    margin: f32,
    /// It is letters, with nothing behind them.
    pub is_text: bool,
    /// It is text or a bar.
    pub is_caption: bool,
}

impl Art {
    pub const NONE: Self = Self {
        quad: None,
        textures: Vec::new(),
        bounds: Bounds::EMPTY,
        skin: None,
        is_unbounded: false,
        is_live: false,
        grid: None,
        alpha: Some(1.0),
        ground: None,
        is_blank: false,
        is_picture: false,
        margin: 0.0,
        is_text: false,
        is_caption: false,
    };

    pub fn of(node: &Gd<CanvasItem>, kind: Kind, is_scripted: bool, snaps: bool) -> Self {
        let mut art = match kind {
            Kind::Blank | Kind::Gizmo | Kind::Particles
                if !(is_scripted && node.is_class("Control")) =>
            {
                Self::NONE
            }
            Kind::Sprite => Quad::of(node, snaps).map_or(Self::NONE, |quad| Self {
                bounds: quad.bounds(),
                textures: vec![quad.texture.clone()],
                grid: Some(quad.bounds().min),
                quad: Some(quad),
                ..Self::NONE
            }),
            _ => Self::built_in(node),
        };
        if kind == Kind::Other && !art.is_live {
            art.textures.extend(textures::held_by(node));
        }
        art.is_live |= art.textures.iter().any(textures::is_live);
        if is_scripted {
            (art.quad, art.grid, art.is_unbounded) = (None, None, true);
            art.bounds = art.bounds.union(LEAST_BOX);
            art.is_blank = false;
        }
        art
    }

    /// Its bounds, without the room for what a Control may draw around itself.
    pub fn body(&self) -> Bounds {
        self.bounds.grown(-self.margin)
    }

    fn built_in(node: &Gd<CanvasItem>) -> Self {
        let still = |bounds| Self {
            bounds,
            ..Self::NONE
        };
        let live = |bounds| Self {
            is_live: true,
            ..still(bounds)
        };
        if let Some(it) = cast::<Control>(node, "Control") {
            Self::of_control(&it)
        } else if let Some(it) = cast::<Polygon2D>(node, "Polygon2D") {
            let offset = point(it.get_offset());
            let points: Vec<_> = (it.get_polygon().as_slice().iter())
                .map(|&at| point(at) + offset)
                .collect();
            let border = it.get_invert_border() * f32::from(it.get_invert_enabled());
            let skin = Skin::of(&it, &points);
            Self {
                is_live: skin.is_some(),
                skin,
                alpha: Some(colors::of_polygon(&it)),
                ..still(Bounds::around(points).grown(border + 1.0))
            }
        } else if let Some(it) = cast::<Line2D>(node, "Line2D") {
            let width =
                it.get_width() * it.get_curve().map_or(1.0, |it| it.get_max_value().max(1.0));
            let points = Bounds::around(it.get_points().as_slice().iter().copied().map(point));
            Self {
                alpha: Some(colors::of_line(&it)),
                ..still(points.grown(width * (1.0 + it.get_sharp_limit()) / 2.0))
            }
        } else if let Some(it) = cast::<MeshInstance2D>(node, "MeshInstance2D") {
            live(flat(it.get_mesh().map(|it| it.get_aabb())))
        } else if let Some(it) = cast::<MultiMeshInstance2D>(node, "MultiMeshInstance2D") {
            live(flat(it.get_multimesh().map(|it| it.get_aabb())))
        } else if let Some(it) = cast::<TileMapLayer>(node, "TileMapLayer") {
            Self {
                grid: Some(Vec2::ZERO),
                is_unbounded: true,
                ..live(cells_bounds(&it))
            }
        } else {
            Self {
                is_unbounded: true,
                ..live(LEAST_BOX)
            }
        }
    }

    /// Shadows, margins and the effects of text may lie anywhere around it.
    fn of_control(control: &Gd<Control>) -> Self {
        let is_among = |classes: &[&str]| classes.iter().any(|it| control.is_class(*it));
        let is_text = is_among(&[
            "Label",
            "RichTextLabel",
            "LinkButton",
            "CheckBox",
            "CheckButton",
        ]) || (control.is_class("Button") && control.get("flat").booleanize());
        let is_textured = is_among(&["TextureRect", "NinePatchRect", "TextureButton"]);
        let is_empty = is_textured
            && textures::held_by(&control.clone().upcast())
                .next()
                .is_none();
        let may_be_blank = || match () {
            () if control.is_class("Button") => {
                let is_plain =
                    control.get("flat").booleanize() && !control.get("icon").booleanize();
                is_plain && control.get("text").to_string().is_empty()
            }
            () if control.is_class("RichTextLabel") => control.get("text").to_string().is_empty(),
            () => is_among(&["Container", "VideoStreamPlayer"]),
        };
        let colors = colors::of_control(control);
        let is_blank = is_empty || colors == Colors::Blank;
        Self {
            bounds: Bounds::new(Vec2::ZERO, point(control.get_size())).grown(CONTROL_MARGIN),
            is_unbounded: true,
            is_live: is_among(&["SubViewportContainer", "VideoStreamPlayer"]),
            margin: CONTROL_MARGIN,
            alpha: match colors {
                Colors::Greatest(alpha) => Some(alpha),
                _ => (!(is_blank || may_be_blank())).then_some(1.0),
            },
            ground: colors::of_ground(control),
            is_blank,
            is_picture: is_textured,
            is_text: is_text && !is_blank,
            is_caption: is_text || control.is_class("Range"),
            ..Self::NONE
        }
    }
}

/// With two cells more on each side, for art that is larger than its cell.
pub fn cells_bounds(layer: &Gd<TileMapLayer>) -> Bounds {
    let used = layer.get_used_rect();
    let (first, last) = (used.position, used.end());
    let cells = [
        first,
        Vector2i::new(first.x, last.y),
        Vector2i::new(last.x, first.y),
        last,
    ];
    let tiles = layer.get_tile_set().filter(|_| used.has_area());
    tiles.map_or(Bounds::EMPTY, |tiles| {
        let cell = point(tiles.get_tile_size().to_vector2()).max_element();
        Bounds::around(cells.map(|it| point(layer.map_to_local(it)))).grown(2.0 * cell)
    })
}

fn flat(bounds: Option<Aabb>) -> Bounds {
    let ends = bounds.map(|it| [it.position, it.end()]);
    Bounds::around(ends.into_iter().flatten().map(|it| Vec2::new(it.x, it.y)))
}

/// By name first, since a slimmed engine may lack the class.
fn cast<T: Inherits<CanvasItem>>(node: &Gd<CanvasItem>, class: &str) -> Option<Gd<T>> {
    node.is_class(class).then(|| node.clone().cast())
}
