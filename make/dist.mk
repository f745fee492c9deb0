# Release archives of the command.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux_amd64 linux_arm64 darwin_amd64 darwin_arm64

ARCHIVES = $(PLATFORMS:%=attache_$(VERSION)_%.tar.gz)
SHA256SUM = $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: dist test-dist

dist: $(PLATFORMS:%=archive-%)
	cd dist && $(SHA256SUM) $(ARCHIVES) > checksums.txt

archive-%:
	rm -rf dist/$* && mkdir -p dist/$*
	GOOS=$(word 1,$(subst _, ,$*)) GOARCH=$(word 2,$(subst _, ,$*)) go build -o dist/$*/attache \
		-ldflags '-s -w -X $(shell go list -m)/internal/cli.version=$(VERSION)' ./cmd/attache
	cp LICENSE NOTICE README.md dist/$*/
	sh make/licenses.sh dist/$*/licenses
	cd dist/$* && tar -czf ../attache_$(VERSION)_$*.tar.gz *
	rm -rf dist/$*

test-dist: HOST = $(shell go env GOHOSTOS)_$(shell go env GOHOSTARCH)
test-dist:
	$(MAKE) dist PLATFORMS=$(HOST)
	cd dist && $(SHA256SUM) -c checksums.txt
	sh make/test-dist.sh dist/attache_$(VERSION)_$(HOST).tar.gz $(VERSION)
