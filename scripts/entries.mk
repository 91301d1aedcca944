# The two programs that work on an entry's files. They start often, so they link only what they use.

ENTRY_TOOL_OBJECTS := $(call objects,$(wildcard common/base/*.c) \
  $(addprefix server/process/entries/,file_kinds.c problem.c tree.c) \
  $(addprefix server/support/,file.c fingerprint.c paths.c))
ENTRY_TOOL_LIBS = $(shell pkg-config --libs libarchive libuv nettle libutf8proc) $(COMMON_LIBS)

all: $(BUILD)/syrtis-unpack $(BUILD)/syrtis-copy

$(BUILD)/syrtis-unpack: $(call objects,server/process/entries/unpack/archives.c)

$(BUILD)/syrtis-unpack $(BUILD)/syrtis-copy: $(BUILD)/syrtis-%: \
    $(BUILD)/obj/server/process/entries/%/main.o $(ENTRY_TOOL_OBJECTS)
	$(LINK) -o $@ $^ $(ENTRY_TOOL_LIBS)
