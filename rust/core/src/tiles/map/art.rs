//! The art of a tile, and how Godot turns, places and filters it.

use glam::IVec2;

use super::timeline::Timing;
use crate::raster::{Area, Bitmap, Mask, Orientation};

/// The shape that a tile adds to the outlined figure.
#[derive(Clone, Debug)]
pub enum Art {
    /// None, though the cell counts in side codes.
    Blank,
    /// The cell's own polygon.
    Cell,
    /// One mask a frame, each centred `offset` pixels from the cell's centre.
    Frames {
        masks: Vec<Mask>,
        offset: IVec2,
        timing: Timing,
    },
}

/// How a pixel of a tile with a normal map answers to 2D lights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shading {
    /// The red and green of the normal map.
    pub normal: [u8; 2],
    /// The specular colour, and the shininess.
    pub specular: [u8; 4],
}

impl Default for Shading {
    /// Flat and matt.
    fn default() -> Self {
        Self {
            normal: [128; 2],
            specular: [0; 4],
        }
    }
}

impl Shading {
    /// Joins a normal map and a specular map, both in RGBA8. The second may be empty, and is
    /// multiplied by `tint`: the specular colour, and the shininess.
    pub fn from_maps(size: IVec2, normals: &[u8], specular: &[u8], tint: [f32; 4]) -> Bitmap<Self> {
        let matt = std::iter::repeat(&[0; 4]);
        let specular = specular.as_chunks::<4>().0.iter().chain(matt);
        let pixel = |(&[red, green, ..], specular): (&[u8; 4], &[u8; 4])| Self {
            normal: [red, green],
            specular: std::array::from_fn(|i| (f32::from(specular[i]) * tint[i] + 0.5) as u8),
        };
        let pixels = normals.as_chunks::<4>().0.iter().zip(specular).map(pixel);
        Bitmap::new(size, pixels.collect())
    }

    /// A region of an atlas as a turned tile has it, whose normals turn with it.
    pub fn cut(atlas: &Bitmap<Self>, region: Area, orientation: Orientation) -> Bitmap<Self> {
        (atlas.cut(region, orientation)).map(|pixel| pixel.turned(orientation))
    }

    /// A normal map's green points up, against y.
    fn turned(self, orientation: Orientation) -> Self {
        let [red, green] = self.normal;
        let [x, y] = if orientation.transpose {
            [!green, red]
        } else {
            [red, !green]
        };
        let flipped = |value: u8, flip: bool| if flip { !value } else { value };
        Self {
            normal: [
                flipped(x, orientation.flip_h),
                !flipped(y, orientation.flip_v),
            ],
            ..self
        }
    }
}

/// A colour of the art, in sRGB.
pub type Rgb = [u8; 3];

/// A tile's shading or colours in each frame, centred `offset` pixels from the cell's centre.
#[derive(Clone, Debug)]
pub struct PixelMaps<T> {
    pub frames: Vec<Bitmap<T>>,
    pub offset: IVec2,
}

/// How the art in a cell is turned, and where its centre lies from the cell's, in pixels.
///
/// `of_tile` are the flips of the TileData, and `of_cell` those that the cell adds.
pub fn pose_of_art(
    of_tile: Orientation,
    of_cell: Orientation,
    texture_origin: IVec2,
) -> (Orientation, IVec2) {
    let offset = texture_origin.saturating_mul(IVec2::NEG_ONE);
    // The tile's own flips turn the picture in place; those of the cell turn its origin too.
    (of_tile.then(of_cell), of_cell.apply(offset))
}

/// A node's texture filter, as the value of its constant.
#[derive(Clone, Copy, Debug)]
pub enum FilterSetting {
    /// `CanvasItem.TextureFilter`
    Item(i32),
    /// `Viewport.DefaultCanvasItemTextureFilter`
    Viewport(i32),
}

/// Whether a node's art is filtered linearly, given its setting and those that it may inherit, the
/// nearest first. From Godot 4.7 a viewport may inherit too.
pub fn filters_linearly(settings: impl IntoIterator<Item = FilterSetting>) -> bool {
    let choice = |setting| match setting {
        FilterSetting::Item(0) | FilterSetting::Viewport(4) => None,
        FilterSetting::Item(filter) => Some(matches!(filter, 2 | 4 | 6)),
        FilterSetting::Viewport(filter) => Some(matches!(filter, 1 | 2)),
    };
    settings.into_iter().find_map(choice).unwrap_or(true)
}

#[cfg(test)]
mod tests {
    use glam::ivec2;

    use super::*;

    fn orientation(transpose: bool, flip_h: bool, flip_v: bool) -> Orientation {
        Orientation {
            transpose,
            flip_h,
            flip_v,
        }
    }

    #[test]
    fn a_cell_turns_the_texture_origin() {
        let (of_tile, of_cell) = (
            orientation(false, true, false),
            orientation(true, true, false),
        );
        let pose = pose_of_art(of_tile, of_cell, ivec2(3, -2));
        assert_eq!(pose, (orientation(true, true, true), ivec2(-2, -3)));
    }

    #[test]
    fn a_viewport_that_inherits_takes_the_filter_above_it() {
        use FilterSetting::{Item, Viewport};
        assert!(filters_linearly([
            Item(0),
            Viewport(4),
            Item(2),
            Viewport(0)
        ]));
        assert!(filters_linearly([
            Item(0),
            Viewport(4),
            Item(0),
            Viewport(1)
        ]));
        assert!(!filters_linearly([Item(0), Viewport(4), Viewport(3)]));
        assert!(!filters_linearly([Item(5), Viewport(1)]));
        assert!(filters_linearly([Item(0), Viewport(4)]));
    }
}
