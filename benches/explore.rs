//! How long `explore` takes over a change of view, on about a million positions.
//!
//!     cargo bench --bench explore
//!
//! Each request is what the page sends, for a map of 700 pixels a side. It is timed from the
//! connection to the last byte. `plot` draws the same view anew, for comparison.

mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Instant;

use serde_json::{Value, json};
use support::{chiplab, measure};

const RUNS: usize = 5;
/// The unit of the processor times in /proc.
const TICKS_PER_SECOND: f64 = 100.0;

/// Options of `plot`, by name.
type Options = &'static [(&'static str, &'static str)];

/// A game with its size, and the views that follow its default one.
const CASES: [(&str, Options, [Options; 4]); 3] = [
    (
        "long-step-chase",
        &[("board", "32")],
        [
            &[("show", "depth")],
            &[("rows", "xa"), ("cols", "ya")],
            &[("where", "xa == 1 and ya < 9")],
            &[("show", "errors"), ("rule", "Alice if xa < xb; Bob otherwise")],
        ],
    ),
    (
        "wythoff",
        &[("board", "1000")],
        [
            &[("show", "depth")],
            &[("rows", "xq - yq")],
            &[("where", "xq < yq")],
            &[("show", "errors"), ("rule", "Previous if xq == yq; Next otherwise")],
        ],
    ),
    (
        "euclid",
        &[("upto", "999")],
        [
            &[("show", "depth")],
            &[("rows", "a % 100"), ("cols", "b % 100")],
            &[("where", "a < b")],
            &[("show", "errors"), ("rule", "Next if a >= 2 * b or b >= 2 * a; Previous otherwise")],
        ],
    ),
];

struct Server {
    child: Child,
    host: String,
    secret: String,
}

impl Server {
    fn start() -> Server {
        let mut child = chiplab(["explore", "--no-open"]).spawn().expect("the server starts");
        let mut address = String::new();
        let output = child.stdout.take().expect("the output is piped");
        BufReader::new(output).read_line(&mut address).expect("it prints its address");
        let parts = Vec::from_iter(address.split('/').map(String::from));
        Server { child, host: parts[2].clone(), secret: parts[3].clone() }
    }

    fn processor_seconds(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id()));
        let status = status.expect("this is Linux");
        let user_and_system = status.split(' ').skip(13).take(2);
        user_and_system.map(|it| it.parse::<f64>().expect("a number")).sum::<f64>()
            / TICKS_PER_SECOND
    }

    /// The seconds on the clock and on the processors.
    fn draw(&self, request: &Value) -> [f64; 2] {
        let Server { host, secret, .. } = self;
        let body = request.to_string();
        let head = format!(
            "POST /{secret}/api/map HTTP/1.0\r\nHost: {host}\r\nContent-Length: {}",
            body.len()
        );
        let used = self.processor_seconds();
        let started = Instant::now();
        let mut stream = TcpStream::connect(host).expect("the server listens");
        let mut answer = String::new();
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).expect("it reads");
        stream.read_to_string(&mut answer).expect("it answers");
        assert!(answer.contains("\"picture\""), "{answer}");
        [started.elapsed().as_secs_f64(), self.processor_seconds() - used]
    }

    /// The median of the clock's times and the mean of the processors', each time coming from `before`.
    fn change(&self, before: &Value, after: &Value) -> [f64; 2] {
        let mut runs = Vec::from_iter((0..RUNS).map(|_| {
            self.draw(before);
            self.draw(after)
        }));
        runs.sort_by(|one, other| one[0].total_cmp(&other[0]));
        [runs[RUNS / 2][0], runs.iter().map(|run| run[1]).sum::<f64>() / RUNS as f64]
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn request(game: &str, options: &[(&str, &str)]) -> Value {
    let mut view = json!({"game": game});
    for &(name, value) in options {
        view[name] = value.into();
    }
    json!({"view": view, "region": {"panel": 0}, "screen": {"room": [700, 700], "em": 13}, "blank": "white"})
}

fn flags(options: &[(&str, &str)]) -> Vec<String> {
    options.iter().map(|(name, value)| format!("--{name}={value}")).collect()
}

fn row(name: &str, [wall, processor]: [f64; 2], comparison: &str) {
    println!("  {name:<52.52} {wall:>7.3} s {processor:>7.3} s {comparison}");
}

fn main() {
    println!("  {:<52} {:>9} {:>9} {:>9} {:>6}", "", "clock", "processor", "plot", "ratio");
    for (game, size, views) in CASES {
        let server = Server::start();
        let first = request(game, size);
        println!("{game} {}", flags(size).join(" "));
        row("the first view, with the solve", server.draw(&first), "");
        for view in views {
            let options = [size, view].concat();
            let times = server.change(&first, &request(game, &options));
            let plot = measure(
                chiplab(["plot", game, "--format=png", "--out=/dev/null"]).args(flags(&options)),
            );
            assert_eq!(plot.code, Some(0));
            let anew = plot.wall_seconds;
            row(&flags(view).join(" "), times, &format!("{anew:>7.3} s {:>5.1}x", anew / times[0]));
        }
        let mut zoomed = first.clone();
        let span = json!({"low": 0, "high": 30});
        zoomed["region"]["spans"] = json!([span, span]);
        row("zoom in", server.change(&first, &zoomed), "");
        row("zoom out", server.change(&zoomed, &first), "");
    }
}
