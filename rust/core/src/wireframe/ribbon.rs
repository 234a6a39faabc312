//! Builds a mesh with a quad on every edge, which `wire_ribbon.gdshader` widens on screen.
//!
//! The four vertices of a ribbon lie on the edge's two ends and have those ends' skin weights and
//! blend shapes. The engine deforms only positions, normals and tangents, so the frame that the
//! shader needs travels in those: the normal runs along the edge, and the tangent is a fixed
//! reference. CUSTOM0 holds a code of flags, the angles around the edge from that reference to its
//! two wings, and how densely edges lie here. Where nothing deforms the edge, CUSTOM1 holds the way
//! to its other end, with which the shader cuts a long edge down to the part that is in view.

use bitflags::bitflags;
use glam::{Vec2, Vec3};

use super::channels::CODE_BASE;
use super::edges::{Edges, Model};
use super::split::{Between, add_vertices};
use crate::mesh::adjacency::Adjacency;
use crate::mesh::error::{Error, Fault};
use crate::mesh::format::{Attribute, Format};
use crate::mesh::limits::MAX_RIBBONS;
use crate::mesh::sidedness::{Sidedness, sidedness};
use crate::mesh::surface::{Primitive, Surface, Triangle, check_bytes, check_mesh, gather};
use crate::mesh::work;

/// A ribbon's code is this number plus its flags.
const RIBBON_BASE: u32 = CODE_BASE + 256;
/// The size of a position, a normal and a tangent.
const VERTEX_BYTES: usize = 20;
/// Every ribbon's tangent. The Compatibility renderer never reads a skinned mesh's tangents, and
/// bends this direction in their place, so with it all renderers agree.
const REFERENCE: Vec3 = Vec3::new(2.0, 0.0, -3.0);

bitflags! {
    #[derive(Clone, Copy, Default)]
    struct Flags: u32 {
        /// The vertex is on the edge's end, not its start.
        const END = 1;
        /// The vertex moves to the edge's right, not its left.
        const RIGHT = 2;
        /// Bones or blend shapes move the edge, so its direction is only a guess.
        const DEFORMS = 4;
        /// The edge has no far side: it is a border, or its faces disagree on which side is out.
        const OPEN = 8;
        /// The edge is on a part with a border, whose far side can be in plain view.
        const SHELL = 16;
    }
}

#[derive(Clone, Copy, Default)]
struct Ribbon {
    /// The source surface's vertices at the start and the end.
    ends: [u32; 2],
    wing_angles: [f32; 2],
    /// One over the mean height of the wings.
    density: f32,
    flags: Flags,
}

/// The ribbons of one surface.
#[derive(Clone)]
struct Found {
    levels: Vec<Vec<Ribbon>>,
    /// The vertices to add to the source, where a ribbon ends part of the way along a side.
    added: Vec<Between>,
}

