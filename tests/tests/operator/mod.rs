//! What the tests of the dashboard, the commands and the demo share.

pub mod stage;
pub mod terminal;
