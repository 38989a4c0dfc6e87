//! Ends a process whose parent is gone, as when the tool was sent SIGTERM.

/// From now on, exits soon after the parent process does.
#[cfg(unix)]
pub(crate) fn exit_with_parent() {
    use std::os::unix::process::parent_id;

    let parent = parent_id();
    let _ = std::thread::Builder::new().spawn(move || {
        while parent_id() == parent {
            std::thread::sleep(std::time::Duration::from_millis(100));
        }
        std::process::exit(1);
    });
}

/// There, closing the console or Ctrl-C ends every process in it.
#[cfg(not(unix))]
pub(crate) fn exit_with_parent() {}
