//! Why a mesh cannot be read or converted.

use super::limits::{MAX_RIBBONS, MAX_STROKES, MAX_TRIANGLES};

/// A fault, and the surface that has it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("surface {surface} {fault}")]
pub struct Error {
    pub surface: usize,
    pub fault: Fault,
}

/// What is wrong with a surface. Each message continues a sentence that starts with its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("is stored in mesh format {0}, which this version of Keyline cannot read")]
    UnknownFormat(u8),
    #[error("has no vertex positions")]
    NoPositions,
    #[error("has {0} data of the wrong size for its format")]
    WrongSize(&'static str),
    #[error("has the index {index}, which is out of range for its {vertex_count} vertices")]
    IndexOutOfRange { index: u32, vertex_count: usize },
    #[error(
        "has no free CUSTOM channel for the wire code: free one, or use a stacked layout with all edges"
    )]
    NoFreeChannel,
    #[error(
        "has {0} coordinates in use, which this stacked layout would overwrite: \
         use the compact layout, or turn on overwrite_uvs"
    )]
    UvsInUse(&'static str),
    #[error("takes the mesh past the limit of {MAX_TRIANGLES} triangles, LODs included")]
    TooManyTriangles,
    #[error("takes the mesh past the limit of {MAX_RIBBONS} ribbons, LODs included")]
    TooManyRibbons,
    #[error("takes the mesh past the limit of {MAX_STROKES} strokes, LODs included")]
    TooManyStrokes,
    #[error("would need more than the limit of 2 GiB of vertex data")]
    TooManyBytes,
}

impl Fault {
    pub(crate) fn on(self, surface: usize) -> Error {
        Error {
            surface,
            fault: self,
        }
    }
}
