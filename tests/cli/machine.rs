//! The command on a machine that gives it little, and what it leaves on the disk.
#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::sandbox::{BARRIER, Run, Sandbox};

/// Runs shadelog with 16 threads asked for, under the `limit` that `ulimit` sets.
fn limited(sandbox: &Sandbox, limit: &str, arguments: &str) -> Run {
    let mut shell = Command::new("sh");
    let script = format!("ulimit {limit} && exec \"$0\" {arguments}");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_shadelog")]);
    shell
        .env("RAYON_NUM_THREADS", "16")
        .current_dir(sandbox.path(""));
    shell.output().unwrap().into()
}

#[test]
fn few_addresses_mean_fewer_threads_and_the_same_report() {
    let sandbox = Sandbox::new(&[]);
    (0..40).for_each(|n| sandbox.write(&format!("in{}/{n}.wgsl", n % 4), BARRIER));
    let expected = sandbox.run("analyze .").transcript();
    for kibibytes in [120_000, 280_000, 600_000, 1_000_000] {
        let run = limited(&sandbox, &format!("-v {kibibytes}"), "analyze .");
        assert_eq!(run.transcript(), expected, "{kibibytes}");
    }
}

#[test]
fn a_small_stack_changes_nothing() {
    let (open, close) = ("if lane == 0u {".repeat(120), "}".repeat(120));
    let sum = "+ lane".repeat(500);
    let nested = format!("{open} if lane {sum} == 0u {{ workgroupBarrier(); }} {close}");
    let rule = format!(
        ".decl r(x: number)\nr({}1{}).",
        "(1 + ".repeat(60),
        ")".repeat(60)
    );
    let shader = BARRIER.replace("workgroupBarrier();", &nested);
    let sandbox = Sandbox::new(&[("a.wgsl", &shader), ("r.dl", &rule)]);
    for arguments in [
        "analyze a.wgsl",
        "explain a.wgsl --line 4",
        "explain r.dl --format json 'r(_)'",
    ] {
        let roomy = limited(&sandbox, "-s 8192", arguments);
        assert!(roomy.status < 2, "{}", roomy.transcript());
        let tight = limited(&sandbox, "-s 128", arguments);
        assert_eq!(tight.transcript(), roomy.transcript());
    }
}

#[test]
fn the_program_can_be_loaded_at_any_address() {
    const ET_DYN: u16 = 3;
    let elf = fs::read(env!("CARGO_BIN_EXE_shadelog")).unwrap();
    assert_eq!(u16::from_ne_bytes([elf[16], elf[17]]), ET_DYN);
}

#[test]
fn a_file_that_is_rewritten_keeps_its_mode() {
    let sandbox = Sandbox::new(&[("a.wgsl", BARRIER), ("known.json", "")]);
    let path = sandbox.path("known.json");
    for mode in [0o600, 0o775] {
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        assert_eq!(
            sandbox.run("analyze . --write-baseline known.json").status,
            0
        );
        assert_eq!(
            fs::metadata(&path).unwrap().permissions().mode() & 0o777,
            mode
        );
    }
}
