//! What Prometheus is told.

use crate::rig::*;

on_both_stores![metrics_count_what_happened_and_hold_no_ids];

async fn metrics_count_what_happened_and_hold_no_ids(store: Store) {
    let (rig, one, _) = start(store, &[]).await;
    one.say("a").await;
    one.repeat(message(CHAT, "a")).await;
    let stale = one.turn().await;
    one.say("b").await;
    assert_eq!(one.end(&stale).await, CommitOutcome::Stale);
    one.turn_with_ttl(ms(1000)).await;
    let after_the_lapse = one.turn().await;
    one.fail(&after_the_lapse, "broken", true).await;
    one.say("c").await;
    one.answer(&["c"]).await;
    one.arrive(message("", "d")).await.unwrap_err();

    let metrics = rig.cluster.sidecar(0).metrics().await;
    for (series, expected) in [
        (r#"calls_total{method="arrive",outcome="accepted"}"#, 3.0),
        (r#"calls_total{method="arrive",outcome="duplicate"}"#, 1.0),
        (
            r#"calls_total{method="arrive",outcome="invalid_argument"}"#,
            1.0,
        ),
        (r#"calls_total{method="commit",outcome="stale"}"#, 1.0),
        ("stale_drafts_total", 1.0),
        ("lapsed_leases_total", 1.0),
        ("new_dead_letters_total", 1.0),
        ("dead_letters ", 1.0),
        (r#"conversations{state="dead"}"#, 1.0),
        ("time_to_reply_seconds_count", 1.0),
        ("timer_lateness_seconds_count", 4.0),
        ("store_up ", 1.0),
        ("store_upkeep_failing", 0.0),
    ] {
        assert_eq!(
            metrics.sum(&format!("onereply_{series}")),
            Some(expected),
            "{series}"
        );
    }
    assert!(!metrics.0.contains(CHAT) && !metrics.0.contains("broken"));
    rig.finish().await;
}
