//! Keeps the addon's presets as they came. An upgrade replaces their files, so edits go to copies.

use godot::classes::resource::DeepDuplicateMode;
use godot::classes::resource_loader::CacheMode;
use godot::classes::{
    EditorPlugin, EditorUndoRedoManager, IEditorPlugin, IResourceFormatSaver, ResourceLoader,
    ResourceSaver,
};
use godot::global::{Error, var_to_str};
use godot::prelude::*;

use super::menus;
use super::preset_picker::KeylinePresetInspector;
use crate::style::{OutlineStyle, preset};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct KeylinePresets {
    base: Base<EditorPlugin>,
    parts: Option<(Gd<KeylinePresetInspector>, Gd<KeylinePresetSaver>)>,
}

#[godot_api]
impl IEditorPlugin for KeylinePresets {
    fn enter_tree(&mut self) {
        let inspector = KeylinePresetInspector::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        let saver = KeylinePresetSaver::new_gd();
        let mut savers = ResourceSaver::singleton();
        let adding = savers.add_resource_format_saver_ex(&saver);
        adding.at_front(true).done();
        let hook = self.base().callable("assign_a_copy");
        self.base_mut().add_undo_redo_inspector_hook_callback(&hook);
        let follow = self.base().callable("assign_a_copy_to_several");
        menus::inspector().connect("property_edited", &follow);
        self.parts = Some((inspector, saver));
    }

    fn exit_tree(&mut self) {
        if let Some((inspector, saver)) = self.parts.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
            ResourceSaver::singleton().remove_resource_format_saver(&saver);
            let hook = self.base().callable("assign_a_copy");
            self.base_mut()
                .remove_undo_redo_inspector_hook_callback(&hook);
            let follow = self.base().callable("assign_a_copy_to_several");
            menus::inspector().disconnect("property_edited", &follow);
        }
    }
}

#[godot_api]
impl KeylinePresets {
    /// Follows each edit in the inspector, such as a file dropped on a property.
    #[func]
    fn assign_a_copy(
        &self,
        mut history: Gd<EditorUndoRedoManager>,
        object: Gd<Object>,
        property: StringName,
        value: Variant,
    ) {
        if let Some(copy) = copy_if_preset(&value) {
            history.add_do_property(&object, &property, &copy);
        }
    }

    /// An edit of several nodes calls no hook. Godot makes one step of undo of it and of this one.
    #[func(gd_self)]
    fn assign_a_copy_to_several(_this: Gd<Self>, property: GString) {
        let (edited, property) = (
            menus::inspector().get_edited_object(),
            StringName::from(&property),
        );
        if let Some(mut nodes) = edited.filter(|it| it.is_class("MultiNodeEdit"))
            && let Some(copy) = copy_if_preset(&nodes.get(&property))
        {
            nodes.set(&property, &copy);
        }
    }
}

fn copy_if_preset(value: &Variant) -> Option<Variant> {
    let style = value.try_to::<Gd<OutlineStyle>>().ok()?;
    preset::is_at(&style.get_path()).then(|| copy_of(&style).to_variant())
}

/// A style that shares only other files, such as shaders, with `preset`.
pub fn copy_of(preset: &Gd<OutlineStyle>) -> Gd<OutlineStyle> {
    let copying = preset.duplicate_resource_ex();
    let mut copy = copying.deep(DeepDuplicateMode::INTERNAL).done();
    copy.set_name(&preset::title(&preset.get_path()));
    copy
}

/// Stands before Godot's own saver, for edits that come from animations and tool scripts.
#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatSaver)]
struct KeylinePresetSaver;

#[godot_api]
impl IResourceFormatSaver for KeylinePresetSaver {
    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        resource.is_some_and(|it| preset::is_at(&it.get_path()))
    }

    fn recognize_path(&self, resource: Option<Gd<Resource>>, path: GString) -> bool {
        resource.is_some_and(|it| it.get_path() == path) && preset::is_at(&path)
    }

    fn save(&mut self, resource: Option<Gd<Resource>>, path: GString, _flags: u32) -> Error {
        let mut loader = ResourceLoader::singleton();
        let file = loader.load_ex(&path).cache_mode(CacheMode::IGNORE).done();
        // Godot takes each part of a chain for edited as soon as it has loaded it.
        if text_of(resource) != text_of(file) {
            godot_warn!(
                "Keyline did not save the changes to its preset {path}, which an upgrade would \
                 replace. Right-click the style in the inspector, and choose Make Unique or Save As."
            );
        }
        // After an error, Godot would try its own saver.
        Error::OK
    }
}

/// All the values of a style and of its chain.
fn text_of(style: Option<Gd<Resource>>) -> Option<GString> {
    Some(var_to_str(&copy_of(&style?.try_cast().ok()?).to_variant()))
}
