import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The connection to a Syrtis server, the same for every game. */
final class Connection {
  record Point(double x, double y) {}

  private final String game;
  private final Socket socket;
  private final Reader input;
  private final boolean drawing = "1".equals(System.getenv("SYRTIS_DRAW"));
  private final StringBuilder reply = new StringBuilder();
  private String lastKind = "";
  private boolean lockstep;
  private boolean owesOk;

  /** Connects to the HOST and PORT on the command line. */
  Connection(String game, String[] arguments) {
    if (arguments.length != 2 || !arguments[1].matches("[0-9]{1,5}")) {
      throw fail("usage: run HOST PORT");
    }
    this.game = game;
    try {
      socket = new Socket(arguments[0], Integer.parseInt(arguments[1]));
      socket.setTcpNoDelay(true);
      input = new BufferedReader(
          new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
    } catch (IOException | IllegalArgumentException error) {
      throw fail("cannot connect to " + arguments[0] + " port " + arguments[1] + ": " + error);
    }
  }

  /** Sends the reply to the last message, and gives the next as its words; null at the end. */
  String[] nextMessage() {
    flush();
    for (String message = read(); message != null; message = read()) {
      String[] words = message.split("\\s+");
      String kind = words[0];
      String before = lastKind;
      lastKind = kind;
      if (kind.equals("!")) {
        throw fail("the server ended the trial:" + message.substring(1));
      } else if (kind.equals("G")) {
        if (words.length < 2 || !words[1].equals(game)) {
          throw fail("this bot plays " + game + ", not:" + message.substring(1));
        }
        lockstep = message.endsWith(" lockstep");
      } else if (!kind.equals("T") || !before.equals("B")) {
        // The extra T that follows a bounce must not be answered.
        owesOk = kind.equals("T") && lockstep;
        return words;
      }
    }
    if (!lastKind.equals("E")) {
      throw fail("the server closed the connection before the trial ended");
    }
    return null;
  }

  /** Adds a command, without its ";", to the reply. */
  void send(String command) {
    reply.append(command).append(';');
  }

  /** Draws in the viewer, in the game's units with y up. A colour is "rrggbb". */
  void drawLine(String colour, Point start, Point end) {
    draw("line %s %.3f %.3f %.3f %.3f", colour, start.x(), start.y(), end.x(), end.y());
  }

  void drawCircle(String colour, Point centre, double radius) {
    draw("circle %s %.3f %.3f %.3f", colour, centre.x(), centre.y(), radius);
  }

  void drawLabel(String colour, Point place, String text) {
    String escaped = URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    draw("label %s %.3f %.3f %s", colour, place.x(), place.y(), escaped);
  }

  private void draw(String format, Object... values) {
    if (drawing) {
      send("D " + String.format(Locale.ROOT, format, values) + " ");
    }
  }

  /** The next message that has any words; null at the end. */
  private String read() {
    StringBuilder message = new StringBuilder();
    try {
      for (int letter = input.read(); letter >= 0; letter = input.read()) {
        if (letter != ';') {
          message.append((char) letter);
        } else if (!message.toString().isBlank()) {
          return message.toString().strip();
        }
      }
    } catch (IOException error) {
      // A broken connection is a closed one.
    }
    return null;
  }

  private void flush() {
    if (owesOk) {
      send("ok");
    }
    owesOk = false;
    try {
      socket.getOutputStream().write(reply.toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException error) {
      // The server's last messages may still wait to be read.
    }
    reply.setLength(0);
  }

  /** Never returns: the result is there for the caller to throw, which tells the compiler so. */
  private static Error fail(String reason) {
    System.err.println(reason);
    System.exit(1);
    return new Error(reason);
  }
}
