//! Passes that draw one pixel out of sight, so that their shaders are compiled before a line needs them.

use glam::IVec2;
use godot::prelude::*;
use keyline_core::outline::table::StyleTable;

use super::data_texture::DataTexture;
use super::ink::{self, InkPass};
use super::pass::{Inputs, Picture};
use super::{edges, search};
use crate::engine::offscreen::{CanvasPass, Offscreen};

/// A warm-up keeps its shaders for as long as it lasts.
pub struct WarmUp {
    _inks: Vec<InkPass>,
    _others: Vec<CanvasPass>,
    _styles: DataTexture,
    _views: [Offscreen; 3],
}

impl WarmUp {
    /// Takes each shader that a frame with all or only some of the lines of `table` may take. `is_hdr` is
    /// the format of the picture.
    pub fn new(host: Rid, picture: &Picture, table: &StyleTable, is_hdr: bool) -> Self {
        let views = [is_hdr, true, true].map(|half_float| Offscreen::once(host, half_float));
        let [on_screen, half_float, eight_bits] = &views;
        eight_bits.use_eight_bits();
        let (needs, mut inks) = (&table.needs, Vec::new());
        let stages = [Some(on_screen.rid), picture.scene.map(|_| half_float.rid)];
        for viewport in stages.into_iter().flatten() {
            for painter in picture.painters.iter().map(Some).chain([None]) {
                let variants = ink::variants(needs, viewport != on_screen.rid, painter);
                inks.extend(variants.map(|variant| InkPass::new(viewport, variant)));
            }
        }
        let searches = |is_styled| [0, 1].map(|pass| (half_float, search::shader(pass, is_styled)));
        let edges = [eight_bits, half_float].into_iter().zip(edges::SHADERS);
        let styled = edges.chain(searches(true)).filter(|_| needs.is_styled);
        let mut others: Vec<_> = (searches(false).into_iter().chain(styled))
            .map(|(view, shader)| CanvasPass::new(view.rid, shader))
            .collect();

        let mut styles = DataTexture::default();
        let inputs = Inputs::new(picture, needs, styles.hold(table));
        for canvas in inks
            .iter_mut()
            .map(|ink| &mut ink.canvas)
            .chain(&mut others)
        {
            inputs.feed(canvas);
            canvas.set("size", Vector2i::ONE);
            for results in ["own_view", "found"] {
                canvas.set(results, inputs.or_like(None));
            }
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
