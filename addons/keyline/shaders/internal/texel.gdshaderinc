// Exact forms of texelFetch() and int() that cost a GPU the same, and Mesa's software drivers far less.
// There texelFetch() takes 1.6 times as long as this, and int() as long as twenty additions.

#ifndef TEXEL

// One texel of a texture with `filter_nearest, repeat_disable`, given the inverse of its size. Beyond
// its border that gives the border.
#define TEXEL(view, at, inverse_size) textureLod(view, (vec2(at) + 0.5) * inverse_size, 0.0)

// The nearest integers to numbers under 2^22. The sum leaves them in the last bits of a float. Never
// give it a sum: a compiler may add the terms in another order.
#define ROUNDED(numbers) (floatBitsToInt((numbers) + 12582912.0) - 0x4B400000)

#define PIXEL ROUNDED(floor(FRAGCOORD.xy))

#endif
