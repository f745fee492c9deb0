// The interface that each decoder gives to Go. decoder/picture.go reads it.

#include <stddef.h>
#include <stdint.h>

// How much colour a picture has, numbered as HEVC and AV1 both number it.
enum chroma { MONOCHROME, CHROMA_420, CHROMA_422, CHROMA_444 };

// How far the HEVC decoder got, which FFmpeg's public API does not tell.
// decoder/progress.go explains the fields, and judges them.
struct progress {
  int blocks;
  const int32_t *slices;
  int offset, range;
};

struct picture {
  int width, height, depth;
  enum chroma chroma;
  // What the stream says of its colours, by the numbers of ITU-T H.273.
  int matrix, full_range;
  const uint8_t *planes[3];
  int strides[3];
  struct progress progress;
  // Whether an AV1 frame had over max_pixels. No other field is then set.
  int too_large;
};

// decode returns the first picture of a stream, or NULL if the stream is
// invalid. The picture is valid until the next call. `filter` says whether to
// run the filters that smooth the edges of blocks.
__attribute__((export_name("decode")))
const struct picture *decode(const uint8_t *data, size_t size, int max_pixels, int filter);
