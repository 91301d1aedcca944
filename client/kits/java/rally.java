import java.util.ArrayList;
import java.util.List;

/** Races with the rover that is ahead, and sends the other to stand in the opponents' way. */
final class Bot {
  static final double CORNER_SPEED = 7; // m/s, while it turns sharply or has an obstacle ahead
  static final double CLEARANCE = 3.5; // metres from a rover's centre to an obstacle's edge
  static final double LOOK_AHEAD = 22; // metres
  static final double BRAKING = 5; // metres a second squared. A guess: the server does not tell

  record Obstacle(double x, double y, double radius) {}

  /** `next` is a place in the list of beacons. */
  record Rover(double x, double y, double heading, double speed, int next, int passed) {}

  private final List<Connection.Point> beacons = new ArrayList<>();
  private final List<Obstacle> obstacles = new ArrayList<>();

  static double number(String word) {
    return Double.parseDouble(word);
  }

  /** After the constants of `I` come `p x y` for a beacon and `c|b x y radius` for an obstacle. */
  void readCourse(String[] words) {
    for (int i = 0; i < words.length; i++) {
      if (words[i].equals("p")) {
        beacons.add(new Connection.Point(number(words[i + 1]), number(words[i + 2])));
      } else if (words[i].equals("c") || words[i].equals("b")) {
        obstacles.add(
            new Obstacle(number(words[i + 1]), number(words[i + 2]), number(words[i + 3])));
      }
    }
  }

  /** After `T time` each is `r controls x y heading speed next passed frozenMs`. */
  static Rover readRover(String[] words, int index) {
    int at = 4 + 9 * index;
    return new Rover(number(words[at]), number(words[at + 1]), number(words[at + 2]),
        number(words[at + 3]), Integer.parseInt(words[at + 4]), Integer.parseInt(words[at + 5]));
  }

  boolean isClear(Rover rover, double heading, double reach) {
    double cos = Math.cos(Math.toRadians(heading));
    double sin = Math.sin(Math.toRadians(heading));
    for (Obstacle obstacle : obstacles) {
      double dx = obstacle.x() - rover.x();
      double dy = obstacle.y() - rover.y();
      double ahead = dx * cos + dy * sin;
      double distance = Math.hypot(Math.max(ahead - reach, 0), dy * cos - dx * sin);
      if (ahead > 0 && distance < obstacle.radius() + CLEARANCE) {
        return false;
      }
    }
    return true;
  }

  /** Two letters: `a` or `b` for the pedal, and one of `Rr-lL` for the steering. */
  String controlsFor(Rover rover, Connection.Point goal, boolean stops) {
    double distance = Math.hypot(goal.x() - rover.x(), goal.y() - rover.y());
    double reach = Math.min(distance, LOOK_AHEAD);
    double direct = Math.toDegrees(Math.atan2(goal.y() - rover.y(), goal.x() - rover.x()));
    double turn = 0;
    double leastCost = Double.POSITIVE_INFINITY;
    for (int swerve = -180; swerve < 180; swerve += 5) {
      double change = Math.IEEEremainder(direct + swerve - rover.heading(), 360);
      double cost = 2 * Math.abs(swerve) + Math.abs(change);
      if (cost < leastCost && isClear(rover, direct + swerve, reach)) {
        turn = change;
        leastCost = cost;
      }
    }

    boolean careful = Math.abs(turn) > 45 || !isClear(rover, rover.heading(), reach);
    boolean tooFast = careful && rover.speed() > CORNER_SPEED;
    boolean arriving = stops && rover.speed() * rover.speed() > 2 * BRAKING * (distance - 2);
    int sharpness = Math.abs(turn) > 20 ? 2 : Math.abs(turn) > 4 ? 1 : 0;
    return (tooFast || arriving ? "b" : "a") + (turn > 0 ? "-lL" : "-rR").charAt(sharpness);
  }

  void drive(Connection server, String[] words) {
    Rover[] rovers = new Rover[4];
    for (int index = 0; index < rovers.length; index++) {
      rovers[index] = readRover(words, index);
    }
    int racer = rovers[1].passed() > rovers[0].passed() ? 1 : 0;
    Rover rival = rovers[rovers[3].passed() > rovers[2].passed() ? 3 : 2];
    String command = "drive";
    for (int index = 0; index < 2; index++) {
      boolean blocks = index != racer;
      var goal = beacons.get(blocks ? (rival.next() + 1) % beacons.size() : rovers[index].next());
      server.drawCircle(blocks ? "ff7ad9" : "7fd4ff", goal, 2);
      command += " " + controlsFor(rovers[index], goal, blocks);
    }
    server.send(command);
  }

  public static void main(String[] arguments) {
    Connection server = new Connection("rally", arguments);
    Bot bot = new Bot();
    for (String[] words = server.nextMessage(); words != null; words = server.nextMessage()) {
      if (words[0].equals("I")) {
        bot.readCourse(words);
      } else if (words[0].equals("T")) {
        bot.drive(server, words);
      }
    }
  }
}
