//! What a canvas item's class and script say of its drawing.

use godot::classes::CanvasItem;
use godot::prelude::*;

/// These never draw.
const BLANK: [&str; 9] = [
    "Node2D",
    "Parallax2D",
    "ParallaxLayer",
    "CanvasModulate",
    "BackBufferCopy",
    "Control",
    "Container",
    "CanvasGroup",
    "RemoteTransform2D",
];
/// Nor does anything that inherits these.
const BLANK_FAMILIES: [&str; 8] = [
    "CollisionObject2D",
    "Light2D",
    "BoxContainer",
    "MarginContainer",
    "CenterContainer",
    "GridContainer",
    "FlowContainer",
    "AspectRatioContainer",
];
/// These draw only for the editor and the debug menu.
const GIZMO_FAMILIES: [&str; 19] = [
    "Marker2D",
    "Camera2D",
    "Skeleton2D",
    "Bone2D",
    "CollisionShape2D",
    "CollisionPolygon2D",
    "RayCast2D",
    "ShapeCast2D",
    "Path2D",
    "PathFollow2D",
    "LightOccluder2D",
    "AudioStreamPlayer2D",
    "AudioListener2D",
    "NavigationRegion2D",
    "NavigationLink2D",
    "NavigationObstacle2D",
    "ReferenceRect",
    "Joint2D",
    "VisibleOnScreenNotifier2D",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Blank,
    Gizmo,
    Sprite,
    Particles,
    /// Only Godot can draw it.
    Other,
}

impl Kind {
    pub fn of_class(node: &Gd<CanvasItem>) -> Self {
        let is_among = |families: &[&str]| families.iter().any(|it| node.is_class(*it));
        match &*node.get_class().to_string() {
            "Sprite2D" | "AnimatedSprite2D" => Self::Sprite,
            "CPUParticles2D" | "GPUParticles2D" => Self::Particles,
            class if BLANK.contains(&class) || is_among(&BLANK_FAMILIES) => Self::Blank,
            _ if is_among(&GIZMO_FAMILIES) => Self::Gizmo,
            _ => Self::Other,
        }
    }

    pub fn draws(self) -> bool {
        !matches!(self, Self::Blank | Self::Gizmo)
    }
}

/// Whether a script may draw on it.
pub fn is_scripted(node: &Gd<CanvasItem>) -> bool {
    // Keyline's own closures belong to no object.
    let is_theirs = |it: VarDictionary| it.at("callable").to::<Callable>().object_id().is_some();
    node.has_method("_draw")
        || node.has_method("_notification")
        || (node.get_signal_connection_list("draw").iter_shared()).any(is_theirs)
}
