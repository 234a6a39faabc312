// The toon material, blended by its albedo's alpha and drawn with no depth test.

shader_type spatial;
render_mode depth_test_disabled;

#define KEYLINE_TOON_ALPHA
#include "toon.gdshaderinc"
