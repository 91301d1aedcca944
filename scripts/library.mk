# `make library` builds libsyrtis, and `make python` the package round it, in build/python.

# The programs and the library are linked from the same objects.
LANGUAGE += -fPIC -fno-semantic-interposition

OBJCOPY ?= objcopy
LIBRARY_PACKAGES := libuv libcjson zlib nettle libzstd expat
LIBRARY_LIBS = $(shell pkg-config --libs $(LIBRARY_PACKAGES)) $(COMMON_LIBS)
# Before version 1 any minor release may change the interface.
SONAME := libsyrtis.so.$(basename $(VERSION))
LIBRARY_OBJECTS := $(filter $(BUILD)/obj/server/library/%,$(SERVER))
BELOW_LIBRARY := $(COMMON) \
  $(filter $(foreach layer,support games referee maps,$(BUILD)/obj/server/$(layer)/%),$(SERVER))
PYTHON_PACKAGE := $(BUILD)/python/syrtis
PYTHON_SOURCES := $(wildcard server/library/python/syrtis/*.py server/library/python/syrtis/py.typed)

.PHONY: library python print-version install-library uninstall-library
library: $(BUILD)/libsyrtis.so $(BUILD)/libsyrtis.a

# One object with only what the library uses, in which all other names are private.
$(BUILD)/obj/libsyrtis.o: $(LIBRARY_OBJECTS) $(BELOW_LIBRARY)
	rm -f $@.a && $(AR) qcsTP $@.a $(BELOW_LIBRARY)
	$(CC) -r -nostdlib -o $@ $(LIBRARY_OBJECTS) $@.a
	$(OBJCOPY) --wildcard --keep-global-symbol='syrtis_*' $@

$(BUILD)/libsyrtis.a: $(BUILD)/obj/libsyrtis.o
	rm -f $@ && $(AR) qcs $@ $<

$(BUILD)/libsyrtis.so: $(BUILD)/obj/libsyrtis.o
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,-Bsymbolic,--no-undefined -o $@ $< $(LIBRARY_LIBS)
	ln -sf $(@F) $(BUILD)/$(SONAME)

# The library looks for the shipped maps in ../maps.
python: $(PYTHON_PACKAGE)/lib/libsyrtis.so
$(PYTHON_PACKAGE)/lib/libsyrtis.so: $(BUILD)/libsyrtis.so $(PYTHON_SOURCES) $(SHIPPED_MAPS)
	rm -rf $(PYTHON_PACKAGE) && mkdir -p $(@D)
	cp -R $(PYTHON_SOURCES) maps $(PYTHON_PACKAGE)
	$(OBJCOPY) --strip-debug $< $@

install: install-library
install-library: library
	install -D -m 644 -t "$(INSTALL_ROOT)/include" server/library/syrtis.h
	install -D -m 644 -t "$(INSTALL_ROOT)/lib" $(BUILD)/libsyrtis.a
	install -m 755 $(BUILD)/libsyrtis.so "$(INSTALL_ROOT)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(INSTALL_ROOT)/lib/libsyrtis.so"
	mkdir -p "$(INSTALL_ROOT)/lib/pkgconfig"
	sed 's/@VERSION@/$(VERSION)/; s/@LIBS@/$(shell pkg-config --libs-only-l $(LIBRARY_PACKAGES)) $(COMMON_LIBS)/' \
	  server/library/syrtis.pc.in >"$(INSTALL_ROOT)/lib/pkgconfig/syrtis.pc"

uninstall: uninstall-library
uninstall-library:
	rm -f "$(INSTALL_ROOT)/include/syrtis.h" \
	  $(foreach file,libsyrtis.a libsyrtis.so $(SONAME) pkgconfig/syrtis.pc,"$(INSTALL_ROOT)/lib/$(file)")

# For the wheel's name.
print-version:
	@echo $(VERSION)
