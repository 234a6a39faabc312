//! What the passes between the ID views and the ink have in common.

use glam::{IVec2, Vec2, Vec3};
use godot::prelude::*;
use keyline_core::outline::coverage::Coverage;
use keyline_core::outline::needs::Needs;
use keyline_core::outline::patches::clipped;
use keyline_core::style::Corners;

use crate::engine::offscreen::{CanvasPass, Rectangle};
use crate::scene3d::math::vector2i;
use crate::style::Painter;

/// The uniforms that take the ID views of each kind.
const VIEWS: [&str; 5] = ["ids", "xray_ids", "regions", "normals", "fine_ids"];

/// What a layer's lines are made from, and where they go.
pub struct Picture<'a> {
    /// The ink of a later layer lies on top.
    pub layer: usize,
    pub viewport: Rid,
    /// The view that ink for the scene goes to, if that is the stage.
    pub scene: Option<Rid>,
    /// The second such view, while some ink there has a tint.
    pub tints: Option<Rid>,
    pub is_opaque: bool,
    /// The picture's edges are anti-aliased.
    pub is_blended: bool,
    pub size: IVec2,
    pub lens: Vec3,
    pub lens_middle: Vec2,
    /// The ID views of each kind.
    pub textures: [Option<Rid>; 5],
    pub coverage: &'a Coverage,
    pub painters: &'a [Painter],
    /// The part of the screen that the normal view holds, while there is text in it.
    pub text: Option<Rectangle>,
}

/// What all passes of a patch share.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub textures: [Option<Rid>; 5],
    /// The table and its size.
    pub styles: (Rid, IVec2),
    /// The part of the screen that the patch's views hold.
    pub area: Rectangle,
    /// The texture, and the size of its texels.
    pub edgels: Option<(Rid, Vector2)>,
    pub needs: &'a Needs,
    pub text: Option<Rectangle>,
    pub size: IVec2,
    pub lens: Vec3,
    pub lens_middle: Vec2,
    pub coverage: &'a Coverage,
}

impl<'a> Inputs<'a> {
    /// The inputs for the whole screen.
    pub fn new(picture: &Picture<'a>, needs: &'a Needs, styles: (Rid, IVec2)) -> Self {
        Self {
            textures: picture.textures,
            styles,
            area: (IVec2::ZERO, picture.size),
            edgels: None,
            needs,
            text: picture.text,
            size: picture.size,
            lens: picture.lens,
            lens_middle: picture.lens_middle,
            coverage: picture.coverage,
        }
    }

    pub fn farthest(&self) -> IVec2 {
        IVec2::splat(self.needs.limit() as i32 + i32::from(self.needs.is_styled))
    }

    /// The pixels that may take ink.
    pub fn inked(&self) -> Vec<Rectangle> {
        self.coverage.rectangles(self.farthest())
    }

    /// The pixels that matter to the ink, in a pass that has `carried` edges so far.
    pub fn searched(&self, carried: IVec2) -> Vec<Rectangle> {
        self.coverage.rectangles(match self.needs.has_foreign {
            // The edges of other layers' shapes may lie anywhere in reach of the ink.
            true => 2 * self.farthest(),
            false => carried.min(self.farthest()),
        })
    }

    /// The searched pixels within the area, counted from its corner.
    pub fn searched_in_area(&self, carried: IVec2) -> Vec<Rectangle> {
        let within = clipped(&self.searched(carried), self.area).into_iter();
        within.map(|(at, size)| (at - self.area.0, size)).collect()
    }

    pub fn corners(&self) -> Corners {
        self.needs.corners.unwrap_or(Corners::Round)
    }

    /// `texture`, or one of the same format where a shader is told not to read it. Some drivers
    /// compile a shader again for each format that is bound to it.
    pub fn or_like(&self, texture: Option<Rid>) -> Rid {
        texture.or(self.textures[0]).unwrap_or(Rid::Invalid)
    }

    /// Sets the uniforms of shapes.gdshaderinc, creases.gdshaderinc and edgels.gdshaderinc.
    pub fn feed(&self, canvas: &mut CanvasPass) {
        for (name, texture) in VIEWS.into_iter().zip(self.textures) {
            canvas.set(name, self.or_like(texture));
        }
        canvas.set("styles", self.styles.0);
        canvas.set("per_entry", per_texel(self.styles.1));
        canvas.set("per_pixel", per_texel(self.size));
        let (edgels, per_edgel) = self.edgels.unzip();
        canvas.set("edgels", self.or_like(edgels));
        canvas.set("per_edgel", per_edgel.unwrap_or_default());
        canvas.set("area_corner", vector2i(self.area.0));
        canvas.set("area_size", vector2i(self.area.1));
        canvas.set("size", vector2i(self.size));
        canvas.set("lens", Vector3::from_array(self.lens.into()));
        canvas.set("lens_middle", Vector2::from_array(self.lens_middle.into()));
        canvas.set("corners", self.corners() as i32);
        let (corner, size) = self.text.unwrap_or_default();
        canvas.set("text_columns", Vector2i::new(corner.x, size.x));
        let needs = self.needs;
        canvas.set("second_word", needs.second_word());
        for (name, is_on) in [
            ("has_xray", needs.has_xray),
            ("has_unlined", needs.has_unlined),
            ("has_order", needs.has_order),
            ("has_contacts", needs.has_contacts),
            ("has_groups", needs.has_groups),
            ("has_regions", needs.has_regions),
            ("has_joins", needs.has_joins),
            ("has_creases", needs.has_creases),
        ] {
            canvas.set(name, is_on);
        }
    }
}

/// What texel.gdshaderinc takes for a texture of this size.
pub fn per_texel(size: IVec2) -> Vector2 {
    Vector2::from_array(size.as_vec2().recip().into())
}
