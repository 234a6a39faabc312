//! Passes that draw one pixel out of sight, so that their shaders are compiled before a line needs them.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::table::StyleTable;

use super::data_texture::DataTexture;
use super::ink::{self, InkPass};
use super::pass::{Inputs, Picture};
use super::{edges, search, sides};
use crate::engine::offscreen::{CanvasPass, Offscreen};

/// A warm-up keeps its shaders for as long as it lasts.
pub struct WarmUp {
    _inks: Vec<InkPass>,
    _others: Vec<CanvasPass>,
    _styles: DataTexture,
    _views: [Offscreen; 4],
}

impl WarmUp {
    /// Takes each shader that a frame with all or only some of the lines of `table` may take. `is_hdr` is
    /// the format of the picture.
    pub fn new(host: Rid, picture: &Picture, table: &StyleTable, is_hdr: bool) -> Self {
        let views = [is_hdr, true, true, true].map(|half_float| Offscreen::once(host, half_float));
        let [on_screen, half_float, eight_bits, blank] = &views;
        eight_bits.use_eight_bits();
        blank.use_eight_bits();
        let (needs, mut inks) = (&table.needs, Vec::new());
        let stages = [Some(on_screen.rid), picture.scene.map(|_| half_float.rid)];
        for viewport in stages.into_iter().flatten() {
            for painter in picture.painters.iter().map(Some).chain([None]) {
                let variants = ink::variants(needs, viewport != on_screen.rid, painter);
                inks.extend(variants.map(|variant| InkPass::new(viewport, variant)));
            }
        }
        let [cracks, edges] = edges::SHADERS;
        let narrow = [cracks, edges, sides::SHADER].map(|shader| (eight_bits, shader));
        let wide = (needs.second_word() == 0).then_some((half_float, edges));
        let styled = (narrow.into_iter().chain(wide)).filter(|_| needs.is_styled);
        let mut others: Vec<_> = styled
            .map(|(view, shader)| CanvasPass::new(view.rid, shader))
            .collect();
        for is_styled in [false].into_iter().chain(needs.is_styled.then_some(true)) {
            // A step into the back buffer takes another pipeline than one into the view.
            let mut passes = Vec::new();
            search::extend(&mut passes, half_float.rid, is_styled.into(), 3, is_styled);
            others.extend(passes);
        }

        let mut styles = DataTexture::default();
        let mut inputs = Inputs::new(picture, needs, styles.hold(table));
        // Some drivers compile a shader again for each format that is bound to it.
        inputs.edgels = (needs.second_word() != 0).then_some((blank.texture, Vector2::ZERO));
        let sides = (needs.scans() != [0, 0]).then_some(blank.texture);
        for canvas in inks
            .iter_mut()
            .map(|ink| &mut ink.canvas)
            .chain(&mut others)
        {
            inputs.feed(canvas);
            canvas.set("size", Vector2i::ONE);
            // The seeds index an array by their slot.
            canvas.set("slot_size", Vector2i::ONE);
            canvas.set("own_view", inputs.or_like(None));
            canvas.set("cracks", blank.texture);
            canvas.set("found", inputs.or_like(sides));
            canvas.draw(&[(IVec2::ZERO, IVec2::ONE)], None);
        }
        Self {
            _inks: inks,
            _others: others,
            _styles: styles,
            _views: views,
        }
    }
}
