// An opaque toon or unshaded material, with lines between the regions of its id mask.

shader_type spatial;

#include "toon.gdshaderinc"
