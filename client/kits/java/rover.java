import java.util.ArrayList;
import java.util.List;

/** Drives for home, and swerves round the boulders and craters in the way. */
final class Bot {
  static final double CRUISE_SPEED = 14; // metres a second
  static final double CAREFUL_SPEED = 4;
  static final double CLEARANCE = 1.5; // metres from the rover's centre to an obstacle's edge
  static final double LOOK_AHEAD = 25; // metres
  static final String STEERING = "Rr-lL"; // as telemetry shows it, from hard right to hard left
  static final String PEDALS = "b-a"; // brake, roll, accelerate

  record Obstacle(double x, double y, double radius) {}

  static double number(String word) {
    return Double.parseDouble(word);
  }

  /** Each is `b|c|h x y radius`, or `m x y heading speed` for a Martian. */
  static List<Obstacle> readObstacles(String[] words) {
    List<Obstacle> obstacles = new ArrayList<>();
    for (int i = 7; i < words.length; i++) {
      if (words[i].equals("b") || words[i].equals("c")) {
        obstacles.add(
            new Obstacle(number(words[i + 1]), number(words[i + 2]), number(words[i + 3])));
      }
    }
    return obstacles;
  }

  static boolean isClear(Connection.Point rover, double heading, List<Obstacle> obstacles) {
    double cos = Math.cos(Math.toRadians(heading));
    double sin = Math.sin(Math.toRadians(heading));
    double reach = Math.min(LOOK_AHEAD, Math.hypot(rover.x(), rover.y()));
    for (Obstacle obstacle : obstacles) {
      double dx = obstacle.x() - rover.x();
      double dy = obstacle.y() - rover.y();
      double ahead = dx * cos + dy * sin;
      double gap = Math.hypot(Math.max(ahead - reach, 0), dy * cos - dx * sin) - obstacle.radius();
      if (ahead > 0 && gap < CLEARANCE) {
        return false;
      }
    }
    return true;
  }

  /** In degrees, from -180 to 180. Left is positive. */
  static double turnBetween(double start, double end) {
    return Math.IEEEremainder(end - start, 360);
  }

  /** The clear heading nearest to home's, favouring the present one. */
  static double chooseHeading(Connection.Point rover, double heading, List<Obstacle> obstacles) {
    double home = Math.toDegrees(Math.atan2(-rover.y(), -rover.x()));
    double best = home;
    double leastCost = Double.POSITIVE_INFINITY;
    for (int swerve = -180; swerve < 180; swerve += 5) {
      double cost = 2 * Math.abs(swerve) + Math.abs(turnBetween(heading, home + swerve));
      if (cost < leastCost && isClear(rover, home + swerve, obstacles)) {
        best = home + swerve;
        leastCost = cost;
      }
    }
    return best;
  }

  /** A command moves a control by one notch. */
  static void moveControl(Connection server, int now, int wanted, String down, String up) {
    for (int i = 0; i < Math.abs(wanted - now); i++) {
      server.send(wanted > now ? up : down);
    }
  }

  /** Answers `T time controls x y heading speed objects...`. */
  static void drive(Connection server, String[] words) {
    var rover = new Connection.Point(number(words[3]), number(words[4]));
    double heading = number(words[5]);
    List<Obstacle> obstacles = readObstacles(words);
    double way = chooseHeading(rover, heading, obstacles);
    double turn = turnBetween(heading, way);

    boolean safe = Math.abs(turn) < 30 && isClear(rover, heading, obstacles);
    int pedal = number(words[6]) < (safe ? CRUISE_SPEED : CAREFUL_SPEED) ? 1 : -1;
    int sharpness = Math.abs(turn) > 15 ? 2 : Math.abs(turn) > 3 ? 1 : 0;
    int steering = turn > 0 ? sharpness : -sharpness;

    double aimX = rover.x() + LOOK_AHEAD * Math.cos(Math.toRadians(way));
    double aimY = rover.y() + LOOK_AHEAD * Math.sin(Math.toRadians(way));
    server.drawLine("7fd4ff", rover, new Connection.Point(aimX, aimY));
    moveControl(server, PEDALS.indexOf(words[2].charAt(0)) - 1, pedal, "b", "a");
    moveControl(server, STEERING.indexOf(words[2].charAt(1)) - 2, steering, "r", "l");
  }

  public static void main(String[] arguments) {
    Connection server = new Connection("rover", arguments);
    for (String[] words = server.nextMessage(); words != null; words = server.nextMessage()) {
      if (words[0].equals("T")) {
        drive(server, words);
      }
    }
  }
}
