#include "server/web/viewer/background.h"

#include "common/base/alloc.h"
#include "common/base/text.h"

static void on_closed(uv_handle_t *process) {
  free(process);
}

static void on_shell_exit(uv_process_t *process, int64_t status, int signal_number) {
  (void)status, (void)signal_number;
  uv_close((uv_handle_t *)process, on_closed);
}

/* The shell leaves at once, so that no handle stays open for as long as a browser does. */
bool background_start(EventLoop *loop, const char *const *argv, Error *error) {
  Text command = {0};
  for (; *argv; argv++) {
    text_add_shell_word(&command, *argv);
    text_add_char(&command, ' ');
  }
  text_add_char(&command, '&');
  uv_process_options_t options = {.file = "sh",
                                  .args = (char *[]){"sh", "-c", command.data, NULL},
                                  .exit_cb = on_shell_exit,
                                  .flags = UV_PROCESS_DETACHED};
  uv_process_t *process = NEW(uv_process_t, 1);
  int status = uv_spawn(event_loop_uv(loop), process, &options);
  if (status) {
    uv_close((uv_handle_t *)process, on_closed);
    error_set(error, "cannot run %s: %s", command.data, uv_strerror(status));
  }
  text_free(&command);
  return !status;
}
