//! Cutting triangles off at a plane, after Sutherland and Hodgman, "Reentrant Polygon Clipping",
//! 1974.

use smallvec::SmallVec;

/// A new vertex, `share` of the way from one that is kept to one that is not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub from: usize,
    pub to: usize,
    pub share: f32,
}

#[derive(Debug, Default)]
pub struct Clipped {
    /// Three to a triangle. The crossings are numbered on from the old vertices.
    pub indices: Vec<i32>,
    pub crossings: Vec<Crossing>,
}

/// The parts of a list of triangles where the vertices' `heights` are not above 0. A triangle with
/// an index out of range, or a height that is NaN, is left out.
pub fn clip(heights: &[f32], indices: &[i32]) -> Clipped {
    let mut clipped = Clipped::default();
    for triangle in indices.as_chunks::<3>().0 {
        let height = |index: i32| heights.get(index as usize).filter(|it| !it.is_nan());
        let [Some(&a), Some(&b), Some(&c)] = triangle.map(height) else {
            continue;
        };
        let corners = [(triangle[0], a), (triangle[1], b), (triangle[2], c)];
        let mut polygon = SmallVec::<[i32; 4]>::new();
        for (at, &here) in corners.iter().enumerate() {
            let next = corners[(at + 1) % 3];
            polygon.extend((here.1 <= 0.0).then_some(here.0));
            if (here.1 <= 0.0) != (next.1 <= 0.0) {
                // Both triangles on an edge then find the very same point.
                let (from, to) = if here.1 <= 0.0 {
                    (here, next)
                } else {
                    (next, here)
                };
                polygon.push((heights.len() + clipped.crossings.len()) as i32);
                clipped.crossings.push(Crossing {
                    from: from.0 as usize,
                    to: to.0 as usize,
                    share: from.1 / (from.1 - to.1),
                });
            }
        }
        for pair in polygon.windows(2).skip(1) {
            clipped.indices.extend([polygon[0], pair[0], pair[1]]);
        }
    }
    clipped
}

/// A triangle strip as a list.
pub fn strip_as_list(strip: &[i32]) -> Vec<i32> {
    let triangle = |(at, it): (usize, &[i32])| [it[at % 2], it[1 - at % 2], it[2]];
    strip.windows(3).enumerate().flat_map(triangle).collect()
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};

    use super::*;

    #[test]
    fn what_is_left_has_the_right_area_and_winding() {
        let square = [
            vec2(0.0, 0.0),
            vec2(1.0, 0.0),
            vec2(0.0, 1.0),
            vec2(1.0, 1.0),
        ];
        let indices = [strip_as_list(&[0, 1, 2, 3]), vec![0, 1, 9, -1, 0, 1]].concat();
        for (limit, area) in [
            (-0.1, 0.0),
            (0.5, 0.125),
            (1.0, 0.5),
            (1.5, 0.875),
            (2.0, 1.0),
        ] {
            let clipped = clip(&square.map(|it| it.x + it.y - limit), &indices);
            let crossing = |it: &Crossing| square[it.from].lerp(square[it.to], it.share);
            let points: Vec<Vec2> = (square
                .into_iter()
                .chain(clipped.crossings.iter().map(crossing)))
            .collect();
            let signed_area = |triangle: &[i32]| {
                let [a, b, c] = [0, 1, 2].map(|at| points[triangle[at] as usize]);
                (b - a).perp_dot(c - a) / 2.0
            };
            assert_eq!(
                clipped.indices.chunks(3).map(signed_area).sum::<f32>(),
                area
            );
        }
    }
}
