/* Whole messages between two of the arena's own processes, with connections passed beside them. */
#pragma once

#include "server/net/connection.h"

/* One function lays out a kind of message, for writing and for reading alike: each packet_*() call
 * either appends its value or reads it. What is read points into the message. Both ends are the
 * same program, so bytes go as they are. */
typedef struct Packet {
  Text *out; /* NULL for reading */
  Span rest;
} Packet;

void packet_bytes(Packet *packet, void *value, size_t size);
#define PACKET_VALUE(packet, value) packet_bytes((packet), &(value), sizeof(value))
void packet_span(Packet *packet, Span *span);
/* It may be NULL. */
void packet_string(Packet *packet, const char **string);

typedef struct Channel Channel;

typedef struct ChannelHandlers {
  /* The message is valid during the call. Neither may close the channel but `on_end`. */
  void (*on_message)(void *context, int kind, Packet *message);
  void (*on_end)(void *context);
} ChannelHandlers;

/* Takes over a local socket. NULL on failure. */
Channel *channel_open(EventLoop *loop, int fd, const ChannelHandlers *handlers, void *context);
void channel_close(Channel *channel);

/* Starts a message, which must be sent before the next is started. */
Packet channel_begin(Channel *channel, int kind);
/* `passed`, unless NULL, is handed over with it, for channel_take_connection() to give. */
void channel_send(Channel *channel, Connection *passed);
Connection *channel_take_connection(Channel *channel);

/* The other end sees the end, once it has had all that was sent. */
void channel_shut_down(Channel *channel);
