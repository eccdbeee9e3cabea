//! Users, operators and workers, with all their bad habits.

use std::{future::pending, sync::Arc, time::Duration};

use onereply_checker::Op;
use onereply_proto::v1::{
    self as api, AcquireOutcome, ArriveOutcome, CommitOutcome, Turn, TurnStatus,
    admin_service_server::AdminService, control_request::Action,
};
use onereply_tests::requests::{acquire, control, message, text, wire};
use tokio::time::{Instant, sleep};
use tonic::Request;

use crate::world::{CONVERSATIONS, World, conversation};

pub async fn user(world: Arc<World>, user: u64) {
    let (dice, chat) = (&world.dice, conversation(user % CONVERSATIONS));
    let (mut said, mut edits) = (0, 0);
    while !dice.is_calm() {
        let silent = dice.chance(0.1);
        sleep(dice.millis(if silent { 2000..9000 } else { 0..700 })).await;
        let earlier = format!("{user}.{}", said - dice.roll(0..said.min(4) + 1));
        let mut request = message(&chat, &earlier);
        match dice.roll(0..20) {
            0 | 1 => _ = arrive(&world, request).await,
            2 | 3 => {
                edits += 1;
                request.edit = edits;
                arrive(&world, request).await;
            }
            4 => {
                let retract = api::RetractAction {
                    message_id: earlier,
                };
                world
                    .control(control(&chat, Action::Retract(retract)))
                    .await;
            }
            5 => {
                world
                    .control(control(&chat, Action::Typing(Default::default())))
                    .await
            }
            _ => {
                said += 1;
                request.message_id = format!("{user}.{said}");
                request.order = dice.roll(0..3) as i64;
                // Some are large enough for a chunk of their own.
                request.content = Some(text("x".repeat(1 << dice.roll(0..12))));
                let first_try = arrive(&world, request).await;
                assert_ne!(
                    first_try,
                    Some(ArriveOutcome::Duplicate),
                    "a new id was called a duplicate"
                );
            }
        }
    }
}

/// Retries as a webhook would. Returns the outcome of the first try.
async fn arrive(world: &World, request: api::ArriveRequest) -> Option<ArriveOutcome> {
    let mut first_try = None;
    loop {
        let sent = request.clone();
        let (span, answer) = world
            .call(|to| async move { to.calls.arrive(sent).await })
            .await;
        world.history.lock().arrive(span, &request, answer.as_ref());
        let first_try = *first_try.get_or_insert(answer.map(|answer| answer.outcome()));
        if answer.is_some() {
            return first_try;
        }
    }
}

pub async fn operator(world: Arc<World>) {
    let dice = &world.dice;
    for number in 0.. {
        sleep(dice.millis(1000..9000)).await;
        if dice.is_calm() {
            return;
        }
        let chat = conversation(dice.roll(0..CONVERSATIONS));
        let action = match dice.roll(0..5) {
            0 => Action::Pause(api::PauseAction {
                duration: wire(dice.millis(0..5000)),
            }),
            1 => Action::Resume(Default::default()),
            2 => Action::Flush(Default::default()),
            3 => Action::Discard(Default::default()),
            _ => {
                requeue(&world, chat).await;
                continue;
            }
        };
        let request_id = format!("request {number}");
        world
            .control(api::ControlRequest {
                request_id,
                ..control(&chat, action)
            })
            .await;
    }
}

async fn requeue(world: &World, chat: String) {
    let request = Request::new(api::ResolveDeadLettersRequest {
        resolution: api::Resolution::Requeue.into(),
        conversation: chat.clone(),
        ..Default::default()
    });
    let (span, _) = world
        .call(|to| async move { to.admin().resolve_dead_letters(request).await })
        .await;
    world.history.lock().push("", &chat, span, Op::Requeue);
}

pub async fn worker(world: Arc<World>) {
    let dice = &world.dice;
    loop {
        let named = !dice.is_calm() && dice.chance(0.2);
        let chat = if named {
            conversation(dice.roll(0..CONVERSATIONS))
        } else {
            String::new()
        };
        let mut request = acquire(&chat, dice.millis(0..5000));
        request.ttl = wire(dice.millis(1000..4000));
        let asking = world.call(|to| async move { to.calls.try_acquire(request, pending()).await });
        match asking.await {
            (span, Some(answer)) if answer.outcome() == AcquireOutcome::Acquired => {
                let turn = answer.turn.unwrap();
                world.history.lock().acquire(span, &turn);
                let job = Job {
                    world: world.clone(),
                    turn,
                };
                // A zombie's slot is refilled while it sleeps, and then it carries on.
                match dice.fault(0.15) {
                    true => drop(tokio::spawn(job.run(true))),
                    false => drop(job.run(false).await),
                }
            }
            _ => sleep(dice.millis(0..100)).await,
        }
    }
}

