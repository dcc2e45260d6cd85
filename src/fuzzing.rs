//! Feeds arbitrary bytes to each reader and uses what it accepts. An error is fine; a panic is not.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::contest::{Problem, read_cases};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::formula::Formula;
use crate::game::{Arena, Game, Map, Setting, Sweep, catalogue, read_graphs, read_json_values};
use crate::position::Size;
use crate::query::{InputSource, Presets, Queries};
use crate::rule::{Judge, Rule};
use crate::solve::{Settings, Solver};
use crate::table::{Labels, Selection, Source, TableFile, TableFormat, TableInput, game_of};
use crate::verify::{Check, Claimant};

const SOLVER: Solver = Solver { parallel: false, ..Solver::within(64 << 20) };

static GAME: LazyLock<Arc<Game>> =
    LazyLock::new(|| catalogue::load("eat-the-chip".as_ref()).expect("it is bundled").game);

static HEAPS: LazyLock<Arc<Game>> = LazyLock::new(|| {
    let text =
        "[params]\nm = 2\n[state]\nheap = { range = '0..9', count = 'min(m, 3)', sorted = true }\n";
    Game::parse("heaps", "heaps.toml", text).expect("it is a game").into()
});

/// Problems with each form of input: a count, lists, a closing line, a lone case, a word and a header.
static PROBLEMS: LazyLock<Vec<Problem>> = LazyLock::new(|| {
    let bundled = ["eat-the-chip", "nim-heaps", "euclid", "deque", "krug"];
    let bundled = bundled.map(|name| catalogue::load(name.as_ref()).expect("it is bundled").game);
    let text = "[params]\nk = 1\nm = 2\n[state]\ns = { range = '0..1', count = 'm' }\n[[move]]\n\
        [contest]\nheader = 'k'\nline = 's'\nletters = { s = '-+' }\n";
    let coins = Arc::new(Game::parse("coins", "coins.toml", text).expect("it is a game"));
    let problem = |game| Problem::new(game, game.contest.clone()).expect("it is a problem");
    bundled.iter().chain([&coins]).map(problem).collect()
});

/// `reader` is one of the names below.
pub fn read(reader: &str, bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes);
    let small = Setting::plain(&GAME, Size { h: 3, w: 2 });
    match reader {
        "formula" => {
            let filter = Some(Formula::parse("fuzz", &text, &GAME.solved_scope())?);
            check(&GAME, small, "Draw", &Selection { turn: None, filter })
        }
        "rule" => check(&GAME, small, &text, &Selection::default()),
        "heap-rule" => {
            check(&HEAPS, Setting::plain(&HEAPS, HEAPS.size), &text, &Selection::default())
        }
        "game" => game(&text),
        "map" => {
            let map = Map::parse("fuzz", &text)?;
            let setting = Setting { size: map.size, map: Some(map.into()), ..small };
            Arena::new(&GAME, setting)?.legal_count().map(drop)
        }
        "table" => table(&GAME, TableFormat::default(), "Alice in xb - xa if ya < w", bytes),
        "heap-table" => table(&HEAPS, TableFormat::default(), "grundy xor(heap)", bytes),
        "lone-table" => table_without_game(TableFormat::default(), bytes),
        "columns" => {
            table_without_game(TableFormat::new(Some("n, k, outcome"), None, Some("1,0"))?, bytes)
        }
        "grid" => table_without_game(TableFormat::new(None, Some(Labels::Auto), None)?, bytes),
        "queries" => queries(&GAME, bytes),
        "named" => queries(&HEAPS, bytes),
        "contest" => {
            let read = PROBLEMS.iter().map(|problem| contest_input(problem, bytes));
            read.reduce(Result::or).expect("there are problems")
        }
        "values" => read_json_values(&text).map(drop).map_err(|it| it.shown_in("fuzz", &text)),
        "graph6" => read_graphs(&text).map(drop).map_err(|it| it.shown_in("fuzz", &text)),
        _ => panic!("there is no reader `{reader}`"),
    }
}

fn check(game: &Arc<Game>, setting: Setting, rule: &str, selection: &Selection) -> Result<()> {
    let claimant = Claimant::Rule(Rule::parse(game, "fuzz", rule)?);
    let source =
        &Source::Solve(Settings { game: game.clone(), settings: vec![setting], solver: SOLVER });
    let report = Check { source, selection, progress: &|_| () }.run(&claimant, None)?;
    drop((report.words(SOLVER), report.json()));
    Ok(())
}

