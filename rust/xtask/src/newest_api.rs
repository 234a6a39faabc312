//! Checks what the extension asks of Godot by hash or by name, which no compiler sees, against the
//! newest API that gdext ships.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value;

use crate::engine::OLDEST;
use crate::{tools, workspace};

const SOURCE: &str = "rust/extension/src";

/// Godot's classes by name.
struct Api(BTreeMap<String, Value>);

/// The oldest API that Keyline supports, and the newest in the `gdextension-api` crate.
static APIS: LazyLock<[Api; 2]> = LazyLock::new(|| {
    let arguments = [
        "metadata",
        "--format-version=1",
        "--filter-platform=host-tuple",
    ];
    let metadata: Value = serde_json::from_str(&tools::cargo(&arguments).read().unwrap()).unwrap();
    let mut packages = list(&metadata, "packages").iter();
    let package = packages.find(|it| it["name"] == "gdextension-api").unwrap();
    let folder = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src");
    let file = |minor| folder.join(format!("{}.{minor}/extension_api.json", OLDEST.0));
    let later = (OLDEST.1..).map(file).take_while(|it| it.exists());
    [file(OLDEST.1), later.last().unwrap()].map(Api::read)
});

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

impl Api {
    fn read(path: PathBuf) -> Self {
        let mut api: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let classes: Vec<Value> = serde_json::from_value(api["classes"].take()).unwrap();
        let named = |class: Value| (class["name"].as_str().unwrap().to_owned(), class);
        Self(classes.into_iter().map(named).collect())
    }

    /// One of the `methods`, `properties` or `signals` of a class, which may inherit it.
    fn member(&self, class: &str, kind: &str, name: &str) -> Option<&Value> {
        let class = self.0.get(class)?;
        let own = list(class, kind).iter().find(|it| it["name"] == name);
        own.or_else(|| self.member(class["inherits"].as_str()?, kind, name))
    }

    /// Godot keeps a method's earlier hashes working.
    fn binds(&self, class: &str, method: &str, hash: u64) -> bool {
        self.member(class, "methods", method).is_some_and(|it| {
            it["hash"] == hash || list(it, "hash_compatibility").contains(&hash.into())
        })
    }

    /// Each class or member that has one of `names`, and that `newer` lacks or has with another type.
    fn lost_in(&self, newer: &Self, names: &BTreeSet<&str>) -> Vec<String> {
        let mut lost = Vec::new();
        for (class, members) in &self.0 {
            if !newer.0.contains_key(class) {
                lost.extend(names.contains(&**class).then(|| class.clone()));
                continue;
            }
            for kind in ["methods", "properties", "signals"] {
                for old in list(members, kind) {
                    let name = old["name"].as_str().unwrap();
                    let is_kept = |new: &Value| new["type"] == old["type"];
                    if names.contains(name) && !newer.member(class, kind, name).is_some_and(is_kept)
                    {
                        lost.push(format!("{class}.{name}"));
                    }
                }
            }
        }
        lost
    }
}

#[test]
fn each_method_hash_is_in_the_oldest_api_and_the_newest() {
    let path = workspace::root()
        .join(SOURCE)
        .join("scene3d/nodes/getters.rs");
    let code = fs::read_to_string(path).unwrap();
    let calls: Vec<_> = code.split(": bind(").skip(1).collect();
    assert_eq!(calls.len(), code.matches(": Bind,\n").count());
    for call in calls {
        let arguments: Vec<_> = call.split([',', ')']).map(str::trim).collect();
        let constant = code
            .split(&format!("const {}: &str =", arguments[0]))
            .nth(1);
        let class = constant.unwrap_or(arguments[0]).split('"').nth(1).unwrap();
        let (method, hash) = (
            arguments[1].trim_matches('"'),
            arguments[2].parse().unwrap(),
        );
        for api in &*APIS {
            assert!(api.binds(class, method, hash), "{class}.{method}");
            assert!(!api.binds(class, method, hash + 1));
        }
    }
}

/// The source does not say which class a name is asked of, so each class that has it must keep it.
#[test]
fn whatever_is_named_in_a_string_is_still_in_the_newest_api() {
    let folder = workspace::root().join(SOURCE);
    let files = workspace::files(&folder).unwrap();
    let read = |file| fs::read_to_string(folder.join(file)).unwrap();
    let code: String = files.iter().map(read).collect();
    let names: BTreeSet<_> = code.split('"').collect();
    assert!(names.is_superset(&["Parallax2D", "repeat_size", "frame_pre_draw"].into()));
    let [oldest, newest] = &*APIS;
    assert_eq!(oldest.lost_in(newest, &names), [""; 0]);

    // Read backwards, what the newest added is a loss.
    let added = ["DrawableTexture2D", "offset_transform_enabled"];
    assert_eq!(
        newest.lost_in(oldest, &added.into()),
        ["Control.offset_transform_enabled", "DrawableTexture2D"]
    );
}

/// Such a script would not parse there, and its tests would fail the release workflow.
#[test]
fn no_script_declares_a_property_that_its_class_has_in_the_newest_api() {
    let clashes = |code: &str| {
        let (mut class, mut member, mut found) = ("", String::new(), Vec::new());
        for line in code.lines() {
            if let Some((indent, base)) = line.split_once("extends ")
                && indent.trim().is_empty()
            {
                (class, member) = (base, format!("{indent}var "));
            } else if let Some(rest) = line.strip_prefix(&member) {
                let name = rest.split([' ', ':']).next().unwrap();
                let clash = APIS[1].member(class, "properties", name);
                found.extend(clash.map(|_| format!("{class}.{name}")));
            }
        }
        found
    };
    assert_eq!(
        clashes("class Block:\n\textends ColorRect\n\tvar offset_transform_enabled := true"),
        ["ColorRect.offset_transform_enabled"]
    );
    for folder in ["tests", "godot_project"].map(|name| workspace::root().join(name)) {
        for file in workspace::files(&folder).unwrap() {
            if file.extension().is_some_and(|ending| ending == "gd") {
                let code = fs::read_to_string(folder.join(&file)).unwrap();
                assert_eq!(clashes(&code), [""; 0], "{}", file.display());
            }
        }
    }
}
