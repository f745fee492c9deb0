#!/bin/sh
# Makes the fixtures in this folder, with ImageMagick, libvips, ffmpeg and the
# tools of libtiff, libjpeg-turbo, libwebp, libheif and libavif.
#
# cards/ holds a few pictures. A file in same/ is named after a card, and must
# look like it once decoded, turned upright and converted to sRGB. A file in
# rare/ is sound, and must be refused.
set -eu
cd "$(dirname "$0")"
rm -rf cards same flat inks rare
mkdir cards same flat inks rare
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# Each corner differs, and the width is odd and below any codec's block size.
convert -size 45x30 xc: -sparse-color bilinear '0,0 #d03020 44,0 #20b040 0,29 #2040c0 44,29 #f0e8d0' -strip PNG24:cards/colour.png
convert cards/colour.png \( -size 45x30 gradient: \) -alpha off -compose copyopacity -composite -strip PNG32:cards/alpha.png
convert cards/colour.png -colorspace gray -depth 8 -strip cards/grey.png
convert cards/colour.png -colors 16 -strip PNG8:cards/palette.png
convert cards/alpha.png -resize '140x132!' -strip PNG32:cards/large.png
convert -size 3000x24 xc:white +antialias -draw 'circle 20,12 20,3 line 0,0 90,23 rectangle 100,8 2900,12' \
	\( cards/grey.png -ordered-dither o4x4 \) -geometry +50+0 -composite -type bilevel -strip cards/fax.png

card() { echo "cards/${1%%-*}.png"; }
magick() { out=$1 && shift && convert "$(card "$out")" "$@" "same/$out"; }
heif() { out=$1 && shift && heif-enc -q 80 "$@" -o "same/$out" >/dev/null; }
avif() { out=$1 && shift && avifenc -s 8 --min 6 --max 10 "$@" "same/$out" >/dev/null; }
hevc() {
	out=$1 && shift
	ffmpeg -v error -loop 1 -i cards/colour.png -frames:v 2 "$@" -c:v libx265 -tag:v hvc1 -brand hevc -fflags +bitexact \
		-x265-params log-level=none:info=0:qp=8:scaling-list=default:temporal-layers=1 -movflags faststart -f mp4 "same/$out"
}

convert cards/colour.png "$tmp/colour.ppm"
convert cards/colour.png PNG48:"$tmp/deep.png"
convert cards/alpha.png PNG64:"$tmp/deep-alpha.png"
vips icc_transform cards/colour.png "$tmp/p3.png" p3 --input-profile srgb

cjpeg -quality 95 -rgb "$tmp/colour.ppm" >same/colour-rgb.jpeg
cjpeg -quality 95 -progressive "$tmp/colour.ppm" >same/colour-progressive.jpeg
convert "$tmp/p3.png" -quality 95 same/colour-p3.jpeg
cjpeg -arithmetic "$tmp/colour.ppm" >rare/arithmetic.jpeg
cjpeg -quality 95 -rgb -progressive -restart 1 -sample 2x2,1x1,1x1 "$tmp/colour.ppm" >same/colour-rgb-restarts.jpeg
convert cards/colour.png -colorspace cmyk -compress zip cards/inks.tiff
convert cards/inks.tiff -quality 95 -sampling-factor 2x2 inks/subsampled.jpeg
convert cards/inks.tiff -quality 95 -interlace plane inks/progressive.jpeg
vips copy cards/inks.tiff "inks/plain.jpeg[Q=95,strip]"
convert cards/inks.tiff -quality 95 -compress jpeg inks/jpeg.tiff

cp "$tmp/p3.png" same/colour-p3.png
ffmpeg -v error -loop 1 -i cards/colour.png -frames:v 2 -f apng same/colour-2frames.png
magick palette-2frames.gif \( +clone -negate \)

cwebp -quiet -q 95 cards/colour.png -o same/colour-lossy.webp
cwebp -quiet -q 95 cards/alpha.png -o same/alpha-lossy.webp
cwebp -quiet -lossless cards/alpha.png -o same/alpha-lossless.webp
cwebp -quiet -q 95 -metadata icc "$tmp/p3.png" -o same/colour-p3.webp
webpmux -frame same/alpha-lossy.webp +100 -frame same/colour-lossy.webp +100 -o same/alpha-2frames.webp 2>/dev/null

