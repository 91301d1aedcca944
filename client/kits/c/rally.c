/* Races with the rover that is ahead, and sends the other to stand in the opponents' way. */
#include "connection.h"

#include <math.h>
#include <stdlib.h>

#define CORNER_SPEED 7.0 /* metres a second, while it turns sharply or has an obstacle ahead */
#define CLEARANCE 3.5    /* metres from a rover's centre to an obstacle's edge */
#define LOOK_AHEAD 22.0  /* metres */
#define BRAKING 5.0      /* metres a second squared. A guess: the server does not tell */
#define RADIANS (M_PI / 180)

enum { BEACON_LIMIT = 6, OBSTACLE_LIMIT = 64 };

typedef struct Obstacle {
  Point centre;
  double radius;
} Obstacle;

typedef struct Course {
  Point beacons[BEACON_LIMIT];
  Obstacle obstacles[OBSTACLE_LIMIT];
  int beacon_count, obstacle_count;
} Course;

typedef struct Rover {
  Point place;
  double heading, speed;
  int next; /* its place in the list of beacons */
  int passed;
} Rover;

/* After the constants of `I` come `p x y` for a beacon and `c|b x y radius` for an obstacle. */
static Course read_course(const Connection *server) {
  Course course = {0};
  for (int i = 1; i < connection_count(server); i++) {
    char kind = connection_word(server, i)[0];
    Point centre = {connection_number(server, i + 1), connection_number(server, i + 2)};
    if (kind == 'p' && course.beacon_count < BEACON_LIMIT)
      course.beacons[course.beacon_count++] = centre;
    else if ((kind == 'c' || kind == 'b') && course.obstacle_count < OBSTACLE_LIMIT)
      course.obstacles[course.obstacle_count++] =
          (Obstacle){centre, connection_number(server, i + 3)};
  }
  return course;
}

/* After `T time` each is `r controls x y heading speed next passed frozenMs`. */
static Rover read_rover(const Connection *server, int index) {
  int first = 4 + 9 * index;
  return (Rover){.place = {connection_number(server, first), connection_number(server, first + 1)},
                 .heading = connection_number(server, first + 2),
                 .speed = connection_number(server, first + 3),
                 .next = connection_integer(server, first + 4),
                 .passed = connection_integer(server, first + 5)};
}

static bool is_clear(const Rover *rover, double heading, double reach, const Course *course) {
  Point along = {cos(heading * RADIANS), sin(heading * RADIANS)};
  for (int i = 0; i < course->obstacle_count; i++) {
    const Obstacle *obstacle = &course->obstacles[i];
    double dx = obstacle->centre.x - rover->place.x, dy = obstacle->centre.y - rover->place.y;
    double ahead = dx * along.x + dy * along.y, aside = dy * along.x - dx * along.y;
    if (ahead > 0 && hypot(fmax(ahead - reach, 0), aside) < obstacle->radius + CLEARANCE)
      return false;
  }
  return true;
}

/* Sets two letters: `a` or `b` for the pedal, and one of `Rr-lL` for the steering. */
static void choose_controls(const Rover *rover, Point goal, bool stops, const Course *course,
                            char *controls) {
  double distance = hypot(goal.x - rover->place.x, goal.y - rover->place.y);
  double reach = fmin(distance, LOOK_AHEAD);
  double direct = atan2(goal.y - rover->place.y, goal.x - rover->place.x) / RADIANS;
  double turn = 0, least_cost = INFINITY;
  for (int swerve = -180; swerve < 180; swerve += 5) {
    double change = remainder(direct + swerve - rover->heading, 360);
    double cost = 2 * abs(swerve) + fabs(change);
    if (cost < least_cost && is_clear(rover, direct + swerve, reach, course)) {
      turn = change;
      least_cost = cost;
    }
  }

  bool careful = fabs(turn) > 45 || !is_clear(rover, rover->heading, reach, course);
  bool too_fast = careful && rover->speed > CORNER_SPEED;
  bool arriving = stops && rover->speed * rover->speed > 2 * BRAKING * (distance - 2);
  int steering = (turn < 0 ? -1 : 1) * ((fabs(turn) > 4) + (fabs(turn) > 20));
  controls[0] = too_fast || arriving ? 'b' : 'a';
  controls[1] = "Rr-lL"[steering + 2];
}

static void drive(Connection *server, const Course *course) {
  Rover rovers[4];
  for (int index = 0; index < 4; index++)
    rovers[index] = read_rover(server, index);
  int racer = rovers[1].passed > rovers[0].passed ? 1 : 0;
  const Rover *rival = &rovers[rovers[3].passed > rovers[2].passed ? 3 : 2];
  char controls[2][3] = {"", ""};
  for (int index = 0; index < 2; index++) {
    bool blocks = index != racer;
    Point goal =
        course->beacons[blocks ? (rival->next + 1) % course->beacon_count : rovers[index].next];
    connection_draw_circle(server, blocks ? "ff7ad9" : "7fd4ff", goal, 2);
    choose_controls(&rovers[index], goal, blocks, course, controls[index]);
  }
  connection_send(server, "drive %s %s", controls[0], controls[1]);
}

int main(int argc, char **argv) {
  Connection *server = connection_open("rally", argc, argv);
  Course course = {0};
  for (char kind; (kind = connection_next(server));) {
    if (kind == 'I')
      course = read_course(server);
    else if (kind == 'T' && course.beacon_count)
      drive(server, &course);
  }
  return 0;
}
