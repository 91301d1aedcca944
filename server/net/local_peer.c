#include "server/net/local_peer.h"

#include <errno.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

typedef union Address {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} Address;

/* The messages of sock_diag(7). */
typedef struct Question {
  struct nlmsghdr header;
  struct inet_diag_req_v2 request;
} Question;

typedef struct Answer {
  struct nlmsghdr header;
  union {
    struct inet_diag_msg socket;
    struct nlmsgerr failure;
  };
} Answer;

static void copy_address(const Address *from, uint32_t host[4], uint16_t *port) {
  if (from->any.sa_family == AF_INET6) {
    memcpy(host, &from->v6.sin6_addr, sizeof from->v6.sin6_addr);
    *port = from->v6.sin6_port;
  } else {
    host[0] = from->v4.sin_addr.s_addr;
    *port = from->v4.sin_port;
  }
}

/* False, with errno, on failure. */
static bool ask_kernel(const Question *question, Answer *answer) {
  int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (fd < 0)
    return false;
  bool answered =
      send(fd, question, sizeof *question, 0) >= 0 && recv(fd, answer, sizeof *answer, 0) >= 0;
  int cause = answered ? -answer->failure.error : errno;
  close(fd);
  errno = cause;
  return answered && answer->header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
}

static bool describe_peer(int fd, Answer *answer) {
  Address own = {.v6 = {0}};
  Address peer = {.v6 = {0}};
  if (getsockname(fd, &own.any, &(socklen_t){sizeof own}) ||
      getpeername(fd, &peer.any, &(socklen_t){sizeof peer}))
    return false;
  Question question = {{.nlmsg_len = sizeof question,
                        .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                        .nlmsg_flags = NLM_F_REQUEST},
                       {.sdiag_family = (uint8_t)own.any.sa_family,
                        .sdiag_protocol = IPPROTO_TCP,
                        .id = {.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  struct inet_diag_sockid *id = &question.request.id;
  copy_address(&peer, id->idiag_src, &id->idiag_sport);
  copy_address(&own, id->idiag_dst, &id->idiag_dport);
  return ask_kernel(&question, answer);
}

bool local_peer_check_user(int fd, Error *error) {
  Answer answer = {0};
  if (!describe_peer(fd, &answer))
    return FAIL(error, "its user cannot be told (%s)", strerror(errno));
  /* A closed socket is reported as root's, and in place of one that is gone the kernel describes
   * whatever listens on its port. */
  if (!answer.socket.idiag_inode || !answer.socket.id.idiag_dport)
    return FAIL(error, "it is closed already");
  return answer.socket.idiag_uid == geteuid() ||
         FAIL(error, "it comes from another user (uid %u)", answer.socket.idiag_uid);
}
