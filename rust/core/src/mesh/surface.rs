//! A surface's packed buffers, and the ways of reading and rearranging them.

use std::borrow::Cow;
use std::f32::consts::PI;

use bytemuck::pod_read_unaligned;
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};

use super::error::{Error, Fault};
use super::format::{Attribute, Format};
use super::limits::{MAX_BYTES, MAX_TRIANGLES};
use super::work;

/// Three vertex numbers.
pub type Triangle = [u32; 3];

/// A triangle as a buffer of 32-bit indices holds it.
pub(crate) type WideTriangle = [[u8; 4]; 3];

/// The triangles of a surface at one level of detail.
pub(crate) type Level<'a> = Cow<'a, [Triangle]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Triangles,
    TriangleStrip,
    /// Points and lines, which have no wires to find.
    Other,
}

/// One surface of a mesh, packed as the GPU reads it. A buffer that is still borrowed in an output
/// surface is the input's, unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface<'a> {
    pub format: Format,
    pub primitive: Primitive,
    pub vertex_count: usize,
    /// Every position, then every normal with its tangent.
    pub vertices: Cow<'a, [u8]>,
    /// Colours, UVs and custom channels, interleaved.
    pub attributes: Cow<'a, [u8]>,
    pub skin: Cow<'a, [u8]>,
    /// One buffer like `vertices` for each blend shape, end to end.
    pub blend_shapes: Cow<'a, [u8]>,
    /// Whether blend shapes hold offsets from the positions rather than positions.
    pub relative_shapes: bool,
    /// The full index buffer and then each LOD's. Empty if the surface is not indexed.
    pub indices: Vec<Cow<'a, [u8]>>,
    /// The corner and size of the box that compressed positions are fractions of.
    pub bounds: (Vec3, Vec3),
    /// The range of compressed UV (`xy`) and UV2 (`zw`) about zero. All zero means 0 to 1.
    pub uv_scale: Vec4,
    /// Whether something is known to be mapped with UV, and with UV2.
    pub uvs_in_use: [bool; 2],
}

/// Equal-sized records, one for each vertex.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Block<'a> {
    pub fn record(self, vertex: usize) -> &'a [u8] {
        &self.bytes[vertex * self.stride..][..self.stride]
    }
}

/// Checks that a mesh's buffers have the sizes they claim, and returns how many triangles it has.
pub(crate) fn check_mesh(surfaces: &[Surface]) -> Result<usize, Error> {
    let mut triangles = 0;
    for (number, surface) in surfaces.iter().enumerate() {
        if surface.primitive != Primitive::Other {
            surface.check().map_err(|fault| fault.on(number))?;
            triangles += surface.triangle_count();
        }
        if triangles > MAX_TRIANGLES {
            return Err(Fault::TooManyTriangles.on(number));
        }
    }
    Ok(triangles)
}

