#include "server/net/channel.h"

#include "common/base/alloc.h"

typedef struct Header {
  size_t length; /* of what follows */
  int64_t kind;
} Header;

struct Channel {
  Connection *connection;
  Text incoming, outgoing;
  const ChannelHandlers *handlers;
  void *context;
};

static Span take(Packet *packet, size_t size) {
  if (size > packet->rest.length)
    abort();
  Span taken = {packet->rest.data, size};
  packet->rest = (Span){taken.data + size, packet->rest.length - size};
  return taken;
}

void packet_bytes(Packet *packet, void *value, size_t size) {
  if (packet->out)
    text_add_span(packet->out, (Span){value, size});
  else
    memcpy(value, take(packet, size).data, size);
}

void packet_span(Packet *packet, Span *span) {
  PACKET_VALUE(packet, span->length);
  if (!packet->out)
    *span = take(packet, span->length);
  else if (span->length)
    text_add_span(packet->out, *span);
}

void packet_string(Packet *packet, const char **string) {
  Span terminated = {0};
  if (packet->out && *string)
    terminated = (Span){*string, strlen(*string) + 1};
  packet_span(packet, &terminated);
  *string = terminated.length ? terminated.data : NULL;
}

static void on_bytes(void *context, Span bytes) {
  Channel *channel = context;
  text_add_span(&channel->incoming, bytes);
  Packet unread = {.rest = text_span(&channel->incoming)};
  for (Header header; unread.rest.length >= sizeof header;) {
    memcpy(&header, unread.rest.data, sizeof header);
    if (unread.rest.length - sizeof header < header.length)
      break;
    take(&unread, sizeof header);
    channel->handlers->on_message(channel->context, (int)header.kind,
                                  &(Packet){.rest = take(&unread, header.length)});
  }
  if (unread.rest.length < channel->incoming.length)
    text_consume(&channel->incoming, channel->incoming.length - unread.rest.length);
}

static void on_end(void *context) {
  Channel *channel = context;
  channel->handlers->on_end(channel->context);
}

Channel *channel_open(EventLoop *loop, int fd, const ChannelHandlers *handlers, void *context) {
  static const ConnectionHandlers own = {.on_bytes = on_bytes, .on_end = on_end};
  Connection *connection = connection_adopt_carrier(loop, fd);
  if (!connection)
    return NULL;
  Channel *channel = NEW(Channel, 1);
  *channel = (Channel){.connection = connection, .handlers = handlers, .context = context};
  connection_attend(connection, &own, channel);
  return channel;
}

void channel_close(Channel *channel) {
  connection_close(channel->connection);
  text_free(&channel->incoming);
  text_free(&channel->outgoing);
  free(channel);
}

Packet channel_begin(Channel *channel, int kind) {
  Header header = {.kind = kind};
  Packet packet = {.out = &channel->outgoing};
  text_truncate(packet.out, 0);
  PACKET_VALUE(&packet, header);
  return packet;
}

void channel_send(Channel *channel, Connection *passed) {
  size_t length = channel->outgoing.length - sizeof(Header);
  memcpy(channel->outgoing.data, &length, sizeof length);
  if (passed)
    connection_pass(channel->connection, text_span(&channel->outgoing), passed);
  else
    connection_write(channel->connection, text_span(&channel->outgoing));
}

Connection *channel_take_connection(Channel *channel) {
  return connection_take_passed(channel->connection);
}

void channel_shut_down(Channel *channel) {
  connection_shut_down(channel->connection);
}
