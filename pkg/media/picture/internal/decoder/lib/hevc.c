// HEVC, by FFmpeg's decoder. The stream's units each begin with 0, 0, 1.

#include "libavcodec/avcodec.h"
#include "libavcodec/hevc/hevcdec.h"
#include "libavutil/pixdesc.h"

#include "picture.h"

const struct picture *decode(const uint8_t *data, size_t size, int max_pixels, int filter) {
  static AVCodecContext *codec;
  static AVPacket *packet;
  static AVFrame *frame;
  static struct picture picture;

  if (!codec) {
    av_log_set_level(AV_LOG_QUIET);
    codec = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_HEVC));
    packet = av_packet_alloc();
    frame = av_frame_alloc();
    codec->err_recognition = AV_EF_EXPLODE;
    codec->flags |= AV_CODEC_FLAG_UNALIGNED; // Crop to the exact pixel.
    codec->skip_frame = AVDISCARD_NONINTRA; // A still image refers to no other picture.
    if (avcodec_open2(codec, NULL, NULL) < 0) return NULL;
  }
  av_frame_unref(frame);
  av_packet_unref(packet);
  avcodec_flush_buffers(codec);
  codec->max_pixels = max_pixels;
  codec->skip_loop_filter = filter ? AVDISCARD_DEFAULT : AVDISCARD_ALL;

  if (av_new_packet(packet, size) < 0) return NULL;
  memcpy(packet->data, data, size);
  if (avcodec_send_packet(codec, packet) < 0 || avcodec_send_packet(codec, NULL) < 0) return NULL;
  if (avcodec_receive_frame(codec, frame) < 0) return NULL;

  const HEVCContext *state = codec->priv_data;
  const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
  picture = (struct picture){
      .width = frame->width,
      .height = frame->height,
      .depth = format->comp[0].depth,
      .chroma = format->nb_components == 1 ? MONOCHROME : CHROMA_444 - format->log2_chroma_w - format->log2_chroma_h,
      .matrix = frame->colorspace,
      .full_range = frame->color_range == AVCOL_RANGE_JPEG,
      .planes = {frame->data[0], frame->data[1], frame->data[2]},
      .strides = {frame->linesize[0], frame->linesize[1], frame->linesize[2]},
      .progress = {
          .blocks = state->layers->sps->ctb_size,
          .slices = state->layers->tab_slice_address,
          .offset = state->local_ctx->cc.low >> (CABAC_BITS + 1),
          .range = state->local_ctx->cc.range,
      },
  };
  return &picture;
}
