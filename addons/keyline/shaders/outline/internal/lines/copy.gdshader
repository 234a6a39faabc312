// Shows the colour view as it is, alpha included.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "screen.gdshaderinc"
