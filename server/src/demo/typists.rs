//! Simulated users. Whatever one types goes to both bots at the same moment.

use std::time::Duration;

use futures::future::join_all;
use tokio::time::sleep;

use super::{
    classic::Classic,
    protected::Protected,
    script::{BURSTS, Step},
    transcript::Transcript,
};

pub const CHATS: [&str; 10] = [
    "telegram:5201",
    "slack:D04QX",
    "discord:8841",
    "whatsapp:0142",
    "web:7f3a",
    "telegram:9377",
    "matrix:!kqe",
    "whatsapp:0178",
    "slack:D09TB",
    "web:c21e",
];

/// Between bursts: enough to get the reply and to read it.
const READING_MILLIS: std::ops::Range<u64> = 6000..8000;
const STAGGER: Duration = Duration::from_millis(750);

#[derive(Clone)]
pub struct Bots {
    pub classic: Classic,
    pub protected: Protected,
}

impl Bots {
    pub fn new(sidecar: &str) -> anyhow::Result<Self> {
        Ok(Self {
            classic: Classic::default(),
            protected: Protected::new(sidecar)?,
        })
    }

    /// Each bot's name and transcript.
    pub fn sides(&self) -> [(&'static str, &Transcript); 2] {
        [
            ("with a lock", &self.classic.transcript),
            ("with onereply", &self.protected.transcript),
        ]
    }

    pub fn say(&self, chat: &str, text: &str) -> impl Future<Output = ()> + use<> {
        self.classic.receive(chat, text);
        self.protected.receive(chat, text)
    }

    async fn type_burst(&self, chat: &str, burst: &[Step]) {
        for &(pause, text, _) in burst {
            sleep(Duration::from_millis(pause)).await;
            self.say(chat, text).await;
        }
    }

    /// One burst in each chat. Returns once both bots have had their last word.
    pub async fn chat_once(&self) {
        let bursts = CHATS.iter().zip(BURSTS.iter().cycle());
        join_all(bursts.map(|(chat, burst)| self.type_burst(chat, burst))).await;
        while !self
            .sides()
            .iter()
            .all(|(_, transcript)| transcript.is_settled())
        {
            sleep(Duration::from_millis(50)).await;
        }
    }

    pub async fn chat_forever(&self) {
        let typist = async |(index, chat): (usize, &str)| {
            sleep(STAGGER * index as u32).await;
            for burst in BURSTS.iter().cycle().skip(index) {
                self.type_burst(chat, burst).await;
                sleep(Duration::from_millis(rand::random_range(READING_MILLIS))).await;
            }
        };
        join_all(CHATS.into_iter().enumerate().map(typist)).await;
    }
}
