//! Scripts that override `_update_cells`, which is Godot's only report of edits.

use godot::classes::{Script, TileMapLayer};
use godot::prelude::*;

const HOOK: &str = "_update_cells";
const FORWARDER: &str = "update_outline_cells";

/// If a script takes the place of the layer's hook and shows no sign of passing the cells on, says
/// what to do about it. An exported game has no source code, so its caller must also go by whether
/// the script has ever passed any on.
pub fn advice_if_swallowed(layer: &Gd<TileMapLayer>) -> Option<String> {
    let script = layer.get_script().filter(|_| layer.has_method(HOOK))?;
    let forwards = |script: Gd<Script>| {
        let source = script.get_source_code().to_string();
        let mut code = source.lines().filter_map(|line| line.split('#').next());
        code.any(|code| code.contains(FORWARDER))
    };
    if std::iter::successors(Some(script.clone()), |it| it.get_base_script()).any(forwards) {
        return None;
    }
    let cells = first_parameter(script.clone()).unwrap_or_else(|| "coords".into());
    let line = if script.is_class("CSharpScript") {
        format!("Call(\"{FORWARDER}\", {cells});")
    } else if script.get_instance_base_type() == StringName::from(&layer.get_class()) {
        format!("{FORWARDER}({cells})")
    } else {
        // A script that extends TileMapLayer is compiled without our methods.
        format!("call(\"{FORWARDER}\", {cells})")
    };
    Some(format!(
        "The script overrides {HOOK}(), so the outline has to poll for edits. Add this line to that function: {line}"
    ))
}

/// What the script calls the hook's list of cells.
fn first_parameter(script: Gd<Script>) -> Option<GString> {
    let methods = script.get_script_method_list();
    let hook = (methods.iter_shared()).find(|method| method.at("name").stringify() == HOOK)?;
    let first = hook.at("args").try_to::<AnyArray>().ok()?.get(0)?;
    Some(
        first
            .try_to::<AnyDictionary>()
            .ok()?
            .get("name")?
            .stringify(),
    )
}
