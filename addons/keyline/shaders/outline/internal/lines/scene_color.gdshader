shader_type spatial;

#include "scene.gdshaderinc"
