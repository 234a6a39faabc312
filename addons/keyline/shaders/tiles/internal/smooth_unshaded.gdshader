shader_type canvas_item;
render_mode unshaded;

#define SMOOTH
#include "outline.gdshaderinc"
