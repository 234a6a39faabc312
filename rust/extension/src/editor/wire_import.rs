//! The scene import option that unwraps meshes.

use godot::classes::{
    ArrayMesh, EditorPlugin, EditorScenePostImportPlugin, IEditorPlugin,
    IEditorScenePostImportPlugin, MeshInstance3D, ResourceSaver,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use rustc_hash::FxHashMap;

use crate::wireframe::{DEFAULT_CREASE_ANGLE, WireframeUnwrapper, bake_ribbons};

const UNWRAP: &str = "wireframe/unwrap";
/// Each option `wireframe/<name>` sets the unwrapper's property of that name.
const SETTINGS: [&str; 4] = ["layout", "edges", "crease_angle", "overwrite_uvs"];

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct KeylineWireImportPlugin {
    importer: Option<Gd<KeylineWireImporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for KeylineWireImportPlugin {
    fn enter_tree(&mut self) {
        let importer = KeylineWireImporter::new_gd();
        self.base_mut().add_scene_post_import_plugin(&importer);
        self.importer = Some(importer);
    }

    fn exit_tree(&mut self) {
        if let Some(importer) = self.importer.take() {
            self.base_mut().remove_scene_post_import_plugin(&importer);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorScenePostImportPlugin)]
struct KeylineWireImporter {
    base: Base<EditorScenePostImportPlugin>,
}

#[godot_api]
impl IEditorScenePostImportPlugin for KeylineWireImporter {
    fn get_import_options(&mut self, _path: GString) {
        let options = [
            (UNWRAP, false.to_variant(), PropertyHint::NONE, ""),
            (
                "wireframe/layout",
                0.to_variant(),
                PropertyHint::ENUM,
                "Compact,Stacked UV,Stacked UV2",
            ),
            (
                "wireframe/edges",
                0.to_variant(),
                PropertyHint::ENUM,
                "All,Quads,Creases",
            ),
            (
                "wireframe/crease_angle",
                DEFAULT_CREASE_ANGLE.to_variant(),
                PropertyHint::RANGE,
                "0,180,0.1,degrees",
            ),
            (
                "wireframe/overwrite_uvs",
                false.to_variant(),
                PropertyHint::NONE,
                "",
            ),
        ];
        let usage = PropertyUsageFlags::DEFAULT | PropertyUsageFlags::UPDATE_ALL_IF_MODIFIED;
        for (name, default, hint, hint_string) in options {
            (self
                .base_mut()
                .add_import_option_advanced_ex(default.get_type(), name, &default))
            .hint(hint)
            .hint_string(hint_string)
            .usage_flags(
                if hint == PropertyHint::RANGE {
                    PropertyUsageFlags::DEFAULT
                } else {
                    usage
                }
                .ord() as i32,
            )
            .done();
        }
    }

    fn get_option_visibility(
        &self,
        _path: GString,
        for_animation: bool,
        option: GString,
    ) -> Variant {
        let option = option.to_string();
        let Some(name) = option.strip_prefix("wireframe/") else {
            return Variant::nil();
        };
        let unwraps = || self.option("unwrap").booleanize();
        let shown = match name {
            "unwrap" => true,
            "crease_angle" => {
                unwraps() && self.option("edges") == WireframeUnwrapper::EDGES_CREASES.to_variant()
            }
            "overwrite_uvs" => unwraps() && self.option("layout").booleanize(),
            _ => unwraps(),
        };
        (shown && !for_animation).to_variant()
    }

    /// This comes after LODs are made and indices are sorted, either of which would undo the work.
    fn post_process(&mut self, scene: Option<Gd<Node>>) {
        let Some(scene) = scene.filter(|_| self.option("unwrap").booleanize()) else {
            return;
        };
        let mut unwrapper = WireframeUnwrapper::new_gd();
        for name in SETTINGS {
            unwrapper.set(name, &self.option(name));
        }
        let below = scene
            .find_children_ex("*")
            .type_("MeshInstance3D")
            .owned(false)
            .done();
        let mut done = FxHashMap::default();
        for mut node in below
            .iter_shared()
            .chain([scene])
            .filter_map(|node| node.try_cast::<MeshInstance3D>().ok())
        {
            let Some(mesh) = node.get_mesh().filter(|mesh| mesh.get_surface_count() > 0) else {
                continue;
            };
            let unwrapped = done.entry(mesh.instance_id()).or_insert_with(|| {
                let mut unwrapped = unwrapper.bind().unwrap(Some(mesh.clone()))?;
                bake_ribbons(&mut unwrapped).unwrap_or_else(|message| godot_error!("{message}"));
                replace_file(&mut unwrapped, &mesh.get_path());
                Some(unwrapped)
            });
            if let Some(unwrapped) = unwrapped {
                node.set_mesh(&*unwrapped);
            }
        }
    }
}

impl KeylineWireImporter {
    fn option(&self, name: &str) -> Variant {
        self.base().get_option_value(&format!("wireframe/{name}"))
    }
}

/// A mesh with "Save to File" on is written before this plugin runs, so it is written again.
fn replace_file(mesh: &mut Gd<ArrayMesh>, path: &GString) {
    if path.begins_with("res://") && !path.contains("::") {
        mesh.take_over_path(path);
        let outcome = ResourceSaver::singleton().save(&*mesh);
        if outcome != godot::global::Error::OK {
            godot_error!("Cannot save the unwrapped mesh to {path}: {outcome:?}.");
        }
    }
}
