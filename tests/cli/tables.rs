//! Tables from anywhere, as the truth or under audit.

use serde_json::Value as Json;

use crate::support::{Folder, chiplab};

const FALSE_RULE: &str = "--rule $REPO/data/conjectures/no-walls.rule";

fn clean() -> String {
    chiplab("tabulate --board 4x3 --turn alice --plain").ok()
}

fn by_row(table: &str, change: impl Fn(usize, Vec<&str>) -> String) -> String {
    table.lines().enumerate().map(|(at, row)| change(at, row.split(',').collect()) + "\n").collect()
}

fn report(table: impl AsRef<[u8]>, options: &str) -> Json {
    let mut report =
        Folder::new().feed(&format!("verify --table - --json {options}"), table).json();
    report.as_object_mut().unwrap().remove("table").unwrap();
    report
}

#[test]
fn every_way_to_save_a_table_gives_the_result_of_a_fresh_solve() {
    let table = clean();
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{table}").encode_utf16().flat_map(order))
    };
    let number = |field: &&str| {
        if field.parse::<u8>().is_ok() { format!("{field}.0") } else { field.to_string() }
    };
    let texts = [
        table.replace(',', ";"),
        table.replace(',', "\t"),
        table.replace(',', "   "),
        format!("\u{feff}{table}"),
        table.replace('\n', "\r\n"),
        table.replace('\n', "\r"),
        format!("{table}# A comment, and a row taken out:\n#4,3,Alice,1,1,2,1,Bob,1\n"),
        format!("The outcome for each xa ya xb yb\n{table}"),
        table.chars().flat_map(|letter| [letter, '\0']).collect(),
        table.trim_end().to_owned(),
        table.to_uppercase(),
        table.replace(",\n", ",NA\n"),
        table.replace('\n', "\n\n,,,,\n"),
        format!("Eat the Chip, all 4x3 positions\n\n{table}"),
        by_row(&table, |_, row| format!(" \"{}\" ", row.join("\" , \""))),
        by_row(&table, |_, row| Vec::from_iter(row.into_iter().rev()).join(",")),
        by_row(&table, |at, row| {
            format!(
                "{},{},note",
                if at == 0 { String::new() } else { at.to_string() },
                row.join(",")
            )
        }),
        by_row(&table, |_, row| Vec::from_iter(row.iter().map(number)).join(",")),
        by_row(&table, |_, row| [&row[..2], &row[3..]].concat().join(",")),
        by_row(&table, |_, row| row[2..].join(",")),
        table.split_once('\n').unwrap().1.to_owned(),
    ];
    let variants = texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]);
    let options =
        ["--board 4x3 --turn alice".to_owned(), format!("--board 4x3 --turn alice {FALSE_RULE}")];
    let expected = options
        .each_ref()
        .map(|options| chiplab(&format!("verify --json --plain {options}")).json());
    for variant in variants {
        let found = options.each_ref().map(|options| report(&variant, options));
        assert_eq!(found, expected, "{:.200}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn a_brute_forces_output_needs_no_header_and_its_missing_depths_are_not_checked() {
    let table = by_row(&clean(), |at, row| {
        if at == 0 { String::new() } else { [&row[..2], &row[3..8]].concat().join(" ") }
    });
    assert_eq!(report(&table, FALSE_RULE), report(clean(), FALSE_RULE));
    assert_eq!(report(&table, "")["depth_checked"], false);
    Folder::new().feed("verify --table -", table).exits(0).says("The table has no depths");
}

#[test]
fn gzip_is_read_and_a_truncated_one_is_refused() {
    let folder = Folder::new();
    folder.run("tabulate --board 1..6x1..6 --out t.csv.gz").exits(0);
    folder.run("verify --table t.csv.gz").exits(0).says("35 boards");
    let bytes = std::fs::read(folder.path("t.csv.gz")).unwrap();
    for length in [bytes.len() / 2, bytes.len() - 3] {
        folder.write("cut.csv.gz", &bytes[..length]);
        folder.run("verify --table cut.csv.gz").refuses("cut short");
    }
}

#[test]
fn a_damaged_row_is_named_with_file_line_and_cause() {
    for (row, cause) in [
        ("4,3,Alice,1,x,2,1,Alice,1", "ya is `x`"),
        ("4,3,Alice,1,1.5,2,1,Alice,1", "whole number"),
        ("#VALUE!,3,Alice,1,1,2,1,Alice,1", "h is `#VALUE!`"),
        ("4,3,Alice,1,1,2", "ends after 6 fields"),
        ("4,3,Alice,1,1,2,1,Alice,1,7", "more than 9 fields"),
        ("4,3,Alice,1,1,2,1,Alicia,1", "Alice, Bob or Draw"),
        ("4,3,Alice,1,1,5,1,Alice,1", "off the 4x3 board"),
        ("4,3,Alice,1,1,1,1,Alice,1", "may not share a cell"),
        ("0,3,Alice,1,1,2,1,Alice,1", "no cells"),
    ] {
        let table =
            by_row(&clean(), |at, fields| if at == 6 { row.to_owned() } else { fields.join(",") });
        Folder::new()
            .with("t.csv", table)
            .run("verify --table t.csv")
            .refuses("t.csv, line 7: ")
            .says(cause);
    }
    Folder::new().feed("verify --table -", "").refuses("holds no table");
    Folder::new().feed("verify --table -", "xa,ya,xb,yb,outcome\n").refuses("--board");
    Folder::new().feed("verify --table -", "h,w,xa,ya,xb,yb,outcome\n").exits(3);
}

#[test]
fn gaps_and_repeats_are_reported() {
    let rows: Vec<String> = clean().lines().map(|row| format!("{row}\n")).collect();
    let table = [&rows[..100], &rows[98..100]].concat().concat();
    Folder::new()
        .feed("verify --table -", &table)
        .exits(0)
        .says("only part of 4x3: 99 of 132")
        .says("repeats a position in 2 rows, first on line 101");
    let report = Folder::new().feed("verify --table - --json", &table).json();
    assert_eq!(["missing", "repeats"].map(|key| &report["table"][key]), [33, 2]);
}

#[test]
fn rows_of_a_vast_board_can_be_checked() {
    let rows = "1000000 4000000000 1 3000000000 2 3000000001 Alice 1\n";
    Folder::new().feed("verify --table -", rows).exits(0).says("only part of");
}

#[test]
fn an_audit_finds_a_wrong_outcome_depth_or_grundy_value() {
    let audit = |game: &str, table: &str| {
        Folder::new().feed(&format!("verify {game} --table - --solver"), table)
    };
    let (table, row) = (clean(), "4,3,Alice,1,1,2,1,Alice,1\n");
    audit("", &table).exits(0).says("agrees with a fresh solve on 132 positions");
    audit("", &table.replace(row, "4,3,Alice,1,1,2,1,Bob,1\n"))
        .exits(1)
        .says("4 3 1 1 2 1")
        .says("table    Bob in 1");
    audit("", &table.replace(row, "4,3,Alice,1,1,2,1,Alice,3\n"))
        .exits(1)
        .says("the depth does not");
    let nim = chiplab("tabulate nim --board 3 --grundy --plain").ok();
    audit("nim", &nim).exits(0).says("Grundy values");
    audit("nim", &nim.replace(",3\n", ",1\n")).exits(1);
    chiplab("verify --solver").refuses("--table");
}

#[test]
fn an_absent_board_and_a_misnamed_column_are_pointed_out() {
    let verify = |options: &str, table: &str| {
        Folder::new().feed(&format!("verify --table - {options}"), table)
    };
    verify("--board 4x3..4", &clean()).exits(0).says("only part of 4x4: 0 of 240");
    verify("--board 5", &clean()).exits(3).says("other boards");
    verify("", &clean().replace("depth", "dpeth"))
        .says("no `depth`. Columns that were ignored: `dpeth`");
    chiplab("verify --table .").refuses("is a folder");
}
