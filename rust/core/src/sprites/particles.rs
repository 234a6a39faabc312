//! Where a particle system's particles can be, from its settings. Godot tells no one where they are.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine2, Vec2};

use super::Bounds;

/// Godot draws a GPU system for 1.2 lifetimes after it has stopped.
const LINGER: f32 = 1.3;

/// The greatest of each of a system's settings, in its own pixels and in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub emission: Bounds,
    pub direction: Vec2,
    /// To each side of the direction, in radians.
    pub spread: f32,
    /// The least and the greatest.
    pub speed: [f32; 2],
    /// In the space that the particles fly in.
    pub gravity: Vec2,
    /// A speed and an acceleration in any direction.
    pub drift: f32,
    pub push: f32,
    /// The particles circle the emitter.
    pub orbits: bool,
    pub lifetime: f32,
    /// That of one particle.
    pub radius: f32,
}

impl Flight {
    /// Where the particles that are born now can get to. `emitter` leads to the space that they fly in.
    pub fn bounds(&self, emitter: Affine2) -> Bounds {
        let zoom = (emitter.x_axis.length().max(emitter.y_axis.length())).max(1.0);
        // Each step of the simulation is taken at the speed of its end, and the last may overrun.
        let time = 1.05 * self.lifetime + 0.04;
        let middle = self.direction.to_angle();
        let edges = [middle - self.spread, middle + self.spread];
        let axes = (-6..=6).map(|quarter| quarter as f32 * FRAC_PI_2);
        let angles = axes
            .filter(|it| (edges[0]..edges[1]).contains(it))
            .chain(edges);
        let ends =
            angles.flat_map(|it| self.speed.map(|speed| Vec2::from_angle(it) * speed * time));
        let thrown = Bounds::around(ends.chain([Vec2::ZERO]));
        let fallen = Bounds::around([Vec2::ZERO, self.gravity * time * time / 2.0]);
        let mut all = sum(sum(self.emission, thrown).through(emitter), fallen)
            .grown(zoom * (self.drift * time + self.push * time * time / 2.0));
        if self.orbits {
            let centre = emitter.translation;
            let farthest = (all.min - centre).abs().max((all.max - centre).abs());
            all = Bounds::around([centre]).grown(farthest.length());
        }
        all.grown(zoom * self.radius)
    }
}

fn sum(a: Bounds, b: Bounds) -> Bounds {
    Bounds {
        min: a.min + b.min,
        max: a.max + b.max,
    }
}

/// Where the particles that are still alive can be: all that was in reach in the last two lifetimes.
#[derive(Clone, Copy, Debug)]
pub struct Trail {
    spans: [Bounds; 2],
    /// That of the newer span, in lifetimes.
    age: f32,
    /// For how many more lifetimes there may be particles of which it knows nothing.
    lost: f32,
}

impl Default for Trail {
    fn default() -> Self {
        Self {
            spans: [Bounds::EMPTY; 2],
            age: 0.0,
            lost: 0.0,
        }
    }
}

impl Trail {
    /// The system has run unwatched.
    pub fn lose_track(&mut self) {
        self.lost = LINGER;
    }

    pub fn is_lost(&self) -> bool {
        self.lost > 0.0
    }

    /// `born` is where this moment's particles can get to.
    pub fn advance(&mut self, lifetimes: f32, born: Bounds) -> Bounds {
        self.age += lifetimes;
        self.lost -= lifetimes;
        if self.age > LINGER {
            (self.spans, self.age) = ([Bounds::EMPTY, self.spans[0]], 0.0);
        }
        self.spans[0] = self.spans[0].union(born);
        self.spans[0].union(self.spans[1])
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn every_simulated_particle_stays_within_and_the_bounds_are_not_vast() {
        let flight = Flight {
            emission: Bounds::new(vec2(-10.0, -2.0), vec2(20.0, 4.0)),
            direction: vec2(-1.0, -1.0),
            spread: 1.0,
            speed: [50.0, 200.0],
            gravity: vec2(0.0, 980.0),
            drift: 0.0,
            push: 0.0,
            orbits: false,
            lifetime: 0.8,
            radius: 2.0,
        };
        let emitter = Affine2::from_angle_translation(0.3, vec2(500.0, 0.0));
        let mut seen = Bounds::EMPTY;
        for case in 0..400 {
            let angle = flight.direction.to_angle() + (case % 100) as f32 / 49.5 - 1.0;
            let speed = flight.speed[case / 100 % 2];
            let mut velocity = emitter.transform_vector2(Vec2::from_angle(angle) * speed);
            let mut at =
                emitter.transform_point2([flight.emission.min, flight.emission.max][case / 200]);
            for _ in 0..=24 {
                seen = seen.union(Bounds::around([at]).grown(flight.radius));
                velocity += flight.gravity / 30.0;
                at += velocity / 30.0;
            }
        }
        let bounds = flight.bounds(emitter);
        assert!(bounds.encloses(seen), "{bounds:?} {seen:?}");
        assert!(bounds.size().cmplt(2.0 * seen.size()).all());
    }

    #[test]
    fn a_trail_lasts_a_lifetime_and_is_gone_after_three() {
        let (mut trail, born) = (Trail::default(), Bounds::new(Vec2::ZERO, Vec2::ONE));
        for wait in 0..15 {
            (0..wait).for_each(|_| _ = trail.advance(0.1, Bounds::EMPTY));
            trail.advance(0.1, born);
            let later: Vec<_> = (0..30).map(|_| trail.advance(0.1, Bounds::EMPTY)).collect();
            assert_eq!((later[9], later[29]), (born, Bounds::EMPTY));
        }
    }
}
