/* The part of Mbed TLS that Godot's core needs. Debian's source leaves Godot's own file out. */
#define MBEDTLS_AES_C
#define MBEDTLS_BASE64_C
#define MBEDTLS_CIPHER_MODE_CBC
#define MBEDTLS_CIPHER_MODE_CFB
#define MBEDTLS_CTR_DRBG_C
#define MBEDTLS_ENTROPY_C
#define MBEDTLS_MD5_C
#define MBEDTLS_MD_C
#define MBEDTLS_NO_DEFAULT_ENTROPY_SOURCES
#define MBEDTLS_SHA1_C
#define MBEDTLS_SHA256_C
#ifdef _WIN32
#define MBEDTLS_PLATFORM_C
#else
#define MBEDTLS_NO_PLATFORM_ENTROPY
#endif
