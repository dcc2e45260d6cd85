//! The `chiplab` command.

fn main() -> std::process::ExitCode {
    chiplab::cli::main()
}
