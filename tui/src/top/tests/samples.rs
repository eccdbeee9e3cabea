//! Canned answers of the admin API, with ids in several scripts and some hostile ones.

use onereply_proto::v1::{ConversationState::*, *};
use prost_types::Timestamp;

use crate::top::poll::{Answer, Query};

pub const HOSTILE: &str = "\x1b[2J\x1b]0;x\x07\r\n\u{9b}\u{202e}gnp.exe\u{2066}";

pub struct Samples {
    pub conversations: Vec<ConversationSummary>,
    pub dead_letters: Vec<DeadLetter>,
    pub findings: Vec<Finding>,
    pub store: StoreStatus,
}

/// Milliseconds from the sidecar's now, which is years from the viewer's.
fn at(millis: i64) -> Option<Timestamp> {
    let millis = 1_000_000_000_000 + millis;
    Some(Timestamp {
        seconds: millis / 1000,
        nanos: (millis % 1000) as i32 * 1_000_000,
    })
}

pub fn summary(bot: &str, id: &str, state: ConversationState) -> ConversationSummary {
    ConversationSummary {
        bot: bot.into(),
        conversation: id.into(),
        state: state.into(),
        pending: 2,
        version: 14,
        ..Default::default()
    }
}

fn lease(holder: &str, stale: bool) -> Option<Lease> {
    Some(Lease {
        holder: holder.into(),
        fence: 77,
        acquired_at: at(-2500),
        expires_at: at(4200),
        stale,
        sealed: false,
    })
}

fn letter(conversation: &str, id: u64, error: &str, unsent_parts: u32) -> DeadLetter {
    DeadLetter {
        bot: "shop".into(),
        conversation: conversation.into(),
        id,
        died_at: at(-7_800_000),
        error: error.into(),
        attempts: 12,
        messages: 3,
        unsent_parts,
    }
}

fn finding(severity: Severity, check: &str, message: &str, fix: &str) -> Finding {
    Finding {
        severity: severity.into(),
        check: check.into(),
        message: message.into(),
        fix: fix.into(),
    }
}

fn page<T: Clone>(rows: &[T], offset: u32, limit: u32) -> Vec<T> {
    rows.iter()
        .skip(offset as usize)
        .take(limit as usize)
        .cloned()
        .collect()
}

impl Samples {
    #[rustfmt::skip]
    pub fn busy() -> Self {
        type S = ConversationSummary;
        Self {
            conversations: vec![
                S { due_at: at(-185_000), ..summary("shop", "whatsapp:+905551234567", Due) },
                S { lease: lease("web-1:4312", true), restarts: 2, ..summary("support", "مرحبا-بالعالم", Generating) },
                S { lease: lease("web-2:877", false), parts_sent: 1, parts: 3, ..summary("support", "İstanbul-ığşç", Sending) },
                S { due_at: at(700), cap_at: at(8300), ..summary("support", "注文-一二三四五六七", Waiting) },
                S { due_at: at(42_000), attempts: 6, ..summary("shop", "🎉party👩\u{200d}💻", Backoff) },
                S { paused_until: at(299_000), ..summary("shop", "-1001234", Paused) },
                S { pending: 0, dead_letters: 2, ..summary("shop", "order-88", Dead) },
                S { lease: lease(HOSTILE, false), dead_letters: 1, ..summary(HOSTILE, HOSTILE, Generating) },
            ],
            dead_letters: vec![
                letter("order-88", 4, "the model refused: context too long", 0),
                letter("order-88", 9, "403: 用户已屏蔽机器人", 2),
                letter(HOSTILE, 1, HOSTILE, 0),
            ],
            findings: vec![
                finding(Severity::Ok, "store", "etcd 3.5.9 answers and uses 3% of its quota.", ""),
                finding(Severity::Warning, "clocks", &format!("The clock of {HOSTILE} is 2.5s ahead."), "Run NTP on every host."),
                finding(Severity::Problem, "workers", "Bot shop has 1 due conversation and no worker.", "Start a worker for it."),
            ],
            store: StoreStatus { kind: "etcd".into(), location: "http://etcd-0:2379".into(), healthy: true, problem: String::new() },
        }
    }

