//! The Batch stream, frame by frame.

use std::collections::{HashMap, HashSet, VecDeque};

use answer::Response;
use call::Request;
use onereply_tests::{
    caller::Transport,
    load::{Load, Routing, Until, Via},
};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Streaming;

use crate::rig::*;

on_both_stores![
    the_seven_calls_work_on_a_stream,
    calls_start_in_the_order_sent,
    a_bad_call_fails_alone,
    a_wait_blocks_nothing_and_can_be_stopped,
    closing_ends_the_stream_after_the_last_answer,
    large_answers_are_split_into_frames,
    more_calls_than_the_bound_are_all_answered_once,
    a_drain_ends_the_stream,
    every_transport_keeps_the_promises_under_load,
];

struct Stream {
    frames: Option<mpsc::UnboundedSender<BatchRequest>>,
    answers: Streaming<BatchResponse>,
    received: VecDeque<Answer>,
}

impl Stream {
    async fn open(rig: &Rig) -> Self {
        let (frames, queued) = mpsc::unbounded_channel();
        let mut client = rig.cluster.sidecar(0).coordinator();
        let answers = in_time(
            "a stream",
            client.batch(UnboundedReceiverStream::new(queued)),
        )
        .await;
        Self {
            frames: Some(frames),
            answers: answers.unwrap().into_inner(),
            received: VecDeque::new(),
        }
    }

    fn send(&self, calls: impl IntoIterator<Item = (u32, Request)>) {
        let calls = calls.into_iter().map(|(id, request)| Call {
            id,
            request: Some(request),
        });
        self.frames
            .as_ref()
            .unwrap()
            .send(BatchRequest {
                calls: calls.collect(),
            })
            .unwrap();
    }

    /// `None` at the stream's end.
    async fn try_next(&mut self) -> Result<Option<(u32, Response)>, Status> {
        while self.received.is_empty() {
            let Some(frame) = in_time("an answer", self.answers.message()).await? else {
                return Ok(None);
            };
            self.received.extend(frame.answers);
        }
        Ok(self
            .received
            .pop_front()
            .map(|answer| (answer.id, answer.response.unwrap())))
    }

    async fn next(&mut self) -> (u32, Response) {
        self.try_next().await.unwrap().unwrap()
    }
}

fn arrive(conversation: &str, id: u32) -> (u32, Request) {
    (id, Request::Arrive(message(conversation, &id.to_string())))
}

fn idle() -> Response {
    Response::TryAcquire(TryAcquireResponse {
        outcome: AcquireOutcome::Idle.into(),
        ..Default::default()
    })
}

async fn the_seven_calls_work_on_a_stream(store: Store) {
    let (rig, unary, _) = start(store, &[]).await;
    let batch = rig.client(1, Transport::Batch);
    batch.say("a").await;
    let turn = batch.turn().await;
    assert_eq!(
        during(batch.watch(&turn), unary.say("b")).await,
        TurnStatus::Stale
    );
    batch.give_back(&turn).await;
    batch.steer(retract("a")).await;
    let turn = unary.turn().await;
    assert_eq!(
        (ids(&turn), batch.reply(&turn, &["x"]).await.len()),
        (vec!["b"], 1)
    );
    assert_eq!(batch.sent(&turn, 1).await, TurnStatus::Done);
    rig.finish().await;
}

async fn calls_start_in_the_order_sent(store: Store) {
    let (rig, _, two) = start(store, &[]).await;
    let mut stream = Stream::open(&rig).await;
    for frame in 0..10 {
        stream.send((0..50).map(|call| arrive(CHAT, frame * 50 + call)));
    }
    for _ in 0..500 {
        assert!(matches!(stream.next().await.1, Response::Arrive(_)));
    }
    let turn = two.turn().await;
    assert_eq!(
        ids(&turn),
        Vec::from_iter((0..500).map(|id| id.to_string()))
    );

    let seal = Request::CheckVersion(CheckVersionRequest {
        token: turn.token,
        seal: true,
        wait: None,
    });
    stream.send([(500, seal), arrive(CHAT, 501)]);
    let answers = HashMap::from([stream.next().await, stream.next().await]);
    assert!(
        matches!(&answers[&500], Response::CheckVersion(c) if c.status() == TurnStatus::Current)
    );
}

async fn a_bad_call_fails_alone(store: Store) {
    let (rig, _, _) = start(store, &[]).await;
    let mut stream = Stream::open(&rig).await;
    let empty = BatchRequest {
        calls: vec![Call {
            id: 0,
            request: None,
        }],
    };
    stream.frames.as_ref().unwrap().send(empty).unwrap();
    stream.send([]);
    let huge = ArriveRequest {
        content: Some(text("x".repeat(3 << 20))),
        ..message(CHAT, "huge")
    };
    stream.send([
        arrive("", 1),
        (2, Request::Arrive(huge)),
        arrive(CHAT, u32::MAX),
    ]);
    for _ in 0..4 {
        match stream.next().await {
            (0..=2, Response::Error(error)) => {
                assert_eq!(Code::from(error.code), Code::InvalidArgument)
            }
            (u32::MAX, Response::Arrive(response)) => {
                assert_eq!(response.outcome(), ArriveOutcome::Accepted)
            }
            other => panic!("{other:?}"),
        }
    }
}

