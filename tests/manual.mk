# `make test-manual` checks the manual's links, and runs the commands of each page that has any.

PAGES := README.md $(wildcard docs/*.md)
PAGE_TESTS := $(addprefix test-manual/,$(shell grep -lx '```sh' $(PAGES)))

.PHONY: test-manual $(PAGE_TESTS)
test-manual: $(PAGE_TESTS)
	python3 tests/manual/check_links.py CHANGELOG.md $(PAGES)

$(PAGE_TESTS): test-manual/%: all
	tests/manual/run-page $(BUILD) $*
