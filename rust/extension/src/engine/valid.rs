//! Objects that a script may have freed.
//!
//! Reading a mesh, a texture or a property by name can run a user's script, which can free any node.
//! After such a read, reach a node through [`existing`].

use godot::prelude::*;

/// `None` if the object has been freed.
pub fn existing<T: GodotClass>(object: &Gd<T>) -> Option<&Gd<T>> {
    object.is_instance_valid().then_some(object)
}

/// `None` if the node has been freed or has left the tree.
pub fn still_in_tree<T: Inherits<Node>>(node: &Gd<T>) -> Option<&Gd<T>> {
    existing(node).filter(|node| node.upcast_ref::<Node>().is_inside_tree())
}