/// Replaces each triangle surface with the ribbons of its edges, LOD for LOD. An edge between two
/// surfaces is drawn once. Points and lines pass through.
pub fn ribbons(surfaces: Vec<Surface<'_>>, edges: Edges) -> Result<Vec<Surface<'_>>, Error> {
    work::sized(check_mesh(&surfaces)?, || {
        let found = find(&surfaces, edges)?;
        let replace = |(number, (mut surface, found)): (usize, (_, Found))| {
            rebuild(&mut surface, &found, edges).map_err(|fault| fault.on(number))?;
            Ok(surface)
        };
        surfaces
            .into_iter()
            .zip(found)
            .enumerate()
            .map(replace)
            .collect()
    })
}

fn find(surfaces: &[Surface], edges: Edges) -> Result<Vec<Found>, Error> {
    let model = Model::new(surfaces)?;
    let mut found: Vec<_> = (model.welded.levels.iter())
        .map(|levels| Found {
            levels: vec![Vec::new(); levels.len()],
            added: Vec::new(),
        })
        .collect();
    let mut count = 0;
    for (level, detail) in model.welded.details().enumerate() {
        let (mesh, junctions) = (&detail.adjacency, detail.junctions());
        let (choice, sidedness) = work::both(
            || model.choose_in(&detail, edges, &junctions),
            || sidedness(mesh, &junctions),
        );
        let whole = (0..mesh.side_count())
            .filter(|&side| !choice.hidden[side / 3].opposite(side % 3) && mesh.leads(side))
            .map(|side| (side, mesh.twin(side), [0.0, 1.0]))
            .filter(|&(side, twin, _)| twin.is_some() || junctions.of(side).is_empty());
        let pieces = (junctions.pieces.iter().zip(&choice.piece_shows))
            .filter(|&(piece, &shows)| shows && piece.leads)
            .map(|(piece, _)| (piece.side, piece.across, piece.span));
        for (side, across, span) in whole.chain(pieces) {
            let (surface, ends) = detail.locate(side);
            let Found { levels, added } = &mut found[surface];
            let Some(ribbons) = levels.get_mut(level) else {
                continue;
            };
            count += 1;
            if count > MAX_RIBBONS {
                return Err(Fault::TooManyRibbons.on(surface));
            }
            let ends = span.map(|along| match along {
                0.0 => ends[0],
                1.0 => ends[1],
                _ => {
                    added.push(Between { ends, along });
                    (surfaces[surface].vertex_count + added.len() - 1) as u32
                }
            });
            ribbons.push(measure(mesh, &sidedness, side, across, ends));
        }
    }
    Ok(found)
}

fn measure(
    mesh: &Adjacency,
    sidedness: &[Sidedness],
    side: usize,
    across: Option<usize>,
    ends: [u32; 2],
) -> Ribbon {
    let [from, to, _] = mesh.corners(side);
    let along = (to - from).normalize_or(Vec3::X);
    let wings = [side, across.unwrap_or(side)].map(|side| {
        let [start, _, apex] = mesh.corners(side);
        (apex - start).reject_from_normalized(along)
    });
    let is_open = |other: usize| {
        mesh.run_together(side, other)
            || sidedness[side / 3].max(sidedness[other / 3]) == Sidedness::Doubled
    };
    let mut flags = Flags::empty();
    flags.set(Flags::OPEN, across.is_none_or(is_open));
    flags.set(Flags::SHELL, sidedness[side / 3] == Sidedness::Shell);
    Ribbon {
        ends,
        wing_angles: wings.map(|wing| wing.dot(along.cross(REFERENCE)).atan2(wing.dot(REFERENCE))),
        density: 2.0 / (wings[0].length() + wings[1].length()).max(1e-12),
        flags,
    }
}

fn rebuild(surface: &mut Surface, found: &Found, edges: Edges) -> Result<(), Fault> {
    if surface.primitive == Primitive::Other {
        add_directions(surface);
        return Ok(());
    }
    add_vertices(surface, &found.added)?;
    let mut ribbons = found.levels.concat();
    if ribbons.is_empty() {
        // The engine refuses a surface without vertices. No triangle uses these.
        ribbons.push(Ribbon::default());
    }
    let vertex_count = 4 * ribbons.len();
    let shape_count = surface.shapes().count();
    check_bytes(vertex_count * (VERTEX_BYTES * (1 + shape_count) + surface.format.skin_stride()))?;

    let mut vertices = vec![0; vertex_count * VERTEX_BYTES];
    write_shape(&mut vertices, surface, None, &ribbons);
    let mut blend_shapes = vec![0; vertices.len() * shape_count];
    for (bytes, shape) in blend_shapes
        .chunks_exact_mut(vertices.len())
        .zip(surface.shapes())
    {
        write_shape(bytes, surface, Some(shape), &ribbons);
    }
    let sources = work::map(vertex_count, |vertex| ribbons[vertex / 4].ends[vertex % 2]);
    let skin = gather(&[surface.skin_block()], 0, &sources);

    let deforms = shape_count > 0 || !skin.is_empty();
    let kept = surface.format.0 & (Format::BONES | Format::WEIGHTS | Format::EIGHT_WEIGHTS);
    let mut format =
        Format(kept | Format::VERSION_2 | Format::VERTEX | Format::NORMAL | Format::TANGENT)
            .with_floats(Attribute::Custom0, 4);
    if !deforms {
        format = format.with_floats(Attribute::Custom1, 3);
    }
    let mut attributes = vec![0; vertex_count * format.attribute_stride()];
    work::fill(
        &mut attributes,
        format.attribute_stride(),
        |vertex, bytes| {
            let ribbon = ribbons[vertex / 4];
            let mut flags = ribbon.flags;
            flags.set(Flags::DEFORMS, deforms);
            flags.set(Flags::END, vertex % 2 == 1);
            flags.set(Flags::RIGHT, vertex % 4 >= 2);
            // Small triangles beside a crease do not mean that creases are close together.
            let density = if matches!(edges, Edges::Creases(_)) {
                0.0
            } else {
                ribbon.density
            };
            let [first, second] = ribbon.wing_angles;
            let custom = [(RIBBON_BASE + flags.bits()) as f32, first, second, density];
            let (custom0, custom1) = bytes.split_at_mut(size_of_val(&custom));
            custom0.copy_from_slice(bytemuck::bytes_of(&custom));
            if !deforms {
                let end =
                    |k: usize| surface.position(&surface.vertices, ribbon.ends[k % 2] as usize);
                custom1.copy_from_slice(bytemuck::bytes_of(
                    &(end(vertex + 1) - end(vertex)).to_array(),
                ));
            }
        },
    );

    surface.format = format;
    surface.vertex_count = vertex_count;
    (surface.vertices, surface.attributes) = (vertices.into(), attributes.into());
    (surface.skin, surface.blend_shapes) = (skin.into(), blend_shapes.into());

    let mut firsts = (0u32..).step_by(4);
    let quads = |level: &Vec<Ribbon>| -> Vec<Triangle> {
        let quad = |first| {
            [
                [first, first + 1, first + 2],
                [first + 2, first + 1, first + 3],
            ]
        };
        firsts.by_ref().take(level.len()).flat_map(quad).collect()
    };
    surface.set_levels(&found.levels.iter().map(quads).collect::<Vec<_>>());
    Ok(())
}

/// Gives points and lines a normal and a tangent, as the engine warns of a shader that reads
/// tangents where there are none.
fn add_directions(surface: &mut Surface) {
    if surface.check().is_err() {
        return;
    }
    surface.drop_attributes();
    let widen = |shape| {
        let positions =
            (0..surface.vertex_count).flat_map(|vertex| surface.position(shape, vertex).to_array());
        let mut bytes: Vec<u8> = positions.flat_map(f32::to_le_bytes).collect();
        bytes.extend(directions(Vec3::X).repeat(surface.vertex_count));
        bytes
    };
    (surface.vertices, surface.blend_shapes) = (
        widen(&surface.vertices).into(),
        surface.shapes().flat_map(widen).collect(),
    );
    surface.format.0 &= !(Format::COMPRESSED | Format::FLAT_VERTICES);
    surface.format.0 |= Format::NORMAL | Format::TANGENT;
}

/// Fills a vertex buffer with the ribbons at rest, or in one of the surface's blend shapes.
fn write_shape(bytes: &mut [u8], surface: &Surface, shape: Option<&[u8]>, ribbons: &[Ribbon]) {
    let ends = |shape, ribbon: &Ribbon| {
        ribbon
            .ends
            .map(|vertex| surface.position(shape, vertex as usize))
    };
    let stored = shape.unwrap_or(&surface.vertices);
    let (positions, normals) = bytes.split_at_mut(ribbons.len() * 4 * 12);
    work::fill(positions, 4 * 12, |number, bytes| {
        let [from, to] = ends(stored, &ribbons[number]).map(|end| end.to_array());
        bytes.copy_from_slice(bytemuck::bytes_of(&[from, to, from, to]));
    });
    work::fill(normals, 4 * 8, |number, bytes| {
        let ribbon = &ribbons[number];
        let span = |shape| {
            let [from, to] = ends(shape, ribbon);
            to - from
        };
        let offsets = shape.is_some() && surface.relative_shapes;
        let along = span(stored)
            + if offsets {
                span(&surface.vertices)
            } else {
                Vec3::ZERO
            };
        bytes.copy_from_slice([directions(along.normalize_or(Vec3::X)); 4].as_flattened());
    });
}

/// A normal and the reference tangent, packed.
fn directions(normal: Vec3) -> [u8; 8] {
    // A tangent keeps its handedness in which half of the range its second number is in.
    let mut tangent = octahedral(REFERENCE);
    tangent.y = 0.5 + 0.5 * tangent.y;
    bytemuck::cast(
        [octahedral(normal), tangent].map(|pair| (pair * 65535.0).round().as_u16vec2().to_array()),
    )
}

/// A direction folded onto the unit square, as the engine packs normals. See Meyer and others, "On
/// Floating-Point Normal Vectors", 2010.
fn octahedral(direction: Vec3) -> Vec2 {
    let on_octahedron = direction / direction.abs().element_sum();
    let mut flat = on_octahedron.truncate();
    if on_octahedron.z < 0.0 {
        flat = (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum();
    }
    flat * 0.5 + 0.5
}
