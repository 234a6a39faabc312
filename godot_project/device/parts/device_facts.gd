class_name DeviceFacts
## What a bug report must say of the engine and the device.

const EXTENSION := "res://addons/keyline/keyline.gdextension"
## Browsers tell Godot only that their adapter is "WebKit WebGL".
const WEB_ADAPTER := """
const gl = document.createElement('canvas').getContext('webgl2');
const names = gl?.getExtension('WEBGL_debug_renderer_info');
gl?.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
"""


static func lines() -> PackedStringArray:
	var extension := ConfigFile.new()
	extension.load(EXTENSION)
	var build := "editor" if OS.has_feature("editor") else "export"
	build += ", debug" if OS.is_debug_build() else ", release"
	build += "" if OS.has_feature("threads") else ", no threads"
	var system := [
		(OS.get_name() + " " + OS.get_version()).strip_edges(), Engine.get_architecture_name()
	]
	var renderer := [
		RenderingServer.get_current_rendering_method(),
		RenderingServer.get_current_rendering_driver_name(),
		RenderingServer.get_video_adapter_api_version(),
	]
	var adapter := [
		RenderingServer.get_video_adapter_name(), RenderingServer.get_video_adapter_vendor()
	]
	if OS.has_feature("web"):
		adapter[0] = JavaScriptBridge.eval(WEB_ADAPTER)
	var facts := PackedStringArray(
		[
			"Keyline: %s" % extension.get_value("configuration", "version"),
			"Godot: %s (%s)" % [Engine.get_version_info().string, build],
			"OS: %s, %s" % system,
			"Device: %s, %d cores" % [OS.get_model_name(), OS.get_processor_count()],
			"Renderer: %s on %s (%s)" % renderer,
			"Adapter: %s (%s)" % adapter,
		]
	)
	if OS.has_feature("web"):
		facts.append("Browser: %s" % JavaScriptBridge.get_interface("navigator").get("userAgent"))
	return facts
