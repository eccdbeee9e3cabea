//! How every screen looks. After a deliberate change: `INSTA_UPDATE=always cargo test -p onereply-tui`.

use insta::assert_snapshot;
use ratatui::style::{Color, Modifier};

use super::Rig;
use crate::text::is_unsafe;

/// Each screen's name, and the batches of keys that lead to it.
const SCREENS: &[(&str, &[&str])] = &[
    ("conversations", &[]),
    ("holders", &["2"]),
    ("sidecars", &["3"]),
    ("dead_letters", &["4"]),
    ("doctor", &["5"]),
    ("help", &["?"]),
    ("filter", &["/order"]),
    ("no_match", &["/alice\r"]),
    ("open_by_id", &["oalice\r"]),
    ("never_seen", &["oalice\r\r"]),
    ("detail", &["jj\r"]),
    ("detail_with_bodies", &["jj\rb"]),
    ("hostile_detail", &["G\rb"]),
    ("frozen_and_sorted", &["si "]),
    ("confirm_discard", &["jjjd"]),
    ("confirm_hostile_revoke", &["Gx"]),
    ("confirm_drop_all", &["4/order\r", "D"]),
    ("refused_action", &["x"]),
];

fn reach(batches: &[&str], width: u16, height: u16) -> Rig {
    let mut rig = Rig::new(width, height);
    for keys in batches {
        rig.press(keys);
    }
    rig
}

#[test]
fn every_screen_at_80x24() {
    for (name, keys) in SCREENS {
        assert_snapshot!(*name, reach(keys, 80, 24).screen());
    }
}

#[test]
fn other_sizes() {
    assert_snapshot!("wide_conversations", Rig::new(140, 30).screen());
    assert_snapshot!("wide_detail", Rig::new(140, 30).press("G\r").screen());
    assert_snapshot!("smallest", Rig::new(40, 10).screen());
    assert_snapshot!("too_small", Rig::new(39, 3).screen());
}

#[test]
fn trouble() {
    assert_snapshot!(
        "never_connected",
        Rig::unconnected(80, 24).disconnect().screen()
    );
    assert_snapshot!(
        "offline",
        Rig::new(80, 24).wait(12_000).disconnect().screen()
    );
    let mut rig = Rig::new(80, 24);
    rig.samples.store.healthy = false;
    rig.samples.store.problem = "etcd has no leader".into();
    assert_snapshot!("store_down", rig.refresh().screen());
}

#[test]
fn empty_and_read_only() {
    let mut rig = Rig::new(80, 24);
    rig.state.read_only = true;
    rig.samples.conversations.clear();
    rig.samples.findings.truncate(1);
    assert_snapshot!("empty_and_read_only", rig.refresh().screen());
}

#[test]
fn no_screen_holds_an_unsafe_character_at_any_size() {
    for (name, keys) in SCREENS {
        for (width, height) in [
            (0, 0),
            (1, 1),
            (40, 10),
            (41, 15),
            (63, 11),
            (116, 30),
            (250, 70),
        ] {
            let mut rig = reach(keys, 80, 24);
            rig.size = (width, height);
            let buffer = rig.buffer();
            let mut drawn = buffer.content.iter().flat_map(|cell| cell.symbol().chars());
            assert!(!drawn.any(is_unsafe), "{name} at {width}x{height}");
        }
    }
}

#[test]
fn ascii_mode_has_a_stand_in_for_every_glyph() {
    for (name, keys) in SCREENS {
        let mut rig = reach(keys, 80, 24);
        let marks = rig.screen().matches('?').count();
        rig.theme.ascii = true;
        let screen = rig.screen();
        assert!(screen.is_ascii(), "{name}");
        assert_eq!(screen.matches('?').count(), marks, "{name}");
    }
    let mut rig = Rig::new(80, 24);
    rig.theme.ascii = true;
    assert_snapshot!("ascii", rig.screen());
}

#[test]
fn without_colour_the_selection_still_stands_out() {
    let mut rig = Rig::new(80, 24);
    let coloured = |rig: &mut Rig| {
        let cells = rig.buffer().content;
        cells
            .iter()
            .any(|c| (c.fg, c.bg) != (Color::Reset, Color::Reset))
    };
    assert!(coloured(&mut rig));
    rig.theme.no_color = true;
    assert!(!coloured(&mut rig));
    let cells = rig.buffer().content;
    let marker = cells.iter().find(|cell| cell.symbol() == "▸").unwrap();
    assert!(marker.modifier.contains(Modifier::REVERSED));
}
