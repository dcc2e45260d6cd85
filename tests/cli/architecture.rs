//! The modules depend one way, in the order that `docs/architecture.md` gives.

use std::path::Path;

use crate::support::{names_in, repo};

fn listed_modules() -> Vec<String> {
    let page = std::fs::read_to_string(repo("docs/architecture.md")).unwrap();
    let table = page.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let first_cells = table.lines().filter_map(|row| row.split('|').nth(1));
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
}

/// All the code of a file or a folder, less its tests and its comments.
fn code_in(path: &Path) -> String {
    if path.file_stem().is_some_and(|name| name == "tests") || !path.exists() {
        return String::new();
    }
    if path.is_dir() {
        return names_in(path).iter().map(|name| code_in(&path.join(name))).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    code.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn every_module_is_listed_and_uses_only_earlier_ones() {
    let modules = listed_modules();
    for name in names_in(repo("src").as_ref()) {
        let name = name.trim_end_matches(".rs");
        let is_apart = ["lib", "main", "testing", "fuzzing"].contains(&name);
        assert!(is_apart || modules.iter().any(|it| it == name), "{name} is not listed");
    }
    for (index, module) in modules.iter().enumerate() {
        let paths = [format!("src/{module}"), format!("src/{module}.rs")];
        let code = paths.map(|path| code_in(repo(&path).as_ref())).concat();
        assert!(!code.is_empty(), "there is no module {module}");
        for later in &modules[index + 1..] {
            let is_used =
                ["::", ";"].iter().any(|end| code.contains(&format!("crate::{later}{end}")));
            assert!(!is_used, "{module} uses {later}");
        }
    }
}
