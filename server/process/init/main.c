/* syrtis-init [--listen PORT] COMMAND: process 1 of a bot's sandbox.
 *
 * The sandbox has a network of its own, which the arena cannot reach. So this accepts the bot's
 * connection there, and hands it to the arena over descriptor 3. It is a program of its own, on the
 * C library alone, because it starts once for each trial. */
#include "server/process/shell_status.h"

#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARENA_FD = 3 };

static _Noreturn void fail(const char *what) {
  perror(what);
  _exit(SHELL_CANNOT_RUN);
}

static int listen_on(const char *port) {
  struct sockaddr_in address = {.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)strtol(port, NULL, 10)),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof address) || listen(fd, 1))
    fail("syrtis-init: cannot listen");
  return fd;
}

static bool hand_over_connection(int listener) {
  int fd = accept(listener, NULL, NULL);
  if (fd < 0)
    return false;
  union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof fd)];
  } control = {
      {.cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
  memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
  struct msghdr message = {.msg_iov = &(struct iovec){"!", 1},
                           .msg_iovlen = 1,
                           .msg_control = &control,
                           .msg_controllen = sizeof control};
  sendmsg(ARENA_FD, &message, MSG_NOSIGNAL);
  close(fd);
  close(listener);
  return true;
}

/* A bot that exits with 0 and leaves children has only put itself in the background. */
static void exit_if_done(pid_t bot) {
  int status = 0;
  pid_t pid = 0;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
    if (pid == bot && status)
      _exit(shell_status(status));
  if (pid)
    _exit(0);
}

int main(int argc, char **argv) {
  bool listens = argc == 4 && !strcmp(argv[1], "--listen");
  if (argc != 2 && !listens) {
    fputs("syrtis-init is a part of syrtis, which starts it in each sandbox.\n", stderr);
    return 2;
  }
  int listener = listens ? listen_on(argv[2]) : -1;
  sigset_t exits;
  sigemptyset(&exits);
  sigaddset(&exits, SIGCHLD);
  sigprocmask(SIG_BLOCK, &exits, NULL);
  /* So that the bot cannot take descriptor 3 from this process. */
  prctl(PR_SET_DUMPABLE, 0);
  pid_t bot = fork();
  if (!bot) {
    close(ARENA_FD);
    sigprocmask(SIG_UNBLOCK, &exits, NULL);
    execl("/bin/sh", "/bin/sh", "-c", argv[argc - 1], NULL);
  }
  if (bot <= 0)
    fail("syrtis-init: cannot start the bot");
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  struct pollfd fds[] = {{listener, POLLIN, 0}, {signalfd(-1, &exits, 0), POLLIN, 0}};
  for (;;) {
    poll(fds, 2, -1);
    if (fds[0].fd >= 0 && hand_over_connection(listener))
      fds[0].fd = -1;
    struct signalfd_siginfo signal_info;
    if (fds[1].revents && read(fds[1].fd, &signal_info, sizeof signal_info) > 0)
      exit_if_done(bot);
  }
}
