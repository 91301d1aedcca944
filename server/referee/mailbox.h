/* What one seat has sent: bytes not yet cut into messages, and commands that wait for a poll. */
#pragma once

#include "common/base/text.h"

typedef struct WaitingCommand {
  size_t start, length; /* in Mailbox.command_bytes */
  int64_t arrival_ms;
} WaitingCommand;

typedef struct Mailbox {
  Text input;
  size_t taken;    /* bytes of `input` already handed out */
  size_t searched; /* bytes after those that are known to hold no ";" */
  size_t peeked;   /* and that are whole messages, none of which ends a reply */
  Text command_bytes;
  WaitingCommand *commands;
  size_t first, end, capacity;
} Mailbox;

void mailbox_free(Mailbox *mailbox);

void mailbox_add_bytes(Mailbox *mailbox, Span bytes);
size_t mailbox_unread(const Mailbox *mailbox);

/* The next whole message with its ";", valid until more bytes are added. */
bool mailbox_take_message(Mailbox *mailbox, Span *message);

/* Whether taking messages would come to the end of a reply, or of a limit on its size. */
bool mailbox_holds_reply(Mailbox *mailbox, bool turn_based);

void mailbox_queue_command(Mailbox *mailbox, Span command, int64_t arrival_ms);
size_t mailbox_waiting(const Mailbox *mailbox);

/* The next command, if it arrived before `now_ms`; valid until another is queued. */
bool mailbox_take_command(Mailbox *mailbox, int64_t now_ms, Span *command);

/* For a new run, whose clock starts again: waiting commands go, or are due at once. */
void mailbox_start_run(Mailbox *mailbox, bool keep_commands);
