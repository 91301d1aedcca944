"""Races with the rover that is ahead, and sends the other to stand in the opponents' way."""

import math
from typing import NamedTuple

from connection import Connection, Point

CORNER_SPEED = 7.0  # metres a second, while it turns sharply or has an obstacle ahead
CLEARANCE = 3.5  # metres from a rover's centre to an obstacle's edge
LOOK_AHEAD = 22.0  # metres
BRAKING = 5.0  # metres a second squared. A guess: the server does not tell


class Obstacle(NamedTuple):
    x: float
    y: float
    radius: float


class Course(NamedTuple):
    beacons: list[Point]
    obstacles: list[Obstacle]


class Rover(NamedTuple):
    x: float
    y: float
    heading: float
    speed: float
    next: int  # its place in the list of beacons
    passed: int


def read_course(words: list[str]) -> Course:
    """After the constants of `I` come `p x y` for a beacon and `c|b x y radius` for an obstacle."""
    course = Course([], [])
    for i, kind in enumerate(words):
        if kind == "p":
            course.beacons.append((float(words[i + 1]), float(words[i + 2])))
        elif kind in ("c", "b"):
            course.obstacles.append(Obstacle(*map(float, words[i + 1 : i + 4])))
    return course


def read_rover(words: list[str], index: int) -> Rover:
    """After `T time` each is `r controls x y heading speed next passed frozenMs`."""
    x, y, heading, speed, beacon, passed = map(float, words[4 + 9 * index : 10 + 9 * index])
    return Rover(x, y, heading, speed, int(beacon), int(passed))


def is_clear(rover: Rover, heading: float, reach: float, course: Course) -> bool:
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    for obstacle in course.obstacles:
        dx, dy = obstacle.x - rover.x, obstacle.y - rover.y
        ahead, aside = dx * cos + dy * sin, dy * cos - dx * sin
        if ahead > 0 and math.hypot(max(ahead - reach, 0), aside) < obstacle.radius + CLEARANCE:
            return False
    return True


def controls_for(rover: Rover, goal: Point, stops: bool, course: Course) -> str:
    """Two letters: `a` or `b` for the pedal, and one of `Rr-lL` for the steering."""
    distance = math.hypot(goal[0] - rover.x, goal[1] - rover.y)
    reach = min(distance, LOOK_AHEAD)
    direct = math.degrees(math.atan2(goal[1] - rover.y, goal[0] - rover.x))
    turn, least_cost = 0.0, math.inf
    for swerve in range(-180, 180, 5):
        change = math.remainder(direct + swerve - rover.heading, 360)
        cost = 2 * abs(swerve) + abs(change)
        if cost < least_cost and is_clear(rover, direct + swerve, reach, course):
            turn, least_cost = change, cost

    careful = abs(turn) > 45 or not is_clear(rover, rover.heading, reach, course)
    too_fast = careful and rover.speed > CORNER_SPEED
    arriving = stops and rover.speed * rover.speed > 2 * BRAKING * (distance - 2)
    steering = int(math.copysign((abs(turn) > 4) + (abs(turn) > 20), turn))
    return ("b" if too_fast or arriving else "a") + "Rr-lL"[steering + 2]


def drive(server: Connection, words: list[str], course: Course) -> None:
    rovers = [read_rover(words, index) for index in range(4)]
    racer = 1 if rovers[1].passed > rovers[0].passed else 0
    rival = rovers[3] if rovers[3].passed > rovers[2].passed else rovers[2]
    controls = []
    for index, rover in enumerate(rovers[:2]):
        blocks = index != racer
        goal = course.beacons[(rival.next + 1) % len(course.beacons) if blocks else rover.next]
        server.draw_circle("ff7ad9" if blocks else "7fd4ff", goal, 2)
        controls.append(controls_for(rover, goal, blocks, course))
    server.send(f"drive {controls[0]} {controls[1]}")


def main() -> None:
    server = Connection("rally")
    course = Course([], [])
    for words in server.messages():
        if words[0] == "I":
            course = read_course(words)
        elif words[0] == "T":
            drive(server, words, course)


if __name__ == "__main__":
    main()