async fn a_wait_blocks_nothing_and_can_be_stopped(store: Store) {
    let (rig, one, _) = start(store, &[]).await;
    one.say("a").await;
    let turn = one.turn().await;
    let mut stream = Stream::open(&rig).await;
    let check = CheckVersionRequest {
        token: turn.token,
        wait: wire(HOUR),
        seal: false,
    };
    let wait = || Request::TryAcquire(acquire("", HOUR));
    let stop = |id| (id, Request::StopWaiting(StopWaiting {}));
    stream.send([
        (1, wait()),
        (2, Request::CheckVersion(check)),
        stop(9),
        (3, Request::Control(control(CHAT, TYPING))),
    ]);
    assert_eq!(stream.next().await.0, 3);
    stream.send([stop(2)]);
    assert!(
        matches!(stream.next().await, (2, Response::CheckVersion(r)) if r.status() == TurnStatus::Current)
    );
    stream.send([stop(1), stop(1)]);
    assert_eq!(stream.next().await, (1, idle()));
    // An id is free again once answered, and a wait can be stopped before it has begun.
    stream.send([(1, wait()), stop(1)]);
    assert_eq!(stream.next().await, (1, idle()));
    stream.frames = None;
    assert_eq!(stream.try_next().await.unwrap(), None);
}

async fn closing_ends_the_stream_after_the_last_answer(store: Store) {
    let (rig, _, _) = start(store, &["--debounce=300ms"]).await;
    let mut stream = Stream::open(&rig).await;
    stream.send([(1, Request::TryAcquire(acquire("", HOUR))), arrive(CHAT, 2)]);
    stream.frames = None;
    let answers = [stream.next().await, stream.next().await];
    assert!(
        answers
            .iter()
            .any(|answer| matches!(answer, (1, Response::TryAcquire(r)) if r.turn.is_some()))
    );
    assert_eq!(stream.try_next().await.unwrap(), None);
}

async fn large_answers_are_split_into_frames(store: Store) {
    let (rig, one, _) = start(store, &[]).await;
    let (body, chats) = ("x".repeat(256 << 10), ["a", "b", "c", "d", "e"]);
    for (chat, id) in chats
        .into_iter()
        .flat_map(|chat| (0..6).map(move |id| (chat, id)))
    {
        one.accept(ArriveRequest {
            content: Some(text(&body)),
            ..message(chat, &id.to_string())
        })
        .await;
    }
    let mut stream = Stream::open(&rig).await;
    stream.send((0..).zip(chats.map(|chat| Request::TryAcquire(acquire(chat, HOUR)))));
    for _ in chats {
        let (_, Response::TryAcquire(response)) = stream.next().await else {
            panic!("not a turn")
        };
        assert_eq!(response.turn.unwrap().messages.len(), 6);
    }
}

async fn more_calls_than_the_bound_are_all_answered_once(store: Store) {
    let (rig, _, _) = start(store, &[]).await;
    let mut stream = Stream::open(&rig).await;
    for frame in 0..20 {
        stream.send((0..1000).map(|call| {
            (
                frame * 1000 + call,
                Request::TryAcquire(acquire("", ms(1000))),
            )
        }));
    }
    stream.frames = None;
    let mut answered = HashSet::new();
    while let Some((id, response)) = stream.try_next().await.unwrap() {
        assert!(
            answered.insert(id) && response == idle(),
            "{id}: {response:?}"
        );
    }
    assert_eq!(answered.len(), 20_000);
}

async fn a_drain_ends_the_stream(store: Store) {
    let (mut rig, _, _) = start(store, &[]).await;
    let mut stream = Stream::open(&rig).await;
    stream.send([(1, Request::TryAcquire(acquire("", HOUR)))]);
    rig.cluster.waiting_workers(1).await;
    rig.cluster.sidecars[0].process.terminate();
    assert_eq!(stream.next().await, (1, idle()));
    assert_refused(stream.try_next().await, Code::Unavailable, &[]);
    assert!(rig.cluster.sidecars[0].process.exited().await.success());
}

async fn every_transport_keeps_the_promises_under_load(store: Store) {
    let cluster = Cluster::start(store, &[]).await;
    for via in [
        Via::Raw(Transport::Unary),
        Via::Raw(Transport::Batch),
        Via::Library,
    ] {
        let (routing, until) = (Routing::Random, Until::Bursts(200));
        let load = Load {
            via,
            routing,
            users: 32,
            workers: 16,
            debounce: ms(2),
            until,
            ..Load::default()
        };
        let report = load.run(&cluster).await.report;
        assert_eq!((report.messages, report.overlaps), (600, 0), "{report}");
    }
}
