# Speed beside the peers: make bench BENCH_FLAGS='-only images,pdf -corpus DIR'
BENCH_FLAGS ?=

.PHONY: bench lint-bench

BENCH_MODULES := bench/node_modules/.package-lock.json

bench: cli $(BENCH_MODULES)
	$(call require,pdftotext,it comes with poppler-utils)
	@go run ./bench $(BENCH_FLAGS)

lint: lint-bench

# Biome, in lint-web, covers the script too.
lint-bench: web/node_modules/.package-lock.json $(BENCH_MODULES)
	web/node_modules/.bin/tsc -p bench

$(BENCH_MODULES): bench/package-lock.json
	cd bench && npm ci --loglevel=error
