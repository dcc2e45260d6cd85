use std::collections::BTreeMap;

use fastrand::Rng;

use super::chart::arrangement::Chart;
use super::chart::palette::{Layer, Palette, Part};
use super::groups::Counts;
use super::groups::group::Group;
use super::groups::limits::Purpose;
use super::groups::store::{GroupStore, PanelKey};
use super::layout::nest::{least_tile, nest};
use super::layout::page;
use super::scene::{Anchor, Rect, Scene, Text};
use super::span::Span;
use super::spec::style::LegendKey;
use super::*;
use crate::formula::{Formula, Var};
use crate::game::Arena;
use crate::position::{Layout, Side};
use crate::rule::Rule;
use crate::solve::{Settings, Solver};
use crate::table::{Selection, Source};
use crate::testing::{self, GameShape, bundled_arena, cases, random_arena};

const FORMULAS: [&str; 12] = [
    "xc0",
    "yc0",
    "yLAST",
    "xLAST",
    "yLAST - yc0",
    "yc0 - yLAST",
    "abs(xLAST - xc0)",
    "(xc0 + yLAST) % 3",
    "outcome",
    "depth",
    "turn",
    "yLAST * 1000000007 - 4000000000",
];

fn source(arena: &Arena) -> Source {
    let game = arena.game.clone();
    let settings = vec![arena.setting.clone()];
    Source::Solve(Settings { game, settings, solver: testing::solver() })
}

fn grouping(rows: Formula, cols: Formula) -> Grouping {
    Grouping { rows, cols, wrapped: None, is_default: false }
}

fn random_plot(seed: u64) -> (Arena, Plot) {
    let mut rng = Rng::with_seed(seed);
    let impartial = seed % 4 == 2;
    let mut arena =
        random_arena(seed, if impartial { GameShape::Impartial } else { GameShape::Any });
    while impartial && (arena.grid.wrap.rows || arena.grid.wrap.columns) {
        arena = random_arena(rng.u64(..), GameShape::Impartial);
    }
    let game = &arena.game;
    let last = format!("c{}", arena.chips() - 1);
    let parse = |text: &str| {
        Formula::parse("test", &text.replace("LAST", &last), &game.solved_scope()).unwrap()
    };
    let [rows, cols] = match rng.u8(..3) {
        0 => ["xLAST", "yLAST"],
        _ => [(); 2].map(|()| rng.choice(FORMULAS).unwrap()),
    };
    let rule = "turn both; Next in 1 if xc0 % 2 == 0; Draw if yc0 > 1";
    let plot = Plot {
        grouping: grouping(parse(rows), parse(cols)),
        facet: rng.bool().then(|| parse(rng.choice(&FORMULAS[7..11]).unwrap())),
        show: match seed % 4 {
            0 => Show::Outcome,
            1 if seed % 8 == 1 => Show::Formula(parse(rng.choice(FORMULAS).unwrap())),
            1 => Show::Depth,
            2 => Show::Grundy,
            _ => Show::Errors(Rule::parse(game, "--rule", rule).unwrap()),
        },
        selection: Selection {
            turn: rng.choice([None, Some(Side::Alice), Some(Side::Bob)]).unwrap(),
            filter: rng
                .choice([None, Some("xc0 == 1 and yc0 == 1"), Some("depth != 1")])
                .unwrap()
                .map(parse),
        },
        style: Style {
            title: (rng.u8(..4) == 0).then(|| "A long title. ".repeat(rng.usize(..40))),
            font_size: (rng.u8(..6) == 0).then(|| rng.i32(7..50)),
            origin: rng.choice([Origin::Top, Origin::Bottom]).unwrap(),
            mixed: rng.choice([Mixed::Least, Mixed::Greatest, Mixed::Both]).unwrap(),
            ..Style::default()
        },
    };
    (arena, plot)
}