struct Job {
    world: Arc<World>,
    turn: Turn,
}

impl Job {
    async fn run(self, zombie: bool) -> Option<()> {
        let (dice, turn) = (&self.world.dice, &self.turn);
        // Stalls, or dies.
        let stumble = async || {
            if zombie && dice.chance(0.5) {
                sleep(dice.millis(1000..9000)).await;
            }
            (!dice.fault(0.03)).then_some(())
        };
        let mut unsent = turn.unsent.clone();
        if unsent.is_empty() {
            let hung = dice.fault(0.01);
            let done_at = Instant::now() + dice.millis(if hung { 20_000..20_001 } else { 0..1500 });
            // A careless worker never checks, and leaves it all to Commit.
            let careful = hung || dice.chance(0.6);
            while careful && Instant::now() < done_at {
                match self.check(dice.chance(0.1), done_at - Instant::now()).await {
                    Some(TurnStatus::Current) | None => {}
                    Some(_) => return self.release(None).await,
                }
            }
            tokio::time::sleep_until(done_at).await;
            stumble().await?;
            if dice.fault(0.1) {
                return self.release(Some(dice.chance(0.1))).await;
            }
            unsent = self.commit().await?;
        }
        for part in unsent {
            stumble().await?;
            if dice.fault(0.05) {
                return self.release(Some(dice.chance(0.1))).await;
            }
            (self.ack(part.index + 1).await == TurnStatus::Current).then_some(())?;
        }
        Some(())
    }

    fn token(&self) -> String {
        self.turn.token.clone()
    }

    async fn check(&self, seal: bool, wait: Duration) -> Option<TurnStatus> {
        let request = api::CheckVersionRequest {
            token: self.token(),
            wait: wire(wait),
            seal,
        };
        let checking = self
            .world
            .call(|to| async move { to.calls.check_version(request, pending()).await });
        let (span, answer) = checking.await;
        self.world
            .history
            .lock()
            .check_version(span, &self.turn, seal, answer.as_ref());
        answer.map(|answer| answer.status())
    }

    async fn commit(&self) -> Option<Vec<api::Part>> {
        let (dice, fence) = (&self.world.dice, self.turn.fence);
        let part = |index| {
            text(format!(
                "{fence}.{index} {}",
                "y".repeat(1 << dice.roll(0..11))
            ))
        };
        let outbox: Vec<_> = (0..dice.roll(0..4)).map(part).collect();
        loop {
            let request = api::CommitRequest {
                token: self.token(),
                outbox: outbox.clone(),
            };
            let (span, answer) = self
                .world
                .call(|to| async move { to.calls.commit(request).await })
                .await;
            self.world
                .history
                .lock()
                .commit(span, &self.turn, &outbox, answer.as_ref());
            if let Some(answer) = answer {
                return (answer.outcome() == CommitOutcome::Committed).then_some(answer.unsent);
            }
        }
    }

    async fn ack(&self, sent_count: u32) -> TurnStatus {
        loop {
            // A late Ack can finish a dead reply, which leaves no letter for the final count.
            self.world.note_dead_replies(&self.turn.conversation);
            let request = api::AckRequest {
                token: self.token(),
                sent_count,
            };
            let (span, answer) = self
                .world
                .call(|to| async move { to.calls.ack(request).await })
                .await;
            self.world
                .history
                .lock()
                .ack(span, &self.turn, sent_count, answer.as_ref());
            if let Some(answer) = answer {
                return answer.status();
            }
        }
    }

    /// With a failure that is permanent or not, or with none.
    async fn release(&self, permanent: Option<bool>) -> Option<()> {
        let dice = &self.world.dice;
        let request = api::ReleaseRequest {
            token: self.token(),
            failure: permanent.map(|permanent| api::Failure {
                message: "it broke".into(),
                permanent,
            }),
            retry_after: dice
                .chance(0.1)
                .then(|| wire(dice.millis(0..3000)))
                .flatten(),
        };
        let (span, answer) = self
            .world
            .call(|to| async move { to.calls.release(request).await })
            .await;
        answer.map(|_| self.world.history.lock().release(span, &self.turn))
    }
}
