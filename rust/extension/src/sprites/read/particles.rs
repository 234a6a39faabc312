//! Where the particles of a CPUParticles2D or a GPUParticles2D can be.

use glam::{Affine2, Vec2};
use godot::classes::{CanvasItem, Curve, Os, RenderingServer, Texture2D};
use godot::prelude::*;
use keyline_core::sprites::{Bounds, Flight, Trail};

use crate::scene2d::convert::{affine, bounds, point};

/// How far an emitter is taken to have come while it was not watched.
const UNKNOWN_PAST: f32 = 128.0;

/// Why a system may have particles beyond its bounds.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    None,
    /// It may have left them behind while it was not watched.
    Left,
    /// It is a GPU system that may have stopped only just before it was first watched.
    Stopped,
    /// It is idle, and Godot reports no call of `emit_particle()`.
    Idle,
    /// The same for a one-shot system, which is seldom used so, or where frames are drawn only on demand.
    Spent,
}

impl Doubt {
    /// Whether the system should draw nothing at all.
    pub fn is_idle(self) -> bool {
        matches!(self, Self::Stopped | Self::Idle | Self::Spent)
    }
}

/// In the node's pixels, and empty for a system that is idle. Call it once in each frame.
pub fn bounds_of(node: &Gd<CanvasItem>, trail: &mut Trail) -> (Bounds, Doubt) {
    let (own, is_on_cpu) = (
        Properties(node.clone().upcast()),
        node.is_class("CPUParticles2D"),
    );
    // Godot steps particles on the CPU for as long as any lives.
    if is_on_cpu && !node.is_processing_internal() {
        *trail = Trail::default();
        return (Bounds::EMPTY, Doubt::None);
    }
    let emitter = match own.is("local_coords") {
        true => Affine2::IDENTITY,
        false => affine(node.get_global_transform()),
    };
    let lifetime = own.number("lifetime");
    let born = match (is_on_cpu, own.is("emitting")) {
        (true, _) => flight(&own, &own).bounds(emitter),
        (false, true) => on_gpu(&own, emitter).grown(sub_emitters_reach(node, emitter)),
        (false, false) => Bounds::EMPTY,
    };
    let has_left_some = trail.is_lost() && !own.is("local_coords");
    let born = born.grown(UNKNOWN_PAST * f32::from(has_left_some));
    let seconds = node.get_process_delta_time() as f32
        * own.number("speed_scale")
        * f32::from(node.can_process() && node.is_visible_in_tree());
    let flying = trail.advance(seconds / lifetime.max(1e-3), born);
    // Compatibility has no `emit_particle()`.
    let takes_orders = || {
        RenderingServer::singleton()
            .get_rendering_device()
            .is_some()
    };
    // A watch in every frame would keep the editor drawing.
    let draws_seldom = || Os::singleton().is_in_low_processor_usage_mode();
    let doubt = match flying.is_empty() {
        false if has_left_some => Doubt::Left,
        true if trail.is_lost() => Doubt::Stopped,
        true if takes_orders() && (own.is("one_shot") || draws_seldom()) => Doubt::Spent,
        true if takes_orders() => Doubt::Idle,
        _ => Doubt::None,
    };
    (flying.through(emitter.inverse()), doubt)
}

/// How far the particles that these give birth to can get from them.
fn sub_emitters_reach(node: &Gd<CanvasItem>, emitter: Affine2) -> f32 {
    let path = node.get("sub_emitter").try_to::<NodePath>().ok();
    let other = path.and_then(|it| node.get_node_or_null(&it));
    let reach = other.map(|it| {
        on_gpu(
            &Properties(it.upcast()),
            Affine2::from_mat2(emitter.matrix2),
        )
    });
    (reach.filter(|it| !it.is_empty()))
        .map_or(0.0, |it| it.min.abs().max(it.max.abs()).max_element())
}