/// By facet, row and column, from the plain solver, one position at a time.
fn plain_groups(arena: &Arena, plot: &Plot) -> BTreeMap<[i64; 3], Group> {
    let solver = Solver { plain: true, grundy: plot.uses(Var::Grundy), ..testing::solver() };
    let solution = solver.solve(arena, &|_| ()).unwrap();
    let mut groups = BTreeMap::new();
    let layout = Layout::in_table_order(arena.grid, arena.chips());
    for position in plot.selection.turns().flat_map(|turn| layout.positions(turn)) {
        let Some(value) = solution.value(&position) else { continue };
        let depth = value.depth.map(|depth| depth as i64);
        let eval = |formula: &Formula| {
            let value_of = |var| match var {
                Var::Outcome => value.outcome as i64,
                Var::Depth => depth.unwrap_or(-1),
                _ => arena.value_at(&position, var),
            };
            formula.eval(value_of).unwrap()
        };
        if plot.selection.filter.as_ref().map(eval) == Some(0) {
            continue;
        }
        let key = [
            plot.facet.as_ref().map_or(0, eval),
            eval(&plot.grouping.rows),
            eval(&plot.grouping.cols),
        ];
        let group = groups.entry(key).or_insert(Group::default());
        group.outcomes[value.outcome as usize] += 1;
        let measure = match &plot.show {
            Show::Outcome => None,
            Show::Depth => depth,
            Show::Grundy => solution.evaluate(&position).unwrap().unwrap().grundy.known(),
            Show::Score => unreachable!("plain chips have no score"),
            Show::Formula(formula) => Some(eval(formula)),
            Show::Errors(rule) => {
                if let Some(claim) = rule.claim(arena, &position, true).unwrap() {
                    let wrong_depth = claim.depth.is_some() && claim.depth != depth;
                    group.measured += 1;
                    group.wrong += u64::from(claim.outcome != value.outcome || wrong_depth);
                }
                None
            }
        };
        if let Some(measure) = measure {
            let is_bobs = matches!(plot.show, Show::Depth) && value.outcome == Side::Bob.wins();
            group.measure(is_bobs.into(), measure);
        }
    }
    groups
}

fn assert_groups_are_plain(arena: &Arena, plot: &Plot, seed: u64) {
    let source = source(arena);
    let store =
        Counts::new(plot, &source, Purpose::Numbers, testing::solver(), &|_| ()).unwrap().store;
    let in_panel = |&key: &PanelKey| {
        store.groups(key).map(move |([row, col], group)| ([key.facet, row, col], group))
    };
    let found: Vec<_> = store.panels.keys().flat_map(in_panel).collect();
    assert!(
        found == Vec::from_iter(plain_groups(arena, plot)),
        "seed {seed}:\n{}",
        arena.game.text
    );
}

#[test]
fn groups_are_those_of_the_plain_solver() {
    for seed in 0..cases(240) {
        let (arena, plot) = random_plot(seed);
        assert_groups_are_plain(&arena, &plot, seed);
    }
}

#[test]
fn groups_add_up_when_a_thread_hands_them_over_more_than_once() {
    let arena = bundled_arena("nim", 150, 200);
    let parse = |text| Formula::parse("test", text, &arena.game.solved_scope()).unwrap();
    let rows = parse("xc % 100");
    let cols = parse("yc - 70");
    let selection = Selection::default();
    let plot = Plot {
        grouping: grouping(rows, cols),
        facet: None,
        show: Show::Grundy,
        selection,
        style: Style::default(),
    };
    assert_groups_are_plain(&arena, &plot, 0);
}

#[test]
fn groups_are_right_where_lanes_fall_into_long_stretches() {
    let arena = bundled_arena("eat-the-chip", 3, 70);
    let parse = |text| Formula::parse("test", text, &arena.game.solved_scope()).unwrap();
    let rule = || Rule::parse(&arena.game, "--rule", "Draw if ya != yb; Bob if xb > 1").unwrap();
    // Whichever chip the solver varies within a batch.
    for cols in ["yb - ya", "ya - yb"] {
        for show in [Show::Outcome, Show::Depth, Show::Errors(rule())] {
            let selection = Selection { turn: None, filter: Some(parse("(ya + yb) % 7 != 0")) };
            let rows = parse("xb - xa");
            let cols = parse(cols);
            let facet = Some(parse("yb / 50"));
            let plot = Plot {
                grouping: grouping(rows, cols),
                facet,
                show,
                selection,
                style: Style::default(),
            };
            assert_groups_are_plain(&arena, &plot, 0);
        }
    }
}

#[test]
fn packing_keeps_large_numbers() {
    let outcomes = [u64::MAX >> 2, 127, 128, 5];
    let ranges = [Some(Span { low: i64::MIN, high: i64::MAX }), Some(Span { low: -3, high: -1 })];
    let group = Group { outcomes, measured: 1 << 40, wrong: 1 << 35, doubted: 7, ranges };
    let mut bytes = Vec::new();
    group.pack(&mut bytes);
    assert_eq!(Group::unpack(&mut &bytes[..]), group);
}

