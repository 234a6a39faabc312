//! The textures of the core's pages of patches.

use godot::classes::image::Format;
use godot::classes::rendering_server::{CanvasItemTextureFilter, CanvasTextureChannel};
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;
use keyline_core::raster::Page;
use keyline_core::tiles::{PageId, Pages};
use rustc_hash::FxHashMap;

use crate::engine::rid::OwnedRid;

/// What each plane of a page is to Godot.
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
            self.0.entry(id).or_insert_with(|| Textures::new(page));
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
        for (texture, image) in planes.zip(images_of(page)) {
            RenderingServer::singleton().texture_2d_update(texture.rid(), image.as_ref(), 0);
        }
    }
}

impl Textures {
    fn new(page: &Page) -> Self {
        let mut server = RenderingServer::singleton();
        let planes: Vec<_> = images_of(page)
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

fn images_of(page: &Page) -> impl Iterator<Item = Option<Gd<Image>>> {
    page.planes()
        .iter()
        .zip(PLANES)
        .map(|(bytes, (format, _))| {
            let bytes = PackedByteArray::from(bytes.as_slice());
            Image::create_from_data(page.size(), page.size(), false, format, &bytes)
        })
}
