//! The steps of a report: tabulate, draw, check, prove and publish.

use std::time::{Duration, Instant};

use super::draft::DraftFile;
use super::folder::GameFolder;
use super::page::{self, Cited, Illustration, Page};
use super::proof::{self, ProofFile, ProofVerdict};
use super::{Observer, table};
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::plot::{Encoding, Format, Pixels, Plot};
use crate::prove::{Conjecture, Procedures, Prover};
use crate::rule::Rule;
use crate::solve::{Settings, Solver};
use crate::table::{Selection, Source};
use crate::verify::{Check, Claimant, Verdict};

/// What a report is to hold. Each `command` repeats that step in a shell.
pub struct ReportPlan {
    pub settings: Settings,
    pub table_command: String,
    pub figures: Vec<FigurePlan>,
    pub rule: Option<RulePlan>,
    pub solver: Solver,
}

pub struct FigurePlan {
    pub file_name: String,
    pub plot: Plot,
    pub source: Source,
    pub size: Option<Pixels>,
    /// What to see in it.
    pub caption: Option<String>,
    pub command: String,
}

pub struct RulePlan {
    pub rule: Rule,
    /// The settings to check it on.
    pub source: Source,
    pub command: String,
    /// `None` for a map, of which a proof for all sizes cannot speak.
    pub proof: Option<ProofPlan>,
}

pub struct ProofPlan {
    pub assignments: Vec<Vec<i64>>,
    pub own_rule: Option<Rule>,
    pub time: ProofTime,
    pub command: String,
}

#[derive(Clone, Copy)]
pub enum ProofTime {
    /// From when the proof begins.
    Lasting(Duration),
    Until(Deadline),
}

impl ProofTime {
    fn left(self) -> Duration {
        match self {
            ProofTime::Lasting(duration) => duration,
            ProofTime::Until(deadline) => deadline.remaining(),
        }
    }
}

/// A published report.
pub struct Published {
    pub page: Page,
    /// Why the page lacks a verdict, or cites an old one.
    pub remark: Option<&'static str>,
}

const NO_RULE: &str = "There is no rule to judge; give one with --rule, or try --discover.";
const OLD_GOT_FURTHER: &str =
    "That is from an earlier run: the prover did not get as far this time.";

impl ReportPlan {
    pub fn run(&self, folder: &GameFolder, observer: &dyn Observer) -> Result<Published> {
        let mut run = Reporter { plan: self, folder, observer, drafts: Vec::new(), remark: None };
        let mut page = Page {
            game: self.settings.game.clone(),
            table_name: run.tabulate()?,
            table_command: self.table_command.clone(),
            figures: self.figures.iter().map(|figure| run.draw(figure)).collect::<Result<_>>()?,
            rule: None,
            check: None,
            proof: None,
        };
        let mut stale = vec![folder.file(page::CHECK), folder.file(page::PROOF)];
        match &self.rule {
            None => run.remark = Some(NO_RULE),
            Some(plan) => {
                page.rule = Some(plan.rule.text.clone());
                page.check = Some(run.check(plan)?);
                if let Some(proof) = &plan.proof {
                    let conjecture = Conjecture {
                        game: &self.settings.game,
                        assignments: &proof.assignments,
                        common: &self.settings.settings[0].common,
                        open: &[],
                        rule: &plan.rule,
                        filter: None,
                        own_rule: proof.own_rule.as_ref(),
                    };
                    stale.retain(|entry| proof::text_about(&conjecture, &entry.path).is_none());
                    page.proof = Some(run.prove(&conjecture, proof)?);
                }
            }
        }
        stale.retain(|entry| run.drafts.iter().all(|draft| draft.path() != entry.path));
        folder.publish(&run.drafts, &stale, &page, observer)?;
        let is_settled = page.proof.is_none() && page.refutes();
        Ok(Published { page, remark: run.remark.filter(|_| !is_settled) })
    }
}

struct Reporter<'a> {
    plan: &'a ReportPlan,
    folder: &'a GameFolder,
    observer: &'a dyn Observer,
    drafts: Vec<DraftFile>,
    remark: Option<&'static str>,
}

impl Reporter<'_> {
    /// Gives the file's name.
    fn tabulate(&mut self) -> Result<String> {
        let settings = &self.plan.settings;
        let name = table::file_name(settings);
        let (draft, output) = DraftFile::new(self.folder.table(&name))?;
        table::tabulation(settings).write(settings, output, &*self.observer.progress("solving"))?;
        self.drafts.push(draft);
        Ok(name)
    }

    fn draw(&mut self, figure: &FigurePlan) -> Result<Illustration> {
        let FigurePlan { file_name, plot, source, size, caption, command } = figure;
        let (draft, output) = DraftFile::new(self.folder.file(file_name))?;
        let progress = self.observer.progress("plotting");
        let drawn = plot
            .count(source, Format::Picture(Encoding::Png, *size), self.plan.solver, &*progress)
            .and_then(|counted| counted.write(output))
            .map_err(in_figure(file_name))?;
        self.drafts.push(draft);
        Ok(Illustration {
            file_name: file_name.clone(),
            description: drawn.description,
            caption: caption.clone(),
            command: command.clone(),
        })
    }

    fn check(&mut self, plan: &RulePlan) -> Result<Cited<Verdict>> {
        let claimant = Claimant::Rule(plan.rule.clone());
        let progress = self.observer.progress("checking");
        let check =
            Check { source: &plan.source, selection: &Selection::default(), progress: &*progress };
        let report = check.run(&claimant, None)?;
        let words = report.words(self.plan.solver);
        self.drafts.push(DraftFile::of_text(self.folder.file(page::CHECK), &words)?);
        Ok(Cited {
            verdict: report.findings.verdict(),
            headline: report.headline(),
            command: plan.command.clone(),
        })
    }

    fn prove(&mut self, conjecture: &Conjecture, plan: &ProofPlan) -> Result<Cited<ProofVerdict>> {
        let entry = self.folder.file(page::PROOF);
        let earlier =
            proof::text_about(conjecture, &entry.path).zip(self.folder.earlier_verdict()?);
        let earlier = earlier.map(|(text, verdict)| ProofFile { text, verdict });
        let solver = self.plan.solver;
        let deadline = Instant::now() + plan.time.left();
        let result = Prover::new(Procedures::find(), solver, deadline).prove(conjecture)?;
        let fresh = ProofFile::new(conjecture, &result);
        let file = match earlier {
            Some(earlier) if !fresh.is_decided() && earlier.is_decided() => {
                self.remark = Some(OLD_GOT_FURTHER);
                earlier
            }
            _ => {
                self.drafts.push(DraftFile::of_text(entry, &fresh.text)?);
                fresh
            }
        };
        let command = plan.command.clone();
        Ok(Cited { verdict: file.verdict, headline: file.headline(), command })
    }
}

pub fn in_figure(file_name: &str) -> impl Fn(Error) -> Error {
    move |error| Error::new(format!("in the figure {file_name}: {error}"))
}
