shader_type canvas_item;

#include "outline.gdshaderinc"
