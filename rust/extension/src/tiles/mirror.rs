//! Keeping the core's map equal to the layers that it mirrors.

use std::sync::Arc;

use glam::IVec2;
use godot::classes::{Engine, Texture2D, TileMapLayer};
use godot::prelude::*;
use keyline_core::tiles::{Art, CellGrid, Ink, Lattice, MAX_CELL, Map, Role, TileId, TileSpec};
use rustc_hash::FxHashMap;

use super::cells::{TileKey, cell_count, for_each_cell};
use super::inbox::{Edits, Inbox, Mail};
use super::links::Source;
use super::settings::{Rules, Shape};
use super::sheet::{Sheet, picture_of};
use super::tile_art::{art_of, random_phase, starts_at_random};
use super::tile_rules::{AtlasTile, Groups, TileRules};
use super::{to_glam, to_godot};
use crate::engine::connection::Connection;

/// A layer that reports no edits is compared with its last state, at this many cells a frame.
const POLLED_CELLS: usize = 20_000;

/// A kind of tile, as the map knows it.
#[derive(Clone, Copy)]
struct Entry {
    id: TileId,
    starts_at_random: bool,
}

/// The tiles of one TileSet that have been met.
struct Catalogue {
    rules: TileRules,
    entries: FxHashMap<TileKey, Entry>,
}

/// The last state seen of a layer that reports no edits.
struct Poll {
    data: PackedByteArray,
    next_frame: u64,
}

/// Turns tile keys into tiles of the map, and watches all that it read them from.
struct Importer {
    shape: Shape,
    inbox: Arc<Inbox>,
    catalogues: FxHashMap<Option<InstanceId>, Catalogue>,
    groups: Groups,
    /// By texture, and by whether the atlas is padded.
    sheets: FxHashMap<(InstanceId, bool), Arc<Sheet>>,
    watches: Vec<Connection>,
}

pub struct Mirror {
    pub map: Map,
    rules: Rules,
    sources: Vec<Source>,
    polls: FxHashMap<InstanceId, Poll>,
    importer: Importer,
    has_far_cells: bool,
}

impl Mirror {
    /// An empty mirror, for [`Self::follow`] to fill.
    pub fn new(lattice: Lattice, rules: Rules, inbox: &Arc<Inbox>) -> Self {
        inbox.forget_sizes();
        Self {
            map: Map::new(lattice, Vec::<Role>::new()),
            sources: Vec::new(),
            polls: FxHashMap::default(),
            importer: Importer {
                shape: rules.shape,
                inbox: Arc::clone(inbox),
                catalogues: FxHashMap::default(),
                groups: Groups::default(),
                sheets: FxHashMap::default(),
                watches: Vec::new(),
            },
            rules,
            has_far_cells: false,
        }
    }

    /// Whether its tiles were read with these rules, and from the TileSet that the layer has now.
    pub fn is_for(&self, rules: &Rules, sources: &[Source]) -> bool {
        let own = |sources: &[Source]| {
            let own = sources
                .iter()
                .find(|source| source.standing.role == Role::Own);
            own.map(|source| source.tile_set)
        };
        self.rules == *rules && own(&self.sources) == own(sources)
    }

    /// Reads the layers that are new to it, the cells that `mail` names, and the polled layers
    /// whose turn it is.
    pub fn follow(&mut self, sources: Vec<Source>, mail: &Mail) {
        let key = |source: &Source| (source.layer, source.tile_set, source.step, source.reports);
        let old_index = |new| self.sources.iter().position(|old| key(old) == key(new));
        let kept: Vec<_> = sources.iter().map(old_index).collect();
        if sources != self.sources {
            let standings = sources.iter().map(|source| source.standing);
            self.map.restack(standings.zip(kept.iter().copied()));
            let stays = |id: &InstanceId| {
                (sources.iter().zip(&kept))
                    .any(|(source, kept)| source.layer == *id && kept.is_some())
            };
            self.polls.retain(|id, _| stays(id));
            self.sources = sources;
        }
        let frame = Engine::singleton().get_process_frames();
        for (index, kept) in kept.into_iter().enumerate() {
            let source = self.sources[index];
            let is_due =
                (self.polls.get(&source.layer)).is_some_and(|poll| poll.next_frame <= frame);
            match mail.edits.get(&source.layer) {
                _ if kept.is_none() => {
                    self.importer.open(&source, &self.rules);
                    self.read_all(index);
                }
                _ if is_due => self.read_all(index),
                Some(Edits::All) => self.read_all(index),
                Some(Edits::Cells(cells)) => self.read_cells(index, cells),
                None => {}
            }
        }
    }

    pub fn problems(&self) -> impl Iterator<Item = String> {
        let own = self
            .sources
            .iter()
            .filter(|source| source.standing.role == Role::Own);
        let far = self.has_far_cells.then(|| {
            format!("Cells more than {MAX_CELL} from the origin get no outline. Move them nearer.")
        });
        own.flat_map(|source| {
            self.importer.catalogues[&source.tile_set]
                .rules
                .problems
                .clone()
        })
        .chain(far)
    }

