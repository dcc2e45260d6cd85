//! Games of integers and chips with the further keys: files, tables, questions and bad input.

use crate::support::{Folder, Ran, chiplab};

const HEAP: &str = "[state]\nn = '0..'\n[[move]]\nname = 'take'\n";
const DOUBLING: &str = "[state]\nn = '0..'\n[[move]]\nif = 'n % 2 == 1'\nset = 'n = 2 * n + 1'\n\
    [[move]]\nif = 'n > 0 and n % 2 == 0'\nset = 'n -= 1'\n[[move]]\nif = 'n == 4'\nset = 'n = 0'\n";

fn run(game: &str, line: &str) -> Ran {
    let (command, options) = line.split_once(' ').unwrap_or((line, ""));
    Folder::new().with("g.toml", game).run(&format!("{command} g.toml {options}"))
}

#[test]
fn a_list_has_a_column_for_each_item_and_a_sweep_pads_it() {
    let table = chiplab("tabulate nim-heaps --set m=1..2 --upto 1 --turn alice --grundy").ok();
    let rows = [
        "1,Alice,0,,Bob,0,0",
        "1,Alice,1,,Alice,1,1",
        "2,Alice,0,0,Bob,0,0",
        "2,Alice,0,1,Alice,1,1",
        "2,Alice,1,1,Bob,2,0",
    ];
    assert_eq!(table, format!("m,turn,heap0,heap1,outcome,depth,grundy\n{}\n", rows.join("\n")));
}

#[test]
fn swept_lists_are_numbered_and_a_lone_one_has_no_column() {
    let folder = Folder::new().with("s.json", "\u{feff}[1]\r\n\r\n[2, 3]\r\n");
    let lost = "--upto 5 --turn alice --no-depth --where 'outcome == Bob and n > 0'";
    let swept = folder.run(&format!("tabulate subtraction --set S=@s.json {lost}")).ok();
    assert_eq!(
        swept,
        "S,turn,n,outcome\n0,Alice,2,Bob\n0,Alice,4,Bob\n1,Alice,1,Bob\n1,Alice,5,Bob\n"
    );
    let lone = folder.run(&format!("tabulate subtraction --set 'S=[2,3]' {lost}")).ok();
    assert_eq!(lone, "turn,n,outcome\nAlice,1,Bob\nAlice,5,Bob\n");
}

#[test]
fn a_scoring_game_has_scores_in_place_of_depths() {
    // AtCoder's Educational DP Contest, problem L, second sample.
    let options = "deque --set 'a=[10,100,10]'";
    let start = chiplab(&format!("tabulate {options} --where start")).ok();
    assert_eq!(start, "turn,l,r,outcome,score\nAlice,0,3,Bob,-80\n");
    let summary = chiplab(&format!("tabulate {options} --summary --turn bob")).ok();
    assert_eq!(summary, "turn,alice,bob,draw,unknown,min,max\nBob,0,2,4,0,-90,0\n");
    assert_eq!(chiplab(&format!("solve {options} --position start")).ok(), "-80\n");
}

#[test]
fn what_depends_on_the_horizon_is_never_guessed() {
    // Odd heaps grow for ever, 2 and 6 lead only to them, and 4 wins at once.
    let table = run(DOUBLING, "tabulate --upto 4 --turn alice --grundy").ok();
    let rows = "Alice,0,Bob,0,0\nAlice,1,Unknown,?,?\nAlice,2,Unknown,?,?\nAlice,3,Unknown,?,?\nAlice,4,Alice,1,?\n";
    assert_eq!(table, format!("turn,n,outcome,depth,grundy\n{rows}"));
    let summary = run(DOUBLING, "tabulate --upto 4 --summary --turn alice").ok();
    assert_eq!(summary, "turn,alice,bob,draw,unknown,longest\nAlice,1,1,0,3,1\n");
    assert_eq!(run(DOUBLING, "solve --position n=2 --depth").ok(), "Unknown ?\n");
    assert!(run(DOUBLING, "solve --position n=2 --json").json()["depth"].is_null());
    run(DOUBLING, "solve --position n=2 --explain").exits(0).says("--horizon");
}

