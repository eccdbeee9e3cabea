//! Stores a list of unchanging items so that a write's cost does not grow with it.
//! The newest few lie in the head; the rest lie in chunks that are written once, and
//! the head marks which of their items are gone.

use std::{ops::Range, slice};

use prost::Message;

use super::record::{BadRecord, framed, payload};
use crate::{
    rules::{self, DeadLetter, Part, Remembered},
    store::{Entry, Key, Op},
};

const INLINE_BYTES: usize = 1024;
/// A larger item gets a chunk of its own.
const CHUNK_BYTES: usize = 32 * 1024;
const CHUNK_ITEMS: usize = u64::BITS as usize;

pub trait Item: Message + Default {
    /// Rises along the list, and is never reused.
    fn number(&self) -> u64;
}

impl Item for rules::Message {
    fn number(&self) -> u64 {
        self.version
    }
}

macro_rules! numbered_by_serial {
    ($($item:ty),*) => {$(
        impl Item for $item {
            fn number(&self) -> u64 {
                self.serial
            }
        }
    )*};
}
numbered_by_serial!(Part, DeadLetter, Remembered);

#[derive(Clone, PartialEq, Message)]
pub struct ShelfRecord {
    /// For each chunk in key order, a bit for each of its items that is gone.
    #[prost(uint64, repeated, tag = "1")]
    gone: Vec<u64>,
    /// Length-delimited items, as in a chunk.
    #[prost(bytes = "vec", tag = "2")]
    inline: Vec<u8>,
}

impl ShelfRecord {
    pub fn has_chunks(&self) -> bool {
        !self.gone.is_empty()
    }
}

/// The numbers of the items in each stored chunk. The first one names the chunk.
#[derive(Default)]
pub struct Shelf(Vec<Vec<u64>>);

impl Shelf {
    /// Takes this shelf's chunks off the front of `chunks`.
    pub fn load<T: Item>(
        &mut self,
        record: &ShelfRecord,
        chunks: &mut slice::Iter<Entry>,
    ) -> Result<Vec<T>, BadRecord> {
        let mut items = Vec::new();
        for gone in &record.gone {
            let chunk = chunks.next().ok_or(BadRecord::Corrupt)?;
            let stored: Vec<T> = unpack(payload(&chunk.value)?)?;
            if !(1..=CHUNK_ITEMS).contains(&stored.len()) {
                return Err(BadRecord::Corrupt);
            }
            self.0.push(stored.iter().map(T::number).collect());
            let kept = stored
                .into_iter()
                .enumerate()
                .filter(|(at, _)| gone >> at & 1 == 0);
            items.extend(kept.map(|(_, item)| item));
        }
        items.extend(unpack(&record.inline)?);
        match items.is_sorted_by(|a, b| a.number() < b.number()) {
            true => Ok(items),
            false => Err(BadRecord::Corrupt),
        }
    }

    pub fn save<T: Item>(
        &mut self,
        items: &[T],
        key: impl Fn(u64) -> Key,
        ops: &mut Vec<Op>,
    ) -> ShelfRecord {
        let mut record = ShelfRecord::default();
        let mut rest = items;
        // Neighbouring chunks go in one operation: etcd allows only so many.
        let mut emptied: Vec<Range<u64>> = Vec::new();
        let mut previous_emptied = false;
        self.0.retain(|numbers| {
            let (before, mut gone) = (rest.len(), 0);
            for (at, &number) in numbers.iter().enumerate() {
                match rest.split_first() {
                    Some((item, later)) if item.number() == number => rest = later,
                    _ => gone |= 1 << at,
                }
            }
            let kept = rest.len() < before;
            match emptied.last_mut() {
                _ if kept => record.gone.push(gone),
                Some(run) if previous_emptied => run.end = numbers[0] + 1,
                _ => emptied.push(numbers[0]..numbers[0] + 1),
            }
            previous_emptied = !kept;
            kept
        });
        ops.extend(
            emptied
                .into_iter()
                .map(|run| Op::DeleteRange(key(run.start)..key(run.end))),
        );

        let size = packed_size(rest);
        if size <= INLINE_BYTES {
            record.inline.reserve(size);
            pack(rest, &mut record.inline);
            return record;
        }
        while !rest.is_empty() {
            let (chunk, later) = rest.split_at(next_chunk_length(rest));
            let value = framed(packed_size(chunk), |buffer| pack(chunk, buffer));
            ops.push(Op::Put(key(chunk[0].number()), value));
            self.0.push(chunk.iter().map(T::number).collect());
            record.gone.push(0);
            rest = later;
        }
        record
    }
}

fn next_chunk_length<T: Item>(items: &[T]) -> usize {
    let mut bytes = 0;
    let fitting = items.iter().take(CHUNK_ITEMS).take_while(|item| {
        bytes += item.encoded_len();
        bytes <= CHUNK_BYTES
    });
    fitting.count().max(1)
}

fn packed_size<T: Item>(items: &[T]) -> usize {
    let lengths = items.iter().map(T::encoded_len);
    lengths
        .map(|length| prost::length_delimiter_len(length) + length)
        .sum()
}

fn pack<T: Item>(items: &[T], buffer: &mut Vec<u8>) {
    for item in items {
        item.encode_length_delimited(buffer)
            .expect("a Vec grows as needed");
    }
}

fn unpack<T: Item>(mut bytes: &[u8]) -> Result<Vec<T>, BadRecord> {
    let mut items = Vec::new();
    while !bytes.is_empty() {
        items.push(T::decode_length_delimited(&mut bytes).map_err(|_| BadRecord::Corrupt)?);
    }
    Ok(items)
}
