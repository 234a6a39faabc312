//! All that a layer holds while it is in the tree. It belongs to the main thread.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::IVec2;
use godot::classes::TileMapLayer;
use godot::prelude::*;
use keyline_core::tiles::{Effects, Role, SideCodes, Status};
use rustc_hash::FxHashMap;

use super::draw::drawing::{Drawing, Figure};
use super::draw::scheduler::{Turns, ViewFollower};
use super::links::placement::resolve;
use super::links::stacking::{sources, subscribe, watch_order};
use super::pending_changes::PendingChanges;
use super::problems::out_of_memory;
use super::read::map_reader::MapReader;
use super::read::tile_rules::lattice_of;
use super::regions::Regions;
use super::rules::Rules;
use super::settings::Settings;
use crate::engine::connection::Connection;
use crate::engine::frame::BeforeDraw;
use crate::engine::valid::still_in_tree;
use crate::scene2d::Viewports;

pub struct Session {
    this: Weak<RefCell<Self>>,
    layer: Gd<TileMapLayer>,
    pending: Arc<PendingChanges>,
    reader: Option<MapReader>,
    drawing: Option<Drawing>,
    regions: Regions,
    /// Of the drawings, while any is shown.
    status: Option<Status>,
    /// Set while what is drawn depends on the viewports.
    turns: Option<Turns>,
    /// Set while some layer reports no edits, and must be looked at in every frame.
    polling: Option<(Connection, BeforeDraw)>,
    /// By the styles of the layer and its regions.
    style_watches: FxHashMap<InstanceId, Connection>,
    /// One for each layer that shares its outline.
    order_watches: Vec<Connection>,
    _watches: [Connection; 2],
}

/// The outcome of an update.
pub struct Report {
    pub changed_chunks: Vec<IVec2>,
    pub problems: Vec<String>,
}

impl Session {
    pub fn start(layer: Gd<TileMapLayer>, pending: &Arc<PendingChanges>) -> Rc<RefCell<Self>> {
        Rc::new_cyclic(|this| {
            RefCell::new(Self {
                this: this.clone(),
                _watches: ["changed", "script_changed"].map(|it| pending.update_on(&layer, it)),
                layer,
                pending: Arc::clone(pending),
                reader: None,
                drawing: None,
                regions: Regions::default(),
                style_watches: FxHashMap::default(),
                order_watches: Vec::new(),
                status: None,
                turns: None,
                polling: None,
            })
        })
    }

    /// `reports` tells whether the layer's own edits reach it. `None` if the layer is gone meanwhile.
    pub fn update(
        &mut self,
        settings: &Settings,
        reports: bool,
        codes: &mut SideCodes,
    ) -> Option<Report> {
        let (layer, pending) = (&self.layer, &self.pending);
        let changes = pending.take();
        let mut problems = Vec::new();

        let lattice = lattice_of(layer.get_tile_set().as_ref());
        let listed = settings.linked_layers.others(layer);
        // Layers that do not count yet are watched too, for the moment when they do.
        let silent = listed.iter().filter(|other| !subscribe(other, pending));
        let silent: Vec<_> = silent.chain((!reports).then_some(layer)).collect();
        let links = resolve(layer, lattice, &listed, &mut problems);
        let sources = sources(layer, &links, |layer| !silent.contains(&layer));
        let peers = sources.iter().filter(|it| it.stacking.role == Role::Peer);
        self.order_watches = peers
            .filter_map(|it| watch_order(layer, it.layer, pending))
            .collect();
        let tree = layer.get_tree();
        let poll = || self.polling.take().unwrap_or_else(|| pending.poll(&tree));
        self.polling = (!silent.is_empty()).then(poll);

        let mut watched = std::mem::take(&mut self.style_watches);
        for style in settings.style.iter().chain(settings.regions.styles()) {
            let id = style.instance_id();
            let watch =
                || (watched.remove(&id)).unwrap_or_else(|| pending.update_on(style, "changed"));
            self.style_watches.entry(id).or_insert_with(watch);
        }

        let appearance = &settings.appearance;
        let effects =
            (self.drawing.as_ref()).map_or(appearance.effects(), |it| it.effects_for(appearance));
        let rules = Rules {
            reads_colors: effects.contains(Effects::ART),
            ..settings.rules.clone()
        };
        // The old reader lasts until the new one is done, and lends it its textures' pixels.
        let old = (self.reader).take_if(|it| changes.tiles_changed || !it.is_for(&rules, &sources));
        let is_edited =
            self.reader.is_none() || !reports || changes.edits.contains_key(&layer.instance_id());
        let reader = (self.reader).get_or_insert_with(|| MapReader::new(lattice, rules, pending));
        reader.follow(sources, &changes, None);
        drop(old);
        // Reading a texture may have run a script.
        still_in_tree(layer)?;
        problems.extend(reader.problems());
        reader.map.set_bounds(settings.bounds);
        let changed_chunks = codes.update(&mut reader.map, settings.chunk_size);

        let is_visible = layer.is_enabled() && layer.is_visible_in_tree();
        if settings.enabled && is_visible {
            let drawing = self.drawing.get_or_insert_with(|| Drawing::new(layer));
            drawing.show(
                layer,
                &reader.map,
                appearance.clone(),
                Figure::of(&settings.rules),
            );
        } else if let Some(drawing) = &mut self.drawing {
            drawing.hide();
        }
        (self.regions).show(
            (layer, &reader.map),
            &settings.regions,
            (&settings.source, appearance),
            is_edited,
        );
        if !is_visible {
            self.regions.drawings().for_each(Drawing::hide);
        }
        // A new drawing goes last among the layer's items, so each is raised in its turn.
        if is_edited || self.regions.drawings().next().is_some() {
            (self.drawing.iter_mut().chain(self.regions.drawings())).for_each(Drawing::raise);
        }
        self.draw(&Viewports::of(&tree));
        problems.extend(self.status.and_then(out_of_memory));
        Some(Report {
            changed_chunks,
            problems,
        })
    }

    fn draw(&mut self, viewports: &Viewports) {
        let both = self.drawing.as_mut().zip(self.reader.as_mut());
        let own = both.and_then(|(drawing, reader)| drawing.draw(&mut reader.map, viewports));
        self.status = self.regions.draw(viewports).chain(own).reduce(Status::and);
        (self.pending).set_drawing(self.status.is_some_and(|status| status.is_busy));
        if self.status.is_none_or(|status| status.is_complete) {
            self.turns = None;
        } else if self.turns.is_none() {
            self.turns = Some(Turns::new(self.this.clone(), &self.layer.get_tree()));
        }
    }

    fn is_out_of_memory(&self) -> bool {
        self.status.is_some_and(|status| status.is_out_of_memory)
    }
}

impl ViewFollower for Session {
    fn follow_views(&mut self, viewports: &Viewports) {
        let was_out_of_memory = self.is_out_of_memory();
        self.draw(viewports);
        if self.is_out_of_memory() != was_out_of_memory {
            self.pending.queue_update();
        }
    }
}
