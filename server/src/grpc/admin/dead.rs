//! Lists, requeues and drops dead letters across conversations.

use futures::{StreamExt, TryStreamExt, stream};
use onereply_proto::v1::{self as api, Resolution};
use tonic::Status;

use super::{
    listing::{READS_IN_FLIGHT, matches, page},
    views,
};
use crate::{
    engine::Error,
    grpc::convert::timestamp,
    rules::{DropDead, Inspect, Inspected, Name, Requeue},
    runtime::Runtime,
};

/// The matching conversations in order, each with its number of letters.
fn with_letters(runtime: &Runtime, bot: &str, filter: &str) -> Vec<(Name, usize)> {
    let mut found: Vec<_> = runtime.board.read(|index| {
        let dead = index
            .summaries()
            .filter(|(name, s)| s.dead_letters > 0 && matches(name, bot, filter));
        dead.map(|(name, s)| (name.clone(), s.dead_letters as usize))
            .collect()
    });
    found.sort_unstable();
    found
}

pub async fn list(
    runtime: &Runtime,
    request: &api::ListDeadLettersRequest,
) -> Result<api::ListDeadLettersResponse, Error> {
    let found = with_letters(runtime, &request.bot, &request.filter);
    let total = found.iter().map(|(_, count)| count).sum();
    let page = page(request.offset, request.limit, total);
    let (mut reads, mut start) = (Vec::new(), 0);
    for (name, count) in found {
        let (skip, end) = (
            page.start.saturating_sub(start),
            count.min(page.end.saturating_sub(start)),
        );
        start += count;
        if skip < end {
            let shown = name.clone();
            let describe = move |seen: Inspected| {
                let letters = seen.state.into_iter().flat_map(|state| {
                    let letters = state.dead_letters.iter().take(end).skip(skip);
                    letters.map(|letter| views::dead_letter(&shown, state, letter))
                });
                letters.collect::<Vec<_>>()
            };
            reads.push(async move {
                match runtime.call(&name, Inspect(describe)).await {
                    Err(Error::Unreadable(_)) => Ok(Vec::new()),
                    other => other,
                }
            });
        }
    }
    Ok(api::ListDeadLettersResponse {
        dead_letters: stream::iter(reads)
            .buffered(READS_IN_FLIGHT)
            .try_concat()
            .await?,
        now: Some(timestamp(runtime.engine.clock.now())),
        total: total as u32,
    })
}

pub async fn resolve(
    runtime: &Runtime,
    request: &api::ResolveDeadLettersRequest,
) -> Result<api::ResolveDeadLettersResponse, Status> {
    let resolution = request.resolution();
    if resolution == Resolution::Unspecified {
        return Err(Status::invalid_argument(
            "resolution is required: requeue or drop",
        ));
    }
    let names = match (request.conversation.as_str(), request.id) {
        ("", Some(_)) => return Err(Status::invalid_argument("id needs a conversation")),
        ("", None) => with_letters(runtime, &request.bot, &request.filter),
        (conversation, _) => vec![(
            Name::checked(&request.bot, conversation, runtime.limits())?,
            0,
        )],
    };
    let mut sum = api::ResolveDeadLettersResponse::default();
    let each = names
        .into_iter()
        .map(|(name, _)| resolve_one(runtime, name, resolution, request.id));
    let mut outcomes = stream::iter(each.collect::<Vec<_>>()).buffer_unordered(READS_IN_FLIGHT / 2);
    while let Some((resolved, left)) = outcomes.try_next().await? {
        sum.resolved += resolved;
        sum.left += left;
    }
    Ok(sum)
}

/// Returns how many letters were resolved, and how many are left.
async fn resolve_one(
    runtime: &Runtime,
    name: Name,
    resolution: Resolution,
    id: Option<u64>,
) -> Result<(u32, u32), Error> {
    let (mut resolved, mut at_first) = (0, None);
    loop {
        let step = match resolution {
            Resolution::Drop => runtime.call(&name, DropDead(id)).await?,
            _ => runtime.call(&name, Requeue(id)).await?,
        };
        resolved += step.resolved;
        // Letters that die again meanwhile must not keep this going.
        if !step.go_on || resolved >= *at_first.get_or_insert(step.resolved + step.left) {
            return Ok((resolved, step.left));
        }
    }
}