/// Whatever game is accepted, the two solvers must agree on it.
fn game(text: &str) -> Result<()> {
    let game = Arc::new(Game::parse("fuzz", "fuzz.toml", text)?);
    drop(Problem::new(&game, game.contest.clone()).map(|problem| problem.input_form()));
    let (h, w) = [(1, 1), (4, 5), (2, 3), (1, 3)].get(game.chips.len()).copied().unwrap_or((1, 2));
    let arena = Arena::new(&game, Setting::plain(&game, Size { h, w }))?;
    let deadline = Deadline::NEVER.within(Duration::from_secs(1));
    let [fast, plain] =
        [false, true].map(|plain| Solver { plain, deadline, ..SOLVER }.solve(&arena, &|_| ()));
    let (fast, plain) = (fast?, plain?);
    for block in crate::Side::BOTH.into_iter().flat_map(|turn| plain.blocks(turn)) {
        plain.visit(&block, &mut Default::default(), &mut |batch| {
            for position in batch.present().map(|lane| batch.position(lane)) {
                assert_eq!(
                    fast.evaluate(&position)?,
                    plain.evaluate(&position)?,
                    "{position:?}\n{text}"
                );
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Reads a table, and judges a rule by it.
fn table(game: &Arc<Game>, format: TableFormat, rule: &str, bytes: &[u8]) -> Result<()> {
    let rule = Rule::parse(game, "fuzz", rule)?;
    let mut judge = Judge::new(&rule);
    let input = TableInput::of_bytes("fuzz", bytes);
    let table = TableFile::new(input, format, Sweep::new(game), SOLVER.memory);
    let coverage =
        table.scan(&Selection::default(), &|_| (), &mut |it| judge.marks(it).map(drop))?;
    drop((coverage.remarks(game), coverage.missing()));
    Ok(())
}

fn table_without_game(format: TableFormat, bytes: &[u8]) -> Result<()> {
    let game = game_of(&TableInput::of_bytes("fuzz", bytes), &format, &GAME)?;
    table(&game.map_or(GAME.clone(), Arc::new), format, "Next in 1", bytes)
}

fn queries(game: &Arc<Game>, bytes: &[u8]) -> Result<()> {
    let mut presets = Presets::new(&Sweep::new(game))?;
    let mut queries = Queries::new("fuzz", InputSource::Stream, bytes, &mut presets)?;
    queries.next_group()?.into_iter().try_for_each(|query| {
        let question = query.question?;
        question.parts(crate::Side::Alice).map(|it| drop(question.arena.drawn(&it[0])))
    })
}

/// Whatever cases are accepted must be read again from the input that is written for them.
fn contest_input(problem: &Problem, bytes: &[u8]) -> Result<()> {
    let sweep = Sweep::new(&problem.game);
    let cases = Vec::from_iter(read_cases(problem, &sweep, "fuzz", bytes)?.iter());
    if !cases.is_empty() {
        let input = problem.input(cases.iter()).expect("cases that were read can be written");
        let again = read_cases(problem, &sweep, "fuzz", input.as_bytes()).expect("and read again");
        assert!(cases.iter().map(|it| it.line()).eq(again.iter().map(|it| it.line())), "{input}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::testing::{self, GameShape};

    fn sample(reader: &str, rng: &mut Rng) -> String {
        let mut formula = || testing::random_formula(rng, &["h", "xa", "yb"], 3);
        match reader {
            "formula" => formula(),
            "rule" => format!("turn both\nlet a = {}\nNext in a if {} # b\nDraw", formula(), formula()),
            "heap-rule" => "grundy xor(n % 3 for n in heap) if len(heap) > 1\nlemma\nNext if heap[0] in 1..4\n".to_owned(),
            "contest" => {
                let inputs = ["1\n6 5 2 2 5 3\n", "2\n2\n5 7\n1\n3\n", "34 12\n0 0\n", "2\n10 80\n", "2 3\n-+-\n++\n"];
                inputs[rng.usize(..inputs.len())].to_owned()
            }
            "game" => testing::random_game(rng, 2, GameShape::Any),
            "map" => "..#\n#é.\n...\n".to_owned(),
            "table" => "title\nh,w,turn,xa,ya,xb,yb,outcome,depth\n2,1,Alice,1,1,2,1,Alice,1\n2,2,Bob,2,1,1,1,Draw,\n".to_owned(),
            "heap-table" => "m,turn,heap0,heap1,outcome,grundy\n1,Bob,3,,N,3\n2,Alice,2,1,Unknown,?\n".to_owned(),
            "lone-table" => "title\n|n|heap size|result|depth|\n|--|--|--|--|\n|1|2|P|0|\n|1|3|N|1|\n".to_owned(),
            "columns" => "# title\n0 0 0\n0 1 1\n1 0 1\n".to_owned(),
            "grid" => {
                let grids = ["  0 1\n0 P N\n1 N P\n", "PNN\nN#P\n", "array([[0, 2],\n [2, 0]])", "|a\\b|0|1|\n|-|--|-|\n|0|0|2|\n", "0: 012\n1: 120\n", ",0,1\n0,P,\n"];
                grids[rng.usize(..grids.len())].to_owned()
            }
            "named" => "heap=[1,2] turn=bob\nm=1 heap=[3] + heap=[4]\n{\"heap\": [1, 4]}\n2 0 5\n".to_owned(),
            "values" => "[1, 3, 4]\n[[1], [0, 2]]\n7\n".to_owned(),
            "graph6" => ">>graph6<<D?{\nDQw\n".to_owned(),
            _ => "2\n6 5 2 2 5 3\n40 100 2 1 4 1\n".to_owned(),
        }
    }

    #[test]
    fn no_damaged_input_makes_a_reader_panic() {
        let pieces = [
            "9223372036854775807",
            "-9223372036854775808",
            "-",
            "0",
            "\"",
            "(",
            "[",
            "\r",
            "\u{feff}",
            "é",
            "\0",
            ",",
        ];
        let readers = "formula rule heap-rule game map table heap-table lone-table columns grid queries named contest values graph6";
        for reader in readers.split(' ') {
            let mut accepted = 0;
            for seed in 0..testing::cases(1500) {
                let mut rng = Rng::with_seed(seed);
                let mut bytes = sample(reader, &mut rng).into_bytes();
                for _ in 0..rng.usize(1..3) {
                    let at = rng.usize(..=bytes.len());
                    let piece =
                        [pieces[rng.usize(..pieces.len())].into(), vec![rng.u8(..)], vec![]];
                    let end = bytes.len().min(at + rng.usize(..3));
                    bytes.splice(at..end, piece[rng.usize(..3)].clone());
                }
                accepted += u32::from(read(reader, &bytes).is_ok());
            }
            assert!(accepted > 30, "the {reader} reader accepted only {accepted}");
        }
    }
}
