#include "common/base/random.h"
#include "server/net/event_loop.h"
#include "tests/support/test.h"

enum { ALARM_COUNT = 500 };

typedef struct Timed {
  Alarm alarm;
  uint64_t due_ns; /* 0 once cancelled */
  uint64_t *last_rung_ns;
  int rings;
} Timed;

static void ring(void *context) {
  Timed *timed = context;
  ck_assert_uint_ge(uv_hrtime(), timed->due_ns);
  ck_assert_uint_ge(timed->due_ns, *timed->last_rung_ns);
  *timed->last_rung_ns = timed->due_ns;
  timed->rings++;
}

TEST(alarms_ring_once_in_order_and_never_early) {
  EventLoop *loop = event_loop_create();
  Random random = random_seeded(1, 0);
  uint64_t last_rung_ns = 0;
  static Timed timed[ALARM_COUNT];
  for (int i = 0; i < 4 * ALARM_COUNT; i++) {
    Timed *one = &timed[random_between(&random, 0, ALARM_COUNT - 1)];
    one->alarm.ring = ring;
    one->alarm.context = one;
    one->last_rung_ns = &last_rung_ns;
    one->due_ns = i % 4 ? uv_hrtime() + (uint64_t)random_between(&random, 0, 20 * NS_PER_MS) : 0;
    if (one->due_ns)
      alarm_set(loop, &one->alarm, one->due_ns);
    else
      alarm_cancel(loop, &one->alarm);
  }
  event_loop_free(loop);
  for (int i = 0; i < ALARM_COUNT; i++)
    ck_assert_int_eq(timed[i].rings, timed[i].due_ns != 0);
}
