#include "server/referee/mailbox.h"

#include "common/base/alloc.h"
#include "common/wire/limits.h"
#include "common/wire/messages.h"

void mailbox_free(Mailbox *mailbox) {
  text_free(&mailbox->input);
  text_free(&mailbox->command_bytes);
  free(mailbox->commands);
}

void mailbox_add_bytes(Mailbox *mailbox, Span bytes) {
  /* Moving only when half is spent keeps the cost linear. */
  if (mailbox->taken >= mailbox_unread(mailbox)) {
    text_consume(&mailbox->input, mailbox->taken);
    mailbox->taken = 0;
  }
  text_add_span(&mailbox->input, bytes);
}

size_t mailbox_unread(const Mailbox *mailbox) {
  return mailbox->input.length - mailbox->taken;
}

bool mailbox_take_message(Mailbox *mailbox, Span *message) {
  const char *start = text_string(&mailbox->input) + mailbox->taken;
  size_t unread = mailbox_unread(mailbox);
  const char *end = memchr(start + mailbox->searched, ';', unread - mailbox->searched);
  mailbox->searched = end ? 0 : unread;
  if (!end)
    return false;
  *message = (Span){start, (size_t)(end - start) + 1};
  mailbox->taken += message->length;
  mailbox->peeked = 0;
  return true;
}

bool mailbox_holds_reply(Mailbox *mailbox, bool turn_based) {
  size_t unread = mailbox_unread(mailbox);
  Span rest = {text_string(&mailbox->input) + mailbox->taken + mailbox->peeked,
               unread - mailbox->peeked};
  for (Span message; wire_next(&rest, &message); mailbox->peeked = unread - rest.length)
    if (wire_ends_reply(wire_classify(message), turn_based))
      return true;
  return rest.length > MESSAGE_SIZE_LIMIT || unread > REPLY_SIZE_LIMIT;
}

size_t mailbox_waiting(const Mailbox *mailbox) {
  return mailbox->end - mailbox->first;
}

static void drop_spent_commands(Mailbox *mailbox) {
  size_t waiting = mailbox_waiting(mailbox);
  size_t spent = waiting ? mailbox->commands[mailbox->first].start : mailbox->command_bytes.length;
  text_consume(&mailbox->command_bytes, spent);
  for (size_t i = 0; i < waiting; i++) {
    mailbox->commands[i] = mailbox->commands[mailbox->first + i];
    mailbox->commands[i].start -= spent;
  }
  mailbox->first = 0;
  mailbox->end = waiting;
}

void mailbox_queue_command(Mailbox *mailbox, Span command, int64_t arrival_ms) {
  if (mailbox->first >= mailbox_waiting(mailbox))
    drop_spent_commands(mailbox);
  RESERVE(mailbox->commands, mailbox->capacity, mailbox->end + 1);
  mailbox->commands[mailbox->end++] =
      (WaitingCommand){mailbox->command_bytes.length, command.length, arrival_ms};
  text_add_span(&mailbox->command_bytes, command);
}

bool mailbox_take_command(Mailbox *mailbox, int64_t now_ms, Span *command) {
  if (!mailbox_waiting(mailbox) || mailbox->commands[mailbox->first].arrival_ms >= now_ms)
    return false;
  const WaitingCommand *next = &mailbox->commands[mailbox->first++];
  *command = (Span){text_string(&mailbox->command_bytes) + next->start, next->length};
  return true;
}

void mailbox_start_run(Mailbox *mailbox, bool keep_commands) {
  if (!keep_commands)
    mailbox->first = mailbox->end;
  for (size_t i = mailbox->first; i < mailbox->end; i++)
    mailbox->commands[i].arrival_ms = -1;
}
