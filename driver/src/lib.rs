//! Takes sources through their projects' rules to diagnostics, and writes reports of those.
//!
//! A [`project::Workspace`] reads through a [`files::FileSystem`], and [`analysis::Batch`] shares
//! its inputs out to [`workers::Workers`]. Nothing else of the machine is used, so every client
//! gives the same bytes.

pub mod analysis;
pub mod baseline;
pub mod diagnostic;
pub mod expectations;
pub mod explain;
pub mod files;
pub mod fix;
pub mod init;
pub mod input;
mod memo;
pub mod outcome;
pub mod project;
pub mod report;
pub mod session;
pub mod table;
pub mod text;
pub mod workers;