fn on_gpu(node: &Properties, emitter: Affine2) -> Bounds {
    let Some(process) = node.object("process_material") else {
        return Bounds::EMPTY;
    };
    let is_stock = process.0.is_class("ParticleProcessMaterial");
    // Only the author knows where a shader, a texture of points or a collision takes them.
    let is_unforeseen = !is_stock
        || process.is("turbulence_enabled")
        || process.is("collision_mode")
        || process.is("emission_point_count")
            && [4.0, 5.0].contains(&process.number("emission_shape"));
    let declared = node
        .0
        .get("visibility_rect")
        .try_to()
        .ok()
        .filter(|_| is_unforeseen);
    let declared = declared.map_or(Bounds::EMPTY, |it| bounds(it).through(emitter));
    match is_stock {
        true => declared.union(flight(node, &process).bounds(emitter)),
        false => declared,
    }
}

/// The node and a ParticleProcessMaterial name most of their settings alike.
fn flight(node: &Properties, process: &Properties) -> Flight {
    let either = |cpu, gpu| if node.0 == process.0 { cpu } else { gpu };
    let half = match process.number("emission_shape") as i32 {
        1 | 2 => Vec2::splat(process.number("emission_sphere_radius")),
        3 => process.vector(either("emission_rect_extents", "emission_box_extents")),
        6 => Vec2::splat(
            process.number("emission_ring_radius") + process.number("emission_ring_height"),
        ),
        _ => Vec2::ZERO,
    };
    let half = half.abs() * process.vector("emission_shape_scale").abs().max(Vec2::ONE);
    let offset = process.vector("emission_shape_offset");
    let points = process
        .0
        .get("emission_points")
        .try_to::<PackedVector2Array>()
        .unwrap_or_default();
    let points = points.as_slice().iter().copied().map(point);
    // Directed points throw their particles along their own normals.
    let is_directed = process.number("emission_shape") == 5.0;
    let size = node
        .0
        .get("texture")
        .try_to::<Gd<Texture2D>>()
        .map_or(Vec2::ONE, |it| point(it.get_size()));
    Flight {
        emission: Bounds::around(points.chain([offset - half, offset + half])),
        direction: process.vector("direction"),
        spread: if is_directed {
            180.0
        } else {
            process.number("spread")
        }
        .to_radians(),
        speed: ["initial_velocity_min", "initial_velocity_max"].map(|it| process.number(it)),
        gravity: process.vector("gravity"),
        drift: process.most("radial_velocity") + process.most("directional_velocity"),
        push: ["linear_accel", "radial_accel", "tangential_accel"]
            .map(|it| process.most(it))
            .iter()
            .sum(),
        orbits: process.most("orbit_velocity") > 0.0,
        lifetime: node.number("lifetime"),
        radius: size.length() / 2.0
            * process.most(either("scale_amount", "scale"))
            * process
                .height("scale_curve_x")
                .max(process.height("scale_curve_y"))
            + 1.0,
    }
}

/// A property that the object lacks reads as zero.
struct Properties(Gd<Object>);

impl Properties {
    fn is(&self, name: &str) -> bool {
        self.0.get(name).booleanize()
    }

    fn number(&self, name: &str) -> f32 {
        self.0.get(name).try_to_relaxed().unwrap_or(0.0)
    }

    fn vector(&self, name: &str) -> Vec2 {
        let value = self.0.get(name);
        let flat = value.try_to::<Vector3>().map(|it| Vector2::new(it.x, it.y));
        flat.or_else(|_| value.try_to()).map_or(Vec2::ZERO, point)
    }

    fn object(&self, name: &str) -> Option<Self> {
        self.0.get(name).try_to().ok().map(Self)
    }

    /// The greatest size of a setting that has a range and a curve.
    fn most(&self, name: &str) -> f32 {
        let [least, most] = ["min", "max"].map(|end| self.number(&format!("{name}_{end}")).abs());
        least.max(most) * self.height(&format!("{name}_curve"))
    }

    /// The greatest size of a curve, or 1.
    fn height(&self, name: &str) -> f32 {
        let held = self.object(name);
        let curve = held.map(|it| it.object("curve").unwrap_or(it).0);
        let curve = curve.and_then(|it| it.try_cast::<Curve>().ok());
        let height = |curve: Gd<Curve>| {
            (0..=16)
                .map(|at| curve.sample(at as f32 / 16.0).abs())
                .fold(1.0, f32::max)
        };
        curve.map_or(1.0, height)
    }
}
