/* Feeds one seat's recorded telemetry to a bot, and compares the bot's commands with the recorded
 * ones. Nothing is simulated. Whoever drives it owns the socket and the clock. */
#pragma once

#include "server/referee/recording/recording.h"

typedef struct TelemetryReplay TelemetryReplay;

/* NULL on failure. The recording need not outlive the call. */
TelemetryReplay *telemetry_replay_create(const Recording *recording, int seat, bool lockstep,
                                         Error *error);
void telemetry_replay_free(TelemetryReplay *telemetry);

/* Appends the messages that are due by `clock_ms`; in lockstep, those up to the next prompt once
 * the last is answered. */
void telemetry_replay_advance(TelemetryReplay *telemetry, int64_t clock_ms, Text *out);
bool telemetry_replay_has_more(const TelemetryReplay *telemetry);
/* Outside lockstep, while it has more. */
int64_t telemetry_replay_next_ms(const TelemetryReplay *telemetry);

/* Takes the bot's bytes, cut anywhere. False if a message is over the size limit. */
bool telemetry_replay_receive(TelemetryReplay *telemetry, Span bytes);

/* The bot has gone, or its time is up. */
void telemetry_replay_conclude(TelemetryReplay *telemetry);

/* Lines for people, as they are found. The driver prints them and empties the text. */
Text *telemetry_replay_findings(TelemetryReplay *telemetry);
