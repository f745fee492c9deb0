#!/bin/sh
# Copies the licence files of every module that the command links into a folder.
set -eu

go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/attache | sort -u |
	while read -r module dir; do
		(cd "$dir" && find . -maxdepth 3 -type f \( -iname '*licen[sc]e*' -o -iname 'NOTICE*' -o -iname 'COPYING*' \) ! -name '*.go') |
			while read -r file; do
				mkdir -p "$(dirname "$1/$module/$file")"
				cat "$dir/$file" >"$1/$module/$file"
			done
	done
mkdir -p "$1/go"
cat "$(go env GOROOT)/LICENSE" >"$1/go/LICENSE"
# The image decoders come through no module. The LGPL asks for the files that build them too.
cp -R pkg/media/picture/internal/decoder/lib "$1/decoders"
rm "$1"/decoders/*.wasm.gz
# PDFium's module leaves out the licences of what its WebAssembly holds.
cp -R make/licenses/pdfium "$1/"
# The list of models is embedded too.
mkdir -p "$1/model-catalogues"
cp pkg/policy/profile/internal/listgen/sources/LICENSE "$1/model-catalogues/"
