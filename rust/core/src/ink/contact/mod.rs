//! What changes where solids meet: a line where they cross or touch, and none on a flush seam.
//!
//! The same steps serve the loose parts of one mesh and the meshes of a level. `scene` finds the
//! triangles near a place, `seams` trims edges by them, and `crossings` finds the new lines. A
//! [`Site`] keeps the still bodies of a world, and asks for a [`Fit`] whenever one's neighbours change.

mod crossings;
mod fit;
mod grid;
mod scene;
mod seams;
mod site;

pub use fit::{Answer, Fit, Fitter, Request};
pub use scene::{Partner, Rules, Stroke};
pub use site::{Body, BodyKey, Changes, Region, Site};
pub(super) use {
    crossings::crossings,
    scene::{Budget, Facet, Fitting, Scene},
    seams::trim,
};
