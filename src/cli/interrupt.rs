//! Ctrl-C and its kin leave no temporary file and no child process.

#[cfg(unix)]
pub fn clean_up_on_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    // A signal that was ignored at the start, as under `nohup`, must stay so.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let fatal = [SIGINT, SIGTERM, SIGHUP, SIGQUIT]
        .into_iter()
        .filter(|signal| ignored.unwrap_or(0) >> (signal - 1) & 1 == 0);
    // Catching SIGXFSZ turns a file-size limit into an ordinary failed write.
    let Ok(mut signals) = signal_hook::iterator::Signals::new(fatal.chain([SIGXFSZ])) else {
        return;
    };
    let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _nothing_more = crate::cleanup::remove_all();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(not(unix))]
pub fn clean_up_on_signals() {}
