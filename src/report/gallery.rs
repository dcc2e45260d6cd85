//! The index of all reports.

use super::markdown::{document, link, text};
use super::page::{NAME, Page};

/// Each game's first picture, and how its rule stands.
pub fn gallery(pages: &[Page]) -> String {
    let mut parts = vec![
        "# Gallery".to_owned(),
        "Each game's page has all its pictures, the command for each, and the verdict on its rule. \
         `chiplab report --all` writes them from the `[[figure]]` tables of the game files."
            .to_owned(),
    ];
    for page in pages {
        let in_folder = |name: &str| format!("{}/{name}", page.game.name);
        parts.push(format!("## {}", link(&page.game.title, &in_folder(NAME))));
        // A proof says more than a check, and an attempt at one says less.
        let proof = page.proof.as_ref().filter(|(verdict, _)| !verdict.starts_with("Undecided"));
        parts.extend(proof.or(page.check.as_ref()).map(|(verdict, _)| text(verdict)));
        let first = page.figures.first();
        parts.extend(
            first.map(|it| format!("!{}", link(&it.description, &in_folder(&it.file_name)))),
        );
    }
    document(parts)
}
