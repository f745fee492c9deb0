SCHEDULES ?= 3000

.PHONY: test-simulation

# What `make test` runs briefly: many schedules, planted bugs, and 100,000 files.
test-simulation:
	go test ./internal/simulation -timeout 0 -v -run 'Random|Planted|ReadsOnlyWhatIsDue' -schedules $(SCHEDULES) -plant -files 100000
