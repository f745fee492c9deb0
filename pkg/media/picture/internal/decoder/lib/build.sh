#!/bin/sh
# Builds the decoders from the unmodified source archives in a folder; see README.md.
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
	unpack ffmpeg_9.0.2.orig.tar.xz 8c3850283eb25fa026482078a04051e0be17347b09ef81a0849bec15a96e002e
	./configure --quiet --enable-cross-compile --target-os=none --arch=wasm32 --cc="$cc" --host-cc=clang-19 --nm=true --optflags="$flags" \
		--disable-all --disable-autodetect --disable-pthreads --disable-debug --enable-avcodec --enable-decoder=hevc
	# configure does not know what WebAssembly does quickly, so the headers that it wrote are corrected.
	sed -i -E 's/(HAVE_FAST_(64BIT|CLZ|CMOV|UNALIGNED)) 0/\1 1/' config.h libavutil/avconfig.h
	make -s AR=ar ARFLAGS=rcS RANLIB=true libavcodec/libavcodec.a libavutil/libavutil.a >/dev/null
	link hevc -I. -Ilibavcodec -Icompat/stdbit -DHAVE_AV_CONFIG_H libavcodec/libavcodec.a libavutil/libavutil.a -lwasi-emulated-process-clocks
}

av1() {
	unpack dav1d_1.5.4.orig.tar.xz 686616b7c69eb88d44459391ab25cac13b6647a3b288835c5784e71c1514a5c5
	for file in src/*.c; do
		case $file in *_tmpl.c) depths="8 16" ;; *) depths=any ;; esac
		# wazero runs the transforms and deblocking faster when they are inlined and left scalar.
		case $file in
		*/itx_1d.c | */loopfilter_tmpl.c) tuning="-Dnoinline=always_inline -fno-slp-vectorize -mllvm -disable-lsr" ;;
		*) tuning= ;;
		esac
		for depth in $depths; do
			$cc $flags $tuning -I"$lib/dav1d" -I. -Iinclude $([ "$depth" = any ] || echo "-DBITDEPTH=$depth") -c "$file" -o "$file.$depth.o"
		done
	done
	link av1 -Iinclude src/*.o
}

vp8() {
	unpack libwebp_1.6.0.orig.tar.gz e4ab7009bf0629fd11982d4c2aa83964cf244cffba7347ecd39019a9e38c4564
	ln -s /usr/include/simde .
	# Without loop strength reduction, wazero runs libwebp a little faster.
	tuning="-mllvm -disable-lsr"
	# EMSCRIPTEN makes libwebp use its SSE2 code without asking the processor.
	$cc $flags $tuning -I. -I"$lib/libwebp" -DEMSCRIPTEN -DWEBP_USE_SSE2 -c src/dsp/cpu.c src/dsp/dec.c src/dsp/dec_sse2.c
	# wazero's bulk copies are quick for libwebp's long rows. They would slow HEVC's short ones.
	link vp8 $tuning -mbulk-memory -I. ./*.o src/dec/*.c src/utils/*.c \
		$(printf 'src/dsp/%s.c ' alpha_processing dec_clip_tables filters lossless rescaler upsampling yuv)
}

for name; do
	case $name in hevc | av1 | vp8) "$name" ;; *) echo "$usage" >&2 && exit 2 ;; esac
done
