//! The bundled games are built into the binary, so a change among them must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=data/games");
}
