//! What becomes of outputs when something goes wrong.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::support::{Folder, chiplab};

#[test]
fn a_full_disk_keeps_the_old_file() {
    let folder = Folder::new().with("t.csv", "old");
    folder.shell("ulimit -f 8; chiplab tabulate --out t.csv").refuses("cannot write t.csv");
    assert_eq!(
        (folder.read("t.csv"), folder.list("")),
        ("old".to_owned(), vec!["t.csv".to_owned()])
    );
    if cfg!(target_os = "linux") {
        folder.run("tabulate --out /dev/full").refuses("free some space");
        folder.shell("chiplab verify > /dev/full").refuses("free some space");
    }
}

#[test]
fn a_table_that_cannot_fit_on_the_disk_is_refused_before_the_solve() {
    let folder = Folder::new();
    for out in ["t.csv", "out/"] {
        folder
            .run(&format!(
                "tabulate one-two-k --board 3000..3999 --set k=1..100 --no-depth --out {out}"
            ))
            .refuses("of disk");
    }
    assert_eq!(folder.list(""), [""; 0]);
}

#[test]
fn an_unwritable_place_is_refused() {
    let folder = Folder::new().with("file", "");
    folder.run("tabulate --out file/t.csv").refuses("cannot write file/t.csv");
    folder.run("tabulate --out file/").refuses("cannot write");
    if cfg!(target_os = "linux") {
        // Not even root may write here.
        folder.run("tabulate --out /proc/t.csv").refuses("cannot write /proc/t.csv");
    }
}

#[test]
fn a_closed_pipe_ends_a_run_quietly_and_keeps_a_verdict() {
    let closed = |line: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Folder::new().command(line).stdout(writer).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{line}");
        output.status.code()
    };
    for line in
        ["tabulate --board 20", "games", "verify", "solve --position '2 1 1 1 2 1'", "--help"]
    {
        assert_eq!(closed(line), Some(0), "{line}");
    }
    assert_eq!(closed("verify --rule Draw"), Some(1));
}

#[test]
fn a_signal_in_the_middle_of_a_write_keeps_the_old_file() {
    for (signal, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let folder = Folder::new().with("t.gz", "old");
        let mut command = folder.command("tabulate --board 50 --out t.gz");
        let mut child = command.spawn().unwrap();
        folder.wait_for("", |name| name.ends_with(".partial"));
        let kill =
            format!("kill -{signal} {0}; kill -0 {0} && sleep 1 && kill -TERM {0}", child.id());
        // A shell's background job ignores SIGINT, and these tests may be one.
        let mut killer = Command::new("sh")
            .args(["-c", &kill])
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        let status = child.wait().unwrap();
        let _ = (killer.kill(), killer.wait());
        assert!([Some(number), Some(15)].contains(&status.signal()), "{status}");
        assert_eq!(folder.read("t.gz"), "old");
        if signal == "KILL" {
            folder.run("tabulate --board 2 --out t.gz").exits(0);
        }
        assert_eq!(folder.list(""), ["t.gz"]);
    }
}

#[test]
fn links_pipes_and_devices_are_written_through() {
    let table = chiplab("tabulate --board 3").ok();
    for script in [
        "echo old > real; ln -s real link; chiplab tabulate --board 3 --out link; test -L link && cat real",
        "ln -s real link; chiplab tabulate --board 3 --out link; test -L link && cat real",
        "mkfifo pipe; cat pipe & chiplab tabulate --board 3 --out pipe; wait; test -p pipe",
        "chiplab tabulate --board 3 --out /dev/stdout > file; cat file",
        "chiplab tabulate --out /dev/null && test -c /dev/null && chiplab tabulate --board 3 --out -",
    ] {
        assert_eq!(Folder::new().shell(script).ok(), table, "{script}");
    }
}

#[test]
fn a_new_file_gets_the_usual_permissions_and_an_old_one_keeps_its_own() {
    let script = "umask 022; touch old; chmod 640 old; chiplab tabulate --out new; chiplab tabulate --out old; ls -l new old | cut -c1-10";
    assert_eq!(Folder::new().shell(script).ok(), "-rw-r--r--\n-rw-r-----\n");
}

#[test]
fn no_output_overwrites_an_input() {
    let (game, table) = (chiplab("games eat-the-chip").ok(), chiplab("tabulate --board 2").ok());
    let folder = Folder::new().with("g.toml", &game).with("g.rule", "Draw").with("r", "Draw");
    let folder = folder.with("map", "..\n..\n").with("t.csv", &table);
    folder.shell("ln -s g.toml link; ln t.csv twin").exits(0);
    for line in [
        "tabulate g.toml --out ./g.toml",
        "tabulate g.toml --out link",
        "tabulate --map map --out map",
        "verify g.toml --mismatches g.rule",
        "verify --rule r --mismatches r",
        "verify --table t.csv --mismatches twin",
        "verify --program 'sh r' --mismatches r",
    ] {
        folder.run(line).refuses("would overwrite the input");
    }
    folder.shell("chiplab verify --table - --mismatches t.csv < t.csv").refuses("would overwrite");
    assert_eq!((folder.read("g.toml"), folder.read("t.csv")), (game, table));
}

#[test]
fn a_hangup_that_was_ignored_at_the_start_stays_so() {
    let program = "touch started; until [ -e sent ]; do sleep 0.05; done; chiplab solve";
    let script = "nohup chiplab verify --board 2 --program 'sh p.sh' &
        until [ -e started ]; do sleep 0.05; done; kill -HUP $!; sleep 0.2; touch sent; wait $!";
    Folder::new().with("p.sh", program).shell(script).exits(0).says("Holds");
}

#[test]
fn csv_is_not_written_under_the_name_of_another_format() {
    let folder = Folder::new();
    for name in ["t.parquet", "t.json", "t.npy", "t.XLSX", "t.json.gz", "t.csv.zst", "new/t.tsv"] {
        folder.run(&format!("tabulate --board 2 --out {name}")).refuses("would hold CSV");
    }
    assert_eq!(folder.list(""), [""; 0]);
    for name in ["t", "json", "t.txt", "t.json.csv", "t.gz", "t.parquet/"] {
        folder.run(&format!("tabulate --board 2 --out {name}")).exits(0);
    }
}

#[test]
fn any_name_that_the_disk_allows_is_written() {
    let table = chiplab("tabulate --board 2").ok();
    for name in ["n".repeat(255), format!("n{}.csv", "é".repeat(125))] {
        let folder = Folder::new();
        folder.run(&format!("tabulate --board 2 --out {name}")).exits(0);
        assert_eq!(folder.read(&name), table);
        assert_eq!(folder.list(""), [name]);
    }
    chiplab(&format!("tabulate --out {}", "n".repeat(256))).refuses("too long");
}

/// Root may give a file to anyone, and other users only to one of their own groups.
#[test]
fn a_replaced_file_keeps_its_group_and_its_owner() {
    let script = "touch t.csv; chown 1234:5678 t.csv || chgrp $(id -G | awk '{ print $NF }') t.csv
        owners() { ls -ln t.csv | awk '{ print $3, $4 }'; }
        before=$(owners); chiplab tabulate --board 2 --out t.csv && [ \"$before\" = \"$(owners)\" ]";
    Folder::new().shell(script).exits(0);
}
