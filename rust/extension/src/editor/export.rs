//! Getting Keyline into an exported game, and saying so when that cannot be done.

use godot::classes::editor_export_platform::ExportMessageType;
use godot::classes::editor_export_preset::ExportFilter;
use godot::classes::{
    ConfigFile, DirAccess, EditorExportPlatform, EditorExportPlugin, EditorPlugin, FileAccess,
    IEditorExportPlugin, IEditorPlugin, ProjectSettings,
};
use godot::prelude::*;

use crate::engine::shaders::SHADERS;

const ADDON: &str = "res://addons/keyline";
const EXTENSION: &str = "res://addons/keyline/keyline.gdextension";
const EXTENSIONS_SUPPORT: &str = "variant/extensions_support";
/// Godot's feature tags for processors.
const PROCESSORS: [&str; 8] = [
    "arm32",
    "arm64",
    "loongarch64",
    "ppc64",
    "rv64",
    "wasm32",
    "x86_32",
    "x86_64",
];
const LOSS: &str = "The game will have no outlines, ink or wireframes, each OutlineTileMapLayer will \
    lose its tiles and collision, and scripts that name a Keyline class will not load.";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct KeylineExportPlugin {
    exporter: Option<Gd<KeylineExporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for KeylineExportPlugin {
    fn enter_tree(&mut self) {
        let exporter = KeylineExporter::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct KeylineExporter {
    /// Whether no game of this export could load the library.
    is_unusable: bool,
    inclusion: Option<Inclusion>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for KeylineExporter {
    /// Plugins run in the order of their names, and this must precede Godot's "GDExtension".
    fn get_name(&self) -> GString {
        "Addon Keyline".into()
    }

    fn supports_platform(&self, _platform: Option<Gd<EditorExportPlatform>>) -> bool {
        true
    }

    fn get_export_option_warning(
        &self,
        _platform: Option<Gd<EditorExportPlatform>>,
        option: GString,
    ) -> GString {
        let is_off = option == EXTENSIONS_SUPPORT && self.lacks_extensions_support();
        if is_off {
            GString::from(&extensions_warning())
        } else {
            GString::new()
        }
    }

    fn export_begin(
        &mut self,
        features: PackedStringArray,
        _debug: bool,
        _path: GString,
        _flags: u32,
    ) {
        self.is_unusable = false;
        let (preset, platform) = (
            self.base().get_export_preset(),
            self.base().get_export_platform(),
        );
        let (Some(preset), Some(mut platform)) = (preset, platform) else {
            return;
        };
        let features: Vec<_> = features.as_slice().iter().map(GString::to_string).collect();
        let processors = PROCESSORS
            .into_iter()
            .filter(|&each| features.iter().any(|tag| tag == each));
        let libraries = libraries();
        let (served, unserved): (Vec<_>, Vec<_>) = processors.partition(|&processor| {
            let holds = |tag| {
                tag == processor
                    || (!PROCESSORS.contains(&tag) && features.iter().any(|each| each == tag))
            };
            libraries.iter().any(|tags| tags.split('.').all(holds))
        });

        let is_off = self.lacks_extensions_support();
        self.is_unusable = is_off || (served.is_empty() && !unserved.is_empty());
        if is_off {
            platform.add_message(ExportMessageType::WARNING, "Keyline", &extensions_warning());
        } else if !unserved.is_empty() {
            let warning = format!(
                "There is no library for {} ({}) in {ADDON}/bin. {LOSS} Install a release of \
                 Keyline that has this platform, or export for a platform that yours has.",
                platform.get_os_name(),
                unserved.join(", ")
            );
            platform.add_message(ExportMessageType::WARNING, "Keyline", &warning);
        }
        let selective = [
            ExportFilter::EXPORT_SELECTED_SCENES,
            ExportFilter::EXPORT_SELECTED_RESOURCES,
        ];
        let is_left_out = selective.contains(&preset.get_export_filter());
        self.inclusion = (is_left_out && !self.is_unusable).then(Inclusion::new);
    }

    /// Godot calls this once it has listed the files, and before it packs the project's settings.
    fn begin_customize_resources(
        &self,
        _platform: Option<Gd<EditorExportPlatform>>,
        _features: PackedStringArray,
    ) -> bool {
        if let Some(inclusion) = &self.inclusion {
            inclusion.withdraw();
        }
        false
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        // Godot would fail the whole export on a library that is listed but absent.
        if self.is_unusable && path == EXTENSION {
            self.base_mut().skip();
        }
    }

    fn export_end(&mut self) {
        self.inclusion = None;
    }

    fn customize_resource(
        &mut self,
        _resource: Gd<Resource>,
        _path: GString,
    ) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

impl KeylineExporter {
    fn lacks_extensions_support(&self) -> bool {
        let preset = self.base().get_export_preset();
        preset.is_some_and(|preset| preset.get(EXTENSIONS_SUPPORT) == false.to_variant())
    }
}

fn extensions_warning() -> String {
    format!(
        "A web export loads Keyline only with Extensions Support. {LOSS} In this preset's options, \
         turn on Extensions Support, under Variant."
    )
}

/// The feature tags, joined by dots, of each library that is installed.
fn libraries() -> Vec<String> {
    let mut extension = ConfigFile::new_gd();
    extension.load(EXTENSION);
    let listed = extension.get_section_keys("libraries");
    let is_installed = |tags: &&GString| {
        let path = extension.get_value("libraries", *tags);
        FileAccess::file_exists(&format!("{ADDON}/{path}"))
    };
    listed
        .as_slice()
        .iter()
        .filter(is_installed)
        .map(GString::to_string)
        .collect()
}

/// Has a selective export take the extension and its shaders, which no scene refers to.
///
/// Godot copies a library, and lists it for loading, only if its `.gdextension` is among the files
/// that Godot itself chose. `add_file` cannot add to those, but every autoload is one. So the files
/// are autoloads, in memory, while Godot chooses.
struct Inclusion {
    settings: Vec<String>,
}

impl Inclusion {
    fn new() -> Self {
        let mut files = vec![EXTENSION.to_owned()];
        find_shaders(SHADERS, &mut files);
        let settings = files.iter().enumerate().map(|(number, file)| {
            let setting = format!("autoload/KeylineExport{number}");
            ProjectSettings::singleton().set_setting(&setting, &file.to_variant());
            setting
        });
        Self {
            settings: settings.collect(),
        }
    }

    fn withdraw(&self) {
        for setting in &self.settings {
            ProjectSettings::singleton().set_setting(setting, &Variant::nil());
        }
    }
}

impl Drop for Inclusion {
    fn drop(&mut self) {
        self.withdraw();
    }
}

fn find_shaders(folder: &str, found: &mut Vec<String>) {
    for file in DirAccess::get_files_at(folder).as_slice() {
        if file.ends_with(".gdshader") || file.ends_with(".gdshaderinc") {
            found.push(format!("{folder}/{file}"));
        }
    }
    for child in DirAccess::get_directories_at(folder).as_slice() {
        find_shaders(&format!("{folder}/{child}"), found);
    }
}
