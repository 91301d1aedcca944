# `make fuzz` runs libFuzzer under ASan and UBSan on each target of tests/fuzz/targets.c, for
# FUZZ_SECONDS each; `make fuzz-map` on one. What it finds lands in tests/fuzz/found: mend the
# fault, name the file, and give its right answer in tests/fuzz/test_findings.c.

FUZZ_TARGETS := map import commands telemetry bots dialect recording script words player \
  replay typed viewer token greeting channel archive report timestamp model roster contest
FUZZ_SECONDS ?= 60

.PHONY: fuzz fuzzer
fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzzer:
	scripts/packages build fuzz
	$(MAKE) CC=clang BUILD=build/fuzz SANITIZE=1 CFLAGS='-O1 -g -fsanitize=fuzzer-no-link' \
	  build/fuzz/fuzzer

$(BUILD)/fuzzer: $(call objects,tests/fuzz/entry/libfuzzer.c $(wildcard tests/fuzz/*targets.c)) \
    $(BUILD)/everything.a
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(SERVER_LIBS)

$(BUILD)/fuzzer $(BUILD)/tests/fuzz: \
    $(call objects,server/process/entries/unpack/archives.c)
$(BUILD)/fuzzer $(BUILD)/tests/fuzz: SERVER_LIBS += $(shell pkg-config --libs libarchive)

fuzz-%: fuzzer
	mkdir -p build/fuzz/corpus/$* tests/fuzz/found
	ln -f build/fuzz/fuzzer build/fuzz/$*
	build/fuzz/$* -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=60 -verbosity=0 \
	  -print_final_stats=1 -artifact_prefix=tests/fuzz/found/$*- build/fuzz/corpus/$*
