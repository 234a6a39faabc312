//! Quads on meshes that were made as grids, against the diagonals that they were cut along.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use keyline_core::mesh::*;
use keyline_core::wireframe::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::meshes::surface;
use super::{edge_set, position};

type Ends = BTreeSet<Vec<u8>>;

/// A number from 0 to 1 that depends on nothing else.
fn noise(seed: u32, number: u32) -> f32 {
    let mut bits = seed.wrapping_mul(0x9E37_79B9) ^ number.wrapping_mul(0x85EB_CA6B);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    ((bits ^ bits >> 13).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 24) as f32
}

#[derive(Clone, Copy, Debug)]
enum Bend {
    Cliffs,
    /// Heights in whole steps, which leave flat spots with many corners.
    Terraces,
    Sheared,
    Crumpled,
    /// A closed tube that twists a little and swells.
    Loft,
    /// A closed tube that twists by more than a cell at each ring, which only its UVs can tell.
    Rope,
}

#[derive(Clone, Copy, Debug)]
enum Cut {
    Alike,
    Chequered,
    Random,
}

#[derive(Clone, Copy, Debug)]
struct Grid {
    size: [u32; 2],
    bend: Bend,
    cut: Cut,
    has_holes: bool,
    has_uvs: bool,
    seed: u32,
}

impl Grid {
    fn point(self, x: u32, y: u32) -> Vec3 {
        let random = |axis| noise(self.seed + axis, x + 1000 * y) - 0.5;
        let (along, up) = (x as f32, y as f32);
        let ring = |twist: f32| {
            let turns = ((x % self.size[0]) as f32 + twist * up) / self.size[0] as f32;
            let radius = self.size[0] as f32 / TAU * (1.0 + 0.3 * (up * 0.7).sin());
            (radius * Vec2::from_angle(TAU * turns)).extend(up)
        };
        match self.bend {
            Bend::Cliffs => Vec3::new(along, up, 12.0 * random(0)),
            Bend::Terraces => Vec3::new(along, up, (2.0 * random(0)).round()),
            Bend::Sheared => Vec3::new(along + 1.4 * up, 0.6 * up, (along * 0.5).sin()),
            Bend::Crumpled => Vec3::new(along, up, 0.0) + 3.0 * Vec3::from([0, 1, 2].map(random)),
            Bend::Loft => ring(0.3),
            Bend::Rope => ring(1.3),
        }
    }

    /// The mesh, with its triangles and their corners in random order, and its diagonals.
    fn build(self) -> (Surface<'static>, BTreeSet<Ends>) {
        let [width, height] = self.size;
        let cells = |w: u32, h: u32| (0..h).flat_map(move |y| (0..w).map(move |x| (x, y)));
        let (mut triangles, mut diagonals) = (Vec::new(), Vec::new());
        for (x, y) in cells(width, height) {
            if self.has_holes && x % 5 == 2 && y % 4 == 2 {
                continue;
            }
            let first = x + y * (width + 1);
            let mut quad = [first, first + 1, first + width + 2, first + width + 1];
            quad.rotate_left(match self.cut {
                Cut::Alike => self.seed as usize % 2,
                Cut::Chequered => (x + y) as usize % 2,
                Cut::Random => usize::from(noise(self.seed + 3, first) < 0.5),
            });
            triangles.extend([[quad[0], quad[1], quad[2]], [quad[0], quad[2], quad[3]]]);
            diagonals.push([quad[0], quad[2]]);
        }
        let random = |[a, b, c]: Triangle| noise(self.seed + a, b + 7919 * c);
        for triangle in &mut triangles {
            let turn = (3.0 * random(*triangle)) as usize;
            triangle.rotate_left(turn);
        }
        triangles.sort_by(|&a, &b| random(a).total_cmp(&random(b)));
        let points = || cells(width + 1, height + 1);
        let positions: Vec<_> = points().map(|(x, y)| self.point(x, y).into()).collect();
        let mut mesh = surface(&positions, &[triangles]);
        if self.has_uvs {
            let uvs: Vec<_> = points().map(|(x, y)| [x as f32 / 9.0, y as f32]).collect();
            mesh.format = mesh.format.without(Attribute::Color).with(Attribute::Uv);
            mesh.attributes = bytemuck::cast_slice(&uvs).to_vec().into();
        }
        let ends = |ends: [u32; 2]| ends.map(|v| position(&mesh, v as usize).to_vec()).into();
        let diagonals = diagonals.into_iter().map(ends).collect();
        (mesh, diagonals)
    }
}

