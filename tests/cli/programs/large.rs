//! `run` on files of many blocks, and on rounds large enough for threads.

use std::fmt::Write;
use std::fs;

use crate::sandbox::Sandbox;

const COPY: &str = ".decl r(s: symbol, n: number)\n.input r(rfc4180=true, headers=true)\n\
                    .output r(rfc4180=true)\n";

/// Rows whose symbols have line breaks, quotes and long characters for a block to end in.
fn rows() -> String {
    let long = "é\n".repeat(100_000);
    let row = |n: i32| {
        format!(
            "\"語\n\"\"{n}\"\"{}\",{n}\n",
            if n == 7 { &long } else { "" }
        )
    };
    (-9000..9000).map(row).collect()
}

#[test]
fn a_file_of_many_blocks_is_read_whole_in_any_encoding() {
    let text = format!("s,n\n{}{}", rows(), rows());
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let utf16: Vec<_> = utf16.flat_map(u16::to_le_bytes).collect();
    for bytes in [
        text.as_bytes(),
        format!("\u{feff}{text}").as_bytes(),
        &utf16,
    ] {
        let sandbox = Sandbox::new(&[("p.dl", COPY)]);
        fs::write(sandbox.path("r.facts"), bytes).unwrap();
        let run = sandbox.run("run p.dl");
        assert_eq!(run.status, 0, "{}", run.transcript());
        assert!(fs::read_to_string(sandbox.path("r.csv")).unwrap() == rows());
    }
}

#[test]
fn a_fault_in_a_late_block_has_its_line() {
    let text = format!("s,n\n{}", rows());
    let line = text.lines().count() + 1;
    for (last, message, column) in [
        (&b"a,b\n"[..], "`n` must be a number", 3),
        (b"ab\xff,1\n", "not valid UTF-8", 3),
        (b"\"a,1\n", "a quoted field must end", 1),
    ] {
        let sandbox = Sandbox::new(&[("p.dl", COPY)]);
        fs::write(sandbox.path("r.facts"), [text.as_bytes(), last].concat()).unwrap();
        let run = sandbox.run("run p.dl");
        let place = format!("r.facts:{line}:{column}");
        let is_told = run.stderr.contains(message) && run.stderr.contains(&place);
        assert!(run.status == 2 && is_told, "{}", run.transcript());
    }
}

#[test]
fn threads_change_no_output() {
    // Symbols are written in the order in which they were made, which shows the order of rows.
    let program = ".decl edge, path(a: number, b: number) .decl name(s: symbol)
        .input edge .output name .printsize path
        path(a, b) :- edge(a, b).
        path(a, c) :- path(a, b), edge(b, c).
        name(cat(to_string(a), \"-\", to_string(b))) :- path(a, b), (a + b) % 50 = 0.";
    let mut edges = String::new();
    for (node, step) in (0..400).flat_map(|node| [1, 7, 31, 90, 151].map(|step| (node, step))) {
        _ = writeln!(edges, "{node}\t{}", (node * 3 + step) % 400);
    }
    let sandbox = Sandbox::new(&[("p.dl", program), ("edge.facts", &edges)]);
    let [one, three, auto] = ["1", "3", "auto"].map(|jobs| {
        let run = sandbox.run(&format!("run p.dl -D - -j {jobs}"));
        assert!(run.stdout.contains("path\t160000\n"), "{}", run.stderr);
        run.stdout
    });
    assert!(one == three && one == auto);
    assert_eq!(sandbox.run("run p.dl -j some").status, 2);
}
