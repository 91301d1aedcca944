#include "server/net/relay_dial.h"

#include <netinet/tcp.h>
#include <sys/un.h>
#include <unistd.h>

enum { CONNECT_LIMIT_S = 10, KEEPALIVE_S = 30 };

/* Gives -1 and leaves errno on failure. */
static int connect_to(const struct sockaddr *address, socklen_t size) {
  int fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0)
    return -1;
  setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = CONNECT_LIMIT_S},
             sizeof(struct timeval));
  /* A team may wait for hours for an opponent, and routers forget a connection that is silent. */
  setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
  setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){KEEPALIVE_S}, sizeof(int));
  if (!connect(fd, address, size))
    return fd;
  int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
  close(fd);
  errno = cause;
  return -1;
}

static int dial_path(const char *path, Error *error) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  int fd = -1;
  errno = ENAMETOOLONG;
  if (snprintf(address.sun_path, sizeof address.sun_path, "%s", path) <
      (int)sizeof address.sun_path)
    fd = connect_to((struct sockaddr *)&address, sizeof address);
  if (fd < 0)
    error_set(error, "cannot connect to %s: %s", path, strerror(errno));
  return fd;
}

static int dial_host(RelayTarget target, Error *error) {
  struct addrinfo *addresses = NULL;
  int status = getaddrinfo(target.host, target.port, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                           &addresses);
  if (status) {
    error_set(error, "cannot find the host %s: %s", target.host, gai_strerror(status));
    return -1;
  }
  int fd = -1;
  for (const struct addrinfo *each = addresses; each && fd < 0; each = each->ai_next)
    fd = connect_to(each->ai_addr, each->ai_addrlen);
  if (fd < 0)
    error_set(error, "cannot connect to %s port %s: %s", target.host, target.port, strerror(errno));
  freeaddrinfo(addresses);
  return fd;
}

Connection *relay_dial(EventLoop *loop, RelayTarget target, Error *error) {
  int fd = target.port ? dial_host(target, error) : dial_path(target.host, error);
  Connection *connection = fd < 0 ? NULL : connection_adopt(loop, fd);
  if (fd >= 0 && !connection)
    error_set(error, "cannot use the connection to %s", target.host);
  return connection;
}
