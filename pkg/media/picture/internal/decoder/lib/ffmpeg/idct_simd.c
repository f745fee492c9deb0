// HEVC's inverse cosine transforms of 8, 16 and 32 points, for eight columns at
// a time. They give the same numbers as FFmpeg's. The patch includes
// this file after its table of cosines, `transform`.

#include <wasm_simd128.h>

#define UNROLLED _Pragma("clang loop unroll(full)")

// sums holds a 32-bit number for each of eight columns.
typedef struct { v128_t left, right; } sums;

// weigh multiplies rows a and b by their cosines for output i, and adds them.
static av_always_inline sums weigh(const v128_t *rows, int n, int a, int b, int i) {
  v128_t cosines = wasm_i32x4_splat((uint16_t)transform[a * 32 / n][i] | (uint32_t)transform[b * 32 / n][i] << 16);
  return (sums){
      wasm_i32x4_dot_i16x8(wasm_i16x8_shuffle(rows[a], rows[b], 0, 8, 1, 9, 2, 10, 3, 11), cosines),
      wasm_i32x4_dot_i16x8(wasm_i16x8_shuffle(rows[a], rows[b], 4, 12, 5, 13, 6, 14, 7, 15), cosines),
  };
}

static av_always_inline sums plus(sums a, sums b) { return (sums){a.left + b.left, a.right + b.right}; }
static av_always_inline sums minus(sums a, sums b) { return (sums){a.left - b.left, a.right - b.right}; }

// extend turns a transform of half the size into one of `size` points, by adding the odd rows.
static av_always_inline void extend(sums *out, const v128_t *rows, int n, int size) {
  const int step = n / size;
  UNROLLED for (int i = 0; i < size / 2; i++) {
    sums odd = {0};
    UNROLLED for (int row = step; row < n; row += 4 * step) odd = plus(odd, weigh(rows, n, row, row + 2 * step, i));
    out[size - 1 - i] = minus(out[i], odd);
    out[i] = plus(out[i], odd);
  }
}

static av_always_inline void transpose(v128_t rows[8]) {
  UNROLLED for (int round = 0; round < 3; round++) {
    v128_t mixed[8];
    UNROLLED for (int i = 0; i < 4; i++) {
      mixed[2 * i] = wasm_i16x8_shuffle(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * i + 1] = wasm_i16x8_shuffle(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
    UNROLLED for (int i = 0; i < 8; i++) rows[i] = mixed[i];
  }
}

// columns transforms eight columns of src, and writes them as eight rows of dst.
static av_always_inline void columns(int16_t *dst, const int16_t *src, int n, int shift) {
  v128_t rows[32], any = {0};
  // The last address comes first, so that wazero checks only its bounds.
  UNROLLED for (int i = n - 1; i >= 0; i--) any |= rows[i] = *(const v128_t *)(src + i * n);
  if (!wasm_v128_any_true(any)) {
    UNROLLED for (int i = n - 1; i >= 0; i--) *(v128_t *)(dst + 8 * i) = any;
    return;
  }

  const sums half = {wasm_i32x4_splat(1 << (shift - 1)), wasm_i32x4_splat(1 << (shift - 1))};
  sums out[32] = {plus(half, weigh(rows, n, 0, n / 2, 0)), plus(half, weigh(rows, n, 0, n / 2, 1))};
  extend(out, rows, n, 4);
  extend(out, rows, n, 8);
  if (n >= 16) extend(out, rows, n, 16);
  if (n >= 32) extend(out, rows, n, 32);

  UNROLLED for (int i = 0; i < n; i++) {
    rows[i] = wasm_i16x8_narrow_i32x4(wasm_i32x4_shr(out[i].left, shift), wasm_i32x4_shr(out[i].right, shift));
  }
  UNROLLED for (int x = n - 8; x >= 0; x -= 8) {
    transpose(rows + x);
    UNROLLED for (int y = 7; y >= 0; y--) *(v128_t *)(dst + y * n + x) = rows[x + y];
  }
}

#define IDCT_SIMD(n)                                                                  \
  static av_noinline void columns_##n(int16_t *dst, const int16_t *src, int shift) {  \
    columns(dst, src, n, shift);                                                      \
  }                                                                                   \
  static void idct_simd_##n(int16_t *block, int depth) {                              \
    _Alignas(16) int16_t turned[n * n];                                               \
    for (int x = 0; x < n; x += 8) columns_##n(turned + x * n, block + x, 7);         \
    for (int x = 0; x < n; x += 8) columns_##n(block + x * n, turned + x, 20 - depth); \
  }

IDCT_SIMD(8)
IDCT_SIMD(16)
IDCT_SIMD(32)
