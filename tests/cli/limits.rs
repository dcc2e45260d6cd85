//! Past a limit, the refusal is clear, even in 2 GB of address space.

use crate::support::{Folder, Ran};

const CHIP: &str = "[[chip]]\nname = 'c'\nowner = 'both'\nmoves = [{ by = 'king' }]\n";

fn confined(folder: &Folder, script: &str) -> Ran {
    folder.shell(&format!("ulimit -v 2000000; {script}"))
}

#[test]
fn endless_inputs_are_refused() {
    for (script, cause) in [
        ("chiplab tabulate /dev/zero", "limit for a game file"),
        ("chiplab verify --rule /dev/zero", "limit for a rule"),
        ("chiplab tabulate --map /dev/zero", "limit for a map"),
        ("chiplab verify --table /dev/zero", "longer than the limit"),
        (
            "(echo h,w,xa,ya,xb,yb,outcome; echo '\"'; yes) | chiplab verify --table -",
            "longer than the limit",
        ),
        ("yes | chiplab verify --table -", "limit of 1,000 lines"),
        ("chiplab solve < /dev/zero", "longer than the limit"),
    ] {
        confined(&Folder::new(), script).refuses(cause);
    }
    confined(&Folder::new(), "chiplab verify --board 2 --program 'cat /dev/zero'")
        .exits(1)
        .says("printed more than");
}

#[test]
fn the_cases_of_a_contest_are_not_all_held_at_once() {
    let game = "[state]\nheap = { range = '0..', count = 100000 }\nn = '0..'\n\
        [contest]\nline = 'n'\ncases = 'eof'\nlimits = { heap = '0..0' }\n";
    // Together they would take 640 MB before the last line is reached.
    let script =
        "ulimit -v 400000; (seq 200; echo x) | chiplab solve wide.toml --contest --threads 1";
    Folder::new().with("wide.toml", game).shell(script).refuses("line 201: `x`");
}

#[test]
fn vast_formulas_are_refused() {
    let doubling: String =
        (1..200).map(|n| format!("let a{n} = a{0} * a{0} + {n}\n", n - 1)).collect();
    for (rule, cause) in [
        (format!("Alice if {}1{}", "(".repeat(100_000), ")".repeat(100_000)), "200"),
        (format!("Alice if {}1", "-".repeat(500_000)), "200"),
        (format!("Alice if {}1", "not ".repeat(100_000)), "200"),
        (format!("Alice if {}1", "xa ? 1 : ".repeat(100_000)), "200"),
        (format!("Alice if {}1", "xa + ".repeat(100_000)), "20000 operations"),
        ("Alice if xa == 9\n".repeat(50_000), "at most 2000 claims"),
        (format!("let a0 = xa\n{doubling}Alice if a199"), "overflow"),
    ] {
        let ran = confined(&Folder::new().with("r.rule", rule), "chiplab verify --rule r.rule")
            .refuses(cause);
        assert!(ran.stderr.len() < 2000, "{ran}");
    }
}

#[test]
fn vast_games_are_refused() {
    let chips =
        |count| String::from_iter((0..count).map(|n| CHIP.replace("'c'", &format!("'c{n}'"))));
    for (game, cause) in [
        (chips(33), "at most 32 chips"),
        (format!("title = {}", "[".repeat(100_000)), "g.toml:1"),
        (CHIP.replace("'king'", &format!("[{}]", "[0, 1],".repeat(20_000))), "10000 directions"),
        (format!("[board]\nsize = '99999999999x99999999999'\n{CHIP}"), "2,147,483,647 cells"),
        (chips(8), "2,147,483,647 ways to place all chips but one"),
    ] {
        confined(&Folder::new().with("g.toml", game), "chiplab tabulate g.toml").refuses(cause);
    }
}

