//! Contest problems: `solve --contest`, `verify --program` within limits, and `gen`.

use std::collections::HashSet;

use crate::support::{Folder, Ran, chiplab, names_in, repo};

const WYTHOFF: &str =
    "--line 'xq, yq' --words Alice,Bob --limit 'xq=0..10**9' --limit 'yq=0..10**9'";

/// Take 1 to k; the side to move loses at the multiples of k + 1.
const TAKE: &str = r#"
[params]
k = 3
[state]
n = "0.."
[[move]]
for = "d in 1..min(k, n)"
set = "n -= d"
[contest]
line = "n, k"
words = ["WIN", "LOSE"]
limits = { n = "1..10**9", k = "1..n" }
max_cases = 50
"#;
const TAKE_RULE: &str = "turn both; Previous if n % (k + 1) == 0; Next otherwise";
const TAKE_AWK: &str = r#"NR > 1 { print ($1 % ($2 + 1) ? "WIN" : "LOSE") }"#;

/// Turn over one `+`; the side to move wins if their number is odd.
const COINS: &str = r#"
[params]
m = 2
[state]
s = { range = "0..1", count = "m" }
[[move]]
for = "i in 0..m - 1"
if = "s[i]"
set = "s[i] = 0"
[contest]
line = "s"
cases = "eof"
letters = { s = "-+" }
words = ["odd", "even"]
limits = { "len(s)" = "1..5" }
"#;

fn take() -> Folder {
    Folder::new().with("take.toml", TAKE).with("take.rule", TAKE_RULE).with("right.awk", TAKE_AWK)
}

/// The command that runs a file of `tests/solutions`.
fn solution(folder: &Folder, game: &str, name: &str) -> String {
    let path = repo(&format!("tests/solutions/{game}/{name}"));
    match name.rsplit_once('.').unwrap() {
        (stem, "c") => {
            folder.shell(&format!("cc -w -O1 '{path}' -o {stem}")).exits(0);
            format!("./{stem}")
        }
        _ => format!("awk -f \"{path}\""),
    }
}

/// Default settings refute each wrong one, and only at a large case. A right one passes `large`.
fn tells_apart(game: &str, options: &str, large: u64) {
    let folder = Folder::new();
    for name in names_in(repo(&format!("tests/solutions/{game}")).as_ref()) {
        let job = format!(
            "verify {game} {options} --json --program '{}'",
            solution(&folder, game, &name)
        );
        if name.starts_with("right") {
            let report = folder.run(&format!("{job} --large {large}")).exits(0).json();
            assert_eq!(report["large"], large, "{game}");
        } else {
            let report = folder.run(&job).exits(1).json();
            assert!(report["large"].as_u64().unwrap() > 0, "{name} is wrong on a small case");
        }
    }
}

#[test]
fn solutions_of_chases_are_told_apart() {
    tells_apart("eat-the-chip", "", 1000);
    tells_apart("krug", "", 1000);
}

#[test]
fn solutions_of_arithmetic_games_are_told_apart() {
    for game in ["circle", "one-two-k", "euclid"] {
        tells_apart(game, "", 1000);
    }
    tells_apart("wythoff", WYTHOFF, 500);
}

#[test]
fn solutions_with_long_lists_are_told_apart() {
    tells_apart("nim-heaps", "", 100);
}

#[test]
fn without_a_rule_a_search_answers_numbers() {
    let folder = Folder::new();
    let job =
        |name| format!("verify deque --large 100 --program {}", solution(&folder, "deque", name));
    folder.run(&job("right.c")).exits(0).says("Their answers come from a search");
    let example =
        &folder.run(&(job("wrong-overflow.c") + " --json")).exits(1).json()["counterexample"];
    let actual = example["actual"][0].as_i64().unwrap();
    assert!(i32::try_from(actual).is_err() || example["claimed"][0] != actual, "{example}");
    assert!(example["a"].as_array().unwrap().len() < 30, "{example}");
}

