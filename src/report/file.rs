//! Writes files whole or not at all, so that a full disk or Ctrl-C damages nothing.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Puts `content` at `path`, in place of whatever was there.
pub fn write_atomic(path: &Path, content: &[u8]) -> io::Result<()> {
    written_beside(path, content)?.persist(path)?;
    Ok(())
}

/// Puts `content` at `path`, or fails with `AlreadyExists`.
pub fn write_new(path: &Path, content: &[u8]) -> io::Result<()> {
    let written = written_beside(path, content)?;
    // Claimed first, since the shared folders of virtual machines cannot rename without replacing.
    File::create_new(path)?;
    written.persist(path)?;
    Ok(())
}

fn written_beside(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // Opened by hand, so that the file gets the permissions of any other new file.
    let mut file = tempfile::Builder::new()
        .prefix(".grade-")
        .make_in(folder, |name| File::create_new(name))?;
    file.as_file_mut().write_all(content)?;
    Ok(file)
}