impl Surface<'_> {
    /// A surface that borrows nothing.
    pub fn into_owned(self) -> Surface<'static> {
        let own = |bytes: Cow<[u8]>| Cow::Owned(bytes.into_owned());
        Surface {
            format: self.format,
            primitive: self.primitive,
            vertex_count: self.vertex_count,
            vertices: own(self.vertices),
            attributes: own(self.attributes),
            skin: own(self.skin),
            blend_shapes: own(self.blend_shapes),
            relative_shapes: self.relative_shapes,
            indices: self.indices.into_iter().map(own).collect(),
            bounds: self.bounds,
            uv_scale: self.uv_scale,
            uvs_in_use: self.uvs_in_use,
        }
    }

    /// Forgets colours, UVs and custom channels.
    pub(crate) fn drop_attributes(&mut self) {
        self.format = self.format.without_attributes();
        self.attributes = Cow::Owned(Vec::new());
    }

    /// The size of one index. It is not stored, but follows from the vertex count.
    pub fn index_size(&self) -> usize {
        if self.vertex_count <= 1 << 16 { 2 } else { 4 }
    }

    pub(crate) fn check(&self) -> Result<(), Fault> {
        let (format, count) = (self.format, self.vertex_count);
        if format.version() != 2 {
            return Err(Fault::UnknownFormat(format.version()));
        }
        if !format.has(Format::VERTEX) || count == 0 {
            return Err(Fault::NoPositions);
        }
        let vertex_stride = format.position_stride() + format.normal_stride();
        let sizes = [
            ("vertex", self.vertices.len() == count * vertex_stride),
            (
                "attribute",
                self.attributes.len() == count * format.attribute_stride(),
            ),
            ("skin", self.skin.len() == count * format.skin_stride()),
            (
                "blend shape",
                self.blend_shapes.len().is_multiple_of(self.vertices.len()),
            ),
        ];
        match sizes.into_iter().find(|&(_, right)| !right) {
            Some((buffer, _)) => Err(Fault::WrongSize(buffer)),
            None => Ok(()),
        }
    }

    /// With those of its LODs.
    pub fn triangle_count(&self) -> usize {
        let indices = match self.indices.as_slice() {
            [] => self.vertex_count,
            levels => levels
                .iter()
                .map(|bytes| bytes.len() / self.index_size())
                .sum(),
        };
        if self.primitive == Primitive::TriangleStrip {
            indices
        } else {
            indices / 3
        }
    }

    /// The triangles at full detail and at each LOD. Points and lines have no levels.
    pub(crate) fn levels(&self) -> Result<Vec<Level<'_>>, Fault> {
        if self.primitive == Primitive::Other {
            return Ok(Vec::new());
        }
        if self.indices.is_empty() {
            return Ok(vec![self.assemble((0..self.vertex_count as u32).collect())]);
        }
        let level = |bytes| {
            let indices = self.decode_indices(bytes);
            let (index, vertex_count) =
                (indices.iter().fold(0, |a, &b| a.max(b)), self.vertex_count);
            if index as usize >= vertex_count {
                return Err(Fault::IndexOutOfRange {
                    index,
                    vertex_count,
                });
            }
            Ok(self.assemble(indices))
        };
        self.indices.iter().map(AsRef::as_ref).map(level).collect()
    }

    pub(crate) fn decode_indices<'b>(&self, bytes: &'b [u8]) -> Cow<'b, [u32]> {
        if self.index_size() == 2 {
            return bytes
                .as_chunks()
                .0
                .iter()
                .map(|&index| u16::from_le_bytes(index).into())
                .collect();
        }
        match bytemuck::try_cast_slice(bytes) {
            Ok(aligned) => Cow::Borrowed(aligned),
            Err(_) => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&index| u32::from_le_bytes(index))
                .collect(),
        }
    }

    fn assemble<'b>(&self, indices: Cow<'b, [u32]>) -> Level<'b> {
        match indices {
            // Every other triangle of a strip is wound backwards, and repeats only join its runs.
            strip if self.primitive == Primitive::TriangleStrip => (strip.windows(3).enumerate())
                .map(|(i, run)| [run[i % 2], run[1 - i % 2], run[2]])
                .filter(|[a, b, c]| a != b && b != c && c != a)
                .collect(),
            Cow::Borrowed(list) => Cow::Borrowed(list.as_chunks().0),
            Cow::Owned(list) => Cow::Owned(list.as_chunks().0.to_vec()),
        }
    }

    /// Makes this an indexed triangle list. Its vertex count must be final.
    pub(crate) fn set_levels(&mut self, levels: &[impl AsRef<[Triangle]>]) {
        let encode = |level: &[Triangle]| bytemuck::cast_slice(level).to_vec();
        self.take_levels(levels.iter().map(AsRef::as_ref).map(encode).collect());
    }

    /// The same, and with no copy for a large surface.
    pub(crate) fn take_levels(&mut self, levels: Vec<Vec<WideTriangle>>) {
        let narrow = self.index_size() == 2;
        let encode = |mut triangles: Vec<WideTriangle>| {
            // The engine refuses an empty index buffer.
            if triangles.is_empty() {
                triangles.push(WideTriangle::default());
            }
            let indices = triangles.into_flattened();
            match narrow {
                true => indices.iter().flat_map(|wide| [wide[0], wide[1]]).collect(),
                false => Cow::Owned(indices.into_flattened()),
            }
        };
        self.indices = levels.into_iter().map(encode).collect();
        self.format.0 |= Format::INDEX;
        self.primitive = Primitive::Triangles;
    }

    /// A vertex's position in `shape`, which is `self.vertices` or one of [`Self::shapes`].
    pub(crate) fn position(&self, shape: &[u8], vertex: usize) -> Vec3 {
        let stride = self.format.position_stride();
        let bytes = &shape[vertex * stride..][..stride];
        if self.format.has(Format::FLAT_VERTICES) {
            Vec2::from_array(pod_read_unaligned(bytes)).extend(0.0)
        } else if self.format.has(Format::COMPRESSED) {
            let steps: [u16; 3] = pod_read_unaligned(&bytes[..6]);
            self.bounds.0 + self.bounds.1 * (Vec3::from_array(steps.map(f32::from)) / 65535.0)
        } else {
            Vec3::from_array(pod_read_unaligned(bytes))
        }
    }

    /// A vertex's normal, if the surface has any.
    pub(crate) fn normal(&self, vertex: usize) -> Option<Vec3> {
        let [positions, normals] = self.shape_blocks(&self.vertices);
        let steps: [u16; 2] = pod_read_unaligned(normals.record(vertex).get(..4)?);
        let flat = Vec2::from_array(steps.map(f32::from)) / 32767.5 - 1.0;
        let z = 1.0 - flat.abs().element_sum();
        let axis = (flat + flat.signum() * z.min(0.0)).extend(z).normalize();
        if !self.format.has(Format::COMPRESSED) {
            return Some(axis);
        }
        // Compression stores the turn that takes the tangent frame to the model's.
        let turn: u16 = pod_read_unaligned(&positions.record(vertex)[6..]);
        let (sin, cos) = ((f32::from(turn) / 32767.5 - 1.0).abs() * PI).sin_cos();
        Some((1.0 - cos) * axis.z * axis + Vec3::new(-sin * axis.y, sin * axis.x, cos))
    }

    /// The most that compression can have moved a position along an axis.
    pub(crate) fn position_error(&self) -> f32 {
        if self.format.has(Format::COMPRESSED) {
            self.bounds.1.max_element() / 65535.0
        } else {
            0.0
        }
    }

    /// The vertex buffer of each blend shape.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = &[u8]> {
        self.blend_shapes.chunks_exact(self.vertices.len())
    }

    /// A reader of one attribute's bytes, which are none if the surface lacks it.
    pub(crate) fn attribute<'b>(
        &'b self,
        attribute: Attribute,
    ) -> impl Fn(usize) -> &'b [u8] + Send + Sync {
        let (block, span) = (self.attribute_block(), self.format.span(attribute));
        move |vertex| &block.record(vertex)[span.clone()]
    }

    /// A reader of a UV channel, which the surface must have.
    pub(crate) fn uvs(&self, channel: Attribute) -> impl Fn(usize) -> Vec2 + Send + Sync {
        let read = self.attribute(channel);
        let scale = if channel == Attribute::Uv {
            self.uv_scale.xy()
        } else {
            self.uv_scale.zw()
        };
        move |vertex| {
            if !self.format.has(Format::COMPRESSED) {
                return Vec2::from_array(pod_read_unaligned(read(vertex)));
            }
            let steps: [u16; 2] = pod_read_unaligned(read(vertex));
            let fraction = Vec2::from_array(steps.map(f32::from)) / 65535.0;
            if self.uv_scale == Vec4::ZERO {
                fraction
            } else {
                (fraction - 0.5) * scale
            }
        }
    }

    fn attribute_block(&self) -> Block<'_> {
        Block {
            bytes: &self.attributes,
            stride: self.format.attribute_stride(),
        }
    }

    pub(crate) fn skin_block(&self) -> Block<'_> {
        Block {
            bytes: &self.skin,
            stride: self.format.skin_stride(),
        }
    }

    /// The positions and the normals of `self.vertices` or of a blend shape.
    pub(crate) fn shape_blocks<'b>(&self, shape: &'b [u8]) -> [Block<'b>; 2] {
        let stride = self.format.position_stride();
        let (positions, normals) = shape.split_at(self.vertex_count * stride);
        [
            Block {
                bytes: positions,
                stride,
            },
            Block {
                bytes: normals,
                stride: self.format.normal_stride(),
            },
        ]
    }

    /// Everything that is stored for a vertex: positions, normals, attributes, skin, blend shapes.
    pub(crate) fn blocks(&self) -> Vec<Block<'_>> {
        let mut blocks = self.shape_blocks(&self.vertices).to_vec();
        blocks.extend([self.attribute_block(), self.skin_block()]);
        blocks.extend(self.shapes().flat_map(|shape| self.shape_blocks(shape)));
        blocks
    }

    /// Replaces the vertices with copies of the numbered ones. The indices are left to the caller.
    pub(crate) fn gather(&mut self, sources: &[u32]) -> Result<(), Fault> {
        self.gather_after(0, sources)
    }

    /// Adds copies of the numbered vertices. The indices are left to the caller.
    pub(crate) fn append(&mut self, sources: &[u32]) -> Result<(), Fault> {
        self.gather_after(self.vertex_count, sources)
    }

    fn gather_after(&mut self, kept: usize, sources: &[u32]) -> Result<(), Fault> {
        let (blocks, count) = (self.blocks(), kept + sources.len());
        check_bytes(count * blocks.iter().map(|block| block.stride).sum::<usize>())?;
        let [vertices, attributes, skin, blend_shapes] =
            [&blocks[..2], &blocks[2..3], &blocks[3..4], &blocks[4..]]
                .map(|part| gather(part, kept, sources).into());
        (self.vertices, self.attributes) = (vertices, attributes);
        (self.skin, self.blend_shapes) = (skin, blend_shapes);
        self.vertex_count = count;
        Ok(())
    }

    /// Adds, replaces or removes one attribute. `format` differs from the surface's in that
    /// attribute alone, and `write` fills in its bytes for a vertex.
    pub(crate) fn splice(
        &mut self,
        attribute: Attribute,
        format: Format,
        write: impl Fn(usize, &mut [u8]) + Sync,
    ) {
        let (old, new) = (self.format.span(attribute), format.span(attribute));
        let (block, stride) = (self.attribute_block(), format.attribute_stride());
        let mut bytes = vec![0; self.vertex_count * stride];
        work::fill(&mut bytes, stride, |vertex, record| {
            let source = block.record(vertex);
            copy_short(&mut record[..new.start], &source[..old.start]);
            write(vertex, &mut record[new.clone()]);
            copy_short(&mut record[new.end..], &source[old.end..]);
        });
        self.attributes = bytes.into();
        self.format = format;
    }
}

