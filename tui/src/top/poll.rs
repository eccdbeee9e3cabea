//! Asks the sidecar for what is on screen. Each feed has at most one call open.

use std::time::Duration;

use futures::{
    StreamExt,
    stream::{self, LocalBoxStream, SelectAll},
};
use onereply_proto::v1::*;
use tokio::sync::watch;

use crate::{
    action::{Action, Outcome},
    admin::{Admin, Failure},
};

const REFRESH: Duration = Duration::from_millis(500);
/// The checks call the store, so they run less often.
const REFRESH_FINDINGS: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Overview,
    Findings,
    Conversations(ListConversationsRequest),
    Conversation(GetConversationRequest),
    Holders(ListHoldersRequest),
    DeadLetters(ListDeadLettersRequest),
}

pub enum Answer {
    Overview(GetOverviewResponse),
    Findings(DiagnoseResponse),
    Conversations(ListConversationsResponse),
    Conversation(Box<GetConversationResponse>),
    Holders(ListHoldersResponse),
    DeadLetters(ListDeadLettersResponse),
}

pub enum Update {
    Read(Query, Box<Result<Answer, Failure>>),
    Done(Result<Outcome, Failure>),
}

/// Calls make progress only inside [`Poller::next`], so a stuck terminal stops them.
pub struct Poller {
    admin: Admin,
    page: watch::Sender<Option<Query>>,
    updates: SelectAll<LocalBoxStream<'static, Update>>,
}

impl Poller {
    pub fn new(admin: Admin) -> Self {
        let page = watch::Sender::new(None);
        let updates = stream::select_all([
            feed(&admin, page.clone(), REFRESH),
            feed(&admin, watch::Sender::new(Some(Query::Overview)), REFRESH),
            feed(
                &admin,
                watch::Sender::new(Some(Query::Findings)),
                REFRESH_FINDINGS,
            ),
        ]);
        Self {
            admin,
            page,
            updates,
        }
    }

    /// A changed query is sent without waiting for the next refresh.
    pub fn follow(&self, query: Option<Query>) {
        if *self.page.borrow() != query {
            self.page.send_replace(query);
        }
    }

    pub fn perform(&mut self, action: Action) {
        let (admin, page) = (self.admin.clone(), self.page.clone());
        let done = async move {
            let outcome = action.perform(&admin).await;
            page.send_modify(|_| {});
            Update::Done(outcome)
        };
        self.updates.push(stream::once(done).boxed_local());
    }

    pub async fn next(&mut self) -> Update {
        self.updates.select_next_some().await
    }
}

fn feed(
    admin: &Admin,
    wanted: watch::Sender<Option<Query>>,
    pause: Duration,
) -> LocalBoxStream<'static, Update> {
    let mut changes = wanted.subscribe();
    changes.mark_changed();
    let start = (admin.clone(), wanted, changes);
    let updates = stream::unfold(start, move |(admin, wanted, mut changes)| async move {
        let _ = tokio::time::timeout(pause, changes.changed()).await;
        let query = changes.wait_for(Option::is_some).await.ok()?.clone()?;
        let answer = Box::new(ask(&admin, query.clone()).await);
        Some((Update::Read(query, answer), (admin, wanted, changes)))
    });
    updates.boxed_local()
}

async fn ask(admin: &Admin, query: Query) -> Result<Answer, Failure> {
    let mut client = admin.client();
    Ok(match query {
        Query::Overview => Answer::Overview(
            admin
                .read(client.get_overview(GetOverviewRequest {}))
                .await?,
        ),
        Query::Findings => Answer::Findings(admin.read(client.diagnose(DiagnoseRequest {})).await?),
        Query::Conversations(page) => {
            Answer::Conversations(admin.read(client.list_conversations(page)).await?)
        }
        Query::Conversation(one) => {
            Answer::Conversation(Box::new(admin.read(client.get_conversation(one)).await?))
        }
        Query::Holders(page) => Answer::Holders(admin.read(client.list_holders(page)).await?),
        Query::DeadLetters(page) => {
            Answer::DeadLetters(admin.read(client.list_dead_letters(page)).await?)
        }
    })
}
