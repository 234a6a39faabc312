shader_type spatial;

#define WRITES_DEPTH
#include "scene.gdshaderinc"
