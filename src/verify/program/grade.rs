//! Runs a program on test files, as a judge would.

use super::ask::{Program, Reply};
use super::retry::Retrier;
use crate::contest::{SolvedCase, TestFile};
use crate::error::Result;

impl Program {
    /// The index of the first file that it fails, with words that complete "the program ...".
    pub fn first_failed(&self, files: &[TestFile]) -> Result<Option<(usize, String)>> {
        let mut retrier = Retrier::new(self);
        for (index, TestFile { questions, .. }) in files.iter().enumerate() {
            let fault = match retrier.confirm(questions, self.ask(questions, self.timeout)?, &[])? {
                Reply::Failed(failure) => Some(failure.cause),
                Reply::Answers(answers) => {
                    let mut cases = (1..).zip(questions.iter().zip(&answers));
                    let wrong = cases.find(|(_, (question, answer))| question.actual != **answer);
                    wrong.map(|(number, (SolvedCase { actual, .. }, answer))| {
                        let [given, right] = [answer, actual].map(|it| self.problem.printed(it));
                        format!("answered {given} for {right} in case {number}")
                    })
                }
            };
            if let Some(fault) = fault {
                return Ok(Some((index, fault)));
            }
        }
        retrier.finish().map(|_| None)
    }
}
