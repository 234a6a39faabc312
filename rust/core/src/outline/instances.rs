//! Buffers for drawing many copies of a mesh at once.

use super::ids::OutlineId;

/// Fewer copies than this are cheaper to draw one by one.
pub const MIN_BATCH: usize = 8;

/// The width of an id table in texels, as id_pass.gdshaderinc reads it.
pub const TABLE_WIDTH: usize = 1024;

/// An RG8 image with one texel for each instance's id, padded to whole rows.
pub fn id_table(ids: &[OutlineId]) -> Vec<u8> {
    let mut bytes: Vec<u8> = ids.iter().flat_map(|id| id.0.to_le_bytes()).collect();
    bytes.resize(ids.len().max(1).next_multiple_of(TABLE_WIDTH) * 2, 0);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_whole_rows_of_little_endian_ids() {
        let table = id_table(&[OutlineId(1), OutlineId::SKIP]);
        assert_eq!((table.len(), &table[..4]), (2048, &[1, 0, 255, 63][..]));
        assert_eq!(id_table(&[OutlineId(1); 1025]).len(), 4096);
    }
}
