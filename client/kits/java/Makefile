JAVACFLAGS ?= -g -Xlint:all

# Built in a folder of its own first, since several trials may start at once.
bot.jar: $(wildcard *.java)
	folder=$$(mktemp -d .build-XXXXXX) && trap 'rm -r $$folder' EXIT && \
	  javac $(JAVACFLAGS) -d $$folder/classes $^ && \
	  jar cfe $$folder/$@ Bot -C $$folder/classes . && mv $$folder/$@ $@
