//! A second, hidden property that lets a reference outlast an editor without this library.
//!
//! Such an editor puts a placeholder in each node's place. On saving, a placeholder drops a resource
//! of an unknown class and a reference to a node, but keeps an Array of either resources or paths.
//! So a node stores each reference twice. The plain property stays, because the editor's paste and
//! revert follow only that, and it counts wherever a scene has both.

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// Which of the two properties the node was last given.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Given {
    #[default]
    Both,
    Plain,
    Spare,
}

/// What a node has learnt of how its scenes store one reference.
#[derive(Clone, Copy, Default)]
pub struct Spare {
    pub given: Given,
    /// Whether the scene that makes the node has the spare. Those of Keyline 0.2 do not.
    is_in_base: bool,
}

impl Spare {
    /// Call it when the spare is set.
    pub fn note(&mut self, node: &Node, given: Given) {
        // A scene gives these to its nodes after their properties, and before any override.
        self.is_in_base |= node.get_owner().is_none() && node.get_scene_file_path().is_empty();
        self.given = given;
    }

    /// Decides when the two properties, `[plain, spare]`, are saved.
    pub fn validate(&self, node: &Node, [plain, spare]: [&str; 2], property: &mut PropertyInfo) {
        // What the base scene lacks would look like an override to every scene that instances it.
        let base_lacks_it = if property.property_name == spare {
            // Godot takes defaults from a node with no name. With no default, even an empty spare
            // is saved, and a placeholder accepts overrides only of what its base scene has.
            if node.get_name().is_empty() {
                property.usage = PropertyUsageFlags::INTERNAL;
            }
            !self.is_in_base
        } else {
            property.property_name == plain && self.is_in_base && self.given == Given::Spare
        };
        if base_lacks_it {
            property.usage |= PropertyUsageFlags::NO_INSTANCE_STATE;
        }
    }
}
