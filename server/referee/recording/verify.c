#include "server/referee/recording/verify.h"

#include "common/base/trig.h"
#include "server/referee/recording/line.h"
#include "server/referee/recording/recorded_map.h"
#include "server/referee/recording/transcript.h"

enum { HEAD_LINES = 4, EXCERPT_LEAD = 50, EXCERPT_LENGTH = 120 };

typedef struct Verifier {
  const Recording *recording;
  bool same_release;
  Span recorded; /* what is still to be compared */
  size_t line_number;
  int run;
  Trial *trial;
  Transcript simulated;
  size_t compared; /* of the simulated lines */
  RecordedLine scratch;
} Verifier;

static void on_event(void *context, const Trial *trial, const TrialEvent *event) {
  transcript_add(&((Verifier *)context)->simulated, trial, event);
}

static bool is_compared(const Verifier *verifier, Span line) {
  return !span_starts_with(line, "{\"omitted\":") && !span_starts_with(line, "{\"crc32\":") &&
         (verifier->same_release || !line_after_time_starts(line, "\"frame\":"));
}

/* Reads a line of either side into `scratch`. */
static bool read_line(Verifier *verifier, Span line) {
  Error unused;
  return line_read(&verifier->scratch, line, verifier->recording->seats, &unused);
}

/* `scratch` holds a fault. What the other seat did before the trial ended for it comes next. */
static void repeat_fault(Verifier *verifier, Span following) {
  const RecordedLine *read = &verifier->scratch;
  trial_blame(verifier->trial, read->seat, read->outcome, text_string(&read->text));
  Span line;
  if (!line_next(&following, &line) || !read_line(verifier, line) ||
      (read->kind != LINE_FAULT && read->kind != LINE_RECEIVED))
    trial_forfeit(verifier->trial);
}

/* Does to the trial whatever led to the first event in `recorded`. */
static void repeat_cause(Verifier *verifier, Span recorded) {
  RecordedLine *cause = &verifier->scratch;
  Trial *trial = verifier->trial;
  cause->at.run = verifier->run;
  Span line;
  if (!line_next(&recorded, &line) || !read_line(verifier, line) ||
      (cause->kind == LINE_RUN && !(line_next(&recorded, &line) && read_line(verifier, line))))
    return;
  Moment now = trial_now(trial);
  bool from_outside = cause->kind == LINE_RECEIVED || cause->kind == LINE_FAULT;
  if (!from_outside || now.run != cause->at.run || now.time_ms != cause->at.time_ms)
    trial_advance_to(trial, cause->at);
  /* Output that piles up would hold the command back. */
  for (int seat = 0; seat < verifier->recording->seats; seat++)
    text_truncate(trial_output(trial, seat), 0);
  if (cause->kind == LINE_RECEIVED)
    trial_receive(trial, cause->seat, text_span(&cause->text));
  else if (cause->kind == LINE_FAULT)
    repeat_fault(verifier, recorded);
}

static bool take_simulated(Verifier *verifier, Span *line) {
  Text *lines = &verifier->simulated.lines;
  Span rest = {text_string(lines) + verifier->compared, lines->length - verifier->compared};
  while (line_next(&rest, line)) {
    verifier->compared = lines->length - rest.length;
    if (is_compared(verifier, *line))
      return true;
  }
  text_truncate(lines, 0);
  verifier->compared = 0;
  *line = span_of("");
  return false;
}

static void add_excerpt(Text *out, const char *side, Span line, size_t difference) {
  size_t start = difference > EXCERPT_LEAD ? difference - EXCERPT_LEAD : 0;
  size_t length = line.length - start;
  text_format(out, "\n  %-10s %s", side, !line.length ? "nothing" : start ? "..." : "");
  text_add_printable(out,
                     (Span){line.data + start, length < EXCERPT_LENGTH ? length : EXCERPT_LENGTH});
  text_add(out, length > EXCERPT_LENGTH ? "..." : "");
}

/* The earlier of the moments that the two lines name. */
static Moment moment_of(Verifier *verifier, Span recorded, Span simulated) {
  const Span lines[] = {recorded, simulated};
  Moment earliest = trial_now(verifier->trial);
  bool found = false;
  for (size_t i = 0; i < 2; i++) {
    if (!read_line(verifier, lines[i]) || verifier->scratch.kind <= LINE_RUN)
      continue;
    if (!found || verifier->scratch.at.time_ms < earliest.time_ms)
      earliest = (Moment){verifier->run, verifier->scratch.at.time_ms};
    found = true;
  }
  return earliest;
}