#[test]
fn a_folder_resumes_only_with_the_same_window_and_lists() {
    let folder = Folder::new();
    let sweep = "tabulate nim-heaps --set m=1..3 --out sweep/ --gzip";
    folder.run(&format!("{sweep} --upto 3 --shard 1/2")).exits(0);
    folder.run(&format!("{sweep} --upto 4")).refuses("another --upto");
    folder.run(&format!("{sweep} --upto 3 --horizon 9")).refuses("another --horizon");
    folder.run(&format!("{sweep} --upto 3 --shard 2/2")).exits(0);
    assert_eq!(folder.list("sweep")[1..], [1, 2, 3].map(|m| format!("nim-heaps-m{m}.csv.gz")));
    let first = folder.shell("gzip -dc sweep/nim-heaps-m1.csv.gz | head -1").ok();
    assert_eq!(first, "m,turn,heap0,outcome,depth\n");

    folder.run("tabulate subtraction --set 'S=[1,2]' --out lists/").exits(0);
    assert_eq!(folder.list("lists")[1..], ["subtraction.csv"]);
    folder.run("tabulate subtraction --out lists/").refuses("other values of a list");
}

#[test]
fn solve_takes_names_numbers_and_sums() {
    // Kayles' values start 0 1 2 3 1 4 3 2 (OEIS A002186).
    let asked = "n=5\nn = 7\nn=5 + n=7\nn=1 + n=4\n6\n";
    let answers = Folder::new().feed("solve kayles --grundy", asked).ok();
    assert_eq!(answers, "Alice 4\nAlice 2\nAlice 6\nBob 0\nAlice 3\n");
    for (input, answers) in [("2\n0\n1\n", "Bob\nAlice\n"), ("3\n0\n", "Alice\nBob\n")] {
        assert_eq!(Folder::new().feed("solve kayles", input).ok(), answers);
    }
    for position in ["heap=[5,4,1]", "m=3, heap = [1, 4, 5]", "3 1 4 5", "turn=Alice heap=[7,7]"] {
        for how in ["", "--no-rule"] {
            assert_eq!(
                chiplab(&format!("solve nim-heaps --position '{position}' {how}")).ok(),
                "Bob\n"
            );
        }
    }
    assert_eq!(chiplab("solve --position 'h=6 w=5 a=[2,2] xb=5 yb=3' --depth").ok(), "Alice 3\n");
    for (position, cause) in [
        ("heap=[1,-2]", "its range is 0.."),
        ("m=2 heap=[1,2,3]", "a list of 2 numbers"),
        ("hep=[1]", "did you mean `heap`?"),
        ("m=2", "`heap` has no value"),
        ("heap=[1,2", "cannot be"),
    ] {
        chiplab(&format!("solve nim-heaps --position '{position}'")).refuses(cause);
    }
    chiplab("solve chomp --position 'row=[1,1,1] + row=[1,1,2]'")
        .refuses("a sum needs Grundy values");
}

#[test]
fn solve_explains_moves_by_name_and_in_json() {
    let ran = chiplab("solve nim-heaps --position 'heap=[1,2]' --explain").exits(0);
    ran.says("* take (i = 1, k = 1): heap [1,2] -> [1,1]  Alice in 3");
    let long = format!("solve nim-heaps --position 'heap=[{}2]' --explain", "0,".repeat(40));
    chiplab(&long).exits(0).says("* take (i = 40, k = 2): heap[40] 2 -> 0  Alice in 1");
    let answer = chiplab("solve nim-heaps --position 'heap=[1,2]' --explain --json").json();
    let best = serde_json::json!({"name": "take", "best": true,
        "description": "take (i = 1, k = 1): heap [1,2] -> [1,1]",
        "position": {"m": 2, "turn": "Bob", "heap": [1, 1]}, "outcome": "Alice", "depth": 2});
    assert_eq!((&answer["depth"], &answer["moves"][0]), (&3.into(), &best));
    let split = chiplab("solve kayles --position n=3 --explain --json").json();
    assert_eq!(
        split["moves"][0]["parts"],
        serde_json::json!([{"turn": "Bob", "n": 1}, {"turn": "Bob", "n": 1}])
    );
    let capture = chiplab("solve --position '2 2 1 1 2 2' --explain --json").json();
    assert!(capture["moves"][0]["position"].is_null());
}

