// Reads HEVC's arithmetic code with fewer loads and branches than FFmpeg's
// portable code does, since wazero checks the bounds of every load.
// The patch includes this file as FFmpeg includes those for other processors.

// For each state: its four ranges, and then its two next states, a byte each.
static uint64_t cabac_steps[128];

__attribute__((constructor)) static void fill_cabac_steps(void) {
  const uint8_t *ranges = ff_h264_cabac_tables + H264_LPS_RANGE_OFFSET;
  const uint8_t *next = ff_h264_cabac_tables + H264_MLPS_STATE_OFFSET + 128;
  for (int s = 0; s < 128; s++) {
    const uint8_t step[8] = {ranges[s], ranges[128 + s], ranges[256 + s], ranges[384 + s], next[s], next[~s]};
    __builtin_memcpy(&cabac_steps[s], step, 8);
  }
}

// The lowest set bit of c->low marks the end of the bits that have been read.
static av_always_inline void top_up(CABACContext *c) {
  if (c->low & CABAC_MASK) return;
  c->low += ((c->bytestream[1] << 1) + (c->bytestream[0] << 9) - CABAC_MASK) << (__builtin_ctz(c->low) - CABAC_BITS);
  if (c->bytestream < c->bytestream_end) c->bytestream += 2;
}

#define get_cabac_inline get_cabac_inline
static av_always_inline int get_cabac_inline(CABACContext *c, uint8_t *const state) {
  const int before = *state;
  const uint64_t step = cabac_steps[before];
  const int unlikely_range = (uint32_t)step >> (c->range >> 3 & 24) & 255, likely_range = c->range - unlikely_range;
  const int boundary = likely_range << (CABAC_BITS + 1), unlikely = boundary < c->low;
  const int range = unlikely ? unlikely_range : likely_range, shift = __builtin_clz(range) - 23;
  *state = step >> (32 + 8 * unlikely);
  c->low = (unlikely ? c->low - boundary : c->low) << shift;
  c->range = range << shift;
  top_up(c);
  return (before ^ unlikely) & 1;
}

// get_cabac_bypass_bits reads several bits of even odds with one division.
static av_always_inline int get_cabac_bypass_bits(CABACContext *c, int count) {
  int bits = 0;
  while (count) {
    const int n = FFMIN(count, CABAC_BITS - __builtin_ctz(c->low));
    const uint32_t part = ((uint32_t)c->low >> (CABAC_BITS + 1 - n)) / c->range;
    c->low = ((uint32_t)c->low << n) - (part * c->range << (CABAC_BITS + 1));
    top_up(c);
    bits = bits << n | part;
    count -= n;
  }
  return bits;
}

#define get_cabac_bypass(c) get_cabac_bypass_bit(c)
static av_always_inline int get_cabac_bypass_bit(CABACContext *c) {
  const int boundary = c->range << (CABAC_BITS + 1), bit = 2 * c->low >= boundary;
  c->low = 2 * c->low - (bit ? boundary : 0);
  top_up(c);
  return bit;
}