    fn read_all(&mut self, index: usize) {
        let source = self.sources[index];
        let layer = Gd::<TileMapLayer>::from_instance_id(source.layer);
        let data = layer.get_tile_map_data_as_array();
        if !source.reports {
            let poll = Poll {
                data: data.clone(),
                next_frame: Engine::singleton().get_process_frames()
                    + (cell_count(&data) / POLLED_CELLS) as u64,
            };
            let old = self.polls.insert(source.layer, poll);
            if old.is_some_and(|old| old.data.as_slice() == data.as_slice()) {
                return;
            }
        }
        self.importer
            .inbox
            .set_size(source.layer, cell_count(&data));
        let mut grid = CellGrid::default();
        let mut last = None;
        for_each_cell(&layer, &data, |cell, key| {
            let entry = match last {
                Some((last_key, entry)) if last_key == key => entry,
                _ => self.importer.entry(&mut self.map, &source, key),
            };
            last = Some((key, entry));
            if let Some(place) = self.place(&source, cell) {
                grid.set(place, entry.id, phase(&layer, cell, entry));
            }
        });
        self.map.set_cells(index, grid);
    }

    fn read_cells(&mut self, index: usize, cells: &[Vector2i]) {
        let source = self.sources[index];
        let layer = Gd::<TileMapLayer>::from_instance_id(source.layer);
        for cell in cells.iter().copied().map(to_glam) {
            let entry = TileKey::at(&layer, cell).map_or(Entry::EMPTY, |key| {
                self.importer.entry(&mut self.map, &source, key)
            });
            if let Some(place) = self.place(&source, cell) {
                self.map
                    .set_cell(index, place, entry.id, phase(&layer, cell, entry));
            }
        }
    }

    /// Where a layer's cell lies in the map, if that is within its limits.
    fn place(&mut self, source: &Source, cell: IVec2) -> Option<IVec2> {
        let place = self.map.lattice().shifted(cell, source.step);
        let near = place.x.unsigned_abs().max(place.y.unsigned_abs()) <= MAX_CELL.unsigned_abs();
        self.has_far_cells |= !near && source.standing.role == Role::Own;
        near.then_some(place)
    }
}

fn phase(layer: &Gd<TileMapLayer>, cell: IVec2, entry: Entry) -> f32 {
    if entry.starts_at_random {
        random_phase(layer, to_godot(cell))
    } else {
        0.0
    }
}

impl Entry {
    const EMPTY: Self = Self {
        id: TileId::EMPTY,
        starts_at_random: false,
    };
}

impl Importer {
    fn open(&mut self, source: &Source, rules: &Rules) {
        self.catalogues.entry(source.tile_set).or_insert_with(|| {
            let tile_set = Gd::<TileMapLayer>::from_instance_id(source.layer).get_tile_set();
            (self.watches).extend(tile_set.iter().map(|it| self.inbox.watch_tiles(it)));
            Catalogue {
                rules: TileRules::new(tile_set, rules),
                entries: FxHashMap::default(),
            }
        });
    }

    fn entry(&mut self, map: &mut Map, source: &Source, key: TileKey) -> Entry {
        if let Some(&entry) = self.catalogues[&source.tile_set].entries.get(&key) {
            return entry;
        }
        let entry = self.import(map, source, key);
        if let Some(catalogue) = self.catalogues.get_mut(&source.tile_set) {
            catalogue.entries.insert(key, entry);
        }
        entry
    }

    fn import(&mut self, map: &mut Map, source: &Source, key: TileKey) -> Entry {
        let rules = &self.catalogues[&source.tile_set].rules;
        let tile = rules.atlas_tile(key);
        let tile = tile.as_ref();
        // A TileSet does not pass on the changes of alternative tiles that it loaded from a file.
        self.watches
            .extend(tile.map(|tile| self.inbox.watch_tiles(&tile.data)));
        let Some(group) = rules.group(key, tile, &mut self.groups) else {
            return Entry::EMPTY;
        };
        let ink = Ink {
            color: rules.color(tile),
            z_index: tile.map_or(0, |tile| tile.data.get_z_index()),
        };
        let art = match self.shape {
            Shape::Cell if rules.tile_set().is_some() => Some(Art::Cell),
            Shape::Cell => None,
            Shape::Silhouette => tile.and_then(|tile| self.art(key, tile)),
        };
        let id = map.add_tile(TileSpec {
            art: art.unwrap_or(Art::Blank),
            group,
            ink,
            y_sort_origin: tile.map_or(0, |tile| tile.data.get_y_sort_origin()),
        });
        Entry {
            id,
            starts_at_random: map.is_animated(id)
                && tile.is_some_and(|tile| starts_at_random(key, tile)),
        }
    }

    fn art(&mut self, key: TileKey, tile: &AtlasTile) -> Option<Art> {
        let assigned = tile.source.get_texture()?;
        let texture: Gd<Texture2D> = picture_of(assigned.clone())?;
        let padded = tile.source.get_use_texture_padding();
        let sheet = self
            .sheets
            .entry((assigned.instance_id(), padded))
            .or_insert_with(|| {
                let sheet = Sheet::of(&texture, padded);
                self.watches.extend([
                    Arc::clone(&sheet).hold(&texture),
                    self.inbox.watch_tiles(&texture),
                    self.inbox.watch_tiles(&assigned),
                ]);
                sheet
            });
        Some(art_of(key, tile, &sheet.alpha))
    }
}
