// The two passes of dav1d's inverse transform, for four rows or columns at a
// time. The patch includes this file in inv_txfm_add_c, in place of its loops.

typedef coef coef4 __attribute__((vector_size(4 * sizeof(coef)), aligned(1)));
typedef pixel pixel4 __attribute__((vector_size(4 * sizeof(pixel)), aligned(1)));

// columns[x / 4][y] holds the columns from x to x + 3 of row y.
int4 columns[16][64], row[64];
int rows = 0;
for (; rows <= last_nonzero_col; rows += 4) {
  for (int x = 0; x < sw; x++) {
    coef4 *const four = (coef4 *)&coeff[rows + x * sh];
    const int4 value = __builtin_convertvector(*four, int4);
    row[x] = is_rect2 ? (value * 181 + 128) >> 8 : value;
    *four = (coef4){0};
  }
  first_1d_fn(row, 1, row_clip_min, row_clip_max);
  for (int x = 0; x < w; x += 4) {
    int4 r[4];
    for (int i = 3; i >= 0; i--) r[i] = clip4((row[x + i] + rnd) >> shift, col_clip_min, col_clip_max);
    const int4 a = __builtin_shufflevector(r[0], r[1], 0, 4, 1, 5), b = __builtin_shufflevector(r[2], r[3], 0, 4, 1, 5);
    const int4 c = __builtin_shufflevector(r[0], r[1], 2, 6, 3, 7), d = __builtin_shufflevector(r[2], r[3], 2, 6, 3, 7);
    int4 *const turned = &columns[x / 4][rows];
    turned[3] = __builtin_shufflevector(c, d, 2, 3, 6, 7);
    turned[2] = __builtin_shufflevector(c, d, 0, 1, 4, 5);
    turned[1] = __builtin_shufflevector(a, b, 2, 3, 6, 7);
    turned[0] = __builtin_shufflevector(a, b, 0, 1, 4, 5);
  }
}

for (int x = 0; x < w; x += 4) {
  int4 *const column = columns[x / 4];
  for (int y = rows; y < sh; y++) column[y] = (int4){0};
  second_1d_fn(column, 1, col_clip_min, col_clip_max);
  for (int y = 0; y < h; y++) {
    pixel4 *const four = (pixel4 *)&dst[y * PXSTRIDE(stride) + x];
    *four = __builtin_convertvector(clip4(__builtin_convertvector(*four, int4) + ((column[y] + 8) >> 4), 0, BITDEPTH_MAX), pixel4);
  }
}
