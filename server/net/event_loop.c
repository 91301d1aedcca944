#include "server/net/event_loop.h"

#include "common/base/alloc.h"

#include <signal.h>
#include <sys/resource.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

/* The heap holds numbers, not alarms, so that reordering it touches no memory of their owners: with
 * thousands of trials, that memory is out of the cache. */
typedef struct HeapSlot {
  uint64_t due_ns;
  size_t number;
} HeapSlot;

/* Numbers are dealt from 1. Those that are free are kept in the heap's array, past its end. */
typedef struct NumberedAlarm {
  Alarm *alarm;
  size_t heap_index;
} NumberedAlarm;

struct EventLoop {
  uv_loop_t uv;
  /* libuv's timers drift and run before reads, so this one only wakes the loop. */
  uv_timer_t waker;
  uint64_t waker_due_ns;
  uv_prepare_t before_poll;
  uv_check_t after_poll;
  uv_signal_t signals[COUNT_OF(stop_signals)];
  void (*stop)(void *context);
  void *stop_context;
  bool interrupted;
  uint64_t skipped_ns;
  HeapSlot *heap; /* from index 1 */
  size_t count, capacity;
  NumberedAlarm *alarms; /* by number, which an alarm keeps as its `place` */
  size_t numbers_dealt, alarm_capacity;
  uint64_t ringing_ns; /* the time of the pass that is ringing alarms, or 0 */
  char read_buffer[READ_BUFFER_SIZE];
};

uint64_t event_loop_now_ns(const EventLoop *loop) {
  return uv_hrtime() + loop->skipped_ns;
}

void event_loop_skip(EventLoop *loop, double seconds) {
  loop->skipped_ns += (uint64_t)(seconds * 1e9);
  loop->waker_due_ns = 0;
}

static void put(EventLoop *loop, size_t place, HeapSlot slot) {
  loop->heap[place] = slot;
  loop->alarms[slot.number].heap_index = place;
}

static void settle(EventLoop *loop, size_t place, HeapSlot slot) {
  const HeapSlot *heap = loop->heap;
  for (; place > 1 && slot.due_ns < heap[place / 2].due_ns; place /= 2)
    put(loop, place, heap[place / 2]);
  for (size_t child = 2 * place; child <= loop->count; place = child, child *= 2) {
    child += child < loop->count && heap[child + 1].due_ns < heap[child].due_ns;
    if (slot.due_ns <= heap[child].due_ns)
      break;
    put(loop, place, heap[child]);
  }
  put(loop, place, slot);
}

void alarm_set(EventLoop *loop, Alarm *alarm, uint64_t due_ns) {
  /* An alarm that is set while alarms ring waits for the next poll, so none can starve I/O. */
  if (due_ns <= loop->ringing_ns)
    due_ns = loop->ringing_ns + 1;
  if (!alarm->place) {
    if (++loop->count > loop->numbers_dealt) {
      RESERVE(loop->heap, loop->capacity, loop->count + 1);
      RESERVE(loop->alarms, loop->alarm_capacity, loop->count + 1);
      loop->heap[loop->count].number = ++loop->numbers_dealt;
    }
    alarm->place = loop->heap[loop->count].number;
    loop->alarms[alarm->place] = (NumberedAlarm){alarm, loop->count};
    uv_ref((uv_handle_t *)&loop->before_poll);
  }
  settle(loop, loop->alarms[alarm->place].heap_index, (HeapSlot){due_ns, alarm->place});
}

void alarm_set_after(EventLoop *loop, Alarm *alarm, double seconds) {
  alarm_set(loop, alarm, event_loop_now_ns(loop) + (uint64_t)(seconds * 1e9));
}

void alarm_cancel(EventLoop *loop, Alarm *alarm) {
  if (!alarm->place)
    return;
  HeapSlot last = loop->heap[loop->count];
  loop->heap[loop->count--].number = alarm->place;
  if (last.number != alarm->place)
    settle(loop, loop->alarms[alarm->place].heap_index, last);
  alarm->place = 0;
  if (!loop->count)
    uv_unref((uv_handle_t *)&loop->before_poll);
}

