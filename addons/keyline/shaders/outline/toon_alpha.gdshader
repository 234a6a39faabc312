// The toon material, blended by its albedo's alpha.

shader_type spatial;

#define KEYLINE_TOON_ALPHA
#include "toon.gdshaderinc"
