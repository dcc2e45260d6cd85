//! The heatmap: its picture, what a tile holds, and positions to open.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::command::{CommandLine, ShellLine};
use super::job::{Answered, Culprit, PageJob};
use super::play::Valuer;
use super::spot::Spot;
use super::view::View;
use crate::error::{Error, Result};
use crate::formula::{Formula, Var};
use crate::game::Arena;
use crate::plot::{Atlas, Colour, Contents, Pointer, Screen, Sheet, Viewport};
use crate::position::{Evaluation, Position};
use crate::solve::Settings;
use crate::table::Source;

const MOST_EXAMPLES: usize = 12;

#[derive(Deserialize)]
pub struct MapRequest {
    view: View,
    pub region: Viewport,
    /// The position that is open.
    spot: Option<Spot>,
    /// Whether to keep to the positions that differ from it only in what the axes use.
    #[serde(default)]
    hold: bool,
}

#[derive(Deserialize)]
pub struct DrawRequest {
    #[serde(flatten)]
    request: MapRequest,
    screen: Screen,
    /// The page's colour for where there is no position.
    blank: String,
    /// Whether to move the region to the position.
    #[serde(default)]
    follow: bool,
}

#[derive(Serialize)]
pub struct Drawing {
    #[serde(flatten)]
    sheet: Sheet,
    picture: String,
    /// The formulas of the axes, which may be defaults.
    formulas: [String; 2],
    command: CommandLine,
}

#[derive(Serialize)]
pub struct CellPositions {
    examples: Vec<ShownExample>,
    /// The kinds of position that are left out.
    more: usize,
}

#[derive(Serialize)]
struct ShownExample {
    spot: Spot,
    words: String,
    colour: Colour,
    count: u64,
}

/// A request's plot, counted.
pub struct Plotted {
    /// As `plot` would take it.
    view: View,
    pub settings: Settings,
    atlas: Arc<Atlas>,
}

impl MapRequest {
    pub fn plotted(&self, job: &PageJob) -> Answered<Plotted> {
        let settings = job.settings(&self.view.subject)?;
        let mut view = self.view.for_plot(&settings.game);
        if view.show == "errors" {
            view.rule(&settings.game).map_err(|error| Culprit::Rule.blame(error))?;
        }
        if let Some((arena, parts)) = self.open_position(&settings).filter(|_| self.hold)
            && let [position] = &parts[..]
        {
            let grouping = view.grouping(&Source::Solve(settings.clone()))?;
            let axes =
                [grouping.rows, grouping.cols].into_iter().chain(view.facet(&settings.game)?);
            view.turn = position.turn.name().to_ascii_lowercase();
            view = view.narrowed(held(&arena, position, axes));
        }
        let atlas = job.atlas(&view, &settings)?;
        Ok(Plotted { view, settings, atlas })
    }

    fn open_position(&self, settings: &Settings) -> Option<(Arc<Arena>, Vec<Position>)> {
        self.spot.as_ref()?.read(settings).ok()
    }

    /// Where the parts of the open position lie in the plot.
    fn pointers(&self, job: &PageJob, plotted: &Plotted) -> Answered<Vec<Pointer>> {
        let Plotted { view, settings, atlas } = plotted;
        let (Some(spot), Some((arena, parts))) = (&self.spot, self.open_position(settings)) else {
            return Ok(Vec::new());
        };
        let grundy = atlas.places_by(Var::Grundy);
        let needs_value =
            [Var::Outcome, Var::Depth, Var::Score].into_iter().any(|it| atlas.places_by(it));
        let source = (grundy || needs_value)
            .then(|| job.source(&view.subject, settings.clone(), grundy))
            .transpose()?;
        let valuer = source.as_ref().map(|it| Valuer::new(it, spot.setting, &arena, grundy));
        let mut pointers = Vec::new();
        for part in &parts {
            let value = match &valuer {
                Some(valuer) => valuer.evaluate(std::slice::from_ref(part))?,
                // Any will do, as its place does not depend on it.
                None => Evaluation::of_score(0),
            };
            pointers.extend(atlas.locate(spot.setting, &arena, part, &value));
        }
        Ok(pointers)
    }
}

impl Plotted {
    /// The view of the region alone.
    pub fn zoomed(&self, region: Viewport) -> Result<View> {
        Ok(self.view.clone().narrowed(self.atlas.condition(region)?))
    }
}

/// A formula that fixes each of the position's numbers that the axes do not use.
fn held(arena: &Arena, position: &Position, axes: impl Iterator<Item = Formula>) -> Option<String> {
    let axes = Vec::from_iter(axes.map(|formula| arena.specialised(&formula, None)));
    let is_free = |&((slot, item), _): &((usize, usize), _)| {
        !axes.iter().any(|it| it.uses(Var::Slot(slot)) || it.uses(Var::Item(slot, item)))
    };
    let equation = |((slot, item), value): ((usize, usize), &i64)| {
        format!("{} == {value}", arena.game.schema.slots()[slot].item_name(item))
    };
    let columns = arena.columns.items().into_iter().zip(position.values());
    let equations = Vec::from_iter(columns.filter(is_free).map(equation));
    (!equations.is_empty()).then(|| equations.join(" and "))
}

pub fn draw(job: &PageJob, asked: &DrawRequest) -> Answered<Drawing> {
    let DrawRequest { request, screen, blank, follow } = asked;
    let plotted = request.plotted(job)?;
    let atlas = &plotted.atlas;
    let pointers = request.pointers(job, &plotted)?;
    let region = match pointers.first() {
        Some(&pointer) if *follow => request.region.reaching(pointer),
        _ => request.region,
    };
    job.solver.deadline.check()?;
    let sheet = atlas.draw(region, *screen, blank.parse().map_err(Error::new)?, pointers)?;
    let zoomed = plotted.zoomed(sheet.region)?;
    let command = ShellLine::new(&job.workbench.library, "plot", &zoomed)?;
    Ok(Drawing {
        picture: BASE64_STANDARD.encode(&sheet.png),
        sheet,
        formulas: atlas.plot.grouping.typed(),
        command: command.with_settings().with_figure().out("png").line(),
    })
}

pub fn contents(job: &PageJob, request: &MapRequest) -> Answered<Contents> {
    Ok(request.plotted(job)?.atlas.contents(request.region)?)
}

pub fn examples(job: &PageJob, request: &MapRequest) -> Answered<CellPositions> {
    let Plotted { view, settings, atlas } = request.plotted(job)?;
    let source = job.source(&view.subject, settings.clone(), atlas.plot.needs_grundy())?;
    let mut found = atlas.examples(&source, request.region)?;
    let more = found.len().saturating_sub(MOST_EXAMPLES);
    // The least and the greatest numbers tell the most.
    let first_left_out = found.len().min(MOST_EXAMPLES / 2);
    found.drain(first_left_out..first_left_out + more);
    let mut examples = Vec::new();
    for example in found {
        let arena = settings.arena(&settings.settings[example.setting_index])?;
        let spot = Spot::new(example.setting_index, &arena, &[example.position]);
        examples.push(ShownExample {
            spot,
            words: example.words,
            colour: example.colour,
            count: example.count,
        });
    }
    Ok(CellPositions { examples, more })
}
