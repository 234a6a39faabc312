//! Which triangles can be seen from behind.

use super::adjacency::Adjacency;
use super::junctions::Junctions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sidedness {
    /// It is part of a closed solid, which hides its back.
    Closed,
    /// It is part of a sheet with a border, such as a cup or a cloth.
    Shell,
    /// It is repeated with the other winding, so both its sides are fronts.
    Doubled,
}

pub fn sidedness(mesh: &Adjacency, junctions: &Junctions) -> Vec<Sidedness> {
    let mut found = vec![Sidedness::Closed; mesh.triangles.len()];
    let is_border = |&side: &usize| {
        mesh.twin(side).is_none() && !mesh.is_collapsed(side) && {
            let pieces = junctions.of(side);
            pieces.is_empty() || pieces.iter().any(|piece| piece.across.is_none())
        }
    };
    let mut pending: Vec<usize> = (0..mesh.side_count()).filter(is_border).collect();
    while let Some(side) = pending.pop() {
        if std::mem::replace(&mut found[side / 3], Sidedness::Shell) == Sidedness::Closed {
            let first = side - side % 3;
            for side in first..first + 3 {
                match mesh.twin(side) {
                    Some(twin) => pending.push(twin),
                    None => {
                        pending.extend(junctions.of(side).iter().filter_map(|piece| piece.across))
                    }
                }
            }
        }
    }
    for side in 0..mesh.side_count() {
        if let Some(original) = mesh.twin(side).and_then(|twin| mesh.twin(twin))
            && mesh.points(original)[0] != mesh.points(side)[0]
        {
            found[original / 3] = Sidedness::Doubled;
        }
    }
    for piece in junctions.pieces.iter().filter(|piece| piece.doubled) {
        found[piece.side / 3] = Sidedness::Doubled;
    }
    found
}
