#include "server/library/reply_delay.h"

#include <math.h>

/* One late reply must not outweigh many punctual ones, but a lasting change must. */
static const float FADING = 0.9F, FORGOTTEN = 1e-6F;
/* A `T` rounds the controls, and the server keeps them within their limits. */
static const double ROUNDING = 1e-4;

static Reply asked_at(const ReplyDelay *delay, int64_t step) {
  return step < 0 ? delay->initial : delay->asked[step % REPLY_DELAY_LIMIT];
}

static bool explains(const ReplyDelay *delay, int steps, Reply shown) {
  Reply asked = asked_at(delay, delay->now - steps);
  return fabs(asked.values[0] - shown.values[0]) < ROUNDING &&
         fabs(asked.values[1] - shown.values[1]) < ROUNDING;
}

static void judge_delays(ReplyDelay *delay, Reply shown) {
  float *misses = delay->misses;
  /* Nothing fades while the controls are steady, since all the near delays then explain them. */
  bool is_news = !explains(delay, delay->steps, shown) || !explains(delay, delay->steps + 1, shown);
  float kept = is_news ? FADING : 1;
  delay->steps = 0;
  for (int steps = 0; steps < REPLY_DELAY_LIMIT; steps++) {
    float old = misses[steps] > FORGOTTEN ? misses[steps] * kept : 0;
    misses[steps] = old + (float)!explains(delay, steps, shown);
    delay->steps = misses[steps] < misses[delay->steps] ? steps : delay->steps;
  }
}

void reply_delay_observe(ReplyDelay *delay, bool starts_run, Reply shown) {
  if (starts_run)
    delay->initial = shown;
  else
    judge_delays(delay, shown);
  delay->now = starts_run ? 0 : delay->now + 1;
  reply_delay_send(delay, asked_at(delay, delay->now - 1));
}

void reply_delay_send(ReplyDelay *delay, Reply reply) {
  delay->asked[delay->now % REPLY_DELAY_LIMIT] = reply;
}

Reply reply_delay_pending(const ReplyDelay *delay, int step) {
  return asked_at(delay, delay->now - delay->steps + step);
}
