// VP8, by libwebp.

#include <wasm_simd128.h>

#include "src/dsp/dsp.h"
#include "src/webp/decode.h"

#include "picture.h"

extern VP8CPUInfo VP8GetCPUInfo;

static int has_sse2(CPUFeature feature) { return feature == kSSE2; }

// add_flat adds a block that has only its first coefficient. libwebp has no SSE2 for this.
static void add_flat(const int16_t *coefficients, uint8_t *block) {
  const v128_t level = wasm_i16x8_splat((coefficients[0] + 4) >> 3);
  for (int y = 3; y >= 0; y--) {
    const v128_t row = wasm_i16x8_add(wasm_u16x8_load8x8(block + y * BPS), level);
    wasm_v128_store32_lane(block + y * BPS, wasm_u8x16_narrow_i16x8(row, row), 0);
  }
}

const struct picture *decode(const uint8_t *data, size_t size, int max_pixels, int filter) {
  static WebPDecoderConfig config;
  static struct picture picture;

  VP8GetCPUInfo = has_sse2;
  VP8DspInit();
  VP8TransformDC = add_flat;
  WebPFreeDecBuffer(&config.output);
  if (!WebPInitDecoderConfig(&config)) return NULL;
  config.output.colorspace = MODE_YUV;
  config.options.bypass_filtering = !filter;
  if (WebPDecode(data, size, &config) != VP8_STATUS_OK) return NULL;

  const WebPYUVABuffer *frame = &config.output.u.YUVA;
  picture = (struct picture){
      .width = config.output.width,
      .height = config.output.height,
      .depth = 8,
      .chroma = CHROMA_420,
      .matrix = 6,
      .planes = {frame->y, frame->u, frame->v},
      .strides = {frame->y_stride, frame->u_stride, frame->v_stride},
  };
  return &picture;
}
