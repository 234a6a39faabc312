//! The value of `linked_layers`.

use godot::classes::TileMapLayer;
use godot::prelude::*;
use godot::register::property::SimpleVar;

/// An `Array[TileMapLayer]` that can be set from any array, and may hold nulls and freed nodes.
#[derive(Clone, Debug, GodotConvert)]
#[godot(transparent)]
pub struct LayerList(AnyArray);

impl SimpleVar for LayerList {}

impl Default for LayerList {
    fn default() -> Self {
        Self(Array::<Gd<TileMapLayer>>::new().upcast_any_array())
    }
}

impl LayerList {
    /// A copy that holds only TileMapLayers. Nulls stay, since they are the inspector's empty rows.
    pub fn checked_copy(&self) -> Self {
        let check = |entry: Variant| {
            let layer = entry.try_to::<Gd<TileMapLayer>>().ok();
            let is_gone = match entry.get_type() {
                VariantType::OBJECT => entry.try_to::<Gd<Object>>().is_err(),
                kind => kind == VariantType::NIL,
            };
            if layer.is_none() && !is_gone {
                // Printing an object would run its script, while the layer is bound.
                let what = (entry.try_to::<Gd<Object>>()).map_or_else(
                    |_| format!("{:?}", entry.get_type()),
                    |it| it.get_class().into(),
                );
                godot_error!(
                    "OutlineTileMapLayer: linked_layers takes TileMapLayer nodes, not {what}."
                );
            }
            layer
        };
        Self(
            self.0
                .iter_shared()
                .map(check)
                .collect::<Array<_>>()
                .upcast_any_array(),
        )
    }

    /// Changes the array that all clones share. A node that is no TileMapLayer makes an empty row.
    pub fn refill(&self, nodes: impl Iterator<Item = Option<Gd<Node>>>) {
        let mut rows: Array<Option<Gd<TileMapLayer>>> = self.0.to_variant().to();
        rows.clear();
        rows.extend(nodes.map(|node| node?.try_cast().ok()));
    }

    /// Each row's layer, if it has a live one.
    pub fn rows(&self) -> impl Iterator<Item = Option<Gd<Node>>> {
        self.0.iter_shared().map(|entry| entry.try_to().ok())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, layer: InstanceId) -> bool {
        self.ids().any(|id| id == layer)
    }

    /// The live layers, each once, without `own`.
    pub fn others(&self, own: &Gd<TileMapLayer>) -> Vec<Gd<TileMapLayer>> {
        let mut layers = Vec::new();
        for layer in self
            .ids()
            .filter_map(|id| Gd::try_from_instance_id(id).ok())
        {
            if layer != *own && !layers.contains(&layer) {
                layers.push(layer);
            }
        }
        layers
    }

    fn ids(&self) -> impl Iterator<Item = InstanceId> {
        self.0
            .iter_shared()
            .filter_map(|entry| entry.object_id_unchecked())
    }
}
