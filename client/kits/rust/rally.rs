//! Races with the rover that is ahead, and sends the other to stand in the opponents' way.

mod connection;
use connection::{number, Connection, Point};

const CORNER_SPEED: f64 = 7.0; // metres a second, while it turns sharply or has an obstacle ahead
const CLEARANCE: f64 = 3.5; // metres from a rover's centre to an obstacle's edge
const LOOK_AHEAD: f64 = 22.0; // metres
const BRAKING: f64 = 5.0; // metres a second squared. A guess: the server does not tell

#[derive(Default)]
struct Course {
    beacons: Vec<Point>,
    obstacles: Vec<(Point, f64)>, // centres and radii
}

struct Rover {
    x: f64,
    y: f64,
    heading: f64,
    speed: f64,
    next: usize, // its place in the list of beacons
    passed: usize,
}

/// After the constants of `I` come `p x y` for a beacon and `c|b x y radius` for an obstacle.
fn read_course(words: &[String]) -> Course {
    let mut course = Course::default();
    for (i, kind) in words.iter().enumerate() {
        let after = |places: usize| number(&words[i + places]);
        match kind.as_str() {
            "p" => course.beacons.push((after(1), after(2))),
            "c" | "b" => course.obstacles.push(((after(1), after(2)), after(3))),
            _ => {}
        }
    }
    course
}

/// After `T time` each is `r controls x y heading speed next passed frozenMs`.
fn read_rover(words: &[String], index: usize) -> Rover {
    let [x, y, heading, speed, next, passed] =
        [4, 5, 6, 7, 8, 9].map(|i| number(&words[i + 9 * index]));
    Rover { x, y, heading, speed, next: next as usize, passed: passed as usize }
}

fn is_clear(rover: &Rover, heading: f64, reach: f64, course: &Course) -> bool {
    let (sin, cos) = heading.to_radians().sin_cos();
    !course.obstacles.iter().any(|(centre, radius)| {
        let (dx, dy) = (centre.0 - rover.x, centre.1 - rover.y);
        let (ahead, aside) = (dx * cos + dy * sin, dy * cos - dx * sin);
        ahead > 0.0 && (ahead - reach).max(0.0).hypot(aside) < radius + CLEARANCE
    })
}

/// Two letters: `a` or `b` for the pedal, and one of `Rr-lL` for the steering.
fn controls_for(rover: &Rover, goal: Point, stops: bool, course: &Course) -> String {
    let distance = (goal.0 - rover.x).hypot(goal.1 - rover.y);
    let reach = distance.min(LOOK_AHEAD);
    let direct = (goal.1 - rover.y).atan2(goal.0 - rover.x).to_degrees();
    let (mut turn, mut least_cost) = (0.0, f64::INFINITY);
    for swerve in (-180..180).step_by(5).map(f64::from) {
        let angle = direct + swerve - rover.heading;
        let change = angle - 360.0 * (angle / 360.0).round();
        let cost = 2.0 * swerve.abs() + change.abs();
        if cost < least_cost && is_clear(rover, direct + swerve, reach, course) {
            (turn, least_cost) = (change, cost);
        }
    }

    let careful = turn.abs() > 45.0 || !is_clear(rover, rover.heading, reach, course);
    let too_fast = careful && rover.speed > CORNER_SPEED;
    let arriving = stops && rover.speed * rover.speed > 2.0 * BRAKING * (distance - 2.0);
    let pedal = if too_fast || arriving { 'b' } else { 'a' };
    let sharpness = usize::from(turn.abs() > 4.0) + usize::from(turn.abs() > 20.0);
    let steering = if turn > 0.0 { ['-', 'l', 'L'] } else { ['-', 'r', 'R'] };
    String::from_iter([pedal, steering[sharpness]])
}

fn drive(server: &mut Connection, words: &[String], course: &Course) {
    let rovers = [0, 1, 2, 3].map(|index| read_rover(words, index));
    let racer = usize::from(rovers[1].passed > rovers[0].passed);
    let rival = &rovers[2 + usize::from(rovers[3].passed > rovers[2].passed)];
    let controls = [0, 1].map(|index| {
        let (rover, blocks) = (&rovers[index], index != racer);
        let beacon = if blocks { (rival.next + 1) % course.beacons.len() } else { rover.next };
        server.draw_circle(if blocks { "ff7ad9" } else { "7fd4ff" }, course.beacons[beacon], 2.0);
        controls_for(rover, course.beacons[beacon], blocks, course)
    });
    server.send(&format!("drive {} {}", controls[0], controls[1]));
}

fn main() {
    let mut server = Connection::open("rally");
    let mut course = Course::default();
    while let Some(words) = server.next_message() {
        match words[0].as_str() {
            "I" => course = read_course(&words),
            "T" => drive(&mut server, &words, &course),
            _ => {}
        }
    }
}
