// VP8, by libwebp.

#include "src/webp/decode.h"

#include "picture.h"

const struct picture *decode(const uint8_t *data, size_t size, int max_pixels, int filter) {
  static WebPDecoderConfig config;
  static struct picture picture;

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
