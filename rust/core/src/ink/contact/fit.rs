//! Fits one body's strokes to its neighbours.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use super::scene::{Budget, Fitting, Placed, Rules, Scene, Stroke};
use super::site::BodyKey;
use super::{crossings, trim};
use crate::ink::decals;
use crate::ink::edges::Flags;
use crate::ink::solid::Solid;
use crate::mesh::weld::rounding;
use crate::mesh::{Bounds, work};

/// How a body's strokes differ from those of its mesh.
#[derive(Debug, Default)]
pub struct Fit {
    /// The numbers of the mesh's strokes that it does not draw.
    pub hidden: Vec<u32>,
    /// Those that it adds, with the world's axes and its own origin. Their partners are places in
    /// [`Answer::bodies`].
    pub strokes: Vec<Stroke>,
    /// So many triangles overlap that the search was given up.
    pub is_too_dense: bool,
}

/// A body of a request, in the world.
pub struct Member {
    pub key: BodyKey,
    pub solid: Arc<Solid>,
    pub place: Affine3A,
    pub bounds: Bounds,
    /// Whether it draws the lines that it shares with the first member.
    pub draws: bool,
}

/// A body to fit, and then its neighbours.
pub struct Request {
    pub(super) members: Vec<Member>,
    pub(super) rules: Rules,
}

pub struct Answer {
    /// The body, and then its neighbours.
    pub bodies: Vec<BodyKey>,
    /// `None` if there was no time for it.
    pub fit: Option<Arc<Fit>>,
}

/// All that a fit depends on, to a tenth of a millimetre: a row for each member, and one for the rules.
type Pattern = Vec<[i32; 14]>;

/// Answers requests. Bodies that have like neighbours in like places, as most cells of a GridMap do,
/// share one fit.
#[derive(Default)]
pub struct Fitter {
    known: FxHashMap<Pattern, Arc<Fit>>,
    /// About how many rows and strokes those hold.
    size: usize,
}

impl Fitter {
    /// It forgets what it knows past this size, which is some 16 MB.
    const MOST_KNOWN: usize = 1 << 18;

    /// Fits new patterns until `time` has passed, and at least one.
    pub fn answer(&mut self, requests: Vec<Request>, time: Duration) -> Vec<Answer> {
        if self.size > Self::MOST_KNOWN {
            *self = Self::default();
        }
        let (began, mut has_fitted) = (Instant::now(), false);
        let answer = |mut request: Request| {
            let pattern = request.sort_into_pattern();
            let fit = self.known.get(&pattern).cloned().or_else(|| {
                let has_time = !std::mem::replace(&mut has_fitted, true) || began.elapsed() < time;
                let fit = has_time.then(|| Arc::new(request.fit()))?;
                self.size += pattern.len() + fit.strokes.len() + fit.hidden.len() / 16;
                self.known.insert(pattern, fit.clone());
                Some(fit)
            });
            Answer {
                bodies: request.members.iter().map(|member| member.key).collect(),
                fit,
            }
        };
        requests.into_iter().map(answer).collect()
    }
}

impl Request {
    fn sort_into_pattern(&mut self) -> Pattern {
        let origin = self.members[0].place.translation;
        let row = |member: &Member| {
            let mut place = member.place;
            place.translation -= origin;
            let mut row = [member.solid.serial as i32; 14];
            row[1] = member.draws.into();
            row[2..].copy_from_slice(
                &place
                    .to_cols_array()
                    .map(|it| (it * 1e4 + 0.5f32.copysign(it)) as i32),
            );
            row
        };
        self.members[1..].sort_by_cached_key(row);
        let mut rules = [self.rules.crease_cosine.to_bits() as i32; 14];
        rules[1] = self.rules.contact_lines.into();
        rules[2] = self.rules.creases_follow_normals.into();
        self.members.iter().map(row).chain([rules]).collect()
    }

