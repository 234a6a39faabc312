//! Packing pieces into texture pages.

use etagere::{AllocId, BucketedAtlasAllocator, size2};
use glam::IVec2;

/// The side of the first page. Each further page doubles it, so a small layer stays small.
const FIRST_PAGE_SIZE: i32 = 128;
pub(super) const MAX_PAGE_SIZE: i32 = 1024;

/// A square texture of 16-bit texels, low byte first.
pub struct Page {
    size: i32,
    bytes: Vec<u8>,
    allocator: BucketedAtlasAllocator,
    changed: bool,
}

impl Page {
    pub fn size(&self) -> i32 {
        self.size
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// A rectangle of a page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lot {
    pub page: u16,
    pub corner: [u16; 2],
    id: AllocId,
}

#[derive(Default)]
pub(super) struct Atlas {
    /// A page that has emptied leaves a gap, since quads name pages by index.
    pub pages: Vec<Option<Page>>,
    /// The page that last had room, which is tried first.
    cursor: usize,
}

impl Atlas {
    pub fn insert(&mut self, size: IVec2, texels: &[u16]) -> Lot {
        loop {
            if self.cursor == self.pages.len() {
                self.pages.push(None);
            }
            let page = self.pages[self.cursor].get_or_insert_with(|| {
                let size = (FIRST_PAGE_SIZE << self.cursor.min(8)).min(MAX_PAGE_SIZE);
                Page {
                    size,
                    bytes: vec![0; (size * size * 2) as usize],
                    allocator: BucketedAtlasAllocator::new(size2(size, size)),
                    changed: true,
                }
            });
            let Some(allocation) = page.allocator.allocate(size2(size.x, size.y)) else {
                self.cursor += 1;
                continue;
            };
            let corner = allocation.rectangle.min;
            for (y, row) in (corner.y..).zip(texels.chunks_exact(size.x as usize)) {
                let bytes = &mut page.bytes[2 * (y * page.size + corner.x) as usize..];
                for (bytes, texel) in bytes.chunks_exact_mut(2).zip(row) {
                    bytes.copy_from_slice(&texel.to_le_bytes());
                }
            }
            page.changed = true;
            return Lot {
                page: self.cursor as u16,
                corner: [corner.x as u16, corner.y as u16],
                id: allocation.id,
            };
        }
    }

    pub fn remove(&mut self, lot: Lot) {
        let slot = &mut self.pages[usize::from(lot.page)];
        let page = slot.as_mut().expect("a page lasts as long as its lots");
        page.allocator.deallocate(lot.id);
        slot.take_if(|page| page.allocator.is_empty());
        self.cursor = self.cursor.min(lot.page.into());
    }

    pub fn bytes(&self) -> usize {
        self.pages
            .iter()
            .flatten()
            .map(|page| page.bytes.len())
            .sum()
    }

    /// The indices of the pages written to since the last call.
    pub fn take_changed(&mut self) -> Vec<usize> {
        let changed = |(index, page): (usize, &mut Option<Page>)| {
            std::mem::take(&mut page.as_mut()?.changed).then_some(index)
        };
        self.pages
            .iter_mut()
            .enumerate()
            .filter_map(changed)
            .collect()
    }
}
