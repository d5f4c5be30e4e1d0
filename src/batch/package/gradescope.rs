//! The bundle that Gradescope builds an autograder from. It needs no network.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Package, SIGNATURE, in_labs, spec_name};
use crate::lab::{Lab, SourceFile};
use crate::report::shell_words;

const SETUP: &str =
    "#!/usr/bin/env bash\n# The binary is static, so there is nothing to install.\n";

const HOW_TO_BUILD: &str = "give --binary the Linux x86-64 release of grade, or one built on Linux by\n  \
    RUSTFLAGS='-C target-feature=+crt-static' cargo build --release --target x86_64-unknown-linux-gnu";

impl Package {
    pub fn for_gradescope(lab: &Lab, solution: &[SourceFile], binary: &Path) -> Result<Self> {
        let shown = binary.display();
        let binary = std::fs::read(binary).with_context(|| format!("cannot read {shown}"))?;
        ensure!(
            is_static_for_linux(&binary) == Some(true),
            "{shown} would not run on Gradescope, which needs a static binary for Linux x86-64; \
             {HOW_TO_BUILD}"
        );
        let mut stretches = binary.windows(SIGNATURE.len());
        let is_grade = stretches.any(|bytes| bytes == SIGNATURE.as_bytes());
        ensure!(is_grade, "{shown} is not grade; {HOW_TO_BUILD}");

        let mut package = Self::default();
        let spec = (spec_name(lab), lab.text.clone().into_bytes());
        package.add_lab(lab.attachments.clone().into_iter().chain([spec]))?;
        let solution = solution.iter().map(|file| {
            let name = file.name.replace('\\', "/");
            let name = name.rsplit_once("solutions/").map_or(&*name, |it| it.1);
            (format!("solutions/{name}"), file.bytes.clone())
        });
        let programs = [
            ("setup.sh", SETUP.into()),
            ("run_autograder", run_autograder(lab).into()),
            ("grade", binary),
        ];
        let programs = programs.map(|(name, content)| (name.to_owned(), content));
        package.0.extend(solution.chain(programs));
        Ok(package)
    }
}

/// It works from its own folder, so that the bundle can be tried outside `/autograder`.
fn run_autograder(lab: &Lab) -> String {
    let spec = shell_words([&format!("source/{}", in_labs(&spec_name(lab)))]);
    format!(
        r#"#!/usr/bin/env bash
set -eu
cd "$(dirname "$0")"
[ -d source ] || cd ..
chmod +x source/grade
mkdir -p results
source/grade batch {spec} submission --single gradescope > results/results.json
"#
    )
}

/// Whether this is an ELF program for x86-64 that asks for no loader. `None` if it is cut short.
fn is_static_for_linux(binary: &[u8]) -> Option<bool> {
    const X86_64: usize = 62;
    const LOADER: usize = 3;
    let number = |at: usize, size: usize| {
        let bytes = binary.get(at..at.checked_add(size)?)?.iter().rev();
        Some(bytes.fold(0, |high: usize, &low| high << 8 | usize::from(low)))
    };
    let fits = binary.starts_with(b"\x7fELF\x02\x01") && number(18, 2)? == X86_64;
    let (table, size, count) = (number(32, 8)?, number(54, 2)?, number(56, 2)?);
    let kinds = (0..count).map(|index| number(table.checked_add(index * size)?, 4));
    Some(fits && !kinds.collect::<Option<Vec<_>>>()?.contains(&LOADER))
}
