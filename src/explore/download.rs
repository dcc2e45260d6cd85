//! The table and the picture, as `tabulate` and `plot` write them.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::command::ShellLine;
use super::job::{Answered, Notice, PageJob, Sender};
use super::map::MapRequest;
use crate::output::Output;
use crate::plot::{Encoding, Format};
use crate::table::{Source, Tabulation};
use crate::text::bytes;

/// A browser holds a download in memory.
const MAX_BYTES: usize = 256 << 20;
const BYTES_IN_LINE: usize = 1 << 18;

#[derive(Deserialize)]
pub struct DownloadRequest {
    #[serde(flatten)]
    map: MapRequest,
    ending: DownloadKind,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum DownloadKind {
    Csv,
    Png,
    Svg,
    Pdf,
}

#[derive(Serialize)]
pub struct Sent {}

struct Download {
    sender: Sender,
    written: usize,
    /// The command that has no such limit.
    command: String,
}

impl Write for Download {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        let part = &data[..data.len().min(BYTES_IN_LINE)];
        self.written += part.len();
        if self.written > MAX_BYTES {
            let limit = bytes(MAX_BYTES as u128);
            return Err(io::Error::other(format!("it is over {limit}; run {}", self.command)));
        }
        let is_read = self.sender.send(&Notice::Bytes(BASE64_STANDARD.encode(part)));
        if is_read { Ok(part.len()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn send(job: &PageJob, DownloadRequest { map, ending }: &DownloadRequest) -> Answered<Sent> {
    let plotted = map.plotted(job)?;
    let view = plotted.zoomed(map.region)?;
    let settings = plotted.settings;
    let output = |command: ShellLine| {
        let download =
            Download { sender: job.sender.clone(), written: 0, command: command.line().text };
        Output::through(download, "the download".to_owned())
    };
    let command = |subcommand| {
        ShellLine::new(&job.workbench.library, subcommand, &view).map(ShellLine::with_settings)
    };
    let (encoding, ending) = match ending {
        DownloadKind::Png => (Encoding::Png, "png"),
        DownloadKind::Svg => (Encoding::Svg, "svg"),
        DownloadKind::Pdf => (Encoding::Pdf, "pdf"),
        DownloadKind::Csv => {
            let grundy = view.show == "grundy";
            let selection = view.selection(&settings.game)?;
            let table = Tabulation { selection, depth: true, grundy, ..Tabulation::default() };
            let command =
                command("tabulate")?.option("turn", &view.turn).option("where", &view.filter);
            let command = if grundy { command.flag("grundy") } else { command };
            table.write(&settings, output(command.out("csv")), &job.progress("Writing"))?;
            return Ok(Sent {});
        }
    };
    let plot = view.plot(&Source::Solve(settings.clone()))?;
    let solver = settings.solver;
    let source = job.source(&view.subject, settings, plot.needs_grundy())?;
    let counted =
        plot.count(&source, Format::Picture(encoding, None), solver, &job.progress("Drawing"))?;
    counted.write(output(command("plot")?.with_figure().out(ending)))?;
    Ok(Sent {})
}
