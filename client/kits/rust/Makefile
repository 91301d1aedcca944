RUSTFLAGS ?= -O -g

# Built in a folder of its own first, since several trials may start at once.
bot: $(wildcard *.rs)
	folder=$$(mktemp -d .build-XXXXXX) && trap 'rm -r $$folder' EXIT && \
	  rustc --edition 2021 $(RUSTFLAGS) -o $$folder/bot bot.rs && mv $$folder/bot $@
