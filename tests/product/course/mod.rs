//! The built-in course, the mistakes that beginners make in it, and the cookbook.

mod cookbook;
mod examples;
mod labs;
mod links;
mod mistakes;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(project(path)).unwrap()
}

/// The name of each file in a folder of the project, without its extension.
fn stems(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project(folder)).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect()
}

/// The `problems` or `notes` of all the tests in a result, in order.
fn findings<'r>(result: &'r Value, list: &str) -> Vec<&'r Value> {
    let tests = result["tests"].as_array().unwrap().iter();
    tests
        .flat_map(|test| test[list].as_array().unwrap())
        .collect()
}
