#!/bin/sh
# Checks that a release archive, and `go install` of the last commit, each give
# an attache that works away from the checkout. Run it with `make test-dist`.
set -eu

archive=$PWD/$1
version=$2
module=$(go list -m)
commit=$(git rev-parse HEAD)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git init -q --bare "$scratch/origin"
git push -q "$scratch/origin" HEAD:refs/heads/main
git config --file "$scratch/gitconfig" "url.file://$scratch/origin.insteadOf" "https://$module"
cd "$scratch"

echo 'The kettle is on.' >note.txt
echo 'R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=' | base64 -d >dot.gif

expands() {
	env -i "$1" expand --model anthropic/claude-sonnet-4-6 --json note.txt dot.gif >answer.json
	grep -q 'The kettle is on' answer.json
	grep -q '"media_type":"image/png"' answer.json
	echo "ok: $("$1" --version), from $2"
}

mkdir unpacked
tar -xzf "$archive" -C unpacked
test "$(unpacked/attache --version)" = "attache $version"
expands unpacked/attache "the archive"

# No build tags, as a user would have it.
GIT_CONFIG_GLOBAL=$scratch/gitconfig GOPRIVATE=${module%/*} GOBIN=$scratch/installed GOFLAGS=-trimpath \
	go install "$module/cmd/attache@$commit"
expands installed/attache "go install"