#[test]
fn published_samples_are_answered() {
    for (game, input, output) in [
        // Codeforces 1451D and 1194D; HackerRank, A Chessboard Game; CSES 1730; UVa 10368; AtCoder dp_l.
        (
            "circle",
            "5\n2 1\n5 2\n10 3\n25 4\n15441 33\n",
            "Utkarsh\nAshish\nUtkarsh\nUtkarsh\nAshish\n",
        ),
        ("one-two-k", "4\n0 3\n3 3\n3 4\n4 4\n", "Bob\nAlice\nBob\nAlice\n"),
        ("corner-knight", "3\n5 2\n5 3\n8 8\n", "Second\nFirst\nFirst\n"),
        ("nim-heaps", "3\n4\n5 7 2 5\n2\n4 1\n3\n3 5 6\n", "first\nfirst\nsecond\n"),
        ("euclid", "34 12\n15 24\n0 0\n", "Stan wins\nOllie wins\n"),
        ("deque", "4\n10 80 90 30\n", "10\n"),
        // The first case of Codeforces 2152B.
        ("krug", "1\n2 0 0 1 1\n", "1\n"),
    ] {
        let job = format!("solve {game} --contest");
        assert_eq!(Folder::new().feed(&job, input).ok(), output);
        let respaced = format!("\u{feff}{}", input.replace('\n', " \t").replace(' ', "\r\n\r\n"));
        assert_eq!(Folder::new().feed(&job, respaced).ok(), output);
    }
}

