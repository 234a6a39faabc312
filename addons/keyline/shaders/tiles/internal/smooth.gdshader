shader_type canvas_item;

#define SMOOTH
#include "outline.gdshaderinc"
