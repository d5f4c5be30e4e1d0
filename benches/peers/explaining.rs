//! What explanations cost: on a long passing run, on a class of endless loops, and in the stepper.

use std::time::Instant;

use asmgrade::asm::{Role, SourceFile};
use asmgrade::grading::{Choice, Grader, Submission};
use asmgrade::lab::{Lab, Origin};
use asmgrade::machine::Stop;
use asmgrade::replay::{Replay, Room};

use crate::common::{Folder, GRADE};
use crate::measure::{compare, row, seconds, succeed, timed};

/// Writes and reads its way through 4 MiB, ten instructions a round, and returns the rounds.
const WALK: &str = "
        .data
room:   .space 4194304
        .text
walk:   li   a1, 0
        la   t0, room
again:  slli t1, a1, 12
        srli t1, t1, 10
        add  t1, t1, t0
        lw   t2, 0(t1)
        add  t2, t2, a1
        xor  t2, t2, a0
        sw   t2, 0(t1)
        sw   t2, 0(sp)
        addi a1, a1, 1
        bne  a1, a0, again
        ret
";
const STUDENTS: usize = 500;

fn lab(tests: usize, rounds: usize) -> String {
    let test = |number| {
        format!(
            "[[test]]\ncall = 'walk'\nargs = [{0}]\nexpect.return = {0}\n",
            rounds - number
        )
    };
    format!(
        "title = 'Walk'\nisa = 'riscv'\n{}",
        (0..tests).map(test).collect::<String>()
    )
}

/// The median time of `work`, in seconds.
fn median(mut work: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<f64> = (0..41).map(|_| work()).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn clocked(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn measure() {
    let spec = format!("limits.instructions = 20_000_000\n{}", lab(1, 999_990));
    let lab = Lab::parse("walk", Origin::BuiltIn, spec.as_bytes()).expect("the spec is right");
    let grader = Grader::new(lab, None).expect("the spec is right");
    let files = vec![SourceFile::new("walk.s", Role::Submission, WALK.as_bytes())];
    let submission = Submission {
        files,
        includes: None,
    };
    long_run(&grader, &submission);
    endless_class();
    stepping_back(&grader, &submission);
}

fn stage(grader: &Grader, submission: &Submission) -> asmgrade::grading::Staged {
    grader
        .stage(submission, &Choice::All)
        .expect("the spec is right")
        .expect("it assembles")
}

fn long_run(grader: &Grader, submission: &Submission) {
    let bare = median(|| {
        let mut staged = stage(grader, submission);
        let machine = &mut staged.program.process.machine;
        staged.starts.enter(0, &mut machine.state);
        clocked(|| assert_eq!(machine.run_until(u64::MAX), Stop::Returned))
    });
    let whole = median(|| clocked(|| assert!(grader.grade(submission).passed())));
    let more = format!("{:.0}% more", (whole / bare - 1.0) * 100.0);
    row(
        "Grading a passing run of 10 million instructions",
        &seconds(whole),
        &format!(
            "The bare run, with no notes or loop proof, {}",
            seconds(bare)
        ),
        &more,
    );
}

fn endless_class() {
    let folder = Folder::new();
    folder.write("walk.toml", lab(20, 2000));
    let time = |name: &str, source: &str, score: &str| {
        (0..STUDENTS)
            .for_each(|student| _ = folder.write(&format!("{name}/{student}/walk.s"), source));
        let out = format!("{name}-out");
        let (time, _) = timed(3, || {
            succeed(
                &folder,
                GRADE,
                &["batch", "walk.toml", name, "--out", &out],
                "",
            )
        });
        let grades = folder.read(&format!("{out}/grades.csv"));
        assert!(
            grades
                .lines()
                .skip(1)
                .all(|row| row.split(',').nth(2) == Some(score))
        );
        time.cpu
    };
    let endless = time(
        "endless",
        &WALK.replace("addi a1, a1, 1", "addi a1, a1, 0"),
        "0",
    );
    compare(
        &format!("{STUDENTS} endless loops, 20 tests each"),
        endless,
        "Right answers of 20,000 instructions",
        time("right", WALK, "20"),
    );
}

fn stepping_back(grader: &Grader, submission: &Submission) {
    const ROOM: Room = Room {
        stack_rows: 40,
        list_rows: 8,
        output_bytes: 4096,
    };
    let staged = stage(grader, submission);
    let mut replay = Replay::new(staged);
    let mut slowest = 0.0_f64;
    for tenth in (1..=10).rev() {
        replay.seek(replay.last_step() * tenth / 10);
        for _ in 0..200 {
            slowest = slowest.max(clocked(|| {
                replay.step_back();
                replay.view(ROOM);
            }));
        }
    }
    let peak = crate::measure::peak_megabytes("self").expect("Linux tells the peak");
    row(
        "The slowest of 2,000 steps back, in a run of 10 million",
        &seconds(slowest),
        "",
        &format!("{peak} MB at the peak"),
    );
}
