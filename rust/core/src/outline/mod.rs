//! 3D outlines: the bookkeeping around a GPU that draws ids and finds the edges between them.
//!
//! Each frame the extension numbers the silhouettes on screen ([`ids`]), parts those that must not
//! hide each other ([`overlap`]), drops the occluders that cannot matter ([`coverage`]), draws the
//! rest in batches ([`instances`]), and inks the edges ([`search`]) in [`patches`] with each id's [`pen`] ([`table`])
//! over the 3D picture ([`stacking`]). A low-resolution picture keeps its pixels in a pan by [`snap`].
//! Where two silhouettes touch, [`contact`] says which has the line. A frame runs only the passes that it [`needs`].

pub mod bands;
pub mod contact;
pub mod coverage;
pub mod ids;
pub mod instances;
pub mod needs;
pub mod overlap;
pub mod patches;
pub mod pen;
pub mod search;
pub mod snap;
pub mod stacking;
pub mod table;
