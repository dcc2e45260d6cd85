//! `solve --json` as a script drives it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{Folder, chiplab};

struct Solver {
    child: Child,
    answers: BufReader<ChildStdout>,
    _folder: Folder,
}

impl Solver {
    fn start(options: &str) -> Self {
        let folder = Folder::new();
        let mut command = folder.command(&format!("solve {options} --json"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        Self { child, answers, _folder: folder }
    }

    fn ask(&mut self, position: impl std::fmt::Display) -> Value {
        writeln!(self.child.stdin.as_mut().unwrap(), "{position}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Plays the first best move until there is none, and gives those moves.
    fn play_out(&mut self, start: &str) -> Vec<Value> {
        let mut played = Vec::new();
        let mut answer = self.ask(start);
        while let Some(best) = answer["moves"].as_array().unwrap().first().cloned() {
            assert_eq!(best["best"], true, "{answer}");
            let next = best.get("parts").unwrap_or(&best["position"]).clone();
            played.push(best);
            if next.is_null() {
                break;
            }
            answer = self.ask(next);
        }
        played
    }

    fn finish(mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

#[test]
fn a_printed_position_is_asked_about_in_its_own_setting() {
    // Whoever faces a multiple of 3 loses if a turn takes 1 or 2, and so 7 takes five turns.
    let mut heap = Solver::start("subtraction --moves");
    assert_eq!(heap.play_out("S=[1,2] n=7").len(), 5);

    // The items fall from the left, so each player takes from there.
    let mut deque = Solver::start("deque --moves");
    let points = Vec::from_iter(deque.play_out("a=[9,4,2]").iter().map(|it| it["points"].clone()));
    assert_eq!(points, [9, 4, 2]);

    // The chips are nine rows apart, off the default board, and the rule has no need of a table.
    let mut chips = Solver::start("eat-the-chip --moves");
    let line = chips.play_out("12 12 2 2 11 3");
    assert_eq!(line.len(), 9);
    assert!(line[8]["description"].as_str().unwrap().contains("captures"));

    // The first player wins any row of Kayles.
    let mut sum = Solver::start("kayles --moves");
    assert_eq!(sum.play_out("n=9").len() % 2, 1);
    for solver in [heap, deque, chips, sum] {
        assert_eq!(solver.finish(), Some(0));
    }
}

#[test]
fn a_lone_number_is_answered_at_once_and_a_bad_line_ends_nothing() {
    let mut solver = Solver::start("subtraction");
    assert_eq!(solver.ask(2)["outcome"], "Bob");
    for (line, cause) in [("n=-1", "line 2"), ("{\"n\": ", "JSON"), ("{\"m\": 1}", "`m`")] {
        assert!(solver.ask(line)["error"].as_str().unwrap().contains(cause));
    }
    assert_eq!(solver.ask(json!({"n": 2, "turn": "Bob"}))["outcome"], "Alice");
    assert_eq!(solver.finish(), Some(2));
}

#[test]
fn a_count_holds_back_no_answer() {
    let mut solver = Solver::start("euclid");
    assert_eq!(solver.ask("2\n34 12")["outcome"], "Alice");
    assert_eq!(solver.ask("15 24")["outcome"], "Bob");
    assert_eq!(solver.finish(), Some(0));
}

#[test]
fn moves_are_valued_by_a_rule_that_has_no_depth() {
    let job = "solve nim-heaps --position 'heap=[1000,2000,5]' --moves --max-memory 60M";
    let answer = chiplab(&format!("{job} --json")).exits(0).json();
    let moves = answer["moves"].as_array().unwrap();
    let best = Vec::from_iter(
        moves.iter().filter(|it| it["best"] == true).map(|it| &it["position"]["heap"]),
    );
    assert_eq!(moves.len(), 3005);
    assert_eq!(best, [&json!([5, 1000, 1000 ^ 5])]);
    chiplab(job).exits(0).says("* take");
}

#[test]
fn a_capture_is_best_under_a_rule_that_has_no_depth() {
    let rule = "turn both; Next if h == 2 and w == 1 and xa == 1";
    let job = format!("solve --position '2 1 1 1 2 1' --rule '{rule}' --moves --json");
    assert_eq!(chiplab(&job).exits(0).json()["moves"][0]["best"], true);
}
