//! Refuses cases that no program could pass.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::{Answer, Problem, SolvedCase};
use crate::error::{Result, bail, excerpt};

/// Two independent hashes of a case's input, which are shorter than it and as good as unique.
type Digest = [u64; 2];

pub struct Fairness<'p> {
    problem: &'p Problem,
    /// The answer that each input has had.
    answers: HashMap<Digest, Answer>,
    hashers: [RandomState; 2],
}

impl<'p> Fairness<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        Self { problem, answers: HashMap::new(), hashers: Default::default() }
    }

    /// Fails if the answer has no word, or if the same input has had another answer.
    pub fn admit(&mut self, question: &SolvedCase) -> Result<()> {
        let SolvedCase { case, actual, outcome, .. } = question;
        let problem = self.problem;
        let game = &problem.game;
        if problem.answers_in_words() && problem.word(*outcome).is_none() {
            bail!(
                "{} is a draw, and --words has no answer for one, so no program could pass; add a third, as in First,Second,Tie, or leave draws out with --where 'outcome != Draw'",
                case.at()
            );
        }
        // The usual line then gives the whole position.
        let contest = &problem.contest;
        if contest.line.is_none() && contest.header.is_empty() && game.is_all_numbers() {
            return Ok(());
        }
        let mut input = problem.header(case)?;
        problem.write_case(case, &mut input)?;
        let input = Vec::from_iter(input.split_whitespace()).join(" ");
        let digest = self.hashers.each_ref().map(|hasher| hasher.hash_one(&input));
        let earlier = self.answers.entry(digest).or_insert_with(|| actual.clone());
        if !problem.prints_alike(earlier, actual) {
            bail!(
                "the input `{}` stands for positions with different answers, so no program could pass: {actual} at {}, and {earlier} at an earlier one; add what tells them apart to `line` (of {}), pin it with a limit, or check fewer boards",
                excerpt(&input),
                case.at(),
                game.line_names().join(" ")
            );
        }
        Ok(())
    }

    /// With room for the map to double.
    pub fn bytes(&self) -> u128 {
        const WHILE_DOUBLING: usize = 3;
        (WHILE_DOUBLING * self.answers.capacity() * size_of::<(Digest, Answer)>()) as u128
    }
}
