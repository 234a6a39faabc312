//! One step in the open scene's undo history.

use godot::classes::{EditorInterface, EditorUndoRedoManager};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::reveal;

/// A method call that does or undoes part of an edit.
pub struct Call {
    object: Gd<Object>,
    method: &'static str,
    arguments: Vec<Variant>,
}

impl Call {
    pub fn new<T: Inherits<Object>>(
        object: &Gd<T>,
        method: &'static str,
        arguments: &[Variant],
    ) -> Self {
        Self {
            object: object.clone().upcast(),
            method,
            arguments: arguments.to_vec(),
        }
    }
}

/// Collects changes, and makes them as one undoable step.
///
/// The calls name only the engine's own methods, so the history outlives a reload of this library.
pub struct Edit {
    /// The root of the open scene.
    pub root: Gd<Node>,
    changes: Vec<(Call, Call)>,
    /// Nodes that exist only while the edit is done, or only while it is undone. The history frees
    /// them once it can no longer bring them back.
    added: Vec<Gd<Node>>,
    removed: Vec<Gd<Node>>,
    /// What is selected once the edit is done. With none, the selection is left alone.
    chosen: Vec<Gd<Node>>,
}

impl Edit {
    pub fn new(root: Gd<Node>) -> Self {
        Self {
            root,
            changes: Vec::new(),
            added: Vec::new(),
            removed: Vec::new(),
            chosen: Vec::new(),
        }
    }

    /// Adds a change. Undoing runs the changes' `undo` calls in reverse order.
    pub fn change(&mut self, make: Call, undo: Call) {
        self.changes.push((make, undo));
    }

    pub fn set<T: Inherits<Object>>(
        &mut self,
        object: &Gd<T>,
        property: &StringName,
        value: Variant,
    ) {
        let before = object.upcast_ref().get(property);
        let set = |value| Call::new(object, "set", &[property.to_variant(), value]);
        self.change(set(value), set(before));
    }

    /// Adds a new node to the scene, named after its class.
    pub fn add_child(&mut self, parent: &Gd<Node>, mut child: Gd<Node>) {
        let class = StringName::from(&child.get_class());
        child.set_name(&class);
        let readable_name = true;
        self.change(
            Call::new(parent, "add_child", vslice![child, readable_name]),
            Call::new(parent, "remove_child", vslice![child]),
        );
        self.change(
            Call::new(&child, "set_owner", vslice![self.root]),
            Call::new(&child, "set_owner", &[Variant::nil()]),
        );
        self.added.push(child);
    }

    /// Has the edit end with `node` selected. Undoing it brings back the present selection.
    pub fn select(&mut self, node: &Gd<Node>) {
        self.chosen.push(node.clone());
    }

    /// Puts a new node in the place of an old one, with its children, groups and owner.
    pub fn replace(&mut self, old: &Gd<Node>, new: &Gd<Node>) {
        // The editor's own actions change the scene's root through this method of its main node.
        let is_root = *old == self.root;
        let editor = EditorInterface::singleton()
            .get_base_control()
            .and_then(|base| base.get_parent())
            .filter(|_| is_root);
        let show = |editor: &Gd<Node>, root: Option<&Gd<Node>>| {
            Call::new(editor, "set_edited_scene", vslice![root.cloned()])
        };

        if let Some(editor) = &editor {
            self.change(show(editor, None), show(editor, Some(old)));
        }
        let keep_groups = true;
        self.change(
            Call::new(old, "replace_by", vslice![*new, keep_groups]),
            Call::new(new, "replace_by", vslice![*old, keep_groups]),
        );
        if let Some(editor) = &editor {
            self.change(show(editor, Some(new)), show(editor, None));
        }
        self.added.push(new.clone());
        self.removed.push(old.clone());
    }

    fn change_selection(&mut self) {
        let selection = EditorInterface::singleton().get_selection();
        let selection = selection.expect("the editor has a selection");
        let clear = || Call::new(&selection, "clear", &[]);
        let add = |node: &Gd<Node>| Call::new(&selection, "add_node", vslice![*node]);
        // The inspector and the tile editor must let go of a node before it leaves the scene.
        let before: Vec<_> = selection.get_selected_nodes().iter_shared().collect();
        let deselect = before.iter().rev().map(|node| (clear(), add(node)));
        self.changes.splice(0..0, deselect);
        (self.changes).extend(self.chosen.iter().map(|node| (add(node), clear())));
    }

    pub fn commit(mut self, name: &str, history: &mut EditorUndoRedoManager) {
        if self.changes.is_empty() {
            return;
        }
        if !self.chosen.is_empty() {
            self.change_selection();
            reveal::look_once_inspected();
        }
        history
            .create_action_ex(name)
            .custom_context(&self.root)
            .done();
        history.force_fixed_history();
        for (make, _) in &self.changes {
            history.add_do_method(&make.object, make.method, &make.arguments);
        }
        for (_, undo) in self.changes.iter().rev() {
            history.add_undo_method(&undo.object, undo.method, &undo.arguments);
        }
        for node in &self.added {
            history.add_do_reference(node);
        }
        for node in &self.removed {
            history.add_undo_reference(node);
        }
        history.commit_action();
    }
}

/// `root` and every node under it, without the internal ones.
pub fn subtree(root: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut nodes = vec![root.clone()];
    let mut visited = 0;
    while let Some(children) = nodes.get(visited).map(|node| node.get_children()) {
        nodes.extend(children.iter_shared());
        visited += 1;
    }
    nodes
}

pub fn saved_properties(node: &Gd<Node>) -> Vec<StringName> {
    let properties = node.get_property_list();
    properties
        .iter_shared()
        .filter(|info| {
            info.at("usage")
                .to::<PropertyUsageFlags>()
                .is_set(PropertyUsageFlags::STORAGE)
        })
        .map(|info| StringName::from(&info.at("name").stringify()))
        .collect()
}
