/* What a bot may send. Past any of these its trial ends as a flood. */
#pragma once

enum {
  MESSAGE_SIZE_LIMIT = 64 << 10,
  REPLY_SIZE_LIMIT = 1 << 20,  /* bytes between two `T`s; also bytes sent ahead, or left waiting */
  REPLY_MESSAGE_LIMIT = 10000, /* messages between two `T`s; also commands left waiting */
};
