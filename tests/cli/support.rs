//! Runs chiplab in a scratch folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub const CHIPLAB: &str = env!("CARGO_BIN_EXE_chiplab");

/// The full path of a file in the repository.
pub fn repo(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Runs one command line, split as a shell would, in an empty folder.
pub fn chiplab(line: &str) -> Ran {
    Folder::new().run(line)
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in one of its folders, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        names_in(&self.path(name))
    }

    /// Waits until one of its folders has a file whose name is `wanted`.
    pub fn wait_for(&self, name: &str, wanted: impl Fn(&str) -> bool) {
        for _ in 0..30_000 {
            if self.path(name).is_dir() && self.list(name).iter().any(|name| wanted(name)) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        panic!("no such file turned up in {name}");
    }

    /// `$REPO` in the line stands for the repository.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(CHIPLAB);
        command
            .args(words.iter().map(|word| word.replace("$REPO/", &repo(""))))
            .current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        finish(&mut self.command(line), input.as_ref())
    }

    /// Runs a bash script in which `chiplab` is on the path.
    pub fn shell(&self, script: &str) -> Ran {
        let path = format!(
            "{}:{}",
            Path::new(CHIPLAB).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut bash = Command::new("bash");
        finish(
            bash.args(["-c", script])
                .env("PATH", path)
                .env("REPO", repo(""))
                .current_dir(self.0.path()),
            b"",
        )
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

pub fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        command: format!("{command:?}"),
        code: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

pub struct Ran {
    command: String,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    /// Standard output or standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` from {self}"
        );
        self
    }

    /// The output of a run that went well.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).stdout
    }

    /// Exit 2, with `cause` in the message.
    #[track_caller]
    pub fn refuses(self, cause: &str) -> Self {
        assert!(self.stderr.contains(cause), "no `{cause}` in the error of {self}");
        self.exits(2)
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self}"))
    }
}

impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{}\n--- stdout\n{:.3000}\n--- stderr\n{:.3000}",
            self.command, self.stdout, self.stderr
        )
    }
}
