//! The action that turns TileMapLayers into OutlineTileMapLayers.

use godot::classes::PackedScene;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::converted_targets;
use super::edit::{Call, Edit, saved_properties, subtree};
use crate::tiles::OutlineTileMapLayer;

pub fn applies_to(node: &Gd<Node>) -> bool {
    node.get_class() == "TileMapLayer"
}

/// Replaces each layer. Its properties, script, children, groups and signals move over, and the
/// nodes that refer to it are pointed at the new one.
pub fn plan(layers: &[Gd<Node>], edit: &mut Edit) {
    let mut pairs = Vec::new();
    for layer in layers {
        match defining_scene(layer, &edit.root) {
            Some(scene) => godot_error!(
                "Keyline cannot convert \"{}\" here, because its type is set in {scene}. \
                 Open that scene and convert it there.",
                layer.get_name()
            ),
            None => pairs.push((
                layer.clone(),
                OutlineTileMapLayer::new_alloc().upcast::<Node>(),
            )),
        }
    }
    if pairs.is_empty() {
        return;
    }
    let successors = Successors(
        pairs
            .iter()
            .map(|(old, new)| (old.instance_id(), new.clone()))
            .collect(),
    );
    for (old, new) in &mut pairs {
        copy_properties(old, new, &successors);
        converted_targets::plan(old, new, edit);
        edit.select(new);
    }

    // `replace_by` would move incoming connections itself, but without their bound arguments.
    let nodes = subtree(&edit.root);
    let mut connections: Vec<_> = nodes.iter().flat_map(Connection::saved_from).collect();
    connections.retain(|connection| successors.touch(connection));
    for connection in &connections {
        edit.change(connection.disconnect(), connection.connect());
    }
    for (old, new) in &pairs {
        edit.replace(old, new);
    }
    for connection in connections.iter().map(|each| successors.rewire(each)) {
        edit.change(connection.connect(), connection.disconnect());
    }

    for node in nodes
        .iter()
        .filter(|node| !successors.0.contains_key(&node.instance_id()))
    {
        for property in saved_properties(node) {
            if let Some(value) = successors.substitute(&node.get(&property)) {
                edit.set(node, &property, value);
            }
        }
    }
}

/// The scene that `layer` is instanced or inherited from, if it is not the open scene's own.
fn defining_scene(layer: &Gd<Node>, root: &Gd<Node>) -> Option<GString> {
    if layer != root {
        let instance = [
            Some(layer.clone()),
            layer.get_owner().filter(|owner| owner != root),
        ];
        let mut paths = instance
            .into_iter()
            .flatten()
            .map(|node| node.get_scene_file_path());
        if let Some(path) = paths.find(|path| !path.is_empty()) {
            return Some(path);
        }
    }
    let path = root.get_path_to(layer).to_string();
    let saved = Some(root.get_scene_file_path()).filter(|path| !path.is_empty())?;
    let mut state = try_load::<PackedScene>(&saved).ok()?.get_state()?;
    loop {
        let base = state.get_node_instance(0)?;
        state = base.get_state()?;
        let is_layer = |index| {
            state
                .get_node_path(index)
                .to_string()
                .trim_start_matches("./")
                == path
        };
        if (0..state.get_node_count()).any(is_layer) {
            return Some(base.get_path());
        }
    }
}

fn copy_properties(old: &Gd<Node>, new: &mut Gd<Node>, successors: &Successors) {
    new.set_name(&old.get_name());
    // The script comes first, since it declares some of the properties.
    new.set("script", &old.get("script"));
    for property in saved_properties(old) {
        let value = old.get(&property);
        new.set(&property, &successors.substitute(&value).unwrap_or(value));
    }
}

/// The new node for each converted one.
struct Successors(FxHashMap<InstanceId, Gd<Node>>);

impl Successors {
    fn of(&self, id: Option<InstanceId>) -> Option<&Gd<Node>> {
        self.0.get(&id?)
    }

    /// `value` with the new nodes in place of the old, if it holds any.
    fn substitute(&self, value: &Variant) -> Option<Variant> {
        let is_array = match value.get_type() {
            VariantType::OBJECT => return self.of(value.object_id()).map(ToGodot::to_variant),
            VariantType::ARRAY => true,
            VariantType::DICTIONARY => false,
            _ => return None,
        };
        // Working on a duplicate keeps the element types of a typed array or dictionary.
        let entries: Vec<(Variant, Variant)> = if is_array {
            let items = value.to::<AnyArray>();
            (0_i64..)
                .map(Variant::from)
                .zip(items.iter_shared())
                .collect()
        } else {
            value.to::<AnyDictionary>().iter_shared().collect()
        };
        let mut copy = None;
        for (key, item) in entries {
            let (new_key, new_item) = (self.substitute(&key), self.substitute(&item));
            if new_key.is_some() || new_item.is_some() {
                let copy = copy.get_or_insert_with(|| value.call("duplicate", &[]));
                if new_key.is_some() {
                    copy.call("erase", std::slice::from_ref(&key));
                }
                copy.call("set", &[new_key.unwrap_or(key), new_item.unwrap_or(item)]);
            }
        }
        copy
    }

    fn touch(&self, connection: &Connection) -> bool {
        let ends = [
            Some(connection.source.instance_id()),
            connection.callable.object_id(),
        ];
        ends.into_iter().any(|end| self.of(end).is_some())
    }

    fn rewire(&self, old: &Connection) -> Connection {
        let source = self
            .of(Some(old.source.instance_id()))
            .unwrap_or(&old.source);
        let callable = match self
            .of(old.callable.object_id())
            .zip(old.callable.method_name())
        {
            Some((target, method)) => {
                let bound = old.callable.to_variant().call("get_bound_arguments", &[]);
                let callable =
                    Callable::from_object_method(target, &method).bindv(&bound.to::<AnyArray>());
                match old
                    .callable
                    .to_variant()
                    .call("get_unbound_arguments_count", &[])
                    .to::<u32>()
                {
                    0 => callable,
                    unbound => callable.unbind(unbound as usize),
                }
            }
            None => old.callable.clone(),
        };
        Connection {
            source: source.clone(),
            signal: old.signal.clone(),
            callable,
            flags: old.flags,
        }
    }
}

/// A signal connection that is saved with the scene.
struct Connection {
    source: Gd<Node>,
    signal: StringName,
    callable: Callable,
    flags: ConnectFlags,
}

impl Connection {
    fn saved_from(source: &Gd<Node>) -> Vec<Self> {
        let mut connections = Vec::new();
        for info in source.get_signal_list().iter_shared() {
            let signal = StringName::from(&info.at("name").stringify());
            let all = source.get_signal_connection_list(&signal);
            connections.extend(all.iter_shared().map(|connection| Self {
                source: source.clone(),
                signal: signal.clone(),
                callable: connection.at("callable").to(),
                flags: connection.at("flags").to(),
            }));
        }
        connections.retain(|connection| connection.flags.is_set(ConnectFlags::PERSIST));
        connections
    }

    fn connect(&self) -> Call {
        Call::new(
            &self.source,
            "connect",
            vslice![self.signal, self.callable, self.flags],
        )
    }

    fn disconnect(&self) -> Call {
        Call::new(
            &self.source,
            "disconnect",
            vslice![self.signal, self.callable],
        )
    }
}
