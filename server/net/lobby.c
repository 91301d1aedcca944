#include "server/net/lobby.h"

#include "common/base/alloc.h"

#include <inttypes.h>
#include <sys/queue.h>

typedef struct Room {
  LIST_ENTRY(Room) link;
  Lobby *lobby;
  TrialSetup setup;
  int taken;
  Connection *connections[SEAT_LIMIT];
  char *labels[SEAT_LIMIT];
  Trial *trial;
  Session *session;
} Room;

struct Lobby {
  EventLoop *loop;
  Pace pace;
  const LobbyHooks *hooks;
  void *context;
  uint64_t planned, admitted;
  Room *filling; /* NULL once the last trial has started */
  LIST_HEAD(, Room) playing;
  size_t playing_count;
};

static void plan_next(Lobby *lobby) {
  TrialSetup setup = {0};
  lobby->filling = NULL;
  if (lobby->hooks->plan(lobby->context, lobby->planned++, &setup)) {
    lobby->filling = NEW(Room, 1);
    *lobby->filling = (Room){.lobby = lobby, .setup = setup};
  } else if (lobby->hooks->on_full) {
    lobby->hooks->on_full(lobby->context);
  }
}

Lobby *lobby_create(EventLoop *loop, Pace pace, const LobbyHooks *hooks, void *context) {
  Lobby *lobby = NEW(Lobby, 1);
  *lobby = (Lobby){.loop = loop, .pace = pace, .hooks = hooks, .context = context};
  plan_next(lobby);
  return lobby;
}

static void free_room(Room *room) {
  trial_free(room->trial);
  for (int seat = 0; seat < room->taken; seat++)
    free(room->labels[seat]);
  free(room);
}

static void on_trial_end(void *context, Trial *trial, Connection **connections,
                         int64_t worst_delay_ms) {
  (void)connections, (void)worst_delay_ms;
  Room *room = context;
  LIST_REMOVE(room, link);
  room->lobby->playing_count--;
  room->lobby->hooks->on_end(room->lobby->context, trial);
  free_room(room);
}

/* One that sent its moves ahead and then closed its sending side may still be listening. */
static void unseat_leavers(Room *room) {
  int kept = 0;
  for (int seat = 0; seat < room->taken; seat++) {
    Connection *connection = room->connections[seat];
    if (connection_is_abandoned(connection)) {
      connection_close(connection);
      free(room->labels[seat]);
    } else {
      room->connections[kept] = connection;
      room->labels[kept++] = room->labels[seat];
    }
  }
  room->taken = kept;
}

void lobby_admit(Lobby *lobby, Connection *connection, const char *label) {
  Room *room = lobby->filling;
  if (!room) {
    connection_close(connection);
    return;
  }
  unseat_leavers(room);
  lobby->admitted++;
  room->connections[room->taken] = connection;
  room->labels[room->taken++] =
      label ? alloc_string(label) : alloc_format("client-%" PRIu64, lobby->admitted);
  if (room->taken < room->setup.map->facts.seats)
    return;

  for (int seat = 0; seat < room->taken; seat++)
    room->setup.labels[seat] = room->labels[seat];
  room->trial = trial_create(&room->setup);
  if (lobby->hooks->on_start)
    lobby->hooks->on_start(lobby->context, room->trial);
  LIST_INSERT_HEAD(&lobby->playing, room, link);
  lobby->playing_count++;
  room->session =
      session_start(lobby->loop, room->trial, room->connections, lobby->pace, on_trial_end, room);
  plan_next(lobby);
}

const Game *lobby_next_game(const Lobby *lobby) {
  return lobby->filling ? lobby->filling->setup.map->game : NULL;
}

size_t lobby_playing(const Lobby *lobby) {
  return lobby->playing_count;
}

void lobby_free(Lobby *lobby) {
  if (!lobby)
    return;
  for (Room *room = LIST_FIRST(&lobby->playing), *next; room; room = next) {
    next = LIST_NEXT(room, link);
    session_abort(room->session);
    free_room(room);
  }
  if (lobby->filling) {
    for (int seat = 0; seat < lobby->filling->taken; seat++)
      connection_close(lobby->filling->connections[seat]);
    free_room(lobby->filling);
  }
  free(lobby);
}
