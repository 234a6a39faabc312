//! All that a layer holds while it is in the tree.

use std::sync::Arc;

use godot::classes::{Script, TileMapLayer};
use godot::prelude::*;
use keyline_core::tiles::SideCodes;

use super::drawing::Drawing;
use super::inbox::Inbox;
use super::links::{resolve, sources, subscribe};
use super::mirror::Mirror;
use super::settings::Settings;
use super::tile_rules::lattice_of;
use super::to_godot;
use crate::engine::connection::Connection;

const FORWARDER: &str = "update_outline_cells";

pub struct Session {
    pub inbox: Arc<Inbox>,
    mirror: Option<Mirror>,
    drawing: Option<Drawing>,
    /// Set while there is something to do in every frame.
    ticker: Option<Connection>,
    /// Whether some layer reports no edits, and must be looked at after all scripts have run.
    pub polls: bool,
    /// Set while it polls, or the drawing is shown and unfinished.
    view_watch: Option<Connection>,
    _watches: [Connection; 2],
}

/// The outcome of an update.
pub struct Report {
    pub changed_chunks: Vec<Vector2i>,
    pub problems: Vec<String>,
}

impl Session {
    pub fn start(layer: &Gd<TileMapLayer>) -> Self {
        let inbox = Inbox::new(layer.instance_id());
        inbox.wake();
        Self {
            _watches: ["changed", "script_changed"].map(|signal| inbox.wake_on(layer, signal)),
            inbox,
            mirror: None,
            drawing: None,
            ticker: None,
            polls: false,
            view_watch: None,
        }
    }

    /// Makes sure that no unfinished part is seen in the frame about to be drawn.
    pub fn show_view(&mut self, layer: &Gd<TileMapLayer>) {
        if let (Some(drawing), Some(mirror)) = (&mut self.drawing, &self.mirror) {
            drawing.show_view(layer, &mirror.map);
            let needs_ticker = drawing.has_backlog() && self.ticker.is_none();
            if needs_ticker || !drawing.is_unfinished() {
                self.inbox.wake();
            }
        }
    }

    /// `reports` tells whether the layer's own edits reach it.
    pub fn update(
        &mut self,
        layer: &Gd<TileMapLayer>,
        settings: &Settings,
        reports: bool,
        codes: &mut SideCodes,
    ) -> Report {
        let mail = self.inbox.take();
        let mut problems = Vec::new();
        if !reports {
            problems.push(format!(
                "The script overrides _update_cells(), so the outline has to poll for edits. Add this line to that function: {FORWARDER}(coords)"
            ));
        }

        let lattice = lattice_of(layer.get_tile_set().as_ref());
        let listed = settings.linked_layers.others(layer);
        // Layers that do not count yet are watched too, for the moment when they do.
        let unwatched = listed
            .iter()
            .filter(|other| !subscribe(other, &self.inbox))
            .count();
        let links = resolve(layer, lattice, &listed, &mut problems);
        let sources = sources(layer, reports, &links, &self.inbox);

        let mut changes = Vec::new();
        // The old mirror lasts until the new one is read, and lends it its textures' alpha.
        let old =
            (self.mirror).take_if(|it| mail.tiles_changed || !it.is_for(&settings.rules, &sources));
        let mirror = self.mirror.get_or_insert_with(|| {
            changes.extend(codes.areas());
            self.drawing.iter_mut().for_each(Drawing::restart);
            Mirror::new(lattice, settings.rules.clone(), &self.inbox)
        });
        mirror.follow(sources, &mail);
        drop(old);
        problems.extend(mirror.problems());
        let map = &mut mirror.map;
        map.set_bounds(settings.bounds);
        changes.extend(map.take_changes());
        let changed_chunks = codes.update(map, &changes, settings.chunk_size);

        let shown = settings.enabled && layer.is_enabled() && layer.is_visible_in_tree();
        if let Some(drawing) = &mut self.drawing {
            drawing.invalidate(map, &changes);
            drawing.wake(&mail.seen);
            drawing.set_visible(shown);
            if mail.edits.contains_key(&layer.instance_id()) {
                drawing.raise();
            }
        }
        if shown {
            Drawing::update(&mut self.drawing, layer, map, settings.look, &self.inbox);
        }
        let drawing = self.drawing.as_ref().filter(|_| shown);
        problems.extend(
            drawing
                .and_then(Drawing::error)
                .map(|error| format!("Past a limit: {error}.")),
        );

        self.polls = !reports || unwatched > 0;
        let has_backlog = drawing.is_some_and(Drawing::has_backlog);
        keep_while(
            self.polls || drawing.is_some_and(Drawing::is_unfinished),
            &mut self.view_watch,
            || self.inbox.notify_before_draw(),
        );
        keep_while(has_backlog || self.polls, &mut self.ticker, || {
            self.inbox.wake_on(&layer.get_tree(), "process_frame")
        });
        Report {
            changed_chunks: changed_chunks.into_iter().map(to_godot).collect(),
            problems,
        }
    }
}

fn keep_while(wanted: bool, slot: &mut Option<Connection>, connect: impl FnOnce() -> Connection) {
    *slot = wanted.then(|| slot.take().unwrap_or_else(connect));
}

/// Whether a script takes the place of the layer's `_update_cells`, and shows no sign of passing
/// the cells on. An exported game has no source code, and goes by whether it has ever done so.
pub fn script_swallows_edits(layer: &Gd<TileMapLayer>) -> bool {
    let mut scripts = std::iter::successors(layer.get_script(), |script: &Gd<Script>| {
        script.get_base_script()
    });
    let forwards = |script: Gd<Script>| {
        let source = script.get_source_code().to_string();
        source.lines().any(|line| {
            line.split('#')
                .next()
                .is_some_and(|code| code.contains(FORWARDER))
        })
    };
    layer.has_method("_update_cells") && !scripts.any(forwards)
}
