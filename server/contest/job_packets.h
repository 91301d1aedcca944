/* The messages between a scheduler and its workers. Each starts with an id: a job's, or for a map
 * its place in the worker's list. */
#pragma once

#include "server/contest/job.h"
#include "server/net/channel.h"
#include "server/referee/recording/destination.h"

typedef enum JobMessage {
  /* To a worker. */
  MESSAGE_MAP,        /* replaces the map in that place */
  MESSAGE_CONNECTION, /* for a seat of the next job, and what was read from it */
  MESSAGE_JOB,
  MESSAGE_RELEASE, /* the result is dealt with, so the job's connections may end */
  /* From a worker. */
  MESSAGE_TRANSCRIPT_OPEN,
  MESSAGE_TRANSCRIPT_LINES,
  MESSAGE_TRANSCRIPT_CLOSE,
  MESSAGE_RECORDING, /* its path, so that it can be deleted if the worker dies */
  MESSAGE_RECORDING_FAILURE,
  MESSAGE_RESULT,
  MESSAGE_FAILURE, /* of the arena */
} JobMessage;

Packet job_message_begin(Channel *channel, JobMessage kind, size_t id);

void map_pack(Packet *packet, const Map *map);
Map *map_unpack(Packet *packet, Error *error);

/* A job with all that a worker needs for it. After reading, free each bot's `sandbox.items`. */
typedef struct JobOrder {
  JobOptions options;
  size_t map_place;
  const char *rules;
  TrialSetup setup; /* its map and rules are not sent */
  bool has_bot[SEAT_LIMIT];
  Bot bots[SEAT_LIMIT];
  Destination destination; /* without a path if it is not recorded */
  bool watched;
} JobOrder;

void job_order_packet(Packet *packet, JobOrder *order);

/* All but `job`, which must be set. After reading, free each seat's `runs`. */
void job_result_packet(Packet *packet, JobResult *result);