fn hidden(mesh: Surface<'static>) -> BTreeSet<Ends> {
    let unwrapped = unwrap_bare(vec![mesh], Edges::Quads).unwrap();
    edge_set(&unwrapped[0], false)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(16), cases: 1500, ..Default::default() })]

    #[test]
    fn a_grid_comes_back_whole(
        size in [8..24u32, 2..24u32],
        bend in prop::sample::select(&[Bend::Cliffs, Bend::Terraces, Bend::Sheared, Bend::Crumpled, Bend::Loft, Bend::Rope][..]),
        cut in prop::sample::select(&[Cut::Alike, Cut::Chequered, Cut::Random][..]),
        has_holes: bool,
        has_uvs: bool,
        seed in 0..1000u32,
    ) {
        let has_uvs = has_uvs || matches!(bend, Bend::Rope);
        let (mesh, diagonals) = Grid { size, bend, cut, has_holes, has_uvs, seed }.build();
        let found = hidden(mesh);
        prop_assert_eq!(found.symmetric_difference(&diagonals).count(), 0);
    }
}

/// Each face is cut as a fan from its first corner, as exporters do.
fn fans(positions: &[[f32; 3]], faces: &[Vec<u32>]) -> (Surface<'static>, BTreeSet<Ends>) {
    let fan = |face: &Vec<u32>| -> Vec<_> {
        (face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]])).collect()
    };
    let mesh = surface(positions, &[faces.iter().flat_map(fan).collect()]);
    let ends = |ends: [u32; 2]| ends.map(|v| position(&mesh, v as usize).to_vec()).into();
    let cuts = (faces.iter())
        .flat_map(|face| {
            face[2..face.len() - 1]
                .iter()
                .map(|&far| ends([face[0], far]))
        })
        .collect();
    (mesh, cuts)
}

#[test]
fn the_tips_at_a_pole_stay_triangles() {
    const AROUND: u32 = 16;
    let mut positions = vec![[0.0, 0.0, 1.0]];
    let mut faces = Vec::new();
    for (ring, step) in (0..5).flat_map(|ring| (0..AROUND).map(move |step| (ring, step))) {
        let down = Vec2::from_angle(0.3 * (ring + 1) as f32);
        let out = down.y * Vec2::from_angle(TAU * step as f32 / AROUND as f32);
        positions.push(out.extend(down.x).into());
        let [own, next] = [step, (step + 1) % AROUND].map(|step| 1 + AROUND * ring + step);
        faces.push(match ring {
            0 => vec![own, next, 0],
            _ => vec![own - AROUND, own, next, next - AROUND],
        });
    }
    let (mesh, cuts) = fans(&positions, &faces);
    let at_pole = |ends: &Ends| ends.contains(position(&mesh, 0));
    let found = hidden(mesh.clone());
    assert_eq!(
        found
            .into_iter()
            .filter(|ends| !at_pole(ends))
            .collect::<BTreeSet<_>>(),
        cuts
    );
}

#[test]
fn an_exporters_habit_finds_folded_quads_and_curved_pentagons() {
    let (mut positions, mut faces) = (Vec::new(), Vec::new());
    for number in 0..40u32 {
        let corners = if number % 8 == 1 { 5 } else { 4 };
        let lift = if number % 8 == 2 { 3.0 } else { 0.1 };
        faces.push((0..corners).map(|k| positions.len() as u32 + k).collect());
        positions.extend((0..corners).map(|k| {
            let at = Vec2::from_angle(TAU * k as f32 / corners as f32);
            [at.x + 3.0 * number as f32, at.y, lift * (k % 2) as f32]
        }));
    }
    let (mesh, cuts) = fans(&positions, &faces);
    assert_eq!(hidden(mesh), cuts);
}
