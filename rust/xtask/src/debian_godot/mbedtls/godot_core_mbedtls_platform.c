/* Godot's build compiles this file for Mbed TLS's platform layer. */
#include "platform_util.c"
#ifdef _WIN32
#include "platform.c"
#endif
