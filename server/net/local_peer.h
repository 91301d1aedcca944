/* Who is at the other end of a TCP connection within this machine. */
#pragma once

#include "common/base/error.h"

/* Fails unless a process of this user holds the other end of the connected socket `fd`. */
bool local_peer_check_user(int fd, Error *error);
