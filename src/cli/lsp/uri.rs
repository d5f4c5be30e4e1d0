//! Between paths and URIs. A URI stays a string: editors leave in letters that a strict parser refuses.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::report::with_slashes;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b':');

/// `None` for what is no file of this machine, such as a buffer that was never saved.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?)
        .decode_utf8()
        .ok()?;
    let local = ["//localhost/", "///"]
        .iter()
        .find(|start| rest.starts_with(**start));
    let path = local.map_or(&*rest, |start| &rest[start.len() - 1..]);
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    let path = PathBuf::from(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(path));
    (path.is_absolute() && (cfg!(windows) || !rest.starts_with("//") || local.is_some()))
        .then_some(path)
}

/// The last part, by which a lab is found.
pub(crate) fn file_name(uri: &str) -> String {
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    let last = decoded.rsplit(['/', '\\', ':']).next();
    last.unwrap_or_default().to_owned()
}

pub(crate) fn of_path(path: &Path) -> String {
    let path = with_slashes(path);
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}
