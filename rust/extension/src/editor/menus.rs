//! Offers the actions in the scene tree's context menu and under Project > Tools.

use godot::classes::editor_context_menu_plugin::ContextMenuSlot;
use godot::classes::{
    CanvasItem, EditorContextMenuPlugin, EditorInspector, EditorInterface, EditorPlugin,
    IEditorContextMenuPlugin, IEditorPlugin, PopupMenu,
};
use godot::prelude::*;

use super::edit::Edit;
use super::{add_nodes, convert_layer, reveal, unwrap_mesh};
use crate::ink::OutlineInk3D;
use crate::outline::OutlineTarget3D;
use crate::sprites::OutlineTarget2D;
use crate::wireframe::WireframeOverlay3D;

const TOOLS_ENTRY: &str = "Keyline";
const INSPECTED: &str = "edited_object_changed";

/// Something to do to the selected nodes.
struct Action {
    title: &'static str,
    applies_to: fn(&Gd<Node>) -> bool,
    plan: fn(&[Gd<Node>], &mut Edit),
}

const ACTIONS: [Action; 6] = [
    Action {
        title: "Convert to OutlineTileMapLayer",
        applies_to: convert_layer::applies_to,
        plan: convert_layer::plan,
    },
    Action {
        title: "Add 2D Outline",
        applies_to: add_nodes::lacks::<CanvasItem, OutlineTarget2D>,
        plan: add_nodes::plan_child::<OutlineTarget2D>,
    },
    Action {
        title: "Add 3D Outline",
        applies_to: add_nodes::lacks::<Node3D, OutlineTarget3D>,
        plan: add_nodes::plan_outline,
    },
    Action {
        title: "Add Toon Ink",
        applies_to: add_nodes::lacks::<Node3D, OutlineInk3D>,
        plan: add_nodes::plan_child::<OutlineInk3D>,
    },
    Action {
        title: "Add Wireframe",
        applies_to: add_nodes::lacks::<Node3D, WireframeOverlay3D>,
        plan: add_nodes::plan_child::<WireframeOverlay3D>,
    },
    Action {
        title: "Unwrap Mesh for Wireframe",
        applies_to: unwrap_mesh::applies_to,
        plan: unwrap_mesh::plan,
    },
];

impl Action {
    fn subjects(&self) -> Vec<Gd<Node>> {
        let selection = EditorInterface::singleton().get_selection();
        let nodes = selection
            .map(|selection| selection.get_selected_nodes())
            .unwrap_or_default();
        nodes.iter_shared().filter(self.applies_to).collect()
    }

    fn run(&self) {
        let editor = EditorInterface::singleton();
        if let Some((root, mut history)) = editor
            .get_edited_scene_root()
            .zip(editor.get_editor_undo_redo())
        {
            let mut edit = Edit::new(root);
            (self.plan)(&self.subjects(), &mut edit);
            edit.commit(self.title, &mut history);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct KeylineMenus {
    base: Base<EditorPlugin>,
    context_menu: Option<Gd<KeylineContextMenu>>,
}

#[godot_api]
impl IEditorPlugin for KeylineMenus {
    fn enter_tree(&mut self) {
        let context_menu = KeylineContextMenu::new_gd();
        self.base_mut()
            .add_context_menu_plugin(ContextMenuSlot::SCENE_TREE, &context_menu);
        self.context_menu = Some(context_menu);
        let tools_menu = self.tools_menu();
        self.base_mut()
            .add_tool_submenu_item(TOOLS_ENTRY, &tools_menu);
        inspector().connect(INSPECTED, &self.base().callable("reveal_look"));
    }

    fn exit_tree(&mut self) {
        if let Some(context_menu) = self.context_menu.take() {
            self.base_mut().remove_context_menu_plugin(&context_menu);
            self.base_mut().remove_tool_menu_item(TOOLS_ENTRY);
            inspector().disconnect(INSPECTED, &self.base().callable("reveal_look"));
        }
    }
}

/// The menu's signals go to methods, since gdext warns of connected closures when it unloads.
#[godot_api]
impl KeylineMenus {
    #[func(gd_self)]
    fn run(_this: Gd<Self>, index: u32) {
        ACTIONS[index as usize].run();
    }

    #[func]
    fn reveal_look(&self) {
        reveal::if_awaited(&inspector());
    }

    #[func]
    fn enable_what_applies(&self, mut menu: Gd<PopupMenu>) {
        for (index, action) in (0..).zip(&ACTIONS) {
            menu.set_item_disabled(index, action.subjects().is_empty());
        }
    }

    fn tools_menu(&self) -> Gd<PopupMenu> {
        let mut menu = PopupMenu::new_alloc();
        menu.set_name(TOOLS_ENTRY);
        for action in &ACTIONS {
            menu.add_item(action.title);
        }
        let refresh = self
            .base()
            .callable("enable_what_applies")
            .bind(vslice![menu]);
        menu.connect("about_to_popup", &refresh);
        menu.connect("index_pressed", &self.base().callable("run"));
        menu
    }
}

pub fn inspector() -> Gd<EditorInspector> {
    let inspector = EditorInterface::singleton().get_inspector();
    inspector.expect("the editor has an inspector")
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorContextMenuPlugin)]
struct KeylineContextMenu {
    base: Base<EditorContextMenuPlugin>,
}

#[godot_api]
impl IEditorContextMenuPlugin for KeylineContextMenu {
    fn popup_menu(&mut self, _paths: PackedStringArray) {
        for action in ACTIONS
            .iter()
            .filter(|action| !action.subjects().is_empty())
        {
            let run = Callable::from_fn(action.title, |_| action.run());
            self.base_mut().add_context_menu_item(action.title, &run);
        }
    }
}
