//! No bytes from outside may panic a decoder, or pass for what they are not.

use std::sync::LazyLock;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use onereply::{
    layout::{self, Head, LiveKey, Presence, Schedule, Stored},
    rules::{Name, Token},
    store::Entry,
};
use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};

use crate::{fixture, sidecar::keys};

static RECORDS: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let tokio = tokio::runtime::Runtime::new().unwrap();
    let mut entries = tokio.block_on(async { fixture::open().entries().await });
    entries.retain(|entry| !entry.value.is_empty());
    entries
});

/// Mostly of the characters that keys are built from.
fn name() -> impl Strategy<Value = Name> {
    let id = || prop_oneof![4 => "[12:/a\0]{1,5}", 1 => ".{1,20}"];
    (id(), id()).prop_map(|(bot, conversation)| Name::new(&bot, &conversation))
}

fn decode_as_anything(value: &[u8], chunks: &[Entry]) -> bool {
    let head = layout::decode::<Head>(value).and_then(|head| Stored::assemble(head, 1, chunks));
    let summary = head.map(|stored| stored.state.summary());
    let (schedule, presence) = (
        layout::decode::<Schedule>(value),
        layout::decode::<Presence>(value),
    );
    summary.is_ok() || schedule.is_ok() || presence.is_ok()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_token_decodes_only_to_itself(numbers: [u8; 24], split in 0..12u8, names in ".{0,12}", noise in ".{0,80}") {
        let built = BASE64_URL_SAFE_NO_PAD.encode([&numbers[..], &[split, 0], names.as_bytes()].concat());
        let valid = usize::from(split) < names.len() && names.is_char_boundary(split.into());
        prop_assert_eq!(Token::decode(&built).is_ok(), valid);
        for text in [built, noise] {
            if let Ok(token) = Token::decode(&text) {
                prop_assert_eq!(Token::decode(&token.encode()), Ok(token));
            }
        }
    }

    #[test]
    fn keys_give_their_name_back_and_reach_no_other(one in name(), other in name()) {
        let keys = keys();
        prop_assert_eq!(keys.name_of_head(&keys.head(&one)), Some(one.clone()));
        prop_assert_eq!(keys.parse_live(&keys.schedule(&one)), Some(LiveKey::Schedule(one.clone())));
        prop_assert_eq!(keys.head(&one) == keys.head(&other), one == other);
        prop_assert_eq!(keys.chunk(&one, 0, 1).starts_with(&keys.chunks(&other)), one == other);
    }

    #[test]
    fn a_damaged_key_never_passes_for_the_same_name(name in name(), at: Index, noise in vec(any::<u8>(), 1..4)) {
        let keys = keys();
        let mut key = keys.schedule(&name);
        let at = at.index(key.len());
        prop_assert_eq!(keys.parse_live(&key[..at]), None);
        key.splice(at..=at, noise);
        if let Some(LiveKey::Schedule(found)) = keys.parse_live(&key) {
            prop_assert_eq!(keys.schedule(&found), key);
        }
    }

    #[test]
    fn any_change_to_a_record_is_noticed(record: Index, at: Index, change in 1..=255u8) {
        let mut value = record.get(&RECORDS).value.clone();
        let at = at.index(value.len());
        prop_assert!(!decode_as_anything(&value[..at], &[]));
        value[at] ^= change;
        prop_assert!(!decode_as_anything(&value, &[]));
    }

    #[test]
    fn damage_behind_a_right_checksum_panics_nothing(record: Index, changes in vec(any::<(Index, u8)>(), 1..6)) {
        let mut records = RECORDS.clone();
        let (body, checksum) = record.get_mut(&mut records).value.split_last_chunk_mut().unwrap();
        for (at, byte) in changes {
            *at.get_mut(body) = byte;
        }
        *checksum = crc32fast::hash(body).to_le_bytes();
        let keys = keys();
        let assembled = records.iter().filter(|entry| {
            let prefix = keys.name_of_head(&entry.key).map(|name| keys.chunks(&name));
            let chunks = records.iter().filter(|chunk| prefix.as_ref().is_some_and(|p| chunk.key.starts_with(p)));
            decode_as_anything(&entry.value, &Vec::from_iter(chunks.cloned())) && prefix.is_some()
        });
        prop_assert!(assembled.count() >= fixture::CONVERSATIONS - 1);
    }
}
