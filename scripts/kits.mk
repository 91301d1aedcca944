# The kits that only some games have.
ALL_LISTS += -DRUST_KITS=$(call kits,rust) -DJAVA_KITS=$(call kits,java)
$(call objects,server/kits/kits_embedded.c): LISTS := $(ALL_LISTS)