#[test]
fn solve_needs_neither_a_table_nor_the_machines_stack() {
    let deep =
        run(&format!("{HEAP}if = 'n > 0'\nset = 'n -= 1'"), "solve --position n=300001 --depth");
    assert_eq!(deep.ok(), "Alice 300001\n");
    // Alice steps down onto Bob's column, he must step next to her, and she takes him.
    let vast = chiplab("solve --no-rule --depth --position '4 1000000000000 1 7 4 7'");
    assert_eq!(vast.ok(), "Alice 3\n");
    let heaps = Vec::from_iter((0..100_000).flat_map(|heap| [1_000_000_000 - heap; 2]));
    let input = format!("heap={heaps:?}\n");
    assert_eq!(Folder::new().feed("solve nim-heaps --grundy", input).ok(), "Bob 0\n");
}

#[test]
fn a_faulty_move_is_named_with_its_position_and_its_place() {
    let list = "[state]\nn = { range = '0..2', count = 2 }\n[[move]]\nname = 'take'\n";
    for (game, line, cause) in [
        (
            format!("{HEAP}for = 'k in 1..2'\nset = 'n -= k'"),
            6,
            "with k = 1 takes `n` to -1, outside its range 0..",
        ),
        (format!("{HEAP}if = '[1][n]'\nset = 'n = 1'"), 5, "index 1 outside a list of 1"),
        (format!("{list}set = 'n[n[0]] = 0'"), 5, "index 2 outside a list of 2"),
        (format!("{HEAP}set = 'n = 1; n = 2'"), 5, "gives `n` two values, 1 and 2"),
        (format!("{list}set = 'n = [1]'"), 5, "a list of 2 numbers"),
        (format!("{HEAP}for = 'k in 1..10**12'"), 5, "the limit is 10,000,000"),
        (format!("{HEAP}for = 'k in product(0..9 for i in 1..30)'"), 5, "past the limit"),
    ] {
        run(&game, "tabulate")
            .refuses(cause)
            .says(&format!("g.toml:{line}:"))
            .says("at position n=")
            .says("`take`");
    }
    let cycle = run(&format!("{HEAP}set = 'n = (n + 1) % 2'\nscore = '1'"), "tabulate");
    cycle.refuses("scoring game with a cycle").says("position n=1 (Bob to move)");
}

#[test]
fn a_mistake_in_the_keys_of_integers_is_shown_at_its_line() {
    let pawn = "[[chip]]\nname = 'p'\nowner = 'both'\nmoves = []\n";
    for (game, line, cause) in [
        (format!("{HEAP}set = 'm -= 1'"), 5, "`m` is no variable"),
        (format!("{HEAP}set = 'n == 1'"), 5, "expected `=`"),
        (format!("{HEAP}for = 'k in n'"), 5, "a list is needed"),
        (format!("{HEAP}set = 'n = 1'\nsplit = ['n = 1']"), 6, "keep one"),
        (format!("{HEAP}player = 'bob'\nsplit = ['n = 1']"), 6, "needs Grundy values"),
        (format!("stuck = 'win'\n{HEAP}score = '1'"), 1, "remove `stuck`"),
        (
            format!("{HEAP}score = '1'\n[[end]]\nwhen = 'n'\nwinner = 'bob'"),
            8,
            "give this end a `score`",
        ),
        (format!("{HEAP}[board]\nsize = 3"), 5, "has no board"),
        (format!("{HEAP}[start]\nn = 'n + 1'"), 6, "in a circle"),
        (format!("{HEAP}[let]\nn = '1'"), 6, "rename"),
        ("[state]\na = '0..b'\nb = '0..'".to_owned(), 2, "earlier variables"),
        ("[state]\na = '5'".to_owned(), 2, "`0..9`"),
        (
            format!("[params]\nS = {}1{}\n{HEAP}", "[".repeat(40), "]".repeat(40)),
            2,
            "nested past the limit",
        ),
        (format!("{pawn}royal = true"), 5, "enemies = \"remove\""),
        (format!("{pawn}count = -1"), 5, "negative"),
    ] {
        run(&game, "tabulate").refuses(cause).says(&format!("g.toml:{line}:"));
    }
    run(&format!("{pawn}count = 'w - 9'"), "tabulate").refuses("cannot be negative");
    run("[state]\na0 = '0..1'\na = { range = '0..1', count = 1 }", "tabulate")
        .refuses("two columns called `a0`");
    chiplab("tabulate euclid --board 3").refuses("no board");
    chiplab("tabulate nim --upto 3").refuses("no [state]");
    chiplab("tabulate subtraction --set S=3").refuses("`S` is a list");
}

