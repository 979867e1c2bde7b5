//! The schema of facts about a shader, and typed writers for it.
