shader_type spatial;

#define ADDS
#include "scene.gdshaderinc"
