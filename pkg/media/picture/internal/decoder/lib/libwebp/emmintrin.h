// SIMDe translates libwebp's SSE2 code to WebAssembly's vector instructions.
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/sse2.h>
