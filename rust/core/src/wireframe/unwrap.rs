//! Writes wire data into the surfaces of a mesh.

use super::channels::{self, CREASE_FLAG};
use super::colouring;
use super::edges::{Edges, Hidden, Model};
use super::split::split_triangles;
use crate::mesh::error::{Error, Fault};
use crate::mesh::format::Attribute;
use crate::mesh::surface::{Primitive, Surface, check_mesh};
use crate::mesh::work;

/// Where the wire data goes. The values are those of the public constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A code in a free custom channel.
    Compact = 0,
    /// Every triangle on (0, 0), (1, 0), (0, 1) in UV. Hidden edges need the code as well.
    StackedUv = 1,
    /// The same stacked triangles in UV2.
    StackedUv2 = 2,
}

impl Layout {
    /// The layout with this public constant's value.
    pub fn from_constant(value: i32) -> Option<Self> {
        [Self::Compact, Self::StackedUv, Self::StackedUv2]
            .into_iter()
            .find(|&layout| layout as i32 == value)
    }

    fn stacked_channel(self) -> Option<Attribute> {
        match self {
            Self::Compact => None,
            Self::StackedUv => Some(Attribute::Uv),
            Self::StackedUv2 => Some(Attribute::Uv2),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub layout: Layout,
    pub edges: Edges,
    /// The layout that the mesh was last unwrapped with. Unlike a wire code, stacked UVs cannot be
    /// told from an artist's by looking at them.
    pub previous_layout: Option<Layout>,
}

impl Settings {
    fn needs_code(self) -> bool {
        self.layout == Layout::Compact || self.edges != Edges::All
    }
}

/// Gives every triangle surface wire data in place of any it has, at every LOD. Each corner of each
/// triangle keeps all its other data. Strips become lists; points and lines pass through.
///
/// The triangles stay as they are, so an edge that is a crease for part of its length shows whole.
pub fn unwrap(surfaces: Vec<Surface<'_>>, settings: Settings) -> Result<Vec<Surface<'_>>, Error> {
    run(surfaces, settings, true)
}

/// Like [`unwrap`] in the compact layout, but drops colours, UVs and custom channels. The result is
/// smaller, is enough to draw wires with, and always has a channel free. A triangle is split where
/// a crease ends part of the way along its edge.
pub fn unwrap_bare(surfaces: Vec<Surface<'_>>, edges: Edges) -> Result<Vec<Surface<'_>>, Error> {
    run(
        surfaces,
        Settings {
            layout: Layout::Compact,
            edges,
            previous_layout: None,
        },
        false,
    )
}

fn run(
    mut surfaces: Vec<Surface<'_>>,
    settings: Settings,
    keep_attributes: bool,
) -> Result<Vec<Surface<'_>>, Error> {
    work::sized(check_mesh(&surfaces)?, || {
        each_triangle_surface(&mut surfaces, |_, surface| {
            make_room(surface, settings)?;
            if keep_attributes && settings.needs_code() {
                channels::free_channel(surface.format)?;
            }
            Ok(())
        })?;
        let (chosen, colours) = work::both(
            || match settings.edges {
                Edges::All => Ok(None),
                edges => Model::new(&surfaces).map(|model| Some(model.choose(edges))),
            },
            || colour_all(&surfaces, settings.layout),
        );
        let (mut chosen, mut colours) = (chosen?, colours?);
        each_triangle_surface(&mut surfaces, |number, surface| {
            // Not sooner: UV seams are evidence of where faces end.
            if !keep_attributes {
                surface.drop_attributes();
                if let Some(chosen) = &mut chosen {
                    split_triangles(surface, &mut chosen[number])?;
                    colours[number].resize(surface.vertex_count, 0);
                }
            }
            write_wires(
                surface,
                settings,
                std::mem::take(&mut colours[number]),
                chosen.as_ref().map(|all| all[number].hidden.as_slice()),
            )
        })?;
        Ok(surfaces)
    })
}

/// The colours of each surface's vertices, which only the compact layout needs.
fn colour_all(surfaces: &[Surface], layout: Layout) -> Result<Vec<Vec<u8>>, Error> {
    let colour = |(number, surface): (usize, &Surface)| {
        if layout != Layout::Compact || surface.primitive == Primitive::Other {
            return Ok(Vec::new());
        }
        let levels = surface.levels().map_err(|fault| fault.on(number))?;
        Ok(colouring::first_fit(surface.vertex_count, &levels))
    };
    surfaces.iter().enumerate().map(colour).collect()
}

/// Turns strips into lists and changes nothing else. A shadow mesh needs this, because the engine
/// draws it with the primitive of the mesh that it stands in for.
pub fn without_strips(mut surfaces: Vec<Surface<'_>>) -> Result<Vec<Surface<'_>>, Error> {
    check_mesh(&surfaces)?;
    each_triangle_surface(&mut surfaces, |_, surface| unstrip(surface))?;
    Ok(surfaces)
}

fn each_triangle_surface(
    surfaces: &mut [Surface],
    mut change: impl FnMut(usize, &mut Surface) -> Result<(), Fault>,
) -> Result<(), Error> {
    (surfaces.iter_mut().enumerate())
        .filter(|(_, surface)| surface.primitive != Primitive::Other)
        .try_for_each(|(number, surface)| change(number, surface).map_err(|fault| fault.on(number)))
}

fn unstrip(surface: &mut Surface) -> Result<(), Fault> {
    if surface.primitive == Primitive::TriangleStrip {
        let levels: Vec<_> = surface
            .levels()?
            .into_iter()
            .map(|level| level.into_owned())
            .collect();
        surface.set_levels(&levels);
    }
    Ok(())
}

/// Clears out old wire data, and refuses to stack over UVs that are in use.
fn make_room(surface: &mut Surface, settings: Settings) -> Result<(), Fault> {
    let mut old = Vec::from_iter(channels::code_channel(surface));
    for (layout, name, in_use) in [
        (Layout::StackedUv, "UV", surface.uvs_in_use[0]),
        (Layout::StackedUv2, "UV2", surface.uvs_in_use[1]),
    ] {
        let Some(channel) = layout.stacked_channel() else {
            continue;
        };
        let wanted = settings.layout == layout;
        if (wanted || settings.previous_layout == Some(layout))
            && channels::is_stacked(surface, channel)
        {
            old.push(channel);
        } else if wanted && in_use && surface.format.holds(channel) {
            return Err(Fault::UvsInUse(name));
        }
    }
    unstrip(surface)?;
    channels::remove(surface, &old)
}

fn write_wires(
    surface: &mut Surface,
    settings: Settings,
    colours: Vec<u8>,
    hidden: Option<&[Vec<Hidden>]>,
) -> Result<(), Fault> {
    let stacked = settings.layout.stacked_channel();
    let levels = surface.levels()?;
    let labelling = match stacked {
        Some(_) => colouring::stacked(surface.vertex_count, &levels, hidden),
        None => colouring::compact(colours, &levels, hidden),
    };
    if !labelling.copies.is_empty() {
        surface.append(&labelling.copies)?;
        surface.take_levels(labelling.levels);
    }

    let labels = labelling.labels;
    if let Some(channel) = stacked {
        channels::write_stacked(surface, channel, |vertex| {
            colouring::stacked_corner(labels[vertex])
        });
    }
    if settings.needs_code() {
        let flags = if matches!(settings.edges, Edges::Creases(_)) {
            CREASE_FLAG
        } else {
            0
        };
        channels::write_codes(surface, |vertex| {
            let label = labels[vertex];
            flags
                + u32::from(if stacked.is_some() {
                    colouring::stacked_colour(label)
                } else {
                    label
                })
        })?;
    }
    Ok(())
}
