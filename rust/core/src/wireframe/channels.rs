//! How wire data is stored in a vertex. Saved meshes and `wire.gdshaderinc` depend on this.

use std::hash::{Hash, Hasher};

use bytemuck::pod_read_unaligned;
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use crate::mesh::error::Fault;
use crate::mesh::format::{Attribute, Format};
use crate::mesh::surface::{Block, Surface, Triangle};

/// A wire code is a float: this number, plus a colour from 0 to 8, plus flags.
///
/// No other data is likely to fall in so narrow a range, so a shader finds the code in whichever
/// custom channel was free. Four bytes could hold a signature too, but the Compatibility renderer
/// delivers only the first of them.
pub const CODE_BASE: u32 = 0x4B_4C00;
/// Set in the codes of a mesh that shows only creases, which must not fade where it is dense.
pub const CREASE_FLAG: u32 = 16;

/// Where a stacked layout puts the corners of every triangle.
const STACKED_CORNERS: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::Y];

/// Stores `code(vertex)` in the first free custom channel.
pub fn write_codes(surface: &mut Surface, code: impl Fn(usize) -> u32 + Sync) -> Result<(), Fault> {
    let channel = free_channel(surface.format)?;
    surface.splice(
        channel,
        surface.format.with_floats(channel, 1),
        |vertex, bytes| {
            bytes.copy_from_slice(&((CODE_BASE + code(vertex)) as f32).to_le_bytes());
        },
    );
    Ok(())
}

pub fn free_channel(format: Format) -> Result<Attribute, Fault> {
    let free = Attribute::CUSTOM
        .into_iter()
        .find(|&channel| !format.holds(channel));
    free.ok_or(Fault::NoFreeChannel)
}

/// The custom channel that an earlier unwrap wrote.
pub fn code_channel(surface: &Surface) -> Option<Attribute> {
    let codes = CODE_BASE as f32..(CODE_BASE + 2 * CREASE_FLAG) as f32;
    Attribute::CUSTOM.into_iter().find(|&channel| {
        let read = surface.attribute(channel);
        surface.format.holds_one_float(channel)
            && (0..surface.vertex_count)
                .all(|vertex| codes.contains(&pod_read_unaligned(read(vertex))))
    })
}

/// Puts each vertex of a UV channel on the stacked corner numbered `corner(vertex)`.
pub fn write_stacked(
    surface: &mut Surface,
    channel: Attribute,
    corner: impl Fn(usize) -> usize + Sync,
) {
    let compressed = surface.format.has(Format::COMPRESSED);
    // The two channels are either both scaled or both not, so the other one decides.
    let scaled = compressed && surface.uv_scale != Vec4::ZERO;
    if scaled {
        let first = if channel == Attribute::Uv { 0 } else { 2 };
        surface.uv_scale.as_mut()[first..first + 2].fill(2.0);
    }
    let encoded = STACKED_CORNERS.map(|uv| {
        if !compressed {
            return bytemuck::bytes_of(&uv.to_array()).to_vec();
        }
        let fraction = if scaled { uv / 2.0 + 0.5 } else { uv };
        bytemuck::bytes_of(&(fraction * 65535.0).round().as_u16vec2().to_array()).to_vec()
    });
    surface.splice(channel, surface.format.with(channel), |vertex, bytes| {
        bytes.copy_from_slice(&encoded[corner(vertex)]);
    });
}

/// Whether a UV channel has its vertices on the three stacked corners and nowhere else.
pub fn is_stacked(surface: &Surface, channel: Attribute) -> bool {
    let uv = surface.uvs(channel);
    let corner = |uv| {
        STACKED_CORNERS
            .iter()
            .position(|corner| corner.abs_diff_eq(uv, 1e-3))
    };
    let mark = |used: u8, uv| Some(used | 1 << corner(uv)?);
    surface.format.holds(channel)
        && (0..surface.vertex_count).map(uv).try_fold(0, mark) == Some(0b111)
}

/// Removes channels of old wire data, and joins the vertices that only they told apart, so that a
/// mesh does not grow each time it is unwrapped.
pub fn remove(surface: &mut Surface, channels: &[Attribute]) -> Result<(), Fault> {
    for &channel in channels {
        surface.splice(channel, surface.format.without(channel), |_, _| ());
    }
    if channels.is_empty() || surface.indices.is_empty() {
        return Ok(());
    }
    let blocks = surface.blocks();
    let mut kept = Vec::new();
    let mut numbers = FxHashMap::default();
    let renumbered: Vec<u32> = (0..surface.vertex_count)
        .map(|vertex| {
            *numbers
                .entry(Contents {
                    blocks: &blocks,
                    vertex,
                })
                .or_insert_with(|| {
                    kept.push(vertex as u32);
                    kept.len() as u32 - 1
                })
        })
        .collect();
    let renumber = |triangle: &Triangle| triangle.map(|vertex| renumbered[vertex as usize]);
    let levels: Vec<Vec<_>> = surface
        .levels()?
        .iter()
        .map(|level| level.iter().map(renumber).collect())
        .collect();
    surface.gather(&kept)?;
    surface.set_levels(&levels);
    Ok(())
}

/// A vertex, compared by all its bytes.
struct Contents<'a> {
    blocks: &'a [Block<'a>],
    vertex: usize,
}

impl Contents<'_> {
    fn records(&self) -> impl Iterator<Item = &[u8]> {
        self.blocks.iter().map(|block| block.record(self.vertex))
    }
}

impl Hash for Contents<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.records().for_each(|record| state.write(record));
    }
}

impl PartialEq for Contents<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.records().eq(other.records())
    }
}

impl Eq for Contents<'_> {}
