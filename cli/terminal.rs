//! The standard streams.

use std::io::{self, BufWriter, Write};

use shadelog_driver::diagnostic::Diagnostic;
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::report::{Colour, Format};
use shadelog_driver::workers::Serial;
use shadelog_native::{Stream, Threads, variable};

/// Writes to standard output. A reader that has gone away has seen enough, so that is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, Stream::Output.writer());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::message(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn eprint(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut out = BufWriter::new(Stream::Error.writer());
    let _ = write(&mut out).and_then(|()| out.flush());
}

/// Prints `diagnostics` on standard output, and gives the status that they call for.
pub fn report(format: Format, diagnostics: &[Diagnostic]) -> Outcome {
    print(|out| format.write(out, diagnostics, colour(Stream::Output), &Threads))?;
    Ok(Status::of(diagnostics))
}

/// Prints `diagnostics` on standard error, apart from the command's result.
pub fn aside(diagnostics: &[Diagnostic]) {
    if !diagnostics.is_empty() {
        eprint(|out| Format::Human.write(out, diagnostics, colour(Stream::Error), &Serial));
    }
}

pub fn colour(stream: Stream) -> Colour {
    let refused = variable("NO_COLOR").is_some_and(|value| !value.is_empty());
    if !refused && stream.is_terminal() {
        Colour::On
    } else {
        Colour::Off
    }
}
