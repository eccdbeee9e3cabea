//! Bad input is refused by name and changes nothing. Odd input is no worse than any other.

use onereply_tests::caller::Transport;

use crate::rig::*;

on_both_stores![
    bad_fields_are_named_and_change_nothing,
    bad_tokens_hold_nothing,
    no_id_reaches_another_conversation,
];

#[track_caller]
fn invalid<T>(result: Result<T, Status>, words: &[&str]) {
    assert_refused(result, Code::InvalidArgument, words);
}

async fn bad_fields_are_named_and_change_nothing(store: Store) {
    let (rig, one, _) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    let events = rig.show().await.events;
    for transport in [Transport::Unary, Transport::Batch] {
        let client = rig.client(1, transport);
        bad_ids(&client).await;
        bad_sizes(&client, &turn).await;
        bad_durations(&client, &turn).await;
    }
    assert_eq!(rig.show().await.events, events);
    one.reply(&turn, &["x"]).await;
    invalid(one.ack(&turn, 2).await, &["sent_count"]);
    assert_eq!(one.sent(&turn, 1).await, TurnStatus::Done);
    rig.finish().await;
}

async fn bad_ids(client: &Client) {
    // 257 characters, but 514 bytes.
    let long = || "é".repeat(257);
    invalid(client.arrive(message("", "b")).await, &["conversation"]);
    invalid(client.arrive(message(CHAT, "")).await, &["message_id"]);
    invalid(
        client.arrive(message(&long(), "b")).await,
        &["conversation", "512"],
    );
    invalid(
        client.arrive(message(CHAT, &long())).await,
        &["message_id", "512"],
    );
    invalid(
        client
            .arrive(ArriveRequest {
                bot: long(),
                ..message(CHAT, "b")
            })
            .await,
        &["bot", "512"],
    );
    invalid(
        client.try_acquire(acquire(&long(), NOW)).await,
        &["conversation", "512"],
    );
    for chat in ["", CHAT] {
        invalid(
            client
                .try_acquire(TryAcquireRequest {
                    bot: long(),
                    ..acquire(chat, NOW)
                })
                .await,
            &["bot", "512"],
        );
        invalid(
            client
                .try_acquire(TryAcquireRequest {
                    holder: long(),
                    ..acquire(chat, NOW)
                })
                .await,
            &["holder", "512"],
        );
    }
    invalid(
        client.control(control("", DISCARD)).await,
        &["conversation"],
    );
    invalid(
        client.control(control(CHAT, retract(""))).await,
        &["message_id"],
    );
    invalid(
        client.control(control(CHAT, retract(&long()))).await,
        &["message_id", "512"],
    );
    invalid(
        client
            .control(ControlRequest {
                request_id: long(),
                ..control(CHAT, DISCARD)
            })
            .await,
        &["request_id", "512"],
    );
    invalid(
        client
            .control(ControlRequest {
                action: None,
                ..control(CHAT, DISCARD)
            })
            .await,
        &["action"],
    );
}

async fn bad_sizes(client: &Client, turn: &Turn) {
    let half = 128 << 10;
    let content = Some(Content {
        text: "x".repeat(half),
        data: vec![0; half + 1].into(),
    });
    invalid(
        client
            .arrive(ArriveRequest {
                content,
                ..message(CHAT, "b")
            })
            .await,
        &["content", "262144"],
    );
    invalid(
        client.commit(turn, &vec![text("x"); 101]).await,
        &["outbox", "100"],
    );
    invalid(
        client
            .commit(turn, &vec![text("x".repeat(half + 1)); 4])
            .await,
        &["outbox", "524288"],
    );
}

