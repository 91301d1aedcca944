# `make` builds build/syrtis and build/syrtis-bot. `make SANITIZE=1 ...` does the same under
# ASan and UBSan, in build/sanitize. With WERROR=1, as in CI, a warning fails the build.

VERSION := 0.3.0
CFLAGS ?= -O2 -g
BUILD ?= build$(if $(SANITIZE),/sanitize)
SERVER_PACKAGES := libuv libcjson zlib sqlite3 libmicrohttpd nettle libzstd libutf8proc expat

# Fused multiply-add is off so that a trial computes the same numbers on every processor.
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -DSYRTIS_VERSION='"$(VERSION)"' -ffp-contract=off \
  -fno-math-errno -Wall -Wextra -Wshadow -Wstrict-prototypes $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address$(shell echo ,)undefined \
  -fsanitize=float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer)
COMPILE = $(CC) $(LANGUAGE) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS)
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) -Wl,--as-needed
COMMON_LIBS := -lsleef -lm
SERVER_LIBS = $(shell pkg-config --libs $(SERVER_PACKAGES)) -lcsv $(COMMON_LIBS)

sources = $(sort $(shell find $(1) -name '*.c' -not -path 'client/kits/*' -not -name main.c \
  -not -path '*/unpack/*'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
COMMON := $(call objects,$(call sources,common))
SERVER := $(call objects,$(call sources,server))
CLIENT := $(call objects,$(call sources,client))

.PHONY: all clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:
all: $(BUILD)/syrtis $(BUILD)/syrtis-bot $(BUILD)/syrtis-init

$(BUILD)/syrtis: $(call objects,server/main.c) $(SERVER) $(COMMON)
	$(LINK) -o $@ $^ $(SERVER_LIBS)

$(BUILD)/syrtis-bot: $(call objects,client/main.c) $(CLIENT) $(COMMON)
	$(LINK) -o $@ $^ -lutf8proc $(COMMON_LIBS)

$(BUILD)/syrtis-init: $(call objects,server/process/init/main.c)
	$(LINK) -o $@ $^

# The library alone needs fewer packages than the programs do.
SCOPE := $(if $(filter-out library python install-library,$(or $(MAKECMDGOALS),all)),programs,library)
$(BUILD)/programs.checked: NEEDED = $(SERVER_PACKAGES) libarchive libcsv
$(BUILD)/library.checked: NEEDED = $(LIBRARY_PACKAGES)
$(BUILD)/$(SCOPE).checked: scripts/check-system $(BUILD)/flags.stamp
	@COMPILER='$(CC) $(CPPFLAGS)' scripts/check-system $(NEEDED)
	@touch $@

$(BUILD)/obj/%.o: %.c $(BUILD)/flags.stamp | $(BUILD)/$(SCOPE).checked
	@mkdir -p $(@D)
	$(COMPILE) $(LISTS) -MMD -MP -c -o $@ $<

# The lists of games, bots, kits, adapters and subcommands come from the names of folders and files.
list = '$(patsubst %,X(%),$(sort $(1)))'
folders = $(notdir $(patsubst %/,%,$(dir $(wildcard $(1)))))
GAMES := $(call folders,server/games/*/game.c)
kits = $(call list,$(filter $(GAMES),$(basename $(notdir $(wildcard client/kits/$(1)/*)))))
ALL_LISTS := -DGAME_LIST=$(call list,$(GAMES)) \
  -DBOT_LIST=$(call list,$(call folders,client/bots/*/bots.c)) \
  -DC_KITS=$(call kits,c) -DPYTHON_KITS=$(call kits,python) -DJS_KITS=$(call kits,javascript) \
  -DRUST_KITS=$(call kits,rust) -DJAVA_KITS=$(call kits,java) -DDEJA_KITS=$(call kits,deja) \
  -DADAPTER_LIST=$(call list,$(call folders,server/library/games/*/adapter.c)) \
  -DCOMMAND_LIST=$(call list,$(basename $(notdir $(wildcard server/cli/*_command.c))))
LISTING := $(call objects,server/games/games.c server/cli/commands.c client/runtime/roster.c \
  server/kits/kits_embedded.c server/library/adapters.c)
$(LISTING): LISTS := $(ALL_LISTS)
$(LISTING): $(BUILD)/lists.stamp

# Text built into the program through server/support/embed.h.
EMBEDDED := $(shell find server client/kits -type f -not -name '*.[ch]' 2>/dev/null) \
  $(wildcard client/kits/*/*.[ch] client/kits/*/*/*.[ch])
$(filter %_embedded.o,$(SERVER)): $(EMBEDDED)

# A stamp changes when its text does, and so rebuilds what depends on it.
stamp = @mkdir -p $(@D); echo $(1) | cmp -s - $@ || echo $(1) > $@
$(BUILD)/flags.stamp: FORCE
	$(call stamp,$(COMPILE))
$(BUILD)/lists.stamp: FORCE
	$(call stamp,$(ALL_LISTS))

clean:
	rm -rf build

include $(wildcard tests/*.mk scripts/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
