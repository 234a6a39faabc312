//! The actions that outline 3D nodes.

use godot::prelude::*;
use keyline_core::style::{Placement, Unit};

use super::edit::{Edit, subtree};
use crate::outline::{OutlineCompositor, OutlineTarget3D};
use crate::style::OutlineStyle;

pub fn applies_to(node: &Gd<Node>) -> bool {
    let is_target = |child: Gd<Node>| child.try_cast::<OutlineTarget3D>().is_ok();
    node.is_class("Node3D") && !node.get_children().iter_shared().any(is_target)
}

/// A smooth line around the model's own silhouette, which leaves its halos out. It has no style,
/// which would replace the colour and width that a user tries first.
pub fn plan_outline(nodes: &[Gd<Node>], edit: &mut Edit) {
    let target = vdict! {
        "outline_width" => 2.0,
        "outline_width_unit" => Unit::Screen as i32,
        "outline_smooth" => true,
        "cut_edges" => false,
        "skip_additive" => true,
    };
    plan(nodes, edit, &target, &VarDictionary::new());
}

/// Ink on every mesh under each node, which thins with distance and lies in the scene.
pub fn plan_toon_ink(nodes: &[Gd<Node>], edit: &mut Edit) {
    let style = styled(vdict! {
        "color" => Color::from_rgb(0.08, 0.06, 0.12),
        "width" => 0.03,
        "width_unit" => Unit::World as i32,
        "placement" => Placement::Centered as i32,
        "min_width" => 0.5,
        "max_width" => 3.0,
        "smooth" => true,
    });
    let target = vdict! {
        "outline_style" => &style,
        "split" => OutlineTarget3D::SPLIT_MESHES,
        "join_flush" => true,
        "crease_angle" => 40.0,
        "depth_threshold" => 0.1,
        "skip_additive" => true,
    };
    plan(
        nodes,
        edit,
        &target,
        &vdict! { "draw_stage" => OutlineCompositor::STAGE_SCENE },
    );
}

fn styled(properties: VarDictionary) -> Gd<OutlineStyle> {
    with(OutlineStyle::new_gd(), &properties)
}

fn with<T: Inherits<Object>>(object: Gd<T>, properties: &VarDictionary) -> Gd<T> {
    for (name, value) in properties.iter_shared() {
        object.clone().upcast().set(&name.to_string(), &value);
    }
    object
}

/// Gives each node a target with these properties, and each viewport that they are in a compositor
/// with those.
fn plan(
    nodes: &[Gd<Node>],
    edit: &mut Edit,
    of_target: &VarDictionary,
    of_compositor: &VarDictionary,
) {
    let compositors = subtree(&edit.root).into_iter();
    let compositors: Vec<Gd<OutlineCompositor>> = compositors
        .filter_map(|node| node.try_cast().ok())
        .collect();
    let mut served = Vec::new();
    for node in nodes {
        edit.add_child(node, with(OutlineTarget3D::new_alloc(), of_target).upcast());
        let Some(viewport) = node.get_viewport().filter(|it| !served.contains(it)) else {
            continue;
        };
        if let Some(compositor) = compositors
            .iter()
            .find(|it| it.get_viewport().as_ref() == Some(&viewport))
        {
            for (name, value) in of_compositor.iter_shared() {
                edit.set(compositor, &(&name.to_string()).into(), value);
            }
        } else {
            let is_inner = edit.root.is_ancestor_of(&viewport);
            let parent = if is_inner {
                viewport.clone().upcast()
            } else {
                edit.root.clone()
            };
            edit.add_child(
                &parent,
                with(OutlineCompositor::new_alloc(), of_compositor).upcast(),
            );
        }
        served.push(viewport);
    }
}