#[test]
fn vast_boards_and_sweeps_are_refused() {
    for (options, cause) in [
        ("tabulate long-step-chase --board 256 --summary", "largest board"),
        ("tabulate --board 200", "largest board"),
        ("tabulate --board 1..999999999999", "limit for a sweep"),
        ("tabulate one-two-k --set k=-9223372036854775808..9223372036854775807", "limit"),
        ("tabulate one-two-k --board 1..1000x1..1000 --set k=1..2", "limit"),
        ("tabulate --threads 1025 --board 3", "--threads"),
    ] {
        confined(&Folder::new(), &format!("chiplab {options}")).refuses(cause);
    }
}

#[test]
fn no_more_threads_start_than_there_is_room_for() {
    let folder = Folder::new();
    let table = folder.run("tabulate --board 3 --plain --threads 1").ok();
    assert_eq!(confined(&folder, "chiplab tabulate --board 3 --threads 1024").ok(), table);
}

#[test]
fn the_largest_board_that_is_said_to_fit_does() {
    for game in ["eat-the-chip", "long-step-chase", "wythoff"] {
        let job = format!("chiplab tabulate {game} --summary --max-memory 30M --threads 2 --board");
        let refusal = confined(&Folder::new(), &format!("{job} 20000")).exits(2).stderr;
        let size = refusal.split("fits is ").nth(1).unwrap().split('.').next().unwrap();
        confined(&Folder::new(), &format!("{job} {size}")).exits(0);
    }
}

#[test]
fn max_memory_counts_more_than_the_solver() {
    for options in [
        "tabulate one-two-k --board 1x3 --set k=1..500000 --summary",
        "verify --program true --batch 1000000 --board 30",
        "plot --size 6000x6000 --out p.png",
        "plot wythoff --board 3000 --show depth --out p.csv",
    ] {
        let script = format!("chiplab {options} --threads 2 --max-memory 80M");
        confined(&Folder::new(), &script).refuses("--max-memory");
    }
    let script = "chiplab tabulate --board 25 | chiplab verify --table - --program true --batch 1000000 --max-memory 80M";
    confined(&Folder::new(), script).refuses("lower --batch");
}

#[test]
fn what_is_kept_of_a_table_counts_against_max_memory() {
    let heap = "[state]\nn = '0..'\n[[move]]\nif = 'n > 0'\nset = 'n -= 1'\n";
    let folder = Folder::new().with("heap.toml", heap);
    for (table, options) in [
        ("echo n,outcome; seq -f %.0f,P 0 9999999", "heap.toml"),
        ("echo n,outcome; seq -f %.0f,Unknown 0 9999999", "heap.toml"),
        ("echo h,w,xa,ya,xb,yb,outcome; seq -f %.0f,1,1,1,2,1,Alice 2 900000", ""),
        ("yes P N | head -n 1000000", "--grid"),
    ] {
        let job = format!("chiplab verify {options} --table - --rule Next --max-memory 16M");
        confined(&folder, &format!("({table}) | {job}")).refuses("allow more with --max-memory");
    }
    let grid = "yes P | head -n 12000000 | chiplab verify --table - --grid --rule Next";
    confined(&folder, grid).refuses("the table needs more");
    confined(&folder, &format!("{grid} --max-memory 8T")).refuses("than the system grants");
}

#[test]
fn an_explicit_max_memory_is_obeyed_and_what_the_system_refuses_is_an_error() {
    let job = "chiplab tabulate long-step-chase --summary --threads 2 --max-memory 8T --board";
    confined(&Folder::new(), &format!("{job} 9000")).refuses("and 8 TiB is available");
    for options in ["300", "100 --plain"] {
        let ran =
            confined(&Folder::new(), &format!("{job} {options}")).refuses("the system refuses");
        assert!(!ran.stderr.contains("--max-memory"), "{ran}");
    }
}

