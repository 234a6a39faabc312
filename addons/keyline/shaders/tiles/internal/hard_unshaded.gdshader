shader_type canvas_item;
render_mode unshaded;

#include "outline.gdshaderinc"
