//! Packing small pictures into texture pages, on shelves (Jylänki, "A Thousand Ways to Pack the
//! Bin", 2010).

use etagere::{AllocId, BucketedAtlasAllocator, size2};
use glam::IVec2;

/// The side of the first page. Each further page doubles it, so a small atlas stays small.
const FIRST_PAGE_SIZE: i32 = 128;
/// Godot can only upload a page whole, so this bounds the cost of adding one picture.
pub const MAX_PAGE_SIZE: i32 = 512;

/// Square textures of one size, one for each plane of the atlas.
pub struct Page {
    size: i32,
    planes: Vec<Vec<u8>>,
    allocator: BucketedAtlasAllocator,
}

impl Page {
    pub fn size(&self) -> i32 {
        self.size
    }

    /// The bytes of each plane, row by row.
    pub fn planes(&self) -> &[Vec<u8>] {
        &self.planes
    }

    fn bytes(&self) -> usize {
        self.planes.iter().map(Vec::len).sum()
    }
}

/// Where a picture lies in an [`Atlas`].
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub page: u16,
    pub corner: [u16; 2],
    id: AllocId,
}

pub struct Atlas {
    /// The bytes of a texel in each plane.
    texel_sizes: Vec<usize>,
    /// A page that has emptied leaves a gap, so that the others keep their indices. A page's size
    /// goes with its index.
    pages: Vec<Option<Page>>,
    changed: Vec<u16>,
    /// The page that last had room, which is tried first.
    cursor: usize,
    bytes: usize,
}

impl Atlas {
    /// An atlas whose pictures have a plane for each of `texel_sizes`, which are in bytes.
    pub fn new(texel_sizes: &[usize]) -> Self {
        Self {
            texel_sizes: texel_sizes.to_vec(),
            pages: Vec::new(),
            changed: Vec::new(),
            cursor: 0,
            bytes: 0,
        }
    }

    /// Adds a picture of at most [`MAX_PAGE_SIZE`], given each of its planes row by row.
    pub fn insert(&mut self, size: IVec2, planes: &[Vec<u8>]) -> Placed {
        assert!(size.max_element() <= MAX_PAGE_SIZE);
        loop {
            if self.cursor == self.pages.len() {
                self.pages.push(None);
            }
            let side = (FIRST_PAGE_SIZE << self.cursor.min(8)).min(MAX_PAGE_SIZE);
            if size.max_element() > side {
                self.cursor += 1;
                continue;
            }
            let page = self.pages[self.cursor].get_or_insert_with(|| {
                let plane = |texel_size| vec![0; (side * side) as usize * texel_size];
                let page = Page {
                    size: side,
                    planes: self.texel_sizes.iter().map(plane).collect(),
                    allocator: BucketedAtlasAllocator::new(size2(side, side)),
                };
                self.bytes += page.bytes();
                page
            });
            let Some(allocation) = page.allocator.allocate(size2(size.x, size.y)) else {
                self.cursor += 1;
                continue;
            };
            let corner = allocation.rectangle.min;
            for ((to, from), texel_size) in
                page.planes.iter_mut().zip(planes).zip(&self.texel_sizes)
            {
                for (y, row) in (corner.y..).zip(from.chunks_exact(size.x as usize * texel_size)) {
                    let start = (y * side + corner.x) as usize * texel_size;
                    to[start..][..row.len()].copy_from_slice(row);
                }
            }
            let page = self.cursor as u16;
            self.note_change(page);
            return Placed {
                page,
                corner: [corner.x as u16, corner.y as u16],
                id: allocation.id,
            };
        }
    }

    pub fn remove(&mut self, placed: Placed) {
        let slot = &mut self.pages[usize::from(placed.page)];
        let page = slot.as_mut().expect("a page lasts as long as its pictures");
        page.allocator.deallocate(placed.id);
        if let Some(page) = slot.take_if(|page| page.allocator.is_empty()) {
            self.bytes -= page.bytes();
            self.note_change(placed.page);
        }
        self.cursor = self.cursor.min(placed.page.into());
    }

    pub fn page(&self, index: u16) -> Option<&Page> {
        self.pages.get(usize::from(index))?.as_ref()
    }

    /// The bytes that the pages take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The indices of the pages that were written to or dropped since the last call.
    pub fn take_changed(&mut self) -> Vec<u16> {
        std::mem::take(&mut self.changed)
    }

    fn note_change(&mut self, page: u16) {
        if !self.changed.iter().rev().any(|&other| other == page) {
            self.changed.push(page);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_plane_is_stored_and_an_empty_page_is_dropped() {
        let mut atlas = Atlas::new(&[1, 2]);
        let size = IVec2::new(200, 2);
        let placed = atlas.insert(size, &[vec![7; 400], vec![9; 800]]);
        let page = atlas.page(placed.page).unwrap();
        let filled = |plane: &Vec<u8>| plane.iter().filter(|&&byte| byte > 0).count();
        assert_eq!(
            page.planes().iter().map(filled).collect::<Vec<_>>(),
            [400, 800]
        );
        assert_eq!(atlas.bytes(), 3 * 256 * 256);
        assert_eq!(atlas.take_changed(), [placed.page]);
        atlas.remove(placed);
        assert_eq!(
            (atlas.bytes(), atlas.take_changed()),
            (0, vec![placed.page])
        );
    }
}
