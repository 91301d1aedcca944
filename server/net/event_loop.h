/* The libuv loop, with alarms that keep exact time and a clean stop on signals. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

typedef struct EventLoop EventLoop;

enum { NS_PER_MS = 1000000, READ_BUFFER_SIZE = 64 << 10 };

/* Embed one, zeroed, and set `ring` and `context`. It rings once, and always after the sockets
 * have been read, so that a deadline never overtakes a reply that has already arrived. */
typedef struct Alarm {
  void (*ring)(void *context);
  void *context;
  size_t place; /* the loop's own; 0 while not set */
} Alarm;

/* Also raises this process's limit on descriptors as far as it may. */
EventLoop *event_loop_create(void);

/* Calls `stop` on SIGINT, SIGTERM or SIGHUP. A second signal ends the process at once, as does
 * the first while `stop` is NULL. */
void event_loop_on_signal(EventLoop *loop, void (*stop)(void *context), void *context);

/* Until uv_stop(), or until no handle is active and no alarm is set. It may be run again. */
void event_loop_run(EventLoop *loop);

bool event_loop_was_interrupted(const EventLoop *loop);

/* Every handle must be closed or closing. */
void event_loop_free(EventLoop *loop);

uv_loop_t *event_loop_uv(EventLoop *loop);

/* READ_BUFFER_SIZE bytes that all of a loop's read callbacks share. */
void event_loop_lend_buffer(uv_handle_t *handle, size_t suggested_size, uv_buf_t *buffer);

/* The loop's clock. Tests can put it forward, so that they need not wait. */
uint64_t event_loop_now_ns(const EventLoop *loop);
void event_loop_skip(EventLoop *loop, double seconds);

/* `due_ns` is on the loop's clock. Setting an alarm again moves it. */
void alarm_set(EventLoop *loop, Alarm *alarm, uint64_t due_ns);
void alarm_set_after(EventLoop *loop, Alarm *alarm, double seconds);
void alarm_cancel(EventLoop *loop, Alarm *alarm);
