# The rally bots' rollout is compiled for each width of vector, and picks one when it runs.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(call objects,client/bots/rally/rollout_avx2.c): private COMPILE += -mavx2
$(call objects,client/bots/rally/rollout_avx512.c): private COMPILE += -mavx512dq
endif
