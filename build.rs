//! The bundled games and the page are built into the binary, so a change among them must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=data/games");
    println!("cargo::rerun-if-changed=src/explore/page");
}
