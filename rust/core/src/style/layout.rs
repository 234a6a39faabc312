//! A style as shaders read it.

use super::{Rgba, Style, in_range};

/// Declares the twin of a shader's struct: colours, and then numbers, in rows of four.
#[macro_export]
#[doc(hidden)]
macro_rules! gpu_struct {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            colors: [$($color:ident),* $(,)?],
            numbers: [$($number:ident),* $(,)?] $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            $(pub $color: $crate::style::Rgba,)*
            $(pub $number: f32,)*
        }

        impl $name {
            pub const COLORS: &[&str] = &[$(stringify!($color)),*];
            pub const NUMBERS: &[&str] = &[$(stringify!($number)),*];
            pub const ROWS: usize = Self::COLORS.len() + Self::NUMBERS.len().div_ceil(4);

            /// `convert` takes each colour from sRGB to what the shader works in.
            pub fn rows(
                &self,
                convert: fn($crate::style::Rgba) -> $crate::style::Rgba,
            ) -> [[f32; 4]; Self::ROWS] {
                let mut rows = [[0.0; 4]; Self::ROWS];
                let (colors, numbers) = rows.split_at_mut(Self::COLORS.len());
                colors.copy_from_slice(&[$(convert(self.$color)),*]);
                numbers.as_flattened_mut()[..Self::NUMBERS.len()]
                    .copy_from_slice(&[$(self.$number),*]);
                rows
            }
        }
    };
}

gpu_struct! {
    /// The twin of `KeylineStyle` in line.gdshaderinc. `tests/layout.rs` holds the two together.
    ///
    /// A shader fetches whole rows, so numbers that one effect needs stand together.
    pub struct GpuStyle {
        colors: [color, fill, glow, flash, modulate],
        numbers: [
            width, placement, min_width, max_width,
            is_smooth, corners, adds, opacity,
            glow_width, inner_glow_width, art_tint, wobble,
            dash_length, dash_gap, dash_speed, unit,
            wobble_size, wobble_fps, fade_begin, fade_end,
            weight, thin_side_x, thin_side_y, gap,
            pattern, pattern_size, pattern_speed, is_painted,
        ],
    }
}

impl GpuStyle {
    /// Of a style with one line.
    pub fn new(style: &Style, is_painted: bool) -> Self {
        Self {
            color: Self::line_color(style, style.color, is_painted),
            fill: style.modulated(style.fill_color),
            glow: style.modulated(style.glow_color),
            flash: in_range(style.flash_color),
            modulate: style.modulated([1.0; 4]),
            width: style.width,
            placement: style.placement as i32 as f32,
            min_width: style.min_width,
            max_width: style.max_width,
            is_smooth: style.smooth.into(),
            corners: style.corners as i32 as f32,
            adds: style.adds.into(),
            opacity: style.opacity,
            glow_width: style.glow_width,
            inner_glow_width: style.inner_glow_width,
            art_tint: style.art_tint,
            wobble: style.wobble,
            dash_length: style.dash_length * f32::from(style.has_dashes()),
            dash_gap: style.dash_gap,
            dash_speed: style.dash_speed,
            unit: style.unit as i32 as f32,
            wobble_size: style.wobble_size,
            wobble_fps: style.wobble_fps,
            fade_begin: style.fade_begin,
            fade_end: style.fade_end,
            weight: style.weight * f32::from(style.has_weight()),
            thin_side_x: style.thin_side().x,
            thin_side_y: style.thin_side().y,
            gap: style.first_gap(),
            pattern: style.fill_pattern as i32 as f32,
            pattern_size: style.pattern_size,
            pattern_speed: style.pattern_speed,
            is_painted: (is_painted && style.takes_material).into(),
        }
    }

    /// A style's material may replace the line's colour, so the shader modulates what that leaves.
    pub fn line_color(style: &Style, color: Rgba, is_painted: bool) -> Rgba {
        let ([r, g, b, _], modulated) = (in_range(color), style.modulated(color));
        if is_painted && style.takes_material {
            [r, g, b, modulated[3]]
        } else {
            modulated
        }
    }
}

/// From sRGB.
pub fn linear([r, g, b, a]: Rgba) -> Rgba {
    let [r, g, b] = [r, g, b].map(|channel| match channel {
        ..0.04045 => channel / 12.92,
        _ => ((channel + 0.055) / 1.055).powf(2.4),
    });
    [r, g, b, a]
}
