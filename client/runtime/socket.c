#include "client/runtime/socket.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { RETRY_US = 20000, KEEPALIVE_S = 30 };

static int try_addresses(const struct addrinfo *address, double silence_s) {
  struct timeval timeout = {(time_t)silence_s, (suseconds_t)((int64_t)(silence_s * 1e6) % 1000000)};
  int cause = 0;
  for (; address; address = address->ai_next) {
    int fd = socket(address->ai_family, address->ai_socktype, address->ai_protocol);
    if (fd >= 0) {
      setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
      /* Tells a server that has vanished from one that has nothing to say yet. */
      setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
      setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){KEEPALIVE_S}, sizeof(int));
      setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
      setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
      if (!connect(fd, address->ai_addr, address->ai_addrlen))
        return fd;
    }
    if (cause != ECONNREFUSED)
      cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
    if (fd >= 0)
      close(fd);
  }
  errno = cause;
  return -1;
}

int socket_connect(const char *host, const char *port, Patience patience, Error *error) {
  struct addrinfo *addresses = NULL;
  int status = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
  if (status) {
    error_set(error, "cannot find the host %s: %s", host, gai_strerror(status));
    return -1;
  }
  int fd = -1;
  for (int retries = (int)(patience.connect_s * 1e6 / RETRY_US);; usleep(RETRY_US)) {
    fd = try_addresses(addresses, patience.silence_s);
    if (fd >= 0 || errno != ECONNREFUSED || !retries--)
      break;
  }
  if (fd < 0)
    error_set(error, "cannot connect to %s port %s: %s", host, port, strerror(errno));
  freeaddrinfo(addresses);
  return fd;
}

/* A server that has closed is no error here: its last messages may still wait to be read. */
static bool send_reply(int fd, Text *out, Error *error) {
  for (size_t sent = 0; sent < out->length;) {
    ssize_t length = send(fd, out->data + sent, out->length - sent, MSG_NOSIGNAL);
    if (length >= 0)
      sent += (size_t)length;
    else if (errno == EAGAIN)
      return FAIL(error, "the server has stopped reading");
    else if (errno != EINTR)
      break;
  }
  text_truncate(out, 0);
  return true;
}

bool socket_play(int fd, double silence_s, Player *player, Error *error) {
  char block[1 << 16];
  for (bool heard = false;;) {
    ssize_t length = recv(fd, block, sizeof block, 0);
    if (length > 0) {
      heard = true;
      if (!player_receive(player, (Span){block, (size_t)length}, error) ||
          !send_reply(fd, &player->link.out, error))
        return false;
    } else if (length < 0 && errno == EAGAIN) {
      /* Until the first message it may be waiting for an opponent. */
      if (heard)
        return FAIL(error, "the server has sent nothing for %g s (--timeout changes that limit)",
                    silence_s);
    } else if (!length || errno != EINTR) {
      return player_between_runs(player) ||
             FAIL(error, "the server closed the connection %s",
                  player->game ? "in the middle of the trial" : "without starting a trial");
    }
  }
}
