#include "server/contest/job_packets.h"

#include "common/base/alloc.h"

Packet job_message_begin(Channel *channel, JobMessage kind, size_t id) {
  Packet packet = channel_begin(channel, (int)kind);
  PACKET_VALUE(&packet, id);
  return packet;
}

static void file_packet(Packet *packet, const char **name, Span *contents) {
  packet_string(packet, name);
  packet_span(packet, contents);
}

void map_pack(Packet *packet, const Map *map) {
  size_t count = map->files.count;
  int only_run = map->only_run;
  PACKET_VALUE(packet, only_run);
  file_packet(packet, &(const char *){map->name}, (Span[]){text_span(&map->source)});
  PACKET_VALUE(packet, count);
  for (const Attachment *each = map->files.attachments; count--; each++)
    file_packet(packet, &(const char *){each->path}, (Span[]){text_span(&each->contents)});
}

Map *map_unpack(Packet *packet, Error *error) {
  const char *name = NULL;
  Span source = {0};
  MapFiles files = {0};
  int only_run = 0;
  PACKET_VALUE(packet, only_run);
  file_packet(packet, &name, &source);
  PACKET_VALUE(packet, files.count);
  files.attachments = NEW(Attachment, files.capacity = files.count);
  for (size_t i = 0; i < files.count; i++) {
    const char *path = NULL;
    Span contents = {0};
    file_packet(packet, &path, &contents);
    files.attachments[i].path = alloc_string(path);
    text_add_span(&files.attachments[i].contents, contents);
  }
  Map *map = map_parse(name, source, files, error);
  if (!map || !only_run || map_keep_run(map, only_run, error))
    return map;
  map_free(map);
  return NULL;
}

static void bot_packet(Packet *packet, Bot *bot) {
  packet_string(packet, (const char **)&bot->command);
  packet_string(packet, (const char **)&bot->refusal);
  PACKET_VALUE(packet, bot->built_in);
  PACKET_VALUE(packet, bot->is_script);
  PACKET_VALUE(packet, bot->sandbox.count);
  if (!packet->out)
    bot->sandbox.items = NEW(const char *, bot->sandbox.count);
  for (size_t i = 0; i < bot->sandbox.count; i++)
    packet_string(packet, &bot->sandbox.items[i]);
}

/* A struct goes whole, and then each of its pointers is replaced. */
void job_order_packet(Packet *packet, JobOrder *order) {
  PACKET_VALUE(packet, order->options);
  packet_string(packet, &order->options.launch.stdio);
  packet_string(packet, &order->options.launch.host);
  PACKET_VALUE(packet, order->map_place);
  packet_string(packet, &order->rules);
  PACKET_VALUE(packet, order->setup);
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    packet_string(packet, &order->setup.labels[seat]);
    PACKET_VALUE(packet, order->has_bot[seat]);
    if (order->has_bot[seat])
      bot_packet(packet, &order->bots[seat]);
  }
  PACKET_VALUE(packet, order->destination);
  packet_string(packet, &order->destination.path);
  PACKET_VALUE(packet, order->watched);
}

static void run_packet(Packet *packet, RunResult *run) {
  packet_string(packet, &run->outcome);
  PACKET_VALUE(packet, run->success);
  PACKET_VALUE(packet, run->time_ms);
  PACKET_VALUE(packet, run->score);
  for (int i = 0; i < RUN_DETAIL_LIMIT && (!i || run->details[i - 1].key); i++) {
    packet_string(packet, &run->details[i].key);
    PACKET_VALUE(packet, run->details[i].value);
  }
  size_t length = strlen(run->reason);
  PACKET_VALUE(packet, length);
  packet_bytes(packet, run->reason, length);
}

void job_result_packet(Packet *packet, JobResult *result) {
  const MapFacts *facts = &result->job.setup.map->facts;
  for (int index = 0; index < facts->seats; index++) {
    SeatResult *seat = &result->seats[index];
    if (!packet->out)
      seat->runs = NEW(RunResult, (size_t)facts->runs);
    for (int run = 0; run < facts->runs; run++)
      run_packet(packet, &seat->runs[run]);
    ptrdiff_t fault = seat->fault ? seat->fault - seat->runs : -1;
    PACKET_VALUE(packet, fault);
    seat->fault = fault < 0 ? NULL : &seat->runs[fault];
    PACKET_VALUE(packet, seat->score);
    PACKET_VALUE(packet, seat->cpu_s);
    packet_span(packet, &result->logs[index]);
    packet_string(packet, &result->remarks[index]);
  }
  packet_string(packet, &result->recording);
  PACKET_VALUE(packet, result->delayed);
}
