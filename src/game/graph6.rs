//! Graphs in the graph6 format of nauty: the number of vertices and then the upper triangle of the
//! adjacency matrix, column by column, at six bits to a printable character.

use crate::formula::Datum;

const HEADER: &str = ">>graph6<<";
const FIRST_CHARACTER: u8 = 63;
const BITS: usize = 6;
/// As the first digit, it says that three more give the number of vertices.
const LONG: u8 = 63;

/// A graph as it is written, which takes far less memory than its lists.
pub struct Graph {
    vertices: usize,
    /// The digits of the triangle.
    matrix: Vec<u8>,
}

impl Graph {
    /// One line's graph, or what is wrong with it.
    pub fn read(line: &str) -> Result<Graph, String> {
        let line = line.strip_prefix(HEADER).unwrap_or(line);
        if line.starts_with([':', ';', '&']) || line.starts_with(">>") {
            return Err(
                "this is sparse6 or digraph6; convert it with nauty's `copyg -g`".to_owned()
            );
        }
        let digit = |byte: u8| byte.checked_sub(FIRST_CHARACTER).filter(|&digit| digit < 1 << BITS);
        let digits: Option<Vec<u8>> = line.bytes().map(digit).collect();
        let digits = digits.ok_or("this is not graph6, whose characters go from `?` to `~`")?;
        let (vertices, matrix) = match digits[..] {
            [LONG, a, b, c, ref matrix @ ..] if a != LONG => {
                ([a, b, c].into_iter().fold(0, |all, it| all << BITS | usize::from(it)), matrix)
            }
            [LONG, ..] | [] => return Err("this graph's size is cut short or too large".to_owned()),
            [vertices, ref matrix @ ..] => (vertices.into(), matrix),
        };
        let needed = (vertices * vertices.saturating_sub(1) / 2).div_ceil(BITS);
        if matrix.len() != needed {
            return Err(format!(
                "a graph of {vertices} vertices has {needed} characters after its size, and this has {}; check that the line is whole",
                matrix.len()
            ));
        }
        Ok(Graph { vertices, matrix: matrix.to_vec() })
    }

    /// The lists and the numbers in [`Graph::neighbours`].
    pub fn items(&self) -> usize {
        let edges: usize = self.matrix.iter().map(|digit| digit.count_ones() as usize).sum();
        self.vertices + 2 * edges
    }

    /// A list for each vertex.
    pub fn neighbours(&self) -> Datum {
        let mut neighbours = vec![Vec::new(); self.vertices];
        let pairs =
            (0..self.vertices).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let bits =
            self.matrix.iter().flat_map(|digit| (0..BITS).rev().map(move |bit| digit >> bit & 1));
        for ((earlier, later), _) in pairs.zip(bits).filter(|&(_, bit)| bit == 1) {
            neighbours[earlier].push(later as i64);
            neighbours[later].push(earlier as i64);
        }
        Datum::Items(neighbours.into_iter().map(Datum::of_numbers).collect())
    }
}
