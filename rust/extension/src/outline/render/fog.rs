//! Tells art_fog.gdshaderinc of the fog that a camera sees.

use godot::classes::environment::FogMode;
use godot::classes::{Camera3D, ShaderMaterial, World3D};
use godot::prelude::*;

pub fn feed(material: &mut Gd<ShaderMaterial>, camera: &Gd<Camera3D>, world: &Gd<World3D>) {
    let environment = (camera.get_environment())
        .or_else(|| world.get_environment())
        .or_else(|| world.get_fallback_environment());
    let uniforms = environment.filter(|it| it.is_fog_enabled()).map(|it| {
        let color = it.get_fog_light_color().srgb_to_linear() * it.get_fog_light_energy();
        let end = Some(it.get_fog_depth_end()).filter(|&end| end > 0.0);
        let end = end.unwrap_or_else(|| camera.get_far());
        let begin = it.get_fog_depth_begin().min(end - 0.001);
        let is_by_depth = f32::from(it.get_fog_mode() == FogMode::DEPTH);
        [
            [color.r, color.g, color.b, it.get_fog_density()],
            [begin, end, it.get_fog_depth_curve(), is_by_depth],
            [it.get_fog_height(), it.get_fog_height_density(), 0.0, 0.0],
        ]
    });
    let names = ["fog_light", "fog_depth", "fog_height"];
    for (name, value) in names.into_iter().zip(uniforms.unwrap_or_default()) {
        material.set_shader_parameter(name, &Vector4::from_array(value).to_variant());
    }
}
