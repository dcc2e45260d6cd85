//! The numbers behind a picture.

use crate::error::Result;
use crate::game::{Game, Setting};
use crate::output::Output;
use crate::plot::groups::joins::in_order;
use crate::plot::groups::store::GroupStore;
use crate::plot::spec::{Plot, Show};
use crate::position::Amount;

/// The bytes that are written at a time.
const BLOCK: usize = 1 << 16;

pub fn write(
    plot: &Plot,
    game: &Game,
    store: &GroupStore,
    settings: &[Setting],
    output: &mut Output,
) -> Result<()> {
    let has_unknown = !game.variables.is_empty() || store.total.unknown() > 0;
    let outcomes = &["alice", "bob", "draw", "unknown"][..3 + usize::from(has_unknown)];
    let shown: &[&str] = match plot.show {
        Show::Outcome => &[],
        Show::Errors(_) => &["checked", "wrong"],
        _ => &["min", "max"],
    };
    let mut names = settings.first().map_or(&game.common, |setting| &setting.common).names(game);
    names.extend(plot.facet.as_ref().map(|_| "facet".to_owned()));
    names.extend([&["row", "col"], outcomes, shown].concat().into_iter().map(String::from));
    let mut text = names.join(",") + "\n";
    let mut digits = itoa::Buffer::new();
    for (index, setting) in in_order(settings) {
        for (&key, _) in store.panels_of(index) {
            let facet = plot.facet.as_ref().map(|_| key.facet);
            let prefix: String =
                setting.numbers().chain(facet).map(|it| format!("{it},")).collect();
            for (place, group) in store.groups(key) {
                text.push_str(&prefix);
                let last = match (&plot.show, group.range()) {
                    (Show::Errors(_), _) => {
                        [group.measured, group.wrong].map(|count| Amount::Known(count as i64))
                    }
                    _ if group.doubted > 0 => [Amount::InDoubt; 2],
                    (_, Some(range)) => [range.low, range.high].map(Amount::Known),
                    (_, None) => [Amount::None; 2],
                };
                let counts = group.outcomes[..outcomes.len()].iter().map(|&count| count as i64);
                let numbers = place.into_iter().chain(counts).map(Amount::Known);
                for field in numbers.chain(last.into_iter().take(shown.len())) {
                    text.push_str(match field {
                        Amount::Known(number) => digits.format(number),
                        Amount::InDoubt => "?",
                        Amount::None => "",
                    });
                    text.push(',');
                }
                text.pop();
                text.push('\n');
                if text.len() >= BLOCK {
                    output.write(text.as_bytes())?;
                    text.clear();
                }
            }
        }
    }
    output.write(text.as_bytes())
}
