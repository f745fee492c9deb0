// AV1, by dav1d.

#include "dav1d/dav1d.h"

#include "picture.h"

static void keep(const uint8_t *data, void *cookie) {}

const struct picture *decode(const uint8_t *data, size_t size, int max_pixels, int filter) {
  static Dav1dContext *codec;
  static Dav1dPicture frame;
  static struct picture picture, too_large = {.too_large = 1};

  dav1d_picture_unref(&frame);
  dav1d_close(&codec);
  Dav1dSettings settings;
  dav1d_default_settings(&settings);
  settings.n_threads = 1;
  settings.frame_size_limit = max_pixels;
  settings.strict_std_compliance = 1; // Check that each tile ends where its data does.
  settings.all_layers = 0; // Of a progressive image, only the last and best.
  settings.apply_grain = filter;
  settings.inloop_filters = filter ? DAV1D_INLOOPFILTER_ALL : DAV1D_INLOOPFILTER_NONE;

  Dav1dData input;
  if (dav1d_open(&codec, &settings) < 0 || dav1d_data_wrap(&input, data, size, keep, NULL) < 0) return NULL;
  int status = dav1d_send_data(codec, &input);
  if (status >= 0) status = dav1d_get_picture(codec, &frame);
  if (status == DAV1D_ERR(ERANGE)) return &too_large;
  if (status < 0) return NULL;

  picture = (struct picture){
      .width = frame.p.w,
      .height = frame.p.h,
      .depth = frame.p.bpc,
      .chroma = (enum chroma)frame.p.layout,
      .matrix = frame.seq_hdr->mtrx,
      .full_range = frame.seq_hdr->color_range,
      .planes = {frame.data[0], frame.data[1], frame.data[2]},
      .strides = {frame.stride[0], frame.stride[1], frame.stride[1]},
  };
  return &picture;
}