convert cards/palette.png BMP2:same/palette-os2.bmp
convert cards/colour.png BMP3:same/colour-24.bmp
magick alpha-32.bmp
magick grey-runs.bmp -type palette -compress rle
convert "$tmp/p3.png" same/colour-p3.bmp

magick colour-planes.tiff -interlace plane -compress lzw
magick colour-tiles.tiff -define tiff:tile-geometry=16x16 -compress zip
magick colour-16-msb.tiff -depth 16 -define tiff:endian=msb -compress lzw
magick colour-jpeg-rgb.tiff -compress jpeg -quality 95
magick colour-turned.tiff -rotate -90 -orient right-top -compress zstd
magick colour-2pages.tiff \( +clone -negate \) -compress zip
magick alpha-straight.tiff -compress rle
magick alpha-premultiplied.tiff -define tiff:alpha=associated -compress zip
magick grey-12.tiff -depth 12 -compress none
magick palette-4.tiff -type palette
tiffcp -8 same/colour-tiles.tiff same/colour-bigtiff.tiff
tiffcp -c jpeg:95 -s -r 16 same/colour-tiles.tiff same/colour-jpeg-ycbcr.tiff
magick fax-group4.tiff -compress group4
tiffcp -c g3:1d:fill -f lsb2msb same/fax-group4.tiff same/fax-group3-fill.tiff
tiffcp -c g3:2d -r 10 same/fax-group4.tiff same/fax-group3-2d.tiff
convert cards/fax.png -depth 1 -compress none "$tmp/black-is-zero.tiff"
tiffcp -c g4 "$tmp/black-is-zero.tiff" same/fax-inverted.tiff
convert cards/colour.png -colorspace lab -compress zip rare/lab.tiff
convert cards/grey.png -depth 32 -define quantum:format=floating-point -compress zip rare/float.tiff
cp same/colour-tiles.tiff rare/preview-only.tiff && tiffset -s 254 1 rare/preview-only.tiff

heif colour-420.heic cards/colour.png
heif colour-10bit-422.heic -p chroma=422 "$tmp/deep.png"
heif colour-p3.heic "$tmp/p3.png"
heif colour-2images.heic cards/colour.png cards/grey.png
heif large-thumbnail.heic -t 64 cards/large.png
heif grey-mono.heic cards/grey.png
heif alpha-10bit.heic "$tmp/deep-alpha.png"
# These say how their colour is coded in the HEVC stream alone.
hevc colour-709-video-range-2frames.heic -vf scale=out_color_matrix=bt709,format=yuv444p -colorspace bt709
hevc colour-gbr-2frames.heic -pix_fmt gbrp
from=pin=bt709:tin=iec61966-2-1:p=bt2020:m=bt2020nc
hevc colour-2020-2frames.heic -vf "format=gbrp,zscale=$from:t=iec61966-2-1,format=yuv444p10" \
	-colorspace bt2020nc -color_primaries bt2020 -color_trc iec61966-2-1

avif colour-10bit-video-range.avif -d 10 -y 420 -r limited --cicp 1/13/1 cards/colour.png
avif colour-p3-code-points.avif --ignore-icc --cicp 12/13/6 "$tmp/p3.png"
avif alpha-premultiplied.avif -p cards/alpha.png
avif alpha-2frames.avif cards/alpha.png cards/alpha.png
avif large-grid.avif -g 2x2 cards/large.png
for turns in 0 1 2 3; do
	convert cards/colour.png -rotate $((90 * turns)) "$tmp/turned.png"
	avif colour-turn$turns.avif --irot $turns "$tmp/turned.png"
	convert cards/colour.png -flop -rotate $((90 * turns)) "$tmp/turned.png"
	avif colour-turn$turns-mirror.avif --irot $turns --imir 1 "$tmp/turned.png"
done
convert cards/alpha.png -flip -rotate 90 -background none -compose copy -splice 7x3 -extent 50x60 PNG32:"$tmp/framed.png"
avif alpha-crop-turn-mirror.avif --crop 7,3,30,45 --irot 1 --imir 0 "$tmp/framed.png"

# These are sound, although they have long runs of zeros.
convert -size 1600x1200 xc:black cards/colour.png -composite "$tmp/flat.ppm"
cjpeg -optimize -grayscale "$tmp/flat.ppm" >flat/optimised.jpeg
cwebp -quiet "$tmp/flat.ppm" -o flat/lossy.webp
cwebp -quiet -lossless -z 0 "$tmp/flat.ppm" -o flat/lossless.webp
