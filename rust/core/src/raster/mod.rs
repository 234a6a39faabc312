//! Pictures as arrays of pixels: masks, their distance transforms, and packing into textures.

mod area;
mod atlas;
mod bitmap;
mod distance;
mod holes;

pub use area::Area;
pub use atlas::{Atlas, MAX_PAGE_SIZE, Page, Placed};
pub use bitmap::{Bitmap, Mask, Orientation};
pub use distance::{nearest_seeds, squared_length};
pub use holes::small_holes;
