shader_type canvas_item;

#define STYLED
#include "seed.gdshaderinc"