#[test]
fn the_words_of_lists_and_scores_are_not_reserved() {
    let game = "[params]\nsum = 1\nfor = 2\nstart = 3\nscore = 4\n[[chip]]\nname = 'c'\nowner = 'both'\n\
        moves = [{ by = [[0, '-sum'], [0, '-for']] }]\n";
    let rule =
        "let count = (yc - 1) % start; let Unknown = score - 4; Bob if count == Unknown; Alice";
    run(game, &format!("verify --board 1x9 --rule '{rule}'")).exits(0);
}

#[test]
fn a_search_that_outgrows_memory_says_how_far_it_got() {
    let ran =
        chiplab("tabulate connect-four --set rows=6 --set cols=7 --max-memory 30M --threads 1");
    ran.refuses("after reaching").says("--max-memory");
    chiplab("tabulate nim-heaps --set m=40 --upto 1000").refuses("--upto");
}

#[test]
fn a_start_that_fits_no_board_is_refused_and_others_have_empty_tables() {
    chiplab("tabulate hexapawn --board 1x2").refuses("[start]");
    let summary = chiplab("tabulate hexapawn --board 1..2x1 --summary --turn alice").ok();
    assert_eq!(summary, "h,w,turn,alice,bob,draw,longest\n1,1,Alice,0,0,0,\n2,1,Alice,0,1,0,0\n");
}

#[test]
fn best_play_names_captures_mate_and_stalemate() {
    let explain = |position: &str, turn: &str| {
        chiplab(&format!(
            "solve king-rook --board 3 --explain --turn {turn} --position '{position}'"
        ))
    };
    explain("k=[3,2] r=[2,3] e=[1,1]", "alice").exits(0).says("Checkmate: Alice wins");
    explain("k=[3,3] r=[2,2] e=[1,1]", "bob").exits(0).says("Stalemate");
    explain("k=[3,3] r=[1,2] e=[1,1]", "bob").exits(0).says("e (1, 1) -> (1, 2), captures r");
    explain("k=[3,3] r=[-1,-1] e=[1,1]", "bob").exits(0).says("removed: r");
    explain("k=[3,3] r=[1,2] e=[1,1]", "alice").refuses("in check with Alice to move");
    chiplab("solve hexapawn --position start --explain").exits(0).says("1  b b b");
}

#[test]
fn a_boards_size_and_marks_follow_the_problem() {
    // Codeforces 1451D with d = k: Alice reaches the rim, and Bob cannot move.
    let corner =
        chiplab("tabulate circle --set d=11 --set k=11 --where 'xc == 0 and yc == 0' --turn alice");
    assert!(corner.ok().ends_with("\n12,12,11,11,Alice,0,0,Alice,1\n"));
    // LeetCode 1728, third example.
    let folder = Folder::new().with("map", "M.C...F\n").with("twice", "MFC...F\n#......\n");
    let question = "solve cat-and-mouse --set mouse_jump=3 --position '1 1 1 3'";
    assert_eq!(folder.run(&format!("{question} --map map")).ok(), "Bob\n");
    folder.run(&format!("{question} --map twice")).refuses("more than one `F`");
    // The pair with a gap of 2 * 10^9, by the formula of OEIS A000201 in exact arithmetic.
    let far = chiplab("solve wythoff --position '10000000000 10000000000 3236067977 5236067977'");
    assert_eq!(far.ok(), "Bob\n");
}
