#!/bin/sh
# Builds the decoders from the source archives in a folder; see README.md.
set -eu

usage="usage: build.sh ARCHIVES [hevc] [av1] [vp8]"
archives=$(realpath "${1:?$usage}")
shift
[ $# -gt 0 ] || set -- hevc av1 vp8
lib=$(dirname "$(realpath "$0")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C # The order of files decides the bytes of the result.

cc="clang-19 --target=wasm32-wasi -msimd128"
flags="-O3 -DNDEBUG -w"

# unpack checks an archive, and enters a copy of its source.
unpack() {
	echo "$2  $archives/$1" | sha256sum --check --quiet
	cd "$(mktemp -d -p "$work")"
	tar -xf "$archives/$1" --strip-components=1
}

# link joins a library to our file of the given name. The stack comes first, so
# that overflowing it traps.
link() {
	name=$1
	shift
	$cc $flags -mexec-model=reactor -Wl,--export=malloc,--export=free,--stack-first,-z,stack-size=1048576,--strip-all \
		"$lib/$name.c" "$@" -o "$name.wasm"
	gzip -9n <"$name.wasm" >"$lib/$name.wasm.gz"
}

hevc() {
	unpack ffmpeg_7.1.5.orig.tar.xz de668509caf9e35e3cd162473441fdb29538c6d96ed080292b3cf9e6fc5d558f
	patch -s -p1 <"$lib/ffmpeg/changes.patch"
	cp "$lib/ffmpeg/cabac_wasm.h" "$lib/ffmpeg/idct_simd.c" libavcodec/hevc/
	./configure --quiet --enable-cross-compile --target-os=none --arch=wasm32 --cc="$cc" --host-cc=clang-19 --nm=true --optflags="$flags" \
		--disable-all --disable-autodetect --disable-asm --disable-pthreads --disable-debug --enable-avcodec --enable-decoder=hevc
	# configure does not know what WebAssembly does quickly.
	sed -i -E 's/(HAVE_FAST_(64BIT|CLZ|CMOV|UNALIGNED)) 0/\1 1/' config.h libavutil/avconfig.h
	make -s AR=ar ARFLAGS=rcS RANLIB=true libavcodec/libavcodec.a libavutil/libavutil.a >/dev/null
	link hevc -I. -Ilibavcodec -Icompat/stdbit -DHAVE_AV_CONFIG_H libavcodec/libavcodec.a libavutil/libavutil.a -lwasi-emulated-process-clocks
}

av1() {
	unpack dav1d_1.5.1.orig.tar.xz 401813f1f89fa8fd4295805aa5284d9aed9bc7fc1fdbe554af4292f64cbabe21
	patch -s -p1 <"$lib/dav1d/changes.patch"
	# Every transform but the last, which is for lossless images, takes vectors.
	sed -i -E '1,/^#if !\(HAVE_ASM/ { s/int32_t \*const/int4 *const/g; s/\bint (in[0-9]*|t[0-9]+a?)\b/int4 \1/; s/iclip\(/clip4(/ }' src/itx_1d.c
	for file in src/*.c; do
		case $file in *_tmpl.c) depths="8 16" ;; *) depths=any ;; esac
		for depth in $depths; do
			$cc $flags -I"$lib/dav1d" -I. -Iinclude $([ "$depth" = any ] || echo "-DBITDEPTH=$depth") -c "$file" -o "$file.$depth.o"
		done
	done
	link av1 -Iinclude src/*.o
}

vp8() {
	unpack libwebp_1.5.0.orig.tar.gz 7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c
	ln -s /usr/include/simde .
	$cc $flags -I. -I"$lib/libwebp" -DWEBP_USE_SSE2 -c src/dsp/dec.c src/dsp/dec_sse2.c
	# wazero's bulk copies are quick for libwebp's long rows. They would slow HEVC's short ones.
	link vp8 -mbulk-memory -I. ./*.o src/dec/*.c src/utils/*.c \
		$(printf 'src/dsp/%s.c ' alpha_processing cpu dec_clip_tables filters lossless rescaler upsampling yuv)
}

for name; do
	case $name in hevc | av1 | vp8) "$name" ;; *) echo "$usage" >&2 && exit 2 ;; esac
done
