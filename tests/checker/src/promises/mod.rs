//! One check for each promise. Each reads one conversation's facts and names what is wrong.

mod alone;
mod bounded;
mod delivered;
mod fresh;
mod kept;
mod once;

use crate::{Promise, facts::Facts};

type Flag<'a> = &'a mut dyn FnMut(String);
type Check = fn(&Facts, Flag);

pub const ALL: [(Promise, Check); 6] = [
    (Promise::Kept, kept::check),
    (Promise::Once, once::check),
    (Promise::Alone, alone::check),
    (Promise::Fresh, fresh::check),
    (Promise::Bounded, bounded::check),
    (Promise::Delivered, delivered::check),
];