static bool report_difference(Verifier *verifier, Span recorded, Span simulated, Error *error) {
  size_t same = 0;
  while (same < recorded.length && same < simulated.length &&
         recorded.data[same] == simulated.data[same])
    same++;
  Text message = {0};
  text_add(&message, "first differs ");
  if (verifier->line_number <= HEAD_LINES) {
    text_add(&message, "before the trial starts");
  } else {
    text_add(&message, "in ");
    line_add_moment(&message, moment_of(verifier, recorded, simulated));
  }
  text_format(&message, " (line %zu)", verifier->line_number);
  add_excerpt(&message, "recorded:", recorded, same);
  add_excerpt(&message, "simulated:", simulated, same);
  error_set(error, "%s", message.data);
  text_free(&message);
  return false;
}

static bool compare(Verifier *verifier, Error *error) {
  Span recorded;
  Span simulated;
  for (Span ahead = verifier->recorded; line_next(&verifier->recorded, &recorded);
       ahead = verifier->recorded) {
    verifier->line_number++;
    if (!is_compared(verifier, recorded))
      continue;
    if (!take_simulated(verifier, &simulated)) {
      repeat_cause(verifier, ahead);
      take_simulated(verifier, &simulated);
    }
    bool starts_run = span_starts_with(recorded, "{\"run\":");
    /* A cut may fall between a run's line and the event that would have caused it. */
    if ((starts_run && !verifier->recorded.length) ||
        (verifier->line_number <= HEAD_LINES && !verifier->same_release))
      continue;
    if (recorded.length != simulated.length ||
        memcmp(recorded.data, simulated.data, recorded.length) != 0)
      return report_difference(verifier, recorded, simulated, error);
    if (starts_run && read_line(verifier, recorded))
      verifier->run = verifier->scratch.at.run;
  }
  if (verifier->recording->state != RECORDING_WHOLE)
    return FAIL(error, "%s", verifier->recording->flaw.message);
  return !take_simulated(verifier, &simulated) && trial_ended(verifier->trial)
             ? true
             : report_difference(verifier, span_of(""), simulated, error);
}

bool recording_is_of_this_release(const Recording *recording) {
  return !strcmp(recording->program, SYRTIS_VERSION);
}

static bool verify_on(const Recording *recording, const Map *map, Error *error) {
  if (map->facts.seats != recording->seats)
    return FAIL(error, "altered: its map has %d seats, not %d", map->facts.seats, recording->seats);
  int64_t played = recording->rules_version ? recording->rules_version : 1;
  if (played != game_rules_version(map->game))
    return FAIL(error,
                "it was played under version %d of the %s rules, and this Syrtis has version %d",
                (int)played, map->game->name, game_rules_version(map->game));
  TrialSetup setup = {.map = map,
                      .rules = map->recorded_rules,
                      .seed = recording->seed,
                      .lockstep = recording->lockstep,
                      .latency_ms = recording->latency_ms};
  memcpy(setup.labels, recording->labels, sizeof setup.labels);
  Verifier verifier = {.recording = recording,
                       .same_release = recording_is_of_this_release(recording),
                       .recorded = text_span(&recording->lines),
                       .trial = trial_create(&setup)};
  transcript_open(&verifier.simulated, trial_setup(verifier.trial));
  trial_observe(verifier.trial, on_event, &verifier);
  trial_start(verifier.trial);
  bool agrees = compare(&verifier, error);
  trial_free(verifier.trial);
  transcript_free(&verifier.simulated);
  text_free(&verifier.scratch.text);
  return agrees;
}

bool recording_verify(const Recording *recording, Error *error) {
  /* Syrtis 0.1.0 took the system's trigonometry, whose last bits decide a chaotic trial. */
  trig_use_system(!recording->rules_version);
  Map *map = recording_map(recording, error);
  bool agrees = map && (!recording->only_run || map_keep_run(map, recording->only_run, error)) &&
                verify_on(recording, map, error);
  trig_use_system(false);
  if (!map)
    return false;
  map_free(map);
  if (!agrees && recording->state == RECORDING_ALTERED &&
      strcmp(error->message, recording->flaw.message) != 0)
    error_prefix(error, "%s", recording->flaw.message);
  return agrees;
}
