//! The word of bits that says how a surface's vertices are packed: version 2 of `Mesh.ArrayFormat`.

use std::ops::Range;

/// A field of the attribute buffer. The values are its bit in the format, and give the fields' order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Color = 3,
    Uv = 4,
    Uv2 = 5,
    Custom0 = 6,
    Custom1 = 7,
    Custom2 = 8,
    Custom3 = 9,
}

impl Attribute {
    pub const CUSTOM: [Self; 4] = [Self::Custom0, Self::Custom1, Self::Custom2, Self::Custom3];
    const ALL: [Self; 7] = [
        Self::Color,
        Self::Uv,
        Self::Uv2,
        Self::Custom0,
        Self::Custom1,
        Self::Custom2,
        Self::Custom3,
    ];

    fn bit(self) -> u64 {
        1 << self as u32
    }

    /// Where a custom channel's three type bits are.
    fn type_shift(self) -> Option<u32> {
        let channel = (self as u32).checked_sub(Self::Custom0 as u32)?;
        Some(13 + 3 * channel)
    }
}

/// Which fields a surface's vertices have, and their sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format(pub u64);

impl Format {
    pub const VERTEX: u64 = 1;
    pub const NORMAL: u64 = 1 << 1;
    pub const TANGENT: u64 = 1 << 2;
    pub const BONES: u64 = 1 << 10;
    pub const WEIGHTS: u64 = 1 << 11;
    pub const INDEX: u64 = 1 << 12;
    pub const FLAT_VERTICES: u64 = 1 << 25;
    pub const EIGHT_WEIGHTS: u64 = 1 << 27;
    pub const COMPRESSED: u64 = 1 << 29;
    pub const VERSION_2: u64 = 1 << Self::VERSION_SHIFT;
    const VERSION_SHIFT: u32 = 35;

    /// The custom channel type of one float; the next three hold two, three and four.
    const ONE_FLOAT: u64 = 4;
    const CUSTOM_SIZES: [usize; 8] = [4, 4, 4, 8, 4, 8, 12, 16];

    pub fn version(self) -> u8 {
        ((self.0 >> Self::VERSION_SHIFT) as u8).saturating_add(1)
    }

    pub fn has(self, bit: u64) -> bool {
        self.0 & bit != 0
    }

    pub fn holds(self, attribute: Attribute) -> bool {
        self.has(attribute.bit())
    }

    /// Whether a custom channel is of the type that the wire code has.
    pub fn holds_one_float(self, channel: Attribute) -> bool {
        self == self.with_floats(channel, 1)
    }

    pub fn with(self, attribute: Attribute) -> Self {
        Self(self.0 | attribute.bit())
    }

    /// Adds a custom channel of one to four floats.
    pub fn with_floats(self, channel: Attribute, floats: u64) -> Self {
        let kind = channel
            .type_shift()
            .map_or(0, |shift| (Self::ONE_FLOAT + floats - 1) << shift);
        Self(self.without(channel).with(channel).0 | kind)
    }

    pub fn without(self, attribute: Attribute) -> Self {
        let kind = attribute.type_shift().map_or(0, |shift| 7 << shift);
        Self(self.0 & !(attribute.bit() | kind))
    }

    pub(crate) fn without_attributes(self) -> Self {
        Attribute::ALL.into_iter().fold(self, Self::without)
    }

    pub fn position_stride(self) -> usize {
        if self.has(Self::FLAT_VERTICES | Self::COMPRESSED) {
            8
        } else {
            12
        }
    }

    /// The size of a normal and its tangent. A compressed tangent hides in the position.
    pub fn normal_stride(self) -> usize {
        let tangent = self.has(Self::TANGENT) && !self.has(Self::COMPRESSED);
        4 * (usize::from(self.has(Self::NORMAL)) + usize::from(tangent))
    }

    pub fn attribute_stride(self) -> usize {
        self.span(Attribute::Custom3).end
    }

    pub fn skin_stride(self) -> usize {
        let arrays = usize::from(self.has(Self::BONES)) + usize::from(self.has(Self::WEIGHTS));
        arrays * if self.has(Self::EIGHT_WEIGHTS) { 16 } else { 8 }
    }

    /// The bytes of a vertex's attributes that hold this one. For an absent one, the empty range
    /// where it would go.
    pub fn span(self, attribute: Attribute) -> Range<usize> {
        let earlier = Attribute::ALL
            .into_iter()
            .take_while(|&other| other != attribute);
        let start = earlier.map(|other| self.size(other)).sum();
        start..start + self.size(attribute)
    }

    fn size(self, attribute: Attribute) -> usize {
        match attribute.type_shift() {
            _ if !self.holds(attribute) => 0,
            Some(shift) => Self::CUSTOM_SIZES[(self.0 >> shift) as usize & 7],
            None if attribute == Attribute::Color || self.has(Self::COMPRESSED) => 4,
            None => 8,
        }
    }
}