#[test]
fn a_bad_sample_is_refused_with_its_line() {
    for (game, input, cause) in [
        ("one-two-k", "2\n5 3\n7", "line 3: the input ends before `k`"),
        ("one-two-k", "1\n5 2\n", "line 2: this case breaks the problem's promises: `k` has 2"),
        ("one-two-k", "1\n5 3\n7 3\n", "goes on with `7` after 1 case"),
        ("one-two-k", "1\n5 x\n", "`x` is no whole number"),
        ("one-two-k --max-cases 1", "2\n5 3\n5 3\n", "more cases than the 1"),
        ("eat-the-chip", "2\n600000 1 1 1 2 1\n600000 1 1 1 2 1\n", "past its total"),
        ("krug", "1\n2 1 1 1 1\n", "`valid` does not hold"),
        ("euclid", "34 12\n", "without its closing line"),
        ("deque", "99999999999\n1\n", "must be from 0 to"),
        ("nim-heaps --line 'heap, m'", "1\n1 2 3 2\n", "comes after its items"),
        ("nim --line xc", "1\n1\n", "`line` does not give `yc`"),
        ("nim --line 'xc * 2, yc'", "1\n1 1\n", "cannot be read"),
    ] {
        let ran = Folder::new().feed(&format!("solve {game} --contest"), input).refuses(cause);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn a_shifted_name_is_read_wherever_it_stands_in_the_line() {
    let solve = |line: &str, input: &str| {
        Folder::new().feed(&format!("solve nim --contest --line '{line}'"), input)
    };
    // The heaps are 4 and 4, then 4 and 5, and only equal ones are lost.
    for (line, input) in [
        ("xc - 1, yc - 1", "2\n3 3\n3 4\n"),
        ("xc + 1, yc - 1", "2\n5 3\n5 4\n"),
        ("xc, 1 + xc, 1 + yc", "2\n4 5 5\n4 5 6\n"),
    ] {
        assert_eq!(solve(line, input).ok(), "Bob\nAlice\n", "{line}");
    }
    solve("xc, yc, 9 - yc", "1\n4 4 -5\n").refuses("`9 - yc` cannot be read");
}

#[test]
fn a_bad_key_is_refused_at_its_place() {
    for (key, cause) in [
        ("limit = 1", "did you mean `limits`"),
        ("cases = \"many\"", "`cases` cannot be"),
        ("limits = { n = \"1..\" }", "needs both ends"),
        ("limits = { x = \"1..2\" }", "`x`"),
        ("letters = { n = \"ab\" }", "no list"),
        ("words = [\"a\"]", "needs the answers"),
        ("words = [\"a\", \"b\"]\nanswer = \"n\"", "remove `words` or `answer`"),
        ("max_cases = 0", "from 1 to"),
    ] {
        let game = format!("[state]\nn = \"0..\"\n[contest]\n{key}\n");
        Folder::new().with("g.toml", game).run("tabulate g.toml").refuses(cause).says("g.toml:");
    }
    chiplab("verify --limit h=1..2").refuses("--program");
    chiplab("solve --line h").refuses("add --contest");
    chiplab("verify nim --program true --large 5").refuses("has no limits");
}

#[test]
fn a_word_of_letters_is_read_and_written() {
    let odd = r#"{ print (gsub(/\+/, "") % 2 ? "odd" : "even") }"#;
    let folder = Folder::new().with("coins.toml", COINS).with("odd.awk", odd);
    assert_eq!(folder.feed("solve coins.toml --contest", "+-+\n--+-\n").ok(), "even\nodd\n");
    folder.feed("solve coins.toml --contest", "+x\n").refuses("has 'x'");
    let ran = folder.run("verify coins.toml --program 'awk -f odd.awk'").exits(0);
    ran.says("right on 62 positions").says("every case that the limits allow");
}

#[test]
fn a_header_and_a_closing_line_are_sent() {
    let header = r#"NR == 1 { k = $2 } NR > 1 { print ($1 % (k + 1) ? "WIN" : "LOSE") }"#;
    let closing = r#"$1 == 1 && $2 == 1 { closed = 1; exit } { print ($1 % ($2 + 1) ? "WIN" : "LOSE") }
        END { exit !closed }"#;
    let folder = take().with("header.awk", header).with("closing.awk", closing);
    let job = "verify take.toml --large 300";
    folder.run(&format!("{job} --header k --line n --program 'awk -f header.awk'")).exits(0);
    folder.run(&format!("{job} --cases eof --last '1 1' --program 'awk -f closing.awk'")).exits(0);
}

#[test]
fn a_large_failure_is_shrunk_and_an_unproved_rule_is_called_so() {
    let capped = TAKE_AWK.replace("print (", "print ($1 > 5000000 || ");
    let beyond_the_prover = TAKE_RULE.replace("n %", "isqrt(n * n) %");
    let folder = take().with("capped.awk", capped).with("take.rule", beyond_the_prover);
    let ran = folder.run("verify take.toml --program 'awk -f capped.awk' --json").exits(1).json();
    assert!(
        (5_000_001..5_200_000).contains(&ran["counterexample"]["n"].as_i64().unwrap()),
        "{ran}"
    );
    assert_eq!(ran["rule_standing"], "checked");
    let job = "verify take.toml --limit 'n=10**8..10**9' --program 'awk -f capped.awk' --large 50";
    folder.run(job).exits(1).says("Only the rule says so").says("is not proved");
}

#[test]
fn a_wrong_rule_is_not_held_against_a_program() {
    let folder = take().with("take.rule", TAKE_RULE.replace("k + 1", "k + 2"));
    folder.run("verify take.toml --program 'awk -f right.awk'").refuses("take.rule is wrong");
    folder.run("gen take.toml --out t").refuses("take.rule is wrong");
    folder.feed("solve take.toml --contest", "1\n100 3\n").exits(1);
    folder.run("verify take.toml --program 'awk -f right.awk' --no-rule --large 50").exits(0);
}

#[test]
fn limits_that_no_case_meets_and_a_line_that_hides_the_answer_are_refused() {
    for (options, cause) in [
        ("--limit n=5..4", "`n` has no value within 5..4"),
        ("--valid 'n < k'", "`valid` does not hold"),
        ("--total n=0", "passes its total"),
        ("--line n", "no program could pass"),
    ] {
        take().run(&format!("verify take.toml --program true {options}")).refuses(cause);
        take().run(&format!("gen take.toml --files 2 --out t {options}")).refuses(cause);
    }
}

#[test]
fn a_position_in_doubt_is_not_held_against_a_program() {
    let game = "[state]\nn = \"0..\"\n[[move]]\nif = \"n % 2\"\nset = \"n += 2\"\n";
    let folder = Folder::new().with("up.toml", game).with("p.awk", r#"NR > 1 { print "Bob" }"#);
    let job = "verify up.toml --upto 9 --program 'awk -f p.awk'";
    folder.run(job).exits(3).says("--horizon");
    let report = folder.run(&format!("{job} --json")).json();
    assert_eq!([&report["checked"], &report["unknown"], &report["mismatches"]], [5, 5, 0]);
}

#[test]
fn a_failure_on_the_first_case_suggests_other_formats() {
    let ran = take().run("verify take.toml --program true").exits(1);
    ran.says("\n1\n1 1\n").says("a count, then `n, k` for each case").says("--cases");
    let late = take().with("late.awk", TAKE_AWK.replace("print (", "print ($1 > 9 || "));
    let ran = late.run("verify take.toml --program 'awk -f late.awk'").exits(1);
    assert!(!ran.stdout.contains("another format"), "{ran}");
}

fn numbers(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(|line| line.split(' ').map(|it| it.parse().unwrap()).collect()).collect()
}

#[test]
fn tests_keep_to_the_limits_and_reach_them() {
    let folder = Folder::new();
    let [right, wrong] =
        ["right.awk", "wrong-cap.awk"].map(|it| solution(&folder, "eat-the-chip", it));
    let ran = folder.run(&format!("gen --out t --program '{right}' --program '{wrong}'"));
    ran.exits(0).says("right.awk\"` survives them all").says("wrong-cap.awk\"` fails ");
    let mut greatest = [0; 3];
    let mut answers = HashSet::new();
    for file in 1..=20 {
        let lines = numbers(&folder.read(&format!("t/{file:02}.in")));
        let (count, cases) = lines.split_first().unwrap();
        assert!(count[0] == cases.len() as i64 && cases.len() <= 10_000);
        assert!(cases.iter().map(|case| case[0]).sum::<i64>() <= 1_000_000);
        for case in cases {
            let is_on_board = (2..6).all(|at| (1..=case[at % 2]).contains(&case[at]));
            assert!(is_on_board && case[2..4] != case[4..] && case[1] <= 1_000_000_000, "{case:?}");
            greatest = [0, 1, 2].map(|at| greatest[at].max([case[0], case[1], count[0]][at]));
        }
        let ans = folder.read(&format!("t/{file:02}.ans"));
        assert_eq!(folder.shell(&format!("{right} t/{file:02}.in")).ok(), ans);
        answers.extend(ans.lines().filter(|_| file > 5).map(String::from));
    }
    assert_eq!((greatest, answers.len()), ([1_000_000, 1_000_000_000, 10_000], 3));
}

#[test]
fn a_seed_gives_the_same_files_and_only_its_own_are_replaced() {
    let folder = take();
    let generate = |options: &str| -> Ran { folder.run(&format!("gen take.toml {options}")) };
    generate("--out a --files 6").exits(0);
    generate("--out b --files 6 --threads 1").exits(0);
    folder.shell("diff -r a b").exits(0);
    generate("--out b --files 6 --seed 2").exits(0);
    folder.shell("diff -r a b").exits(1);

    folder.write("b/06.in", "mine\n");
    generate("--out b --files 6").refuses("06.in is not as `gen` left it");
    generate("--out b --files 2").exits(0);
    assert_eq!(
        folder.list("b"),
        [".chiplab-tests.json", "01.ans", "01.in", "02.ans", "02.in", "06.in"]
    );
    folder.write("01.ans", "mine\n");
    generate("--out .").refuses("01.ans");
    assert_eq!([folder.read("01.ans"), folder.read("b/06.in")], ["mine\n"; 2]);
}

#[test]
fn the_mismatches_of_a_program_hold_its_lists() {
    let folder = Folder::new();
    let job = "verify deque --program 'echo 1' --large 0 --mismatches wrong.csv";
    folder.run(job).exits(1);
    let text = folder.read("wrong.csv");
    let mut rows = csv::Reader::from_reader(text.as_bytes());
    assert_eq!(rows.headers().unwrap(), vec!["a", "turn", "l", "r", "claimed", "actual"]);
    let mut pairs = 0;
    for row in rows.records().map(Result::unwrap) {
        // Of two numbers, Alice takes the greater.
        if let [one, other] = serde_json::from_str::<Vec<i64>>(&row[0]).unwrap()[..] {
            assert_eq!(row[5], one.abs_diff(other).to_string());
            pairs += 1;
        }
    }
    assert!(pairs > 0, "{text}");
}

#[test]
fn tests_that_a_rule_keeps_below_the_limits_are_said_to_fall_short() {
    let job = "gen one-two-k --out t --files 3 --max-cases 20 --rule";
    let narrow = chiplab(&format!("{job} 'Bob if k == 3 and yc % 4 == 0; Alice if k == 3'"));
    narrow.exits(0).says("fall short of the limits: k reaches").says("of 1,000,000,000");
    let whole = chiplab(&format!("{job} $REPO/data/games/one-two-k.rule")).ok();
    assert!(!whole.contains("fall short"), "{whole}");
}

/// AtCoder ARC137 C, with shorter lists: lower the greatest number to one that is not there.
const DISTINCT: &str = r#"
illegal = "any(a[i] == a[i + 1] for i in 0..n - 2)"
[params]
n = 3
[state]
a = { range = "0..", count = "n", sorted = true }
[[move]]
for = "v in 0..a[n - 1] - 1"
if = "v not in a"
set = "a[n - 1] = v"
[contest]
line = "n; a"
cases = "single"
limits = { n = "2..500", a = "0..10**4" }
valid = "all(a[i] < a[i + 1] for i in 0..n - 2)"
"#;

#[test]
fn the_greatest_lists_of_distinct_items_have_gaps_and_both_answers() {
    let rule = "turn both; Next if a[n - 1] - a[n - 2] >= 2 or (a[n - 1] - n) % 2 == 0; Previous";
    let folder = Folder::new().with("game.toml", DISTINCT).with("game.rule", rule);
    folder.run("gen game.toml --out t").exits(0).says("17.in to 20.in: 4 greatest");
    let answers: HashSet<_> = (17..=20).map(|file| folder.read(&format!("t/{file}.ans"))).collect();
    assert_eq!(answers.len(), 2);
    let has_many_gaps = |file| {
        let text = folder.read(&format!("t/{file}.in"));
        let items = Vec::from_iter(text.split_whitespace().map(|it| it.parse::<i64>().unwrap()));
        items.windows(2).filter(|pair| pair[1] - pair[0] > 1).count() > 100
    };
    assert!((17..=20).any(has_many_gaps));
}

#[test]
fn long_lists_are_tried_with_every_item_at_its_limit() {
    let program = r#"NR > 1 && NR % 2 { x = 0; for (i = 1; i <= NF; i++) x += $i % 2
        print (NF > 50 && $0 ~ /^(1 )+1$/) != x % 2 ? "Alice" : "Bob" }"#;
    // Every line of play takes the heaps' sum of turns.
    let game = "[params]\nn = 2\n[state]\na = { range = '0..', count = 'n' }\n\
        [[move]]\nfor = 'i in 0..n - 1'\nif = 'a[i] > 0'\nset = 'a[i] -= 1'\n\
        [contest]\nline = 'n; a'\nlimits = { n = '1..100', a = '1..10**9' }\n";
    let folder = Folder::new().with("game.toml", game).with("ones.awk", program);
    folder.write("game.rule", "turn both; Next if sum(a) % 2; Previous");
    for seed in 1..=3 {
        let job = format!("verify game.toml --program 'awk -f ones.awk' --large 500 --seed {seed}");
        folder.run(&job).exits(1).says("a=[1,1,1,");
    }
}