pub(crate) fn check_bytes(bytes: usize) -> Result<(), Fault> {
    if bytes > MAX_BYTES {
        Err(Fault::TooManyBytes)
    } else {
        Ok(())
    }
}

/// Copies the first `kept` records of each block and then the numbered ones, and lays the blocks
/// end to end.
pub(crate) fn gather(blocks: &[Block], kept: usize, sources: &[u32]) -> Vec<u8> {
    let count = kept + sources.len();
    let mut bytes = vec![0; blocks.iter().map(|block| block.stride * count).sum()];
    let mut rest = bytes.as_mut_slice();
    for block in blocks {
        let (part, later) = rest.split_at_mut(block.stride * count);
        let (old, new) = part.split_at_mut(block.stride * kept);
        work::both(
            || old.copy_from_slice(&block.bytes[..old.len()]),
            || {
                work::fill(new, block.stride, |vertex, record| {
                    copy_short(record, block.record(sources[vertex] as usize));
                })
            },
        );
        rest = later;
    }
    bytes
}

/// With its size known, a record takes a move or two instead of a call.
#[inline(always)]
fn copy_short(to: &mut [u8], from: &[u8]) {
    fn copy<const SIZE: usize>(to: &mut [u8], from: &[u8]) {
        to.as_chunks_mut::<SIZE>().0[0] = from.as_chunks().0[0];
    }
    match to.len() {
        0 => {}
        4 => copy::<4>(to, from),
        8 => copy::<8>(to, from),
        12 => copy::<12>(to, from),
        16 => copy::<16>(to, from),
        _ => to.copy_from_slice(from),
    }
}
