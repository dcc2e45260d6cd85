//! What the name of a column means.

use crate::game::Game;

/// The places of `h` and `w` among a row's setting; the parameters follow.
pub const SIDES: usize = 2;
/// These stand for `outcome` in a header that lacks it.
const SYNONYMS: [&str; 2] = ["winner", "result"];
const VALUES: [ColumnRole; 4] =
    [ColumnRole::Outcome, ColumnRole::Depth, ColumnRole::Grundy, ColumnRole::Score];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ColumnRole {
    Setting(usize),
    Turn,
    /// A slot, and the place in it.
    Item(usize, usize),
    Outcome,
    Depth,
    Grundy,
    Score,
    Extra,
}

impl ColumnRole {
    pub fn is_value(self) -> bool {
        VALUES.contains(&self)
    }

    /// For a name that means the same in every game.
    pub fn of_common_name(name: &[u8]) -> Option<ColumnRole> {
        let mut roles = VALUES.into_iter().chain([ColumnRole::Turn]);
        roles.find(|role| name.eq_ignore_ascii_case(role.common_name().as_bytes()))
    }

    fn common_name(self) -> &'static str {
        match self {
            ColumnRole::Turn => "turn",
            ColumnRole::Outcome => "outcome",
            ColumnRole::Depth => "depth",
            ColumnRole::Grundy => "grundy",
            ColumnRole::Score => "score",
            _ => "",
        }
    }

    pub fn name(self, game: &Game) -> String {
        match self {
            ColumnRole::Setting(index @ ..SIDES) => ["h", "w"][index].to_owned(),
            ColumnRole::Setting(index) => game.params[index - SIDES].name.clone(),
            ColumnRole::Item(slot, item) if game.schema.slots()[slot].is_list => {
                format!("{}{item}", game.slot_name(slot))
            }
            ColumnRole::Item(slot, _) => game.slot_name(slot).to_owned(),
            _ => self.common_name().to_owned(),
        }
    }
}

/// Every role that the game has, with one item for each list.
pub fn all_of(game: &Game) -> impl Iterator<Item = ColumnRole> {
    let first = if game.has_board() { 0 } else { SIDES };
    let setting = (first..SIDES + game.params.len()).map(ColumnRole::Setting);
    let items = (0..game.schema.slots().len()).map(|slot| ColumnRole::Item(slot, 0));
    let depth = game.has_depth().then_some(ColumnRole::Depth);
    let last = if game.is_scoring() { ColumnRole::Score } else { ColumnRole::Grundy };
    setting.chain(items).chain([ColumnRole::Turn, ColumnRole::Outcome, last]).chain(depth)
}

/// A role for each field of a header. Letter case counts only where two names differ in no more.
pub fn of_header(game: &Game, fields: &[&[u8]]) -> Vec<ColumnRole> {
    let name_of = |field: &&[u8]| {
        if game.is_table_only {
            identifier(field)
        } else {
            String::from_utf8_lossy(without_hash(field)).into_owned()
        }
    };
    let names = Vec::from_iter(fields.iter().map(name_of));
    let known = Vec::from_iter(all_of(game).map(|role| (role, role.name(game))));
    let matching = |name: &str, same: fn(&str, &str) -> bool| {
        let whole = known.iter().filter(|(_, known)| same(known, name)).map(|&(role, _)| role);
        let lists = game.schema.slots().iter().enumerate().filter(|(_, slot)| slot.is_list);
        let items = lists.filter_map(|(index, slot)| {
            let (stem, digits) = name.split_at_checked(slot.name.len())?;
            let item = digits.parse().ok().filter(|item: &usize| item.to_string() == digits)?;
            same(stem, &slot.name).then_some(ColumnRole::Item(index, item))
        });
        Vec::from_iter(whole.chain(items))
    };
    let exact = Vec::from_iter(names.iter().map(|name| matching(name, str::eq).first().copied()));
    let loose = |name: &str| {
        let mut roles = matching(name, str::eq_ignore_ascii_case).into_iter();
        roles.find(|&role| !exact.contains(&Some(role)))
    };
    let roles = names.iter().zip(&exact).map(|(name, exact)| exact.or_else(|| loose(name)));
    let mut roles = Vec::from_iter(roles.map(|role| role.unwrap_or(ColumnRole::Extra)));
    let synonym =
        (0..names.len()).find(|&at| roles[at] == ColumnRole::Extra && is_synonym(&names[at]));
    if let Some(at) = synonym.filter(|_| !roles.contains(&ColumnRole::Outcome)) {
        roles[at] = ColumnRole::Outcome;
    }
    roles
}

pub fn is_synonym(name: &str) -> bool {
    SYNONYMS.iter().any(|synonym| name.eq_ignore_ascii_case(synonym))
}

/// NumPy writes its header as a comment.
fn without_hash(field: &[u8]) -> &[u8] {
    field.strip_prefix(b"#").unwrap_or(field).trim_ascii()
}

/// A column's name as a formula can use it: `heap size` becomes `heap_size`.
pub fn identifier(field: &[u8]) -> String {
    let text = String::from_utf8_lossy(without_hash(field));
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
}
