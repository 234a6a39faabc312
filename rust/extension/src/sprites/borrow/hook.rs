//! A call in the middle of a frame, between two viewports.
//!
//! Godot has no signal for that, so a hook is a viewport that draws nothing worth keeping. On Mobile and
//! Forward+ it shows an empty 3D world, whose compositor effect is the call. Compatibility has no such
//! effects. Its one call between viewports asks the primary XR interface whether to draw a viewport that
//! is for XR, so there an interface of ours does the work and says no. That cannot serve a game which has
//! an interface of its own.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::rendering_server::{CompositorEffectCallbackType, ViewportUpdateMode};
use godot::classes::{ClassDb, Engine, RenderingServer, Script};
use godot::prelude::*;

use crate::engine::connection::closure;
use crate::engine::rid::OwnedRid;
use crate::engine::singleton::Singleton;
use crate::scene2d::Viewports;

/// A script, since a class of ours with this base would not load in a template without XR. It is primary
/// only until its first call in a frame: Godot holds on to it for the rest.
const INTERFACE: &str = "@tool
extends XRInterfaceExtension
var calls: Dictionary[RID, Callable] = {}
func _init() -> void: RenderingServer.frame_post_draw.connect(after_frame)
func after_frame() -> void: RenderingServer.call_on_render_thread(step_down)
func _get_name() -> StringName: return &'Keyline'
func _get_render_target_size() -> Vector2: return Vector2(2, 2)
func _get_view_count() -> int: return 1
func add(view: RID, work: Callable) -> void: calls[RenderingServer.viewport_get_render_target(view)] = work
func remove(view: RID, _kept: Object) -> void: calls.erase(RenderingServer.viewport_get_render_target(view))
func step_up() -> void: if XRServer.primary_interface == null: XRServer.primary_interface = self
func step_down() -> void: if XRServer.primary_interface == self: XRServer.primary_interface = null
func _pre_draw_viewport(target: RID) -> bool:
	step_down()
	if target in calls: calls[target].call()
	return false
";

thread_local! {
    static SHARED: Singleton<Option<Gd<Object>>> = const { Singleton::new() };
    /// Godot keeps a script that has no file until it quits, so the one is used again.
    static SCRIPT: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

fn has_effects() -> bool {
    RenderingServer::singleton().get_current_rendering_method() != "gl_compatibility"
        && ClassDb::singleton().class_exists("Camera3D")
}

/// Whether hooks can run in this frame.
pub fn is_available(viewports: &Viewports) -> bool {
    let is_free = || {
        let primary = Engine::singleton()
            .get_singleton("XRServer")
            .map(|it| it.get("primary_interface"));
        let ours = SHARED.with(Singleton::get).map(|it| (*it).to_variant());
        primary.is_some_and(|it| !it.booleanize() || Some(it) == ours)
    };
    let has_classes = || {
        ["XRInterfaceExtension", "GDScript"]
            .iter()
            .all(|it| ClassDb::singleton().class_exists(*it))
    };
    has_effects() || (has_classes() && is_free() && !viewports.has_xr())
}

pub struct Hook {
    view: OwnedRid,
    interface: Rc<Option<Gd<Object>>>,
    _world: Vec<OwnedRid>,
}

impl Hook {
    /// Only where [`is_available`]. `work` runs on the render thread.
    pub fn new(host: Rid, work: impl Fn() + Send + Sync + 'static) -> Self {
        let mut server = RenderingServer::singleton();
        let (view, work) = (server.viewport_create(), closure("hook", move |_| work()));
        server.viewport_set_parent_viewport(view, host);
        // Godot skips a smaller one. Only 4.6 asks the XR interface for the size.
        server.viewport_set_size(view, 2, 2);
        server.viewport_set_update_mode(view, ViewportUpdateMode::DISABLED);
        let interface =
            SHARED.with(|it| it.get_or_make(|| (!has_effects()).then(make_interface).flatten()));
        let world = match &*interface {
            Some(interface) => {
                // By name, since a slimmed engine lacks it.
                server.call("viewport_set_use_xr", vslice![view, true]);
                server.call_on_render_thread(&interface.callable("add").bind(vslice![view, work]));
                Vec::new()
            }
            None => show_empty_world(view, &work),
        };
        Self {
            view: OwnedRid::new(view),
            interface,
            _world: world,
        }
    }

    pub fn viewport(&self) -> Rid {
        self.view.rid()
    }

    /// Has it run in the coming frame, or not.
    pub fn arm(&self, is_on: bool) {
        let mut server = RenderingServer::singleton();
        let mode = if is_on {
            ViewportUpdateMode::ONCE
        } else {
            ViewportUpdateMode::DISABLED
        };
        server.viewport_set_update_mode(self.viewport(), mode);
        if let Some(interface) = self.interface.as_ref().as_ref().filter(|_| is_on) {
            server.call_on_render_thread(&interface.callable("step_up"));
        }
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        if let Some(interface) = &*self.interface {
            let remove = interface
                .callable("remove")
                .bind(vslice![self.viewport(), *interface]);
            RenderingServer::singleton().call_on_render_thread(&remove);
        }
    }
}

fn make_interface() -> Option<Gd<Object>> {
    let known = SCRIPT
        .get()
        .and_then(|it| Gd::<Script>::try_from_instance_id(it).ok());
    let mut script = known.or_else(|| {
        let mut script: Gd<Script> = ClassDb::singleton().instantiate("GDScript").try_to().ok()?;
        script.set_source_code(INTERFACE);
        script.reload();
        Some(script)
    })?;
    SCRIPT.set(Some(script.instance_id()));
    script.call("new", &[]).try_to().ok()
}

fn show_empty_world(view: Rid, work: &Callable) -> Vec<OwnedRid> {
    let mut server = RenderingServer::singleton();
    let (camera, scenario) = (server.camera_create(), server.scenario_create());
    let (compositor, effect) = (
        server.compositor_create(),
        server.compositor_effect_create(),
    );
    server.compositor_effect_set_callback(effect, CompositorEffectCallbackType::PRE_OPAQUE, work);
    server.compositor_set_compositor_effects(compositor, &array![effect]);
    server.camera_set_compositor(camera, compositor);
    server.viewport_set_disable_2d(view, true);
    server.viewport_set_positional_shadow_atlas_size(view, 0);
    server.viewport_attach_camera(view, camera);
    server.viewport_set_scenario(view, scenario);
    [camera, compositor, effect, scenario]
        .map(OwnedRid::new)
        .into()
}