#[test]
fn a_sweep_of_windows_is_refused_before_any_of_it_is_solved() {
    let job =
        "chiplab tabulate nim-heaps --upto 200 --summary --no-depth --max-memory 60M --threads 2";
    let refusal = confined(&Folder::new(), &format!("{job} --set m=1..4")).refuses("with m=4");
    assert_eq!(refusal.stdout, "");
    // These fit only as layers. The mover loses where the exclusive or is 0, by Bouton's theorem.
    let sorted = (0..=200).flat_map(|a| (a..=200).map(move |b| (b, a ^ b)));
    let lost = sorted.filter(|&(b, c)| (b..=200).contains(&c)).count();
    let won = 203 * 202 * 201 / 6 - lost;
    confined(&Folder::new(), &format!("{job} --set m=1..3"))
        .exits(0)
        .says(&format!("3,Alice,{won},{lost},0,0"));
}

#[test]
fn settings_that_fit_one_at_a_time_fit_in_a_sweep() {
    // Play goes down to 0 and stays there for ever, so these need a graph.
    let game = "[params]\nk = 1\n[state]\nn = '0..200000'\n\
        [[move]]\nif = 'n > 0'\nset = 'n = max(n - k, 0)'\n[[move]]\nif = 'n == 0'\n";
    let folder = Folder::new().with("g.toml", game);
    // Half of the first is refused at once, and half of the second is outgrown.
    for memory in ["52M", "58M"] {
        let job =
            format!("tabulate g.toml --set k=1..2 --summary --threads 2 --max-memory {memory}");
        folder.run(&job).exits(0).says("2,Bob,0,0,200001,0");
    }
}

#[test]
fn vast_files_of_values_are_refused_before_they_are_built() {
    let complete_graph = format!("~@Zw{}", "~".repeat(5_880 * 5_879 / 2 / 6));
    for (name, content, cause) in [
        ("v.json", "1\n".repeat(1_000_001), "1,000,000 values"),
        ("v.g6", "@\n".repeat(1_000_001), "1,000,000 values"),
        ("v.g6", "I~~~~~~~w\n".repeat(900_000), "20,000,000 vertices and ends"),
        ("v.g6", complete_graph, "20,000,000 vertices and ends"),
    ] {
        let job = format!("chiplab tabulate cop-win --set G=@{name}");
        let ran = confined(&Folder::new().with(name, content), &job).refuses(cause);
        assert!(ran.stderr.len() < 2000, "{ran}");
    }
}

#[test]
fn a_list_that_doubles_at_each_let_is_never_written_out() {
    let lets = String::from_iter((1..60).map(|n| format!("a{n} = '[a{0}, a{0}]'\n", n - 1)));
    let game = format!(
        "[state]\nn = '0..3'\n[let]\na0 = '[n, n]'\n{lets}[[move]]\nfor = 'x in a59'\nif = 'n > 0'\nset = 'n -= 1'\n"
    );
    let folder = Folder::new().with("g.toml", game);
    confined(&folder, "chiplab solve g.toml --position n=1 --explain")
        .exits(0)
        .says("...): n 1 -> 0");
}

#[test]
fn vast_positions_are_refused_before_they_are_parsed() {
    // The shell makes the text: a child's peak memory, which other tests measure, starts at this process's.
    let repeat = r#"repeat() { yes "$2" | head -n "$1" | tr -d '\n'; }"#;
    for (job, input, cause) in [
        ("nim-heaps", "printf heap=[; repeat 16000000 1,; echo 1]", "4,000,000 items"),
        ("nim-heaps", r#"printf '{"heap":['; repeat 16000000 1,; echo 1]}"#, "4,000,000 items"),
        ("kayles", "repeat 8000000 n=5+; echo n=1", "100,000 parts"),
        ("kayles", "printf [; repeat 3000000 {},; echo {}]", "100,000 parts"),
        ("nim-heaps --contest", "echo 99999999999 1 1", "limit of 10,000,000"),
        (
            "euclid --contest",
            "yes 1 1 | head -n 10000001; echo 0 0",
            "line 1: there are more cases",
        ),
    ] {
        let script = format!("{repeat}; ({input}) >q; chiplab solve {job} <q");
        confined(&Folder::new(), &script).refuses(cause);
    }
}
