//! The connection to a Syrtis server, the same for every game.
#![allow(dead_code)] // No bot needs every drawing.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

pub type Point = (f64, f64);

pub struct Connection {
    stream: BufReader<TcpStream>,
    game: &'static str,
    drawing: bool,
    lockstep: bool,
    last_kind: String,
    reply: String,
    owes_ok: bool,
}

fn fail(reason: &str) -> ! {
    eprintln!("{reason}");
    std::process::exit(1)
}

pub fn number(word: &str) -> f64 {
    word.parse().unwrap_or_else(|_| fail(&format!("the server sent {word:?} for a number")))
}

impl Connection {
    /// Connects to the HOST and PORT on the command line.
    pub fn open(game: &'static str) -> Self {
        let words: Vec<String> = std::env::args().collect();
        let port = words.get(2).and_then(|word| word.parse::<u16>().ok());
        let port = port.unwrap_or_else(|| fail(&format!("usage: {} HOST PORT", words[0])));
        let stream = TcpStream::connect((words[1].as_str(), port))
            .and_then(|stream| stream.set_nodelay(true).map(|()| stream))
            .unwrap_or_else(|error| {
                fail(&format!("cannot connect to {} port {port}: {error}", words[1]))
            });
        Self {
            stream: BufReader::new(stream),
            game,
            drawing: std::env::var("SYRTIS_DRAW").as_deref() == Ok("1"),
            lockstep: false,
            last_kind: String::new(),
            reply: String::new(),
            owes_ok: false,
        }
    }

    /// Sends the reply to the last message, and gives the next as its words.
    pub fn next_message(&mut self) -> Option<Vec<String>> {
        self.flush();
        while let Some(words) = self.read() {
            let kind = words[0].as_str();
            let before = std::mem::replace(&mut self.last_kind, kind.to_string());
            if kind == "!" {
                fail(&format!("the server ended the trial: {}", words[1..].join(" ")));
            } else if kind == "G" {
                if words.get(1).map(String::as_str) != Some(self.game) {
                    fail(&format!("this bot plays {}, not: {}", self.game, words[1..].join(" ")));
                }
                self.lockstep = words[2..] == ["lockstep"];
            } else if kind != "T" || before != "B" {
                // The extra T that follows a bounce must not be answered.
                self.owes_ok = kind == "T" && self.lockstep;
                return Some(words);
            }
        }
        if self.last_kind != "E" {
            fail("the server closed the connection before the trial ended");
        }
        None
    }

    /// Adds a command, without its ";", to the reply.
    pub fn send(&mut self, command: &str) {
        self.reply.push_str(command);
        self.reply.push(';');
    }

    /// Draws in the viewer, in the game's units with y up. A colour is "rrggbb".
    pub fn draw_line(&mut self, colour: &str, start: Point, end: Point) {
        self.draw(&format!(
            "line {colour} {:.3} {:.3} {:.3} {:.3}",
            start.0, start.1, end.0, end.1
        ));
    }

    pub fn draw_circle(&mut self, colour: &str, centre: Point, radius: f64) {
        self.draw(&format!("circle {colour} {:.3} {:.3} {radius:.3}", centre.0, centre.1));
    }

    pub fn draw_label(&mut self, colour: &str, place: Point, text: &str) {
        let escaped: Vec<String> = text.bytes().map(|byte| format!("%{byte:02X}")).collect();
        self.draw(&format!("label {colour} {:.3} {:.3} {}", place.0, place.1, escaped.concat()));
    }

    fn draw(&mut self, shape: &str) {
        if self.drawing {
            self.send(&format!("D {shape} "));
        }
    }

    /// The next message that has any words.
    fn read(&mut self) -> Option<Vec<String>> {
        loop {
            let mut bytes = Vec::new();
            self.stream.read_until(b';', &mut bytes).ok()?;
            let text = String::from_utf8_lossy(bytes.strip_suffix(b";")?);
            let words: Vec<String> = text.split_whitespace().map(String::from).collect();
            if !words.is_empty() {
                return Some(words);
            }
        }
    }

    fn flush(&mut self) {
        if std::mem::take(&mut self.owes_ok) {
            self.send("ok");
        }
        // If this fails, the server's last messages may still wait to be read.
        let _ = self.stream.get_mut().write_all(self.reply.as_bytes());
        self.reply.clear();
    }
}
