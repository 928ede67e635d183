//! How much memory this process has, as Linux tells it.

/// The resident size in bytes. `None` on other systems.
pub fn in_use() -> Option<isize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<isize>().ok()? * 1024)
}
