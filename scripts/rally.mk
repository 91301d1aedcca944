# The rally bots' rollout is compiled for each width of vector, and picks one when it runs.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(call objects,client/bots/rally/rollout_avx2.c): private COMPILE += -mavx2
$(call objects,client/bots/rally/rollout_avx512.c): private COMPILE += -mavx512dq
endif

# Under the sanitizers, tracking the variables of all that inlined code takes the compiler minutes.
$(call objects,$(wildcard client/bots/rally/rollout*.c) tests/rally_bots/test_rollout.c): \
  private SANITIZERS += $(if $(SANITIZE),-g1)

# Fits the champion's network anew, to RACES races that it plays against itself.
RACES ?= 2000
.PHONY: rally-network
rally-network: $(BUILD)/training/rally_network
	$< $(RACES) > $(BUILD)/training/network.c
	cp $(BUILD)/training/network.c client/bots/rally/network.c

$(BUILD)/training/%: $(BUILD)/obj/tests/training/%.o $(BUILD)/everything.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(SERVER_LIBS)
