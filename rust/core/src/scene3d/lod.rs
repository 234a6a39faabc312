//! Foretells the level of detail that Godot will draw a mesh at.
//!
//! A batch has one level for all its members, so they are sorted by the level that each has in the
//! game's own view.

/// Rounding could tip a choice that is closer than this to a threshold.
const DOUBT: f32 = 1e-3;

/// A level for each surface of a mesh. The default is full detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Levels(u64);

impl Levels {
    const BITS: usize = 4;

    /// The levels at which no surface is off by more than `allowed`, given the error of each LOD of
    /// each surface. `None` if that is in doubt, or past 16 surfaces or 15 LODs.
    pub fn choose(errors: &[Vec<f32>], allowed: f32) -> Option<Self> {
        let mut packed = 0;
        for (surface, errors) in errors.iter().enumerate() {
            let level = |allowed| errors.iter().take_while(|&&error| error <= allowed).count();
            let (low, high) = (
                level(allowed * (1.0 - DOUBT)),
                level(allowed * (1.0 + DOUBT)),
            );
            if low != high || low >> Self::BITS > 0 || !allowed.is_finite() {
                return None;
            }
            packed |= (low as u64).checked_shl((surface * Self::BITS) as u32)?;
        }
        Some(Self(packed))
    }

    /// 0 is full detail, and 1 the first LOD.
    pub fn of(self, surface: usize) -> usize {
        (self.0 >> (surface * Self::BITS)) as usize % (1 << Self::BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_surface_takes_the_last_level_that_is_allowed() {
        let errors = [vec![0.1, 0.2, 0.4], vec![], vec![0.25]];
        let levels = Levels::choose(&errors, 0.3).unwrap();
        assert_eq!([0, 1, 2].map(|surface| levels.of(surface)), [2, 0, 1]);
        assert_eq!(Levels::choose(&errors, 0.0), Some(Levels::default()));
    }

    #[test]
    fn a_close_call_is_left_to_the_engine() {
        assert_eq!(Levels::choose(&[vec![0.1]], 0.10001), None);
        assert_eq!(Levels::choose(&[vec![0.1]], f32::NAN), None);
        assert_eq!(Levels::choose(&vec![vec![0.1]; 17], 1.0), None);
    }
}
