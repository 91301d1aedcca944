# `make man`, `install`, `uninstall` and `dist`. The program finds its maps from where it
# stands, so bin/ and share/ stay side by side and an installation can be moved.

PREFIX ?= /usr/local
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
PROGRAMS := $(BUILD)/syrtis $(BUILD)/syrtis-bot $(BUILD)/syrtis-init $(BUILD)/syrtis-unpack \
  $(BUILD)/syrtis-copy $(wildcard scripts/syrtis-*)
SHIPPED_MAPS = $(shell find maps -type f)
MANUAL = $(wildcard README.md CHANGELOG.md LICENSE) $(shell find docs -type f)
SUBCOMMANDS := $(subst _,-,$(patsubst server/cli/%_command.c,%,$(wildcard server/cli/*_command.c)))
MAN_PAGES := syrtis syrtis-bot $(SUBCOMMANDS:%=syrtis-%)
BUILT_PAGES := $(MAN_PAGES:%=$(BUILD)/man/%.1)
DIST_NAME := syrtis-$(VERSION)
DIST_FILES := $(wildcard Makefile README.md CHANGELOG.md LICENSE .clang-* pyproject.toml client common docs \
  examples maps scripts server tests)

# docs/ keeps its place beside the README, so that their links hold.
install_files = for file in $(1); do install -D -m 644 $$file "$(INSTALL_ROOT)/$(2)/$$file"; done

.PHONY: man install uninstall dist
man: $(BUILT_PAGES)

install: all man
	install -D -m 755 -t "$(INSTALL_ROOT)/bin" $(PROGRAMS)
	@install -D -m 644 -t "$(INSTALL_ROOT)/share/man/man1" $(BUILT_PAGES)
	@set -e; $(call install_files,$(SHIPPED_MAPS),share/syrtis)
	@set -e; $(call install_files,$(MANUAL),share/doc/syrtis)

# Only what `install` put there: maps that someone added stay.
uninstall:
	@[ ! -d "$(INSTALL_ROOT)" ] || { cd "$(INSTALL_ROOT)" && \
	  rm -f $(addprefix bin/,$(notdir $(PROGRAMS))) $(MAN_PAGES:%=share/man/man1/%.1) \
	    $(SHIPPED_MAPS:%=share/syrtis/%) $(MANUAL:%=share/doc/syrtis/%) && \
	  for folder in share/syrtis share/doc/syrtis; do \
	    [ ! -d $$folder ] || find $$folder -type d -empty -delete; \
	  done; }

# help2man runs a program with an option, so a subcommand goes into that option.
page_program = $(BUILD)/$(if $(filter syrtis-bot,$*),$*,syrtis)
page_help = $(if $(filter syrtis syrtis-bot,$*),,$(*:syrtis-%=%) )--help
$(BUILD)/man/%.1: $(BUILD)/syrtis $(BUILD)/syrtis-bot
	@mkdir -p $(@D)
	@printf '[see also]\n%s\n' '$(patsubst %,%(1),$(filter-out $*,$(MAN_PAGES)))' | \
	  help2man --no-info --include /dev/stdin --version-string $(VERSION) --source 'Syrtis $(VERSION)' \
	    --name "$$($(page_program) $(page_help) | sed -n '1,/^$$/d; s/\.$$//p; :rest; n; b rest')" \
	    --help-option '$(page_help)' --output $@ $(page_program)
	@sed -i '/^\.TH/s/^\.TH [^ ]*/.TH \U$*/; /^\.SH NAME/{n;s/^[^ ]*/$*/}' $@

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/$(DIST_NAME).tar.gz --sort=name --owner=0 --group=0 \
	  --numeric-owner --exclude=node_modules --exclude=__pycache__ --exclude='.*_cache' \
	  --transform 's,^,$(DIST_NAME)/,S' $(DIST_FILES)
