# A season's tests and its benchmark speak HTTP as the viewer's tests do.
$(BUILD)/tests/season: $(call objects,tests/viewer/support.c)
$(BUILD)/bench/season: $(call objects,tests/viewer/support.c tests/season/support.c) \
  $(call objects,tests/support/peer.c tests/support/shell.c)

# Half an hour, so it is no part of `make bench`.
.PHONY: soak-season
soak-season: all
	rm -rf $(BUILD)/soak && tests/bench/soak_season.py $(BUILD)/syrtis $(BUILD)/soak 30
