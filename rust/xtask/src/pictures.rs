//! `cargo xtask pictures`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::Args;
use color_quant::NeuQuant;

use crate::engine::{Engine, Player, Renderer};
use crate::{demo, project, workspace};

const FOLDER: &str = "docs/pictures";
const PLUGIN: &str = "\n[editor_plugins]\nenabled=PackedStringArray(\"res://manual/plugin.cfg\")\n";
const BANNER: [u16; 2] = [824, 240];
const FRAMES: usize = 40;
const FRAMES_A_SECOND: u16 = 10;
/// The palette's colours. The index after them marks a pixel that stays as it was.
const COLORS: usize = 255;

#[derive(Args)]
pub struct Options {
    /// Render only the README's moving picture and the tutorial's, and not the demo's pages.
    #[arg(long)]
    no_pages: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let engine = Engine::find()?;
    let project = project::demo(&engine)?;
    let folder = workspace::root().join(FOLDER);
    let renderer = Renderer::Compatibility;
    let mut saved = vec![folder.join("banner.gif"), folder.join("inspector.png")];
    banner(&engine, &project, &saved[0])?;

    // A copy, since the editor stamps a project and remembers its open scenes.
    let copy = workspace::fresh_output("tutorial")?;
    workspace::copy_tree(&project, &copy)?;
    let file = saved[1].to_string_lossy();
    let settings = copy.join("project.godot");
    fs::write(&settings, fs::read_to_string(&settings)? + PLUGIN)?;
    engine.run_clean(&copy, Some(renderer), &["--editor", "--", &file])?;

    if !options.no_pages {
        saved.extend(demo::screenshots(&engine, &project, renderer, "", &folder)?);
    }
    demo::print(saved);
    Ok(())
}

fn banner(engine: &Engine, project: &Path, path: &Path) -> Result<()> {
    let raw = workspace::fresh_output("banner")?.join("frames.rgba");
    let [width, height] = BANNER.map(usize::from);
    let numbers = [FRAMES_A_SECOND.into(), width, height, FRAMES].map(|it| it.to_string());
    let file = raw.to_string_lossy();
    let mut arguments = vec!["--fixed-fps", &numbers[0]];
    arguments.extend(["--script", "manual/banner.gd", "--", &file]);
    arguments.extend(numbers[1..].iter().map(String::as_str));
    engine.run_clean(project, Some(Renderer::Compatibility), &arguments)?;
    let pixels = fs::read(&raw)?;
    ensure!(
        pixels.len() == width * height * 4 * FRAMES,
        "the banner lacks frames"
    );
    workspace::write(path, &encode(&pixels)?)
}

/// With one palette for all frames, what holds still costs nothing after the first.
fn encode(pixels: &[u8]) -> Result<Vec<u8>> {
    let sample_every = 10;
    let palette = NeuQuant::new(sample_every, COLORS, pixels);
    let [width, height] = BANNER;
    let colors = [palette.color_map_rgb(), vec![0; 3]].concat();
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &colors)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let kept = COLORS as u8;
    let mut shown = vec![kept; usize::from(width) * usize::from(height)];
    let mut indices = HashMap::new();
    for frame in pixels.chunks(shown.len() * 4) {
        let changes = frame.chunks(4).zip(&mut shown).map(|(pixel, shown)| {
            let index = *(indices.entry(pixel)).or_insert_with(|| palette.index_of(pixel) as u8);
            match std::mem::replace(shown, index) == index {
                true => kept,
                false => index,
            }
        });
        let changes: Vec<_> = changes.collect();
        let mut frame = gif::Frame::from_indexed_pixels(width, height, changes, Some(kept));
        frame.delay = 100 / FRAMES_A_SECOND;
        encoder.write_frame(&frame)?;
    }
    Ok(encoder.into_inner()?)
}