    pub fn answer(&self, query: &Query) -> Answer {
        let now = at(0);
        match query {
            Query::Overview => Answer::Overview(self.overview()),
            Query::Findings => Answer::Findings(DiagnoseResponse {
                findings: self.findings.clone(),
            }),
            Query::Conversation(request) => Answer::Conversation(Box::new(self.detail(request))),
            Query::Conversations(request) => {
                let mut rows = self.conversations.clone();
                rows.retain(|row| row.conversation.contains(&request.filter));
                Answer::Conversations(ListConversationsResponse {
                    now,
                    conversations: page(&rows, request.offset, request.limit),
                    total: rows.len() as u32,
                })
            }
            Query::DeadLetters(request) => {
                let mut rows = self.dead_letters.clone();
                rows.retain(|row| row.conversation.contains(&request.filter));
                Answer::DeadLetters(ListDeadLettersResponse {
                    now,
                    dead_letters: page(&rows, request.offset, request.limit),
                    total: rows.len() as u32,
                })
            }
            Query::Holders(_) => {
                let held = self.conversations.iter().filter_map(|row| {
                    let lease = row.lease.as_ref()?;
                    Some(Holder {
                        holder: lease.holder.clone(),
                        bot: row.bot.clone(),
                        leases: 1,
                        oldest_acquired_at: lease.acquired_at,
                    })
                });
                let holders: Vec<_> = held.collect();
                Answer::Holders(ListHoldersResponse {
                    now,
                    total: holders.len() as u32,
                    holders,
                })
            }
        }
    }

    fn overview(&self) -> GetOverviewResponse {
        let sidecar = |name: &str, answering| Sidecar {
            name: name.into(),
            address: "10.0.0.7:7375".into(),
            version: "0.1.0".into(),
            started_at: at(-273_600_000),
            clock_skew: Some(prost_types::Duration {
                seconds: 2,
                nanos: 500_000_000,
            }),
            waiting_workers: 61,
            leases: 3,
            answering,
        };
        let count = |state: ConversationState| StateCount {
            state: state.into(),
            count: self
                .conversations
                .iter()
                .filter(|row| row.state() == state)
                .count() as u64,
        };
        let sample = |second: u32| TrafficSample {
            messages: 10 + second * 7 % 23,
            replies: 2 + second * 3 % 7,
            dropped_drafts: second % 5 / 3,
            time_to_reply: Some(prost_types::Duration {
                seconds: (3 + second % 4).into(),
                nanos: 0,
            }),
        };
        GetOverviewResponse {
            now: at(0),
            store: Some(self.store.clone()),
            counts: crate::columns::LISTED_STATES.map(count).into(),
            dead_letters: self.dead_letters.len() as u64,
            sidecars: vec![sidecar("web-1:12", true), sidecar(HOSTILE, false)],
            traffic: (0..120).map(sample).collect(),
        }
    }

    fn detail(&self, request: &GetConversationRequest) -> GetConversationResponse {
        let GetConversationRequest {
            bot,
            conversation,
            include_bodies,
        } = request;
        let Some(summary) = self
            .conversations
            .iter()
            .find(|c| c.conversation == *conversation)
        else {
            return GetConversationResponse {
                now: at(0),
                summary: Some(summary(bot, conversation, NeverSeen)),
                verdict: "No message has arrived for this conversation.".into(),
                next_step: "Check the bot's name, the id and the webhook.".into(),
                ..Default::default()
            };
        };
        let holder = summary
            .lease
            .as_ref()
            .map_or("nobody", |lease| &lease.holder);
        let content = |text: &str| {
            include_bodies.then(|| Content {
                text: text.into(),
                data: "{}".into(),
            })
        };
        let event = |millis, kind: &str, detail: &str| Event {
            at: at(millis),
            kind: kind.into(),
            detail: detail.into(),
        };
        let part = |index| Part {
            index,
            content: content("Siparişiniz yolda."),
            idempotency_key: format!("k3Yx{index}"),
            maybe_sent: index == summary.parts_sent,
        };
        let letters = self
            .dead_letters
            .iter()
            .filter(|d| d.conversation == *conversation);
        GetConversationResponse {
            now: at(0),
            summary: Some(summary.clone()),
            verdict: format!("{holder} has held the lease for 2.5s."),
            next_step: "Wait for it to finish, or revoke the lease if the worker is stuck.".into(),
            events: vec![
                event(-9100, "arrived", "message 1041"),
                event(-8100, "acquired", "1 message, by web-2:877"),
                event(
                    -4000,
                    "failed",
                    "the model timed out after a long wait, and so did its stand-in",
                ),
                event(-2500, "acquired", &format!("1 message, by {holder}")),
            ],
            pending: vec![PendingMessage {
                message_id: "1041".into(),
                content: content(&format!("أين طلبي؟ {conversation}")),
                arrived_at: at(-9100),
                ..Default::default()
            }],
            unsent: (summary.parts_sent..summary.parts).map(part).collect(),
            dead_letters: letters.cloned().collect(),
        }
    }
}
