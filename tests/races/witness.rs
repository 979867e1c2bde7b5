//! Runs the case that a finding's notes describe.

use shadelog::Diagnostic;
use shadelog_interpreter::{Dispatch, Invocation, Kernel};

/// How many fillings of the buffers are tried for "suitable data".
const FILLINGS: i64 = 400;

/// The numbers at the start of `text`, as in `3` or `(3, 1)`, and then zeros.
fn coordinates(text: &str) -> [u32; 3] {
    let list = match text.strip_prefix('(') {
        Some(inside) => inside.split(')').next(),
        None => text.split(' ').next(),
    };
    let mut numbers = list
        .unwrap()
        .split(", ")
        .map(|it| it.trim_end_matches('u').parse().unwrap());
    [(); 3].map(|()| numbers.next().unwrap_or(0))
}

/// Whether the two invocations that `finding` names race on the variable that it names, in a random kernel.
pub fn replays(text: &str, finding: &Diagnostic) -> bool {
    let notes = Vec::from_iter(finding.notes().iter().map(|it| &*it.message)).join("\n");
    let after = |start: &str| notes.split_once(start).map(|it| it.1);
    let [width, height, _] = coordinates(text.split_once("@workgroup_size").unwrap().1);
    let meeting = notes
        .lines()
        .find(|it| it.contains(" gets here while "))
        .expect("a race has a witness");
    let watched =
        <[&str; 2]>::from(meeting.split_once(" gets here while ").unwrap()).map(|words| {
            let [x, y, z] = coordinates(words.strip_prefix("invocation ").unwrap());
            let group = words
                .split_once("of workgroup ")
                .map_or([0; 3], |it| coordinates(it.1));
            Invocation {
                group,
                lane: x + width * (y + height * z),
            }
        });
    let place = meeting.split('`').nth(1).unwrap();
    let variable = place.split(['[', '.']).next().unwrap();
    let element = place
        .split(['[', ']'])
        .nth(1)
        .map(|it| it.parse::<u32>().unwrap());
    let setting = |name: &str| {
        let digits = after(&format!("`{name}` = "))?
            .split([',', ' ', '\n'])
            .next()?;
        digits.parse::<u32>().ok()
    };
    let least_groups = watched.iter().map(|it| it.group[0] + 1).max().unwrap();

    let kernel = Kernel::new(text).unwrap();
    let fillings = if notes.contains("suitable data") {
        FILLINGS
    } else {
        1
    };
    (0..fillings).any(|filling| {
        let input = |name: &str, path: &[u32]| match name {
            "host" => setting(["host.count", "host.pitch"][path[0] as usize])
                .unwrap_or(0)
                .into(),
            _ if filling < 40 => filling,
            _ => {
                (i64::from(path[0]) + 1) * filling * 7919 % 10007 % [2, 8, 32][filling as usize % 3]
            }
        };
        let dispatch = Dispatch {
            groups: [setting("num_workgroups.x").unwrap_or(least_groups), 1, 1],
            subgroup_size: setting("subgroup_size").unwrap_or(32),
            input: &input,
            watched: &watched,
            ..Dispatch::default()
        };
        let races = kernel.run(&dispatch).unwrap().races;
        races
            .iter()
            .any(|it| it.variable == variable && it.path.first() == element.as_ref())
    })
}
