// What dav1d's own build would find out about WebAssembly. The rest is zero.
#define CONFIG_8BPC 1
#define CONFIG_16BPC 1
#define HAVE_POSIX_MEMALIGN 1
#define HAVE_C11_GENERIC 1
#define HAVE_SYS_TYPES_H 1
#define HAVE_UNISTD_H 1
