//! The textures of the core's pages of patches.

use godot::classes::image::Format;
use godot::classes::rendering_server::{CanvasItemTextureFilter, CanvasTextureChannel};
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use keyline_core::raster::Page;
use keyline_core::tiles::{PageId, Pages};
use rustc_hash::FxHashMap;

use crate::engine::rid::OwnedRid;

/// What the pictures of a page are to Godot. The first holds the planes that our shader reads, one
/// below the other.
const PLANES: [(Format, CanvasTextureChannel); 3] = [
    (Format::RG8, CanvasTextureChannel::DIFFUSE),
    (Format::RG8, CanvasTextureChannel::NORMAL),
    (Format::RGBA8, CanvasTextureChannel::SPECULAR),
];

struct Textures {
    /// Joins the planes, if there are several, so that Godot lights the line as it does the tiles.
    joined: Option<OwnedRid>,
    planes: Vec<OwnedRid>,
}

#[derive(Default)]
pub struct PageTextures(FxHashMap<PageId, Textures>);

impl PageTextures {
    /// Gives a page textures for quads to name, unless it has them.
    pub fn add(&mut self, id: PageId, pages: &Pages) {
        if let Some(page) = pages.get(id) {
            self.0
                .entry(id)
                .or_insert_with(|| Textures::new(page, pages));
        }
    }

    pub fn rid(&self, id: PageId) -> Option<Rid> {
        let textures = self.0.get(&id)?;
        Some(
            textures
                .joined
                .as_ref()
                .unwrap_or(&textures.planes[0])
                .rid(),
        )
    }

    /// Follows a page that was written to or dropped.
    pub fn update(&mut self, id: PageId, pages: &Pages) {
        let Some(page) = pages.get(id) else {
            self.0.remove(&id);
            return;
        };
        let planes = self.0.get(&id).into_iter().flat_map(|it| &it.planes);
        for (texture, image) in planes.zip(images_of(page, pages)) {
            RenderingServer::singleton().texture_2d_update(texture.rid(), image.as_ref(), 0);
        }
    }
}

impl Textures {
    fn new(page: &Page, pages: &Pages) -> Self {
        let mut server = RenderingServer::singleton();
        let planes: Vec<_> = images_of(page, pages)
            .map(|image| OwnedRid::new(server.texture_2d_create(image.as_ref())))
            .collect();
        let joined = (planes.len() > 1).then(|| {
            let joined = server.canvas_texture_create();
            for (plane, (_, channel)) in planes.iter().zip(PLANES) {
                server.canvas_texture_set_channel(joined, channel, plane.rid());
            }
            server.canvas_texture_set_shading_parameters(joined, Color::WHITE, 1.0);
            server.canvas_texture_set_texture_filter(joined, CanvasItemTextureFilter::NEAREST);
            OwnedRid::new(joined)
        });
        Self { joined, planes }
    }
}

fn images_of(page: &Page, pages: &Pages) -> impl Iterator<Item = Option<Gd<Image>>> {
    let (own, shading) = page.planes().split_at(pages.own_planes());
    let pictures = std::iter::once(own).chain(shading.chunks(1));
    pictures.zip(PLANES).map(|(planes, (format, _))| {
        let mut bytes = PackedByteArray::new();
        bytes.resize(planes.iter().map(Vec::len).sum());
        for (part, plane) in bytes.as_mut_slice().chunks_mut(planes[0].len()).zip(planes) {
            part.copy_from_slice(plane);
        }
        let height = page.size() * planes.len() as i32;
        Image::create_from_data(page.size(), height, false, format, &bytes)
    })
}
