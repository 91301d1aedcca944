//! Drives for home, and swerves round the boulders and craters in the way.

mod connection;
use connection::{number, Connection, Point};

const CRUISE_SPEED: f64 = 14.0; // metres a second
const CAREFUL_SPEED: f64 = 4.0;
const CLEARANCE: f64 = 1.5; // metres from the rover's centre to an obstacle's edge
const LOOK_AHEAD: f64 = 25.0; // metres
const STEERING: &str = "Rr-lL"; // as telemetry shows it, from hard right to hard left
const PEDALS: &str = "b-a"; // brake, roll, accelerate

struct Obstacle {
    x: f64,
    y: f64,
    radius: f64,
}

/// Each is `b|c|h x y radius`, or `m x y heading speed` for a Martian.
fn read_obstacles(words: &[String]) -> Vec<Obstacle> {
    let found = words.windows(4).filter(|item| item[0] == "b" || item[0] == "c");
    found
        .map(|item| Obstacle { x: number(&item[1]), y: number(&item[2]), radius: number(&item[3]) })
        .collect()
}

fn is_clear(rover: Point, heading: f64, obstacles: &[Obstacle]) -> bool {
    let (sin, cos) = heading.to_radians().sin_cos();
    let reach = LOOK_AHEAD.min(rover.0.hypot(rover.1));
    !obstacles.iter().any(|obstacle| {
        let (dx, dy) = (obstacle.x - rover.0, obstacle.y - rover.1);
        let (ahead, aside) = (dx * cos + dy * sin, dy * cos - dx * sin);
        ahead > 0.0 && (ahead - reach).max(0.0).hypot(aside) - obstacle.radius < CLEARANCE
    })
}

/// In degrees, from -180 to 180. Left is positive.
fn turn_between(start: f64, end: f64) -> f64 {
    end - start - 360.0 * ((end - start) / 360.0).round()
}

/// The clear heading nearest to home's, favouring the present one.
fn choose_heading(rover: Point, heading: f64, obstacles: &[Obstacle]) -> f64 {
    let home = (-rover.1).atan2(-rover.0).to_degrees();
    let cost = |way: f64| 2.0 * (way - home).abs() + turn_between(heading, way).abs();
    let choices = (-180..180).step_by(5).map(|swerve| home + f64::from(swerve));
    let clear = choices.filter(|&way| is_clear(rover, way, obstacles));
    clear.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(home)
}

/// A command moves a control by one notch. `settings` lists them from the lowest.
fn move_control(server: &mut Connection, settings: &str, now: &str, wanted: i32, keys: [&str; 2]) {
    let notch = settings.find(now).expect("a control's letter") as i32 - settings.len() as i32 / 2;
    for _ in 0..(wanted - notch).abs() {
        server.send(keys[usize::from(wanted > notch)]);
    }
}

/// Answers `T time controls x y heading speed objects...`.
fn drive(server: &mut Connection, words: &[String]) {
    let [x, y, heading, speed] = [3, 4, 5, 6].map(|i| number(&words[i]));
    let obstacles = read_obstacles(&words[7..]);
    let way = choose_heading((x, y), heading, &obstacles);
    let turn = turn_between(heading, way);

    let safe = turn.abs() < 30.0 && is_clear((x, y), heading, &obstacles);
    let pace = if safe { CRUISE_SPEED } else { CAREFUL_SPEED };
    let pedal = if speed < pace { 1 } else { -1 };
    let steering =
        (i32::from(turn.abs() > 3.0) + i32::from(turn.abs() > 15.0)) * turn.signum() as i32;

    let (sin, cos) = way.to_radians().sin_cos();
    server.draw_line("7fd4ff", (x, y), (x + LOOK_AHEAD * cos, y + LOOK_AHEAD * sin));
    move_control(server, PEDALS, &words[2][..1], pedal, ["b", "a"]);
    move_control(server, STEERING, &words[2][1..], steering, ["r", "l"]);
}

fn main() {
    let mut server = Connection::open("rover");
    while let Some(words) = server.next_message() {
        if words[0] == "T" {
            drive(&mut server, &words);
        }
    }
}