    fn fit(&self) -> Fit {
        let own = &self.members[0];
        let to_scene = Affine3A::from_translation(-Vec3::from(own.place.translation));
        let error = |member: &Member| {
            let stretch = (member.place.matrix3.abs() * Vec3::ONE).max_element();
            member.solid.error * stretch + rounding(member.bounds.min.abs().max(member.bounds.max))
        };
        let error = self.members.iter().map(error).fold(0.0, f32::max);
        let touch = Fitting::touch(own.bounds.size().length(), error, 1.0);
        let faces = self.members.iter().map(|it| it.solid.faces.len());
        let budget = Budget::for_faces(faces.clone().max().unwrap_or(0) + faces.len());
        let placed = |it: &'_ Member| (to_scene * it.place, it.bounds.placed(&to_scene));
        let meshes = (self.members.iter().zip(self.members.iter().map(placed)))
            .map(|(member, (place, bounds))| (Placed::new(&member.solid, place), bounds));
        let scene = Scene::of_meshes(meshes.collect(), &budget);
        let fitting = Fitting {
            scene: &scene,
            rules: self.rules,
            touch,
            decal_gap: decals::GAP.max(touch),
            draws_for: &|_, other| !self.members[other as usize].draws,
        };
        let size = own.solid.sharp.len().max(own.solid.faces.len());
        let fit = work::sized(size, || {
            // Building a tree may use the pool, which must not happen within one of its loops.
            self.members.iter().for_each(|it| _ = it.solid.tree());
            let mut fit = seams(&fitting);
            if self.rules.contact_lines {
                fit.strokes.extend(self.contact_lines(&fitting));
            }
            fit
        });
        match budget.is_spent() {
            true => Fit {
                is_too_dense: true,
                ..Fit::default()
            },
            false => fit,
        }
    }

    fn contact_lines(&self, fitting: &Fitting) -> Vec<Stroke> {
        let meshes = &fitting.scene.meshes;
        let others: Vec<_> = (meshes.iter().zip(&self.members).skip(1))
            .filter_map(|(placed, member)| (!member.draws).then_some(placed))
            .collect();
        let is_near_another = |bounds: Bounds| {
            let bounds = bounds.placed(&meshes[0].place).grown(2.0 * fitting.touch);
            others.iter().any(|other| other.reaches(bounds))
        };
        let mut faces = Vec::new();
        _ = (meshes[0].solid.tree()).search(None, &is_near_another, &mut |face| {
            faces.push(face);
            ControlFlow::Continue(())
        });
        let of_face = |number: usize| crossings(fitting, &fitting.scene.facet(0, faces[number]));
        work::map(faces.len(), of_face).concat()
    }
}

fn seams(fitting: &Fitting) -> Fit {
    let own = &fitting.scene.meshes[0];
    let trimmed = work::map(own.solid.sharp.len(), |number| {
        let sharp = &own.solid.sharp[number];
        let mut vertices = sharp.edge.corners;
        if own.is_mirrored {
            vertices.swap(0, 1);
        }
        let place =
            |vertex: u32| (own.place).transform_point3(own.solid.positions[vertex as usize]);
        let edge = Stroke {
            corners: vertices.map(place),
            kind: sharp.edge.kind,
            is_two_sided: sharp.edge.flags.contains(Flags::TWO_SIDED),
            like: [vertices[0], vertices[1]],
            partner: None,
        };
        trim(fitting, (0, None), edge, sharp.is_smooth).map(|left| left.into_vec())
    });
    let mut fit = Fit::default();
    for (sharp, left) in own.solid.sharp.iter().zip(trimmed) {
        let Some(left) = left else { continue };
        fit.hidden.push(sharp.number);
        // What is left of the full mesh's edges is drawn at every level of detail.
        if sharp.is_full_detail && !sharp.edge.flags.contains(Flags::CONTOUR_ONLY) {
            fit.strokes.extend(left);
        }
    }
    fit
}
