#!/bin/sh
# Makes the streams in this folder with ffmpeg, and lists the SHA-256 of the
# planes that ffmpeg's own decoders give for each.
set -eu
cd "$(dirname "$0")"
: >sums.txt

# Smooth, sharp and noisy parts make an encoder use blocks of every size.
picture='mandelbrot=s=200x136:start_scale=1.2,format=yuv444p,split[a][b];[b]crop=64:64,noise=alls=24[n];[a][n]overlay=8:8:format=yuv444'

stream() {
	name=$1 format=$2 && shift 2
	ffmpeg -v error -y -filter_complex "$picture" -frames:v 1 -pix_fmt "$format" "$@" "$name"
	echo "$name $(ffmpeg -v error -i "$name" -f rawvideo - | sha256sum | cut -d' ' -f1)" >>sums.txt
}
hevc() { stream "$1.hevc" "$2" -c:v libx265 -x265-params "log-level=error:info=0:$3"; }
av1() { name=$1 format=$2 && shift 2 && stream "$name.obu" "$format" -c:v libaom-av1 -cpu-used 3 "$@"; }

hevc fine yuv420p qp=14:signhide=0
hevc coarse yuv420p qp=38
hevc scaling-lists yuv420p qp=24:scaling-list=default:tskip=1:cu-lossless=1
hevc slices yuv420p qp=28:ctu=16:slices=3
hevc 10bit-422 yuv422p10le qp=26
hevc 12bit-444 yuv444p12le qp=30
hevc grey gray qp=26
av1 fine yuv420p -crf 14
av1 coarse yuv420p -crf 55
av1 grain yuv420p -crf 35 -aom-params film-grain-test=1
av1 10bit-422 yuv422p10le -crf 30
av1 12bit-444 yuv444p12le -crf 40
av1 grey gray -crf 30
stream fine.webp yuv420p -quality 90
stream coarse.webp yuv420p -quality 20

ffmpeg -v error -y -f lavfi -i color=gray:s=8400x8192 -frames:v 1 -c:v libsvtav1 -preset 12 huge.obu
