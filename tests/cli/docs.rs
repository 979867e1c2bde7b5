//! The tutorial and the example rules do what they say.

use std::path::Path;
use std::process::Command;

use crate::sandbox::{Run, Sandbox};

/// Follows the tutorial in an empty folder. A block after "`NAME`:" is saved as that file, and a
/// `console` block is run and must print what it shows.
#[cfg(unix)]
#[test]
fn the_tutorial_can_be_followed_word_for_word() {
    let sandbox = Sandbox::new(&[]);
    let pieces: Vec<_> = include_str!("../../docs/tutorial.md")
        .split("```")
        .collect();
    let mut commands = 0;
    for pair in pieces.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if language != "console" {
            let lead_in = pair[0].trim_end().strip_suffix("`:").expect("a file name");
            sandbox.write(lead_in.rsplit('`').next().unwrap(), block);
            continue;
        }
        let (command, shown) = block.split_once('\n').unwrap();
        let arguments = command.strip_prefix("$ shadelog ").unwrap();
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("\"$0\" {arguments} 2>&1"),
            env!("CARGO_BIN_EXE_shadelog"),
        ]);
        let printed = Run::from(shell.current_dir(sandbox.path("")).output().unwrap()).stdout;
        assert_eq!(gist(&printed), gist(shown), "{command} printed:\n{printed}");
        commands += 1;
    }
    assert!(commands > 0);
}

#[test]
fn the_readme_shows_what_its_example_gives() {
    let example = include_str!("../../examples/blur.wgsl");
    let run = Sandbox::new(&[("examples/blur.wgsl", example)]).run("analyze examples/blur.wgsl");
    assert_eq!(run.status, 1);
    assert!(
        include_str!("../../README.md").contains(run.stdout.trim_end()),
        "{}",
        run.stdout
    );
}

/// The words of `output`, without the ids of nodes, which are no promise.
#[cfg(unix)]
fn gist(output: &str) -> Vec<String> {
    let before_quote = |text| str::trim_end_matches(text, |c: char| c.is_ascii_digit());
    let text: Vec<_> = output.split(" `").map(before_quote).collect();
    text.join(" `")
        .split_whitespace()
        .map(String::from)
        .collect()
}

#[test]
fn each_command_describes_itself_as_the_list_does() {
    let sandbox = Sandbox::new(&[]);
    let help = sandbox.run("--help").stdout;
    let (_, list) = help.split_once("Commands:\n").unwrap();
    let (list, _) = list.split_once("  help ").unwrap();
    for entry in list.lines() {
        let (name, description) = entry.trim().split_once(' ').unwrap();
        let own = sandbox.run(&format!("{name} -h")).stdout;
        assert_eq!(own.lines().next(), Some(description.trim()));
        assert!(include_str!("../../docs/commands.md").contains(&format!("`{name}")));
    }
}

#[test]
fn the_example_rules_pass_their_tests() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/rules");
    let output = Sandbox::new(&[]).command("test").arg(examples).output();
    let run = Run::from(output.unwrap());
    assert!(
        run.status == 0 && run.stderr.starts_with("Tested 15 files"),
        "{}",
        run.transcript()
    );
}

#[test]
fn the_sample_configuration_is_valid() {
    let page = include_str!("../../docs/configuration.md");
    let (_, sample) = page.split_once("```toml").unwrap();
    let (sample, _) = sample.split_once("```").unwrap();
    let files = [
        ("shadelog.toml", sample),
        ("lints/.keep", ""),
        ("common.wgsl", ""),
        ("libs/noise/src/a.wesl", ""),
    ];
    let run = Sandbox::new(&files).run("analyze libs");
    assert_eq!(
        run.stderr, "Analysed 1 file: no findings.\n",
        "{}",
        run.stdout
    );
}
