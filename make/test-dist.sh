#!/bin/sh
# Plays a new user, away from the checkout: unpacks a release archive, installs
# the last commit with `go install`, and follows docs/integrating.md.
# Run it with `make test-dist`. It needs curl and jq.
set -eu

archive=$PWD/$1
version=$2
page=$PWD/docs/integrating.md
module=$(go list -m)
scratch=$(mktemp -d)
server=
trap 'test -z "$server" || { kill "$server"; wait; }; rm -rf "$scratch"' EXIT

# A copy of the repository stands in for its public address, and there are no build tags.
git init -q --bare -b main "$scratch/origin"
git push -q "$scratch/origin" HEAD:refs/heads/main
export GIT_CONFIG_GLOBAL="$scratch/gitconfig" GOPRIVATE="${module%/*}" GOFLAGS=-trimpath
git config --global "url.file://$scratch/origin.insteadOf" "https://$module"
cd "$scratch"

echo 'The kettle is on.' >kettle.txt
echo 'R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=' | base64 -d >dot.gif

expands() {
	env -i "$1" expand --model anthropic/claude-sonnet-4-6 --json kettle.txt dot.gif >answer.json
	grep -q 'The kettle is on' answer.json
	grep -q '"media_type":"image/png"' answer.json
	echo "ok: $("$1" --version), from $2"
}

mkdir unpacked
tar -xzf "$archive" -C unpacked
test "$(unpacked/attache --version)" = "attache $version"
test -s unpacked/licenses/pdfium/LICENSE.freetype
expands unpacked/attache "the archive"

GOBIN=$scratch/installed go install "$module/cmd/attache@latest"
expands installed/attache "go install"

# The page names port 8787, which may be taken here.
export ATTACHE_API_KEY=a-key-for-this-test-alone ATTACHE_ENGINES=none
mkfifo started
installed/attache serve --addr 127.0.0.1:0 >started 2>serve.log &
server=$!
read -r line <started
export ATTACHE_URL="${line##* }"

# blocks HEADING LANGUAGE prints the code that the page has under a heading.
blocks() {
	awk -v heading="## $1" -v fence="\`\`\`$2" '
		/^##/ { under = $0 == heading }
		$0 == "```" { inside = 0 }
		inside { print }
		under && $0 == fence { inside = 1 }' "$page"
}

blocks "Plain HTTP" sh >http.sh
sh -e http.sh >http.out
grep -q '"status": "ready"' http.out
grep -q 'The kettle is on' http.out
echo "ok: the page's plain HTTP"

blocks Go sh | sh -e
blocks Go go >hello/main.go
(cd hello && go run .) | grep -q 'The kettle is on'
echo "ok: the page's Go"
