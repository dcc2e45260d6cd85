//! `chiplab plot`

pub(super) mod figure;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::console;
use super::machine::Machine;
use super::options::{Fallback, SourceOptions};
use super::outputs;
use super::status::Status;
use crate::error::{Result, bail};
use crate::game::catalogue::Loaded;
use crate::plot::{Drawn, Encoding, Format, Terminal};
use crate::text::counted;
use figure::FigureOptions;

/// Draw a heatmap of outcomes, depths, Grundy values, scores or a rule's errors
#[derive(clap::Args)]
#[command(after_help = "Examples:
  chiplab plot --board 12 --out offsets.png
  chiplab plot euclid --upto 60 --origin bottom --curve 'a = phi * b' --out euclid.pdf")]
pub struct Options {
    #[command(flatten)]
    source: SourceOptions,
    #[command(flatten)]
    figure: FigureOptions,
    /// Write a .png, a .svg, a .pdf, or the .csv behind them [default: text on standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format, where --out does not tell it
    #[arg(long, value_enum)]
    format: Option<Extension>,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Extension {
    Png,
    Svg,
    Pdf,
    Csv,
    Text,
}

pub fn run(options: &Options, machine: &Machine) -> Result<Status> {
    let loaded = options.source.load()?;
    let drawn = options.draw(&loaded, machine)?;
    drawn.coverage.notes.iter().for_each(console::say);
    drawn.coverage.remarks(&loaded.game).into_iter().for_each(console::say);
    if let Some(character) = drawn.missing_glyph {
        console::say(format_args!(
            "The built-in font has no {character:?}, which is drawn as a box; write .svg, which uses the viewer's fonts."
        ));
    }
    if drawn.unplaced > 0 {
        console::say(format_args!(
            "The plot leaves out {} whose place in it is in doubt; a larger --horizon may settle them.",
            counted(drawn.unplaced, "position")
        ));
    } else if drawn.positions == 0 {
        console::say(
            "The plot is empty: there is no such position. Check the size, --turn and --where.",
        );
    }
    Ok(Status::Done)
}

impl Options {
    fn draw(&self, loaded: &Loaded, machine: &Machine) -> Result<Drawn> {
        let out = outputs::file(self.out.as_deref());
        let solver = machine.solver();
        let source = self.source.source(&loaded.game, Fallback::GameSize, solver)?;
        let plot = self.figure.plot(loaded, &source)?;
        let format = self.format(out)?;
        let [table, map] = self.source.inputs();
        let output =
            outputs::open(out, loaded, &[table, map, self.figure.rule.as_deref().map(Path::new)])?;

        let bar = machine.bar("plotting");
        let counted = plot.count(&source, format, solver, &|share| bar.advance(share))?;
        drop(bar);
        counted.write(output)
    }

    fn format(&self, out: Option<&Path>) -> Result<Format> {
        let of_name = |out: &Path| Extension::from_str(out.extension()?.to_str()?, true).ok();
        let ending = match (self.format, out) {
            (Some(ending), _) => ending,
            (None, None) => Extension::Text,
            (None, Some(out)) => match of_name(out) {
                Some(ending) => ending,
                None => bail!(
                    "cannot tell the format of {}; end it in .png, .svg, .pdf or .csv, or give --format",
                    out.display()
                ),
            },
        };
        let to_terminal = out.is_none() && std::io::stdout().is_terminal();
        Ok(match ending {
            Extension::Png | Extension::Pdf if to_terminal => {
                bail!("a PNG or a PDF is not for a terminal; name a file with --out")
            }
            Extension::Png => Format::Picture(Encoding::Png, self.figure.size),
            Extension::Svg => Format::Picture(Encoding::Svg, self.figure.size),
            Extension::Pdf => Format::Picture(Encoding::Pdf, self.figure.size),
            Extension::Csv => Format::Csv,
            Extension::Text if to_terminal => Format::Text(this_terminal()),
            Extension::Text => Format::Text(Terminal::File),
        })
    }
}

fn this_terminal() -> Terminal {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    Terminal::Screen {
        columns: terminal_size::terminal_size().map_or(80, |(width, _)| width.0),
        coloured: variable("NO_COLOR").is_empty() && variable("TERM") != "dumb",
    }
}