fn bounds(text: &Text) -> Rect {
    let (x, y) = text.at;
    let length = text.em.width(&text.text);
    let height = text.em.0;
    match text.anchor {
        Anchor::Upwards => Rect::new((x - height / 2, y - length / 2), (height, length)),
        _ => Rect::new((x - text.lead(), y - height / 2), (length, height)),
    }
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

fn is_inside(inner: Rect, outer: Rect) -> bool {
    let end = |rect: Rect| (rect.x + rect.width, rect.y + rect.height);
    inner.x >= outer.x
        && inner.y >= outer.y
        && end(inner).0 <= end(outer).0
        && end(inner).1 <= end(outer).1
}

fn assert_tidy(scene: &Scene, seed: u64) {
    let page = Rect::new((0, 0), scene.size);
    let boxes = Vec::from_iter(scene.texts.iter().map(bounds));
    assert!(scene.mosaics.iter().all(|mosaic| is_inside(mosaic.area, page)), "seed {seed}");
    for (index, (text, &rect)) in scene.texts.iter().zip(&boxes).enumerate() {
        assert!(is_inside(rect, page), "seed {seed}: {text:?} is clipped");
        let other = boxes[..index].iter().position(|&other| overlap(rect, other));
        assert!(
            other.is_none(),
            "seed {seed}: {text:?} meets {:?}",
            other.map(|at| &scene.texts[at])
        );
        let crosses = |area| overlap(rect, area) && !is_inside(rect, area);
        assert!(
            !scene.mosaics.iter().any(|it| crosses(it.area)),
            "seed {seed}: {text:?} crosses a frame"
        );
    }
}

#[test]
fn no_label_is_clipped_or_overlaps() {
    let mut sized = 0;
    for seed in 0..cases(160) {
        let (arena, plot) = random_plot(seed);
        let mut rng = Rng::with_seed(!seed);
        let source = source(&arena);
        let counts =
            Counts::new(&plot, &source, Purpose::Drawing, testing::solver(), &|_| ()).unwrap();
        let chart = Chart::new(&plot, &source, &counts).unwrap();
        assert_tidy(&page::lay_out(&chart, None).unwrap(), seed);
        let size = (rng.i32(100..1200), rng.i32(100..1200));
        if let Ok(scene) = page::lay_out(&chart, format!("{}x{}", size.0, size.1).parse().ok()) {
            assert_eq!(scene.size, size);
            assert_tidy(&scene, seed);
            sized += 1;
        }
        Terminal::Screen { columns: rng.u16(..200), coloured: rng.bool() }.draw(&chart).unwrap();
    }
    assert!(sized > cases(160) / 2);
}

#[test]
fn every_layer_of_a_tile_shows_however_rare() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..cases(20_000) {
        let layer = |number| Layer {
            part: Part::Number(number),
            colour: Colour::BLACK,
            weight: 10f64.powi(rng.i32(0..10)),
        };
        let layers: Vec<Layer> = (0..7).map(layer).collect();
        let layers = &layers[..rng.usize(1..=7)];
        let mut sides = [least_tile(layers.len()) + rng.i32(0..6).pow(3), rng.i32(1..200)];
        rng.shuffle(&mut sides);
        let tile = Rect::new((0, 0), sides.into());
        let rects: Vec<Rect> = nest(tile, layers).map(|(rect, _)| rect).collect();
        assert_eq!(rects[0], tile);
        assert!(rects.iter().all(|rect| rect.width > 0 && rect.height > 0), "{rects:?}");
        assert!(rects.windows(2).all(|it| is_inside(it[1], it[0]) && it[0] != it[1]), "{rects:?}");
    }
}

#[test]
fn colours_that_share_a_picture_differ_in_grey() {
    let lightness = |Colour(rgb)| {
        let [red, green, blue] = rgb.map(|part| (f64::from(part) / 255.0).powf(2.2));
        (116.0 * (0.2126 * red + 0.7152 * green + 0.0722 * blue).cbrt() - 16.0).max(0.0)
    };
    let everything = Group { outcomes: [1, 1, 1, 0], measured: 2, wrong: 1, ..Group::default() };
    for game in ["nim", "eat-the-chip"].map(testing::bundled) {
        for show in [Show::Outcome, Show::Errors(Rule::parse(&game, "--rule", "Draw").unwrap())] {
            let plot = Plot {
                grouping: grouping(Formula::constant(0), Formula::constant(0)),
                facet: None,
                show,
                selection: Selection { turn: Some(Side::Alice), filter: None },
                style: Style::default(),
            };
            let palette = Palette::new(&plot, &game, &GroupStore::default());
            let others = [LegendKey::Blank, LegendKey::Wall].map(|key| palette.colour(key));
            let colours = palette.layers(&everything).into_iter().map(|layer| layer.colour);
            let mut greys: Vec<f64> = colours.chain(others).map(lightness).collect();
            greys.sort_by(f64::total_cmp);
            assert_eq!(greys.len(), 5);
            assert!(greys.windows(2).all(|pair| pair[1] - pair[0] >= 9.0), "{greys:?}");
        }
    }
}
