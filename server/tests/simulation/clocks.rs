//! Scripts about timing, which the promises leave open: it must not suffer more than the skew.

use std::{future::pending, sync::Arc, time::Duration};

use futures::future::{join_all, try_join_all};
use onereply::rules::{Settings, micros};
use onereply_proto::v1::{admin_service_server::AdminService, control_request::Action, *};
use onereply_tests::requests::*;
use tokio::time::{Instant, sleep};
use tonic::Request;

use crate::{
    faults::Dice,
    world::{EPOCH, Sidecar},
};

const SKEW: Duration = Duration::from_secs(30);
const TTL: Duration = Duration::from_secs(5);

/// A fast clock and two slow ones, with a message that is due.
async fn skewed() -> [Arc<Sidecar>; 3] {
    let (data, dice) = (Arc::default(), Dice::calm());
    let settings = Settings {
        ttl: TTL,
        ..Settings::DEFAULT
    };
    let sidecars =
        [micros(SKEW), 0, 0].map(|ahead| Sidecar::boot(&data, &dice, &settings, EPOCH + ahead));
    say(&sidecars[0], 0).await;
    sleep(ms(2000)).await;
    sidecars
}

async fn say(sidecar: &Sidecar, id: usize) {
    sidecar
        .calls
        .arrive(message("chat", &id.to_string()))
        .await
        .unwrap();
}

async fn try_acquire(sidecar: &Sidecar) -> TryAcquireResponse {
    sidecar
        .calls
        .try_acquire(acquire("chat", ms(0)), pending())
        .await
        .unwrap()
}

/// Writes through both sidecars in turn, and returns how long the outcome lasts.
async fn lasts(outcome: AcquireOutcome, sidecars: [&Sidecar; 2]) -> Duration {
    let start = Instant::now();
    for (id, sidecar) in (1..900).zip(sidecars.iter().cycle()) {
        say(sidecar, id).await;
        if try_acquire(sidecar).await.outcome() != outcome {
            break;
        }
        sleep(ms(500)).await;
    }
    start.elapsed()
}

#[tokio::test(start_paused = true)]
async fn a_write_by_a_slower_clock_does_not_age_a_lease() {
    let [fast, slow, _] = &skewed().await;
    let token = try_acquire(fast).await.turn.unwrap().token;
    for id in 1..20 {
        let seal = CheckVersionRequest {
            token: token.clone(),
            seal: true,
            wait: None,
        };
        let checked = fast.calls.check_version(seal, pending()).await.unwrap();
        assert_eq!(checked.status(), TurnStatus::Current);
        say(slow, id).await;
        sleep(TTL / 2).await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_orphaned_lease_lapses_while_the_user_keeps_writing() {
    let [fast, one, other] = &skewed().await;
    try_acquire(fast).await.turn.unwrap();
    fast.crash();
    let held = lasts(AcquireOutcome::Held, [one, other]).await;
    assert!((TTL..ms(7000)).contains(&held), "{held:?}");
}

#[tokio::test(start_paused = true)]
async fn handovers_do_not_eat_a_pause() {
    let [fast, slow, _] = &skewed().await;
    let duration = SKEW * 10;
    let pause = Action::Pause(PauseAction {
        duration: wire(duration),
    });
    fast.calls.control(control("chat", pause)).await.unwrap();
    let paused = lasts(AcquireOutcome::Paused, [slow, fast]).await;
    assert!((duration - SKEW..=duration).contains(&paused), "{paused:?}");
}

#[tokio::test(start_paused = true)]
async fn the_doctor_names_the_skew() {
    let [_, slow, _] = &skewed().await;
    sleep(ms(5000)).await;
    let diagnosis = slow
        .admin()
        .diagnose(Request::new(DiagnoseRequest {}))
        .await
        .unwrap();
    let clocks = diagnosis
        .get_ref()
        .findings
        .iter()
        .find(|finding| finding.check == "clocks")
        .unwrap();
    assert_eq!(clocks.severity(), Severity::Warning);
    assert!(
        ["29", "30"]
            .iter()
            .any(|seconds| clocks.message.contains(seconds)),
        "{clocks:?}"
    );
}

#[tokio::test(start_paused = true)]
async fn operators_see_a_lease_on_their_own_sidecars_clock() {
    let [fast, slow, _] = &skewed().await;
    try_acquire(fast).await.turn.unwrap();
    let request = Request::new(GetConversationRequest {
        conversation: "chat".into(),
        ..Default::default()
    });
    let shown = slow
        .admin()
        .get_conversation(request)
        .await
        .unwrap()
        .into_inner();
    let expires_at = shown.summary.unwrap().lease.unwrap().expires_at.unwrap();
    let left = expires_at.seconds - shown.now.unwrap().seconds;
    assert!((4..=6).contains(&left), "{left} s");
}

#[tokio::test(start_paused = true)]
async fn a_lone_sidecars_last_turn_is_not_hidden_behind_an_old_timer() {
    let (data, dice) = (Arc::default(), Dice::calm());
    let settings = Settings {
        ttl: TTL,
        debounce: ms(3_600_000),
        ..Settings::DEFAULT
    };
    let first = Sidecar::boot(&data, &dice, &settings, EPOCH);
    say(&first, 0).await;
    let flush = first
        .calls
        .control(control("chat", Action::Flush(FlushAction {})));
    let (_, in_the_same_write) = tokio::join!(biased; flush, try_acquire(&first));
    in_the_same_write.turn.unwrap();
    first.crash();
    let second = Sidecar::boot(&data, &dice, &settings, EPOCH + 1_000_000);
    let any = second.calls.try_acquire(acquire("", TTL * 3), pending());
    assert_eq!(any.await.unwrap().outcome(), AcquireOutcome::Acquired);
}

#[tokio::test(start_paused = true)]
async fn thousands_of_leases_can_lapse_at_once() {
    let [sidecar, ..] = &skewed().await;
    let take = async |_| {
        sidecar
            .calls
            .try_acquire(acquire("", TTL * 4), pending())
            .await
            .unwrap()
            .turn
            .unwrap()
            .attempt
    };
    let arrive = |chat: u32| sidecar.calls.arrive(message(&chat.to_string(), "a"));
    try_join_all((1..2000).map(arrive)).await.unwrap();
    assert_eq!(join_all((0..2000).map(take)).await, [1; 2000]);
    sidecar.link.cut(ms(2000));
    assert_eq!(
        join_all((0..2000).map(async |slot| {
            sleep(TTL).await;
            take(slot).await
        }))
        .await,
        [2; 2000]
    );
}
