//! Runs the commands that the docs and `--help` show.
//!
//! In a `console` block, a line after `$ ` is a command and the lines below are its output, in
//! which `...` stands for any text. A block marked `file=NAME` is written to that file.

use std::path::PathBuf;

use crate::support::{Folder, chiplab, names_in, repo};

fn matches(pattern: &str, text: &str) -> bool {
    let mut parts = Vec::from_iter(pattern.split("...").map(str::trim)).into_iter();
    let Some(mut rest) = text.trim().strip_prefix(parts.next().unwrap()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    for part in parts {
        let Some((_, after)) = rest.split_once(part) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

fn scratch() -> Folder {
    let folder = Folder::new();
    folder.shell("cp -r \"$REPO/data\" \"$REPO/examples\" .").exits(0);
    folder
}

/// Gives the number of commands.
fn run_page(path: &str) -> usize {
    let (page, folder) = (std::fs::read_to_string(repo(path)).unwrap(), scratch());
    let (mut commands, mut code) = (0, 0);
    for block in page.split("\n```").skip(1).step_by(2) {
        let (kind, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = kind.split_once("file=") {
            folder.write(name, format!("{body}\n"));
        }
        for session in format!("\n{body}").split("\n$ ").skip(1).filter(|_| kind == "console") {
            let (command, expected) = session.split_once('\n').unwrap_or((session, ""));
            assert!(code == 0 || command == "echo $?", "{path}: exit {code} before `{command}`");
            let ran = folder.shell(&format!("exec 2>&1; (exit {code}); {command}"));
            assert!(matches(expected, &ran.stdout), "{path}: `{command}` printed\n{}", ran.stdout);
            (commands, code) = (commands + 1, ran.code.unwrap());
        }
    }
    assert_eq!(code, 0, "{path}: its last command failed");
    commands
}

fn pages() -> Vec<String> {
    let docs = names_in(repo("docs").as_ref()).into_iter().map(|name| format!("docs/{name}"));
    docs.filter(|name| name.ends_with(".md")).chain(["README.md".to_owned()]).collect()
}

#[test]
fn the_pattern_for_output_can_fail() {
    assert!(matches("a\n...\nd ... f", "a\nb\nc\nd e f\n"));
    assert!(!matches("a", "a b") && !matches("a ... c", "a c b") && !matches("... b ...", "a c"));
}

#[test]
#[ignore = "needs z3"]
fn every_page_shows_what_its_commands_print() {
    assert!(pages().iter().map(|page| run_page(page)).sum::<usize>() > 30);
}

/// As GitHub names it.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&it| it.is_alphanumeric() || " -_".contains(it));
    String::from_iter(kept).trim().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        let own = PathBuf::from(repo(&page));
        let text = std::fs::read_to_string(&own).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.starts_with("http")) {
            let (file, wanted) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { own.clone() } else { own.with_file_name(file) };
            assert!(path.exists(), "{page} links to {target}");
            if !wanted.is_empty() {
                let linked = std::fs::read_to_string(path).unwrap();
                let mut anchors = linked.lines().filter(|line| line.starts_with('#')).map(anchor);
                assert!(anchors.any(|it| it == wanted), "{page} links to {target}");
            }
        }
    }
}

#[test]
fn the_readme_leads_to_every_page() {
    let readme = std::fs::read_to_string(repo("README.md")).unwrap();
    for page in pages().iter().filter(|page| *page != "README.md") {
        assert!(readme.contains(&format!("({page})")), "{page}");
    }
}

#[test]
#[ignore = "needs z3"]
fn each_subcommands_help_ends_in_two_examples_that_run() {
    let help = chiplab("--help").ok();
    let listing = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !["", "help"].contains(name)) {
        let help = chiplab(&format!("{name} --help")).ok();
        let examples: Vec<&str> = help.rsplit_once("Examples:\n").unwrap().1.lines().collect();
        assert_eq!(examples.len(), 2, "{name}");
        for example in examples {
            if name == "explore" {
                // It runs until it is stopped.
                crate::explore::Served::start(&scratch(), example);
                continue;
            }
            let ran = scratch().shell(example);
            assert!(matches!(ran.code, Some(0 | 1)), "{ran}");
        }
    }
}

#[test]
fn the_version_and_completions_are_printed() {
    assert_eq!(chiplab("--version").ok(), format!("chiplab {}\n", env!("CARGO_PKG_VERSION")));
    Folder::new().shell("source <(chiplab completions bash) && complete -p chiplab").exits(0);
}
