# Each folder of tests/ that holds test_*.c files is one Check program: `make test-rover` runs
# tests/rover, and CK_RUN_SUITE=NAME picks its test_NAME.c. Each tests/bench/bench_NAME.c is one
# benchmark: `make bench-NAME`.

SUITES := $(sort $(call folders,tests/*/test_*.c))
BENCHMARKS := $(patsubst tests/bench/bench_%.c,%,$(wildcard tests/bench/bench_*.c))
SUPPORT := $(call objects,$(filter-out %/check_main.c,$(wildcard tests/support/*.c)))
TEST_LIBS = $(SERVER_LIBS) $(shell pkg-config --libs check)

.PHONY: test bench tidy-flags
test: $(SUITES:%=test-%)
bench: all $(BENCHMARKS:%=$(BUILD)/bench/%)
	@set -e; for name in $(BENCHMARKS); do $(BUILD)/bench/$$name; echo; done

test-%: all $(BUILD)/tests/% FORCE
	@echo "tests/$*"
	$(BUILD)/tests/$*

bench-%: all $(BUILD)/bench/% FORCE
	$(BUILD)/bench/$* $(ARGS)

$(BUILD)/everything.a: $(SUPPORT) $(SERVER) $(CLIENT) $(COMMON)
	rm -f $@ && $(AR) qcsTP $@ $^

.SECONDEXPANSION:
$(BUILD)/tests/%: $$(call objects,$$(wildcard tests/$$*/*.c) tests/support/check_main.c) \
    $(BUILD)/everything.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(TEST_LIBS)

$(BUILD)/bench/%: $(BUILD)/obj/tests/bench/bench_%.o $(BUILD)/everything.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(SERVER_LIBS)

tidy-flags:
	@printf '%s\n' $(LANGUAGE) $(ALL_LISTS)

# The pages are tested in headless Chromium, or in Firefox with ENGINE=firefox. All JavaScript is
# linted from the same folder.
.PHONY: test-page lint-page
test-page: all tests/browser/node_modules
	cd tests/browser && npm test
lint-page: tests/browser/node_modules
	cd tests/browser && npm run --silent lint
tests/browser/node_modules: tests/browser/package-lock.json
	cd tests/browser && npm ci --no-audit --no-fund
	touch $@
