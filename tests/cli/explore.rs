//! The server of `explore`. tests/browser/ drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{CHIPLAB, Folder, chiplab};

pub struct Served {
    child: Child,
    address: String,
    host: String,
    secret: String,
}

impl Served {
    /// Only the folder is on its `PATH`, so it starts no browser and no solver but the test's own.
    pub fn start(folder: &Folder, line: &str) -> Served {
        let mut child = Command::new(CHIPLAB)
            .args(&shlex::split(line).unwrap()[1..])
            .current_dir(folder.path(""))
            .env("PATH", folder.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let parts = Vec::from_iter(address.trim().split('/').map(String::from));
        assert!(address.starts_with("http://127.0.0.1:"), "`{line}` printed `{address}`");
        Served { child, host: parts[2].clone(), secret: parts[3].clone(), address }
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        // A server that refuses may hang up before it has read it all.
        let _ = stream.write_all(
            format!("{start} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}")
                .as_bytes(),
        );
        stream
    }

    fn post(&self, name: &str, body: &str) -> TcpStream {
        let start = format!("POST /{}/api/{name}", self.secret);
        self.send(&start, &format!("Host: {}\r\n", self.host), body)
    }

    /// The last line of the answer.
    fn ask(&self, name: &str, body: Value) -> Value {
        let answer = read(self.post(name, &body.to_string()));
        serde_json::from_str(answer.lines().last().unwrap()).unwrap()
    }

    fn problem(&self, name: &str, body: Value) -> String {
        let answer = self.ask(name, body);
        answer["problem"]["message"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned()
    }

    fn threads(&self) -> usize {
        std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap().count()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read(mut stream: TcpStream) -> String {
    let mut answer = Vec::new();
    let _ = stream.read_to_end(&mut answer);
    String::from_utf8(answer).unwrap()
}

fn map_of(view: Value) -> Value {
    json!({"view": view, "region": {"panel": 0}, "screen": {"room": [400, 400], "em": 13}, "blank": "white"})
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let end = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < end, "{what} never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn with_script(folder: Folder, name: &str, script: &str) -> Folder {
    folder.write(name, format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    folder
}

#[test]
fn only_its_own_host_and_secret_are_answered() {
    let folder = Folder::new();
    let served = Served::start(&folder, "chiplab explore --no-open");
    let Served { host, secret, .. } = &served;
    let other = Served::start(&folder, "chiplab explore --no-open");
    let own = format!("Host: {host}\r\n");
    let status =
        |start: &str, headers: &str| read(served.send(start, headers, "{}"))[9..12].to_owned();
    for (method, path) in [("GET", ""), ("GET", "main.js"), ("POST", "api/start")] {
        let start = format!("{method} /{secret}/{path}");
        assert_eq!(status(&start, &own), "200");
        assert_eq!(status(&start, &own.replace("127.0.0.1", "localhost")), "200");
        let strangers = [
            String::new(),
            own.replace("127.0.0.1", "other.invalid"),
            format!("Host: {}\r\n", other.host),
            format!("{own}Origin: http://other.invalid\r\n"),
        ];
        for headers in strangers {
            assert_eq!(status(&start, &headers), "403", "{start} {headers}");
        }
        for wrong in ["", &secret[1..], &secret[..8], &other.secret] {
            assert_eq!(status(&format!("{method} /{wrong}/{path}"), &own), "403");
        }
    }
    folder.write("own.js", "private");
    for path in ["own.js", "../own.js", "../http.rs", "api/start"] {
        assert_eq!(status(&format!("GET /{secret}/{path}"), &own), "404");
    }
    let page = read(served.send(&format!("GET /{secret}/"), &own, ""));
    assert!(page.contains("referrer-policy: no-referrer") && page.contains("default-src 'none'"));
    assert!(!read(served.send("GET /", &own, "")).contains(secret));
}

#[test]
fn no_text_from_the_page_is_read_as_a_file() {
    let game = chiplab("games subtraction").ok();
    let folder = Folder::new()
        .with("own.toml", &game)
        .with("own.rule", "Alice")
        .with("own.txt", "...\n...\n")
        .with("own.json", "[1, 2]");
    let served = Served::start(&folder, "chiplab explore --no-open");
    for (view, cause) in [
        (json!({"game": "own.toml"}), "neither a bundled game"),
        (json!({"game": "subtraction", "set": "S=@own.json"}), "reads no file"),
        (json!({"game": "nim", "map": "own.txt"}), "1 | own.txt"),
        (json!({"game": "nim", "show": "errors", "rule": "own.rule"}), "1 | own.rule"),
    ] {
        let problem = served.problem("map", map_of(view));
        assert!(problem.contains(cause), "{problem}");
    }
    let figures = ["map = 'own.txt'", "set = 'S=@own.json'", "rule = 'own.rule'", "upto = 5"];
    let figures =
        (0..).zip(figures).map(|(at, key)| format!("[[figure]]\nname = 'f{at}'\n{key}\n"));
    let text = format!("{game}\n{}", String::from_iter(figures));
    let described = served.ask("game", json!({"view": {"game": "nim", "text": text}}));
    let presets = described["result"]["presets"].as_array().unwrap();
    assert_eq!(Vec::from_iter(presets.iter().map(|it| &it["name"])), ["Figure: f3"]);
}

#[test]
fn the_files_that_the_command_names_reach_the_page_as_text() {
    let folder = Folder::new().with("room.txt", "..#\r\n...\r\n").with("k.json", "3\n5\n");
    let served = Served::start(
        &folder,
        "chiplab explore one-two-k --map room.txt --set k=@k.json --no-open",
    );
    let view = served.ask("start", json!({}))["result"]["view"].take();
    assert_eq!([&view["map"], &view["set"]], ["..#\n...\n", "k=3; k=5"]);
    assert_eq!(served.ask("map", map_of(view))["result"]["captions"], json!(["k = 3", "k = 5"]));
    folder.run("explore --set k=3").refuses("no parameter `k`");
    let port = served.host.split(':').nth(1).unwrap();
    folder.run(&format!("explore --port {port}")).refuses("choose another --port");
}

#[test]
fn bad_requests_get_a_message_and_the_server_goes_on() {
    let served = Served::start(&Folder::new(), "chiplab explore --no-open --max-memory 200M");
    for (view, cause) in [
        (json!({"game": "krug", "board": "100000"}), "too large"),
        (json!({"game": "krug", "board": "0"}), "at least"),
        (json!({"game": "krug", "board": "1..40x1..40"}), "too many panels"),
        (json!({"game": "euclid", "upto": "100000"}), "of memory"),
        (json!({"game": "nim", "rows": "1 / (xc - 1)"}), "division by zero"),
        (json!({"game": "nim", "rows": "xc * 2**55"}), "2**53"),
        (json!({"game": "nim", "rows": "(".repeat(100_000)}), "nest"),
        (json!({"game": "nim", "text": ""}), "no chip and no variable"),
        (json!({"game": "nim", "period": "0"}), "from 1 up"),
        (json!(7), "reload the page"),
    ] {
        let problem = served.problem("map", map_of(view));
        assert!(problem.contains(cause), "{problem}");
    }
    assert!(read(served.post("game", &" ".repeat((4 << 20) + 1))).contains("more than 4 MiB"));
    let mut request = map_of(json!({"game": "nim"}));
    let backwards = json!({"low": i64::MAX, "high": i64::MIN});
    request["region"] = json!({"panel": 99, "spans": [backwards, backwards]});
    request["screen"] = json!({"room": [-5, i32::MAX], "em": i32::MAX});
    assert!(served.ask("map", request)["result"]["picture"].is_string());
}

#[test]
fn every_bundled_game_that_is_small_has_a_position_and_a_map() {
    let served =
        Served::start(&Folder::new(), "chiplab explore --no-open --max-memory 46M --threads 1");
    let games = served.ask("start", json!({}))["result"]["games"].take();
    let lacks_memory = |answer: &Value| answer["problem"].to_string().contains("--max-memory");
    let mut shown = 0;
    for game in games.as_array().unwrap() {
        let view = json!({"game": game["key"]});
        let mut position = served.ask("position", json!({"view": view}));
        if lacks_memory(&position) {
            continue;
        }
        let mut request = map_of(view);
        request["spot"] = position["result"]["spot"].take();
        let map = served.ask("map", request);
        if lacks_memory(&map) {
            continue;
        }
        assert_eq!(map["result"]["pointers"][0]["selected"], true, "{}: {map}", game["key"]);
        shown += 1;
    }
    assert!(shown >= 24, "{shown}");
}

#[test]
fn hanging_up_stops_a_solve() {
    // Each move takes long to find, and little memory.
    let text = "[state]\nn = '0..'\n[[move]]\nfor = 'k in 1..n'\nset = 'n -= k'";
    let served = Served::start(&Folder::new(), "chiplab explore --no-open --threads 2");
    let idle = served.threads();
    let request = map_of(json!({"game": "nim", "text": text, "upto": "3000000"}));
    let mut answer = BufReader::new(served.post("map", &request.to_string())).lines();
    assert!(answer.any(|line| line.unwrap().contains("Solving")));
    assert!(served.ask("map", map_of(json!({"game": "nim"})))["result"].is_object());
    assert!(served.threads() > idle);
    drop(answer);
    eventually("the end of the solve", || served.threads() == idle);
}

#[test]
fn hanging_up_stops_the_smt_solver() {
    let never_answers = "[ \"$1\" = --version ] && exit\necho $$ > pid.new\n/bin/mv pid.new pid\nexec /bin/sleep 600";
    let folder = with_script(Folder::new(), "cvc5", never_answers);
    let served = Served::start(&folder, "chiplab explore --no-open");
    let idle = served.threads();
    let view = json!({"game": "nim", "rule": "Previous if xc == yc; Next otherwise"});
    let stream = served.post("prove", &json!({"view": view, "seconds": 600}).to_string());
    folder.wait_for("", |name| name == "pid");
    let solver = format!("/proc/{}", folder.read("pid").trim());
    assert!(std::fs::exists(&solver).unwrap());
    drop(stream);
    eventually("the solver's end", || {
        !std::fs::exists(&solver).unwrap() && served.threads() == idle
    });
}

#[test]
fn the_browser_is_given_the_address() {
    let folder = with_script(Folder::new(), "xdg-open", "echo \"$1\" > new; /bin/mv new opened");
    let mut served = Served::start(&folder, "chiplab explore");
    folder.wait_for("", |name| name == "opened");
    // Any user can read the argument, so it must not hold the secret.
    let argument = folder.read("opened");
    assert!(!argument.contains(&served.secret));
    let doorway = std::path::Path::new(argument.trim());
    assert_eq!(doorway.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert!(std::fs::read_to_string(doorway).unwrap().contains(served.address.trim()));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill {}", served.child.id())])
            .status()
            .is_ok_and(|it| it.success())
    );
    served.child.wait().unwrap();
    assert!(!doorway.exists());
}
