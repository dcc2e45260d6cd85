//! Lists and files of values, as `--set` takes them.

use std::path::Path;

use super::graph6::Graph;
use crate::error::{Mistake, Result, bail};
use crate::formula::Datum;
use crate::position::MAX_SETTINGS;
use crate::text::{grouped, read_file_without_comments};

/// The most bytes in a file of values.
const MAX_FILE_BYTES: usize = 16 << 20;
/// The most vertices and ends of edges in a file of graphs, in which a bit may stand for two numbers.
const MAX_GRAPH_ITEMS: usize = 20_000_000;
/// The most that lists lie within each other.
pub const MAX_NESTING: usize = 32;

pub fn too_deep() -> String {
    format!("lists are nested past the limit of {MAX_NESTING}; flatten them")
}

/// Reads a number or a list in JSON.
pub fn read_json(text: &str) -> Result<Datum, Mistake> {
    let value = serde_json::from_str(text).map_err(|error| json_mistake(text, &error))?;
    datum(&value, 0).map_err(|problem| Mistake::new(0..text.len(), problem))
}

/// Reads JSON, with one value or several, or graph6 lines from a `.g6` file.
pub fn read_file(path: &Path) -> Result<Vec<Datum>> {
    let text = read_file_without_comments(path, "file of values", MAX_FILE_BYTES)?;
    let is_graph6 = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("g6"));
    let values = if is_graph6 { read_graphs(&text) } else { read_json_values(&text) };
    let values = values.map_err(|mistake| mistake.shown_in(&path.display().to_string(), &text))?;
    if values.is_empty() {
        bail!("{} has no value; write one on each line, as in [1, 3, 4]", path.display());
    }
    Ok(values)
}

pub(crate) fn read_graphs(text: &str) -> Result<Vec<Datum>, Mistake> {
    let mut graphs = Vec::new();
    let mut items = 0;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let mistake = |problem| Mistake::new(start..start + line.len(), problem);
        if !line.trim().is_empty() {
            let graph = Graph::read(line.trim()).map_err(mistake)?;
            items += graph.items();
            if items > MAX_GRAPH_ITEMS {
                let most = grouped(MAX_GRAPH_ITEMS as u64);
                return Err(mistake(format!(
                    "by this line the graphs pass the limit of {most} vertices and ends of edges; split the file, or use smaller graphs"
                )));
            }
            check_room(&graphs).map_err(mistake)?;
            graphs.push(graph);
        }
        start += line.len();
    }
    Ok(graphs.iter().map(Graph::neighbours).collect())
}

/// Each value is at least one setting of a sweep.
fn check_room<T>(values: &[T]) -> Result<(), String> {
    if values.len() == MAX_SETTINGS {
        let most = grouped(MAX_SETTINGS as u64);
        return Err(format!("this is past the limit of {most} values for a sweep; split the file"));
    }
    Ok(())
}

pub(crate) fn read_json_values(text: &str) -> Result<Vec<Datum>, Mistake> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<serde_json::Value>();
    let mut values = Vec::new();
    while let Some(value) = stream.next() {
        let value = value.map_err(|error| json_mistake(text, &error))?;
        let end = stream.byte_offset();
        let mistake = |problem| Mistake::new(end - 1..end, problem);
        let rest_of_line = text[end..].split('\n').next().unwrap_or_default();
        if !rest_of_line.trim().is_empty() {
            return Err(mistake("a line holds one value; write a list as in [1, 3, 4]".to_owned()));
        }
        check_room(&values).map_err(mistake)?;
        values.push(datum(&value, 0).map_err(mistake)?);
    }
    Ok(values)
}

fn json_mistake(text: &str, error: &serde_json::Error) -> Mistake {
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message =
        format!("this is not JSON ({error}); write a list as in [1, 3, 4] or [[1], [0, 2]]");
    Mistake::new(at..at + 1, message)
}

fn datum(value: &serde_json::Value, nesting: usize) -> Result<Datum, String> {
    match value {
        serde_json::Value::Array(_) if nesting == MAX_NESTING => Err(too_deep()),
        serde_json::Value::Array(items) => items
            .iter()
            .map(|it| datum(it, nesting + 1))
            .collect::<Result<_, _>>()
            .map(Datum::Items),
        _ => value.as_i64().map(Datum::Number).ok_or_else(|| {
            "a value holds only lists and whole numbers of at most 64 bits, without quotes"
                .to_owned()
        }),
    }
}