static void wake(uv_timer_t *timer) {
  (void)timer;
}

static void arm_waker(uv_prepare_t *handle) {
  EventLoop *loop = handle->loop->data;
  if (!loop->count)
    return;
  uint64_t due_ns = loop->heap[1].due_ns;
  if (due_ns == loop->waker_due_ns && uv_is_active((uv_handle_t *)&loop->waker))
    return;
  uint64_t now_ns = event_loop_now_ns(loop);
  loop->waker_due_ns = due_ns;
  uv_timer_start(&loop->waker, wake,
                 due_ns > now_ns ? (due_ns - now_ns + NS_PER_MS - 1) / NS_PER_MS : 0, 0);
}

static void ring_alarms(uv_check_t *handle) {
  EventLoop *loop = handle->loop->data;
  loop->ringing_ns = event_loop_now_ns(loop);
  while (loop->count && loop->heap[1].due_ns <= loop->ringing_ns) {
    Alarm *alarm = loop->alarms[loop->heap[1].number].alarm;
    alarm_cancel(loop, alarm);
    alarm->ring(alarm->context);
  }
  loop->ringing_ns = 0;
}

EventLoop *event_loop_create(void) {
  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});

  EventLoop *loop = NEW(EventLoop, 1);
  int status = uv_loop_init(&loop->uv);
  if (status) {
    fprintf(stderr, "syrtis: cannot start the event loop: %s\n", uv_strerror(status));
    _Exit(1);
  }
  loop->uv.data = loop;
  uv_timer_init(&loop->uv, &loop->waker);
  uv_prepare_init(&loop->uv, &loop->before_poll);
  uv_check_init(&loop->uv, &loop->after_poll);
  uv_prepare_start(&loop->before_poll, arm_waker);
  uv_check_start(&loop->after_poll, ring_alarms);
  uv_unref((uv_handle_t *)&loop->waker);
  uv_unref((uv_handle_t *)&loop->before_poll);
  uv_unref((uv_handle_t *)&loop->after_poll);
  for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
    uv_signal_init(&loop->uv, &loop->signals[i]);
    uv_unref((uv_handle_t *)&loop->signals[i]);
  }
  return loop;
}

static void on_signal(uv_signal_t *handle, int number) {
  (void)number;
  EventLoop *loop = handle->loop->data;
  loop->interrupted = true;
  loop->stop(loop->stop_context);
  event_loop_on_signal(loop, NULL, NULL);
}

void event_loop_on_signal(EventLoop *loop, void (*stop)(void *context), void *context) {
  loop->stop = stop;
  loop->stop_context = context;
  for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
    struct sigaction action;
    sigaction(stop_signals[i], NULL, &action);
    bool under_nohup = stop_signals[i] == SIGHUP && action.sa_handler == SIG_IGN;
    if (!stop)
      uv_signal_stop(&loop->signals[i]);
    else if (!under_nohup)
      uv_signal_start(&loop->signals[i], on_signal, stop_signals[i]);
  }
}

void event_loop_run(EventLoop *loop) {
  uv_run(&loop->uv, UV_RUN_DEFAULT);
}

bool event_loop_was_interrupted(const EventLoop *loop) {
  return loop->interrupted;
}

void event_loop_free(EventLoop *loop) {
  event_loop_run(loop);
  uv_close((uv_handle_t *)&loop->waker, NULL);
  uv_close((uv_handle_t *)&loop->before_poll, NULL);
  uv_close((uv_handle_t *)&loop->after_poll, NULL);
  for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
    uv_close((uv_handle_t *)&loop->signals[i], NULL);
  event_loop_run(loop);
  if (uv_loop_close(&loop->uv))
    abort();
  free(loop->heap);
  free(loop->alarms);
  free(loop);
}

uv_loop_t *event_loop_uv(EventLoop *loop) {
  return &loop->uv;
}

void event_loop_lend_buffer(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer) {
  (void)suggested_size;
  EventLoop *loop = handle->loop->data;
  *buffer = uv_buf_init(loop->read_buffer, sizeof loop->read_buffer);
}