async fn bad_durations(client: &Client, turn: &Turn) {
    let raw = |seconds, nanos| Some(prost_types::Duration { seconds, nanos });
    let negative = [raw(-1, 0), raw(0, -1), raw(i64::MIN, i32::MIN)];
    for bad in negative
        .into_iter()
        .chain([wire(HOUR * 24 * 31), raw(i64::MAX, i32::MAX)])
    {
        let with = |policy| ArriveRequest {
            policy: Some(policy),
            ..message(CHAT, "b")
        };
        invalid(
            client
                .arrive(with(Policy {
                    debounce: bad,
                    ..Policy::default()
                }))
                .await,
            &["debounce"],
        );
        invalid(
            client
                .arrive(with(Policy {
                    max_wait: bad,
                    ..Policy::default()
                }))
                .await,
            &["max_wait"],
        );
        invalid(
            client
                .try_acquire(TryAcquireRequest {
                    ttl: bad,
                    ..acquire("", NOW)
                })
                .await,
            &["ttl"],
        );
        invalid(
            client
                .control(control(CHAT, Action::Pause(PauseAction { duration: bad })))
                .await,
            &["duration"],
        );
    }
    for wait in negative {
        invalid(
            client
                .try_acquire(TryAcquireRequest {
                    wait,
                    ..acquire("", NOW)
                })
                .await,
            &["wait"],
        );
    }
    invalid(
        client
            .try_acquire(TryAcquireRequest {
                ttl: wire(ms(999)),
                ..acquire("", NOW)
            })
            .await,
        &["ttl"],
    );
    invalid(
        client.release(turn, None, Some(HOUR * 24 * 31)).await,
        &["retry_after"],
    );
}

async fn bad_tokens_hold_nothing(store: Store) {
    let (rig, one, _) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    let mut raw = rig.cluster.sidecar(1).coordinator();
    for token in ["", "x", "not a token", "👋", &"A".repeat(100_000)].map(String::from) {
        let token = || token.clone();
        invalid(
            raw.check_version(CheckVersionRequest {
                token: token(),
                ..Default::default()
            })
            .await,
            &["token"],
        );
        invalid(
            raw.commit(CommitRequest {
                token: token(),
                outbox: vec![],
            })
            .await,
            &["token"],
        );
        invalid(
            raw.ack(AckRequest {
                token: token(),
                sent_count: 1,
            })
            .await,
            &["token"],
        );
        invalid(
            raw.release(ReleaseRequest {
                token: token(),
                ..Default::default()
            })
            .await,
            &["token"],
        );
    }
    let cut_short = (0..turn.token.len()).map(|length| turn.token[..length].to_owned());
    // The same calls on another store give the same fence, so only a secret tells the two apart.
    let (_elsewhere, twin, _) = start(store, &[]).await;
    twin.say("a").await;
    for token in cut_short.chain([twin.turn().await.token]) {
        match raw
            .commit(CommitRequest {
                token,
                outbox: vec![],
            })
            .await
        {
            Ok(response) => assert_eq!(response.into_inner().outcome(), CommitOutcome::Lost),
            error => invalid(error, &[]),
        }
    }
    assert_eq!(one.status(&turn).await, TurnStatus::Current);
    assert_eq!(one.end(&turn).await, CommitOutcome::Committed);
    rig.finish().await;
}

async fn no_id_reaches_another_conversation(store: Store) {
    let (mut rig, one, _) = start(store, &[]).await;
    let longest = "🦀".repeat(128);
    let ids = [
        "a",
        "A",
        "a ",
        "aa",
        "a/",
        "/a",
        "a/a",
        "/",
        "..",
        "\0",
        "a\0",
        "\0a",
        "\u{1}a",
        "%2F",
        "a\n",
        "\u{1b}[2J",
        "é",
        "e\u{301}",
        "\u{10ffff}",
        &longest,
    ];
    let names = || ids.into_iter().flat_map(|bot| ids.map(|chat| (bot, chat)));
    let body = |bot, chat| format!("{bot:?} {chat:?}");
    let arrivals = names().map(|(bot, chat)| {
        one.accept(ArriveRequest {
            bot: bot.into(),
            content: Some(text(body(bot, chat))),
            ..message(chat, chat)
        })
    });
    futures::future::join_all(arrivals).await;
    // Removing one conversation's keys must leave those of its look-alikes.
    one.control(ControlRequest {
        bot: "a".into(),
        ..control("a", DISCARD)
    })
    .await
    .unwrap();

    let (_, two) = rig.restart().await;
    let turns = names().skip(1).map(async |(bot, _)| {
        let turn = two
            .turn_for(TryAcquireRequest {
                bot: bot.into(),
                holder: bot.into(),
                ..acquire("", HOUR)
            })
            .await;
        assert_eq!(
            (&*turn.bot, onereply_tests::requests::ids(&turn)),
            (bot, vec![&*turn.conversation])
        );
        assert_eq!(texts(&turn), [format!("{bot:?} {:?}", turn.conversation)]);
        assert_eq!(two.end(&turn).await, CommitOutcome::Committed);
    });
    futures::future::join_all(turns).await;
    rig.finish().await;
}
