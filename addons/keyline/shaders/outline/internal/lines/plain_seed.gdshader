shader_type canvas_item;

#include "seed.gdshaderinc"
