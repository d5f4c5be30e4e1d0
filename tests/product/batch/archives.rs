//! Archives, links and sizes. One submission never stops the rest.

use flate2::write::GzEncoder;

use super::*;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    out.write_all(bytes).unwrap();
    out.finish().unwrap()
}

fn header(name: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_size(size);
    header.set_cksum();
    header
}

fn tar(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let content = content.as_ref();
        tar.append(&header(name, content.len() as u64), content)
            .unwrap();
    }
    tar.into_inner().unwrap()
}

#[test]
fn archives_are_opened_inside_one_another() {
    let own = [("./work/twice.s", RIGHT)];
    let files = [
        ("s1/work.tar.gz", gzip(&tar(&own))),
        ("s2/a.ZIP", zip(&[("b.tar", tar(&[("c.zip", zip(&own))]))])),
        ("s3/twice.s.gz", gzip(RIGHT.as_bytes())),
        (
            "s4/work.zip",
            zip(&[("work\\twice.s", RIGHT), ("x.s", PART)]),
        ),
        ("s5/misnamed.zip", gzip(&tar(&own))),
    ];
    for (name, archive) in [
        ("a.zip", zip(&files)),
        ("a.tar", tar(&files)),
        ("a.tgz", gzip(&tar(&files))),
        ("download", zip(&files)),
    ] {
        let folder = course();
        folder.write(name, archive);
        batch(&folder, name, &[]);
        assert_eq!(verdicts(&folder), "s1:3 s2:3 s3:3 s4:3 s5:3", "{name}");
    }
}

#[test]
fn each_limit_refuses_one_submission_and_says_why() {
    let whole = zip(&[("twice.s", RIGHT)]);
    let deep = (0..6).fold(whole.clone(), |inner, _| zip(&[("in.zip", inner)]));
    let names: Vec<String> = (0..20_001).map(|number| format!("{number}.dat")).collect();
    let many = tar(&Vec::from_iter(
        names.iter().map(|name| (name.as_str(), "")),
    ));
    let wide = tar(&[("in.zip", zip(&[("notes.md", "")]))]
        .into_iter()
        .cycle()
        .take(100)
        .collect::<Vec<_>>());
    // A gzip file may be many in a row, so that this one swells to 4 GiB.
    let mut swelling = gzip(header("twice.s", 4 << 30).as_bytes());
    swelling.extend(gzip(&[0; 1 << 20]).repeat(4096));
    let cases = [
        (
            "s1/cut.zip",
            whole[..whole.len() / 2].to_vec(),
            "cannot be read",
        ),
        (
            "s2/work.rar",
            b"Rar!\x1a\x07".to_vec(),
            "not a zip, tar or tar.gz",
        ),
        ("s3/deep.zip", deep, "5 archives deep"),
        ("s4/many.tar", many, "20,000 files"),
        ("s5/swells.tgz", swelling, "256 MiB"),
        ("s6/twice.s", vec![b' '; 17 << 20], "16 MiB"),
        ("s7/up.zip", zip(&[("../../twice.s", RIGHT)]), "climbs out"),
        ("s8/up.tar", tar(&[("../z/twice.s", PART)]), "climbs out"),
        ("s9/wide.tar", wide, "100 archives"),
    ];
    let folder = class(&[("z/twice.s", RIGHT)]);
    for (name, content, _) in &cases {
        folder.write(&format!("in/{name}"), content);
    }
    batch(&folder, "in", &[]);
    for (row, (name, _, reason)) in rows(&folder).iter().zip(&cases) {
        assert_eq!(row["status"], "unreadable", "{name}");
        assert!(row["note"].contains(reason), "{row:?}");
    }
    assert!(verdicts(&folder).ends_with("s9:unreadable z:3"));
    assert_eq!(folder.read("in/z/twice.s"), RIGHT);
}

#[test]
fn a_path_that_climbs_reaches_no_classmate() {
    let files = [
        ("s1/../s2/twice.s", PART),
        ("s2/twice.s", RIGHT),
        ("../twice.s", PART),
    ];
    assert_eq!(verdicts(&download(&files)), "s1:unreadable s2:3");
}

#[cfg(unix)]
#[test]
fn links_are_never_followed() {
    use std::os::unix::fs::symlink;
    let folder = class(&[("s1/twice.s", RIGHT), ("s2/notes.md", "")]);
    symlink("../s1/twice.s", folder.path().join("in/s2/twice.s")).unwrap();
    symlink("s1", folder.path().join("in/s3")).unwrap();
    let mut linked = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    linked
        .add_symlink("twice.s", "../s1/twice.s", options)
        .unwrap();
    folder.write("in/s4/a.zip", linked.finish().unwrap().into_inner());
    batch(&folder, "in", &[]);
    assert_eq!(
        verdicts(&folder),
        "s1:3 s2:unreadable s3:unreadable s4:unreadable"
    );
}

#[test]
fn a_download_that_cannot_be_used_is_an_error_and_writes_nothing() {
    let folder = course();
    folder.write("cut.zip", &zip(&[("s1/twice.s", RIGHT)])[..40]);
    folder.write("empty/.keep", "");
    for path in ["cut.zip", "empty", "absent"] {
        let ran = folder.grade(&["batch", "twice", path, "--out", "out"]);
        assert!(ran.status == 2 && ran.stderr.contains(path), "{ran:?}");
        assert!(!folder.path().join("out").exists());
    }
}
