//! Filters, sorts and pages the active conversations and their holders.

use std::{cmp::Ordering, collections::BTreeMap, ops::Range, time::Duration};

use futures::{StreamExt, stream};
use onereply_proto::v1::{self as api, SortKey};
use tokio::time::timeout;

use super::views;
use crate::{
    grpc::convert::timestamp,
    rules::{Micros, Name, Summary},
    runtime::Runtime,
};

const DEFAULT_PAGE: u32 = 100;
const MAX_PAGE: u32 = 1000;
pub const READS_IN_FLIGHT: usize = 100;
/// After this long, a page goes out as the index has it.
const REFRESH_PATIENCE: Duration = Duration::from_millis(500);

pub fn page(offset: u32, limit: u32, total: usize) -> Range<usize> {
    let limit = if limit == 0 {
        DEFAULT_PAGE
    } else {
        limit.min(MAX_PAGE)
    };
    let start = total.min(offset as usize);
    start..total.min(start + limit as usize)
}

pub fn matches(name: &Name, bot: &str, filter: &str) -> bool {
    (bot.is_empty() || name.bot() == bot)
        && (filter.is_empty()
            || name.bot().contains(filter)
            || name.conversation().contains(filter))
}

fn holder(summary: &Summary) -> Option<&str> {
    summary
        .holding
        .as_ref()
        .map(|holding| holding.holder.as_str())
}

/// The sort key is copied out, so that comparing rows seldom leaves the array.
struct Row<'a> {
    key: (u64, &'a str),
    name: &'a Name,
    summary: &'a Summary,
}

fn sort_key<'a>(
    sort: SortKey,
    name: &'a Name,
    summary: &'a Summary,
    now: Micros,
) -> (u64, &'a str) {
    match sort {
        SortKey::Unspecified | SortKey::Due => (summary.due_at.unwrap_or(Micros::MAX), ""),
        SortKey::Bot => (0, name.bot()),
        SortKey::Conversation => (0, name.conversation()),
        SortKey::State => (summary.phase(now) as u64, ""),
        SortKey::Pending => (summary.pending.into(), ""),
        SortKey::Holder => holder(summary).map_or((1, ""), |holder| (0, holder)),
        SortKey::Attempts => (summary.attempts.into(), ""),
        SortKey::Restarts => (summary.restarts.into(), ""),
    }
}

pub async fn conversations(
    runtime: &Runtime,
    request: api::ListConversationsRequest,
) -> api::ListConversationsResponse {
    let now = runtime.engine.clock.now();
    let (bot, filter) = (request.bot.as_str(), request.filter.as_str());
    let wanted = |(name, summary): &(&Name, &Summary)| {
        let phase = summary.phase(now);
        let otherwise =
            || phase.label() == filter || holder(summary).is_some_and(|h| h.contains(filter));
        (request.states.is_empty() || request.states.contains(&views::state(phase).into()))
            && (matches(name, bot, filter) || matches(name, bot, "") && otherwise())
    };
    let order = |a: &Row, b: &Row| -> Ordering {
        let ascending = a.key.cmp(&b.key).then_with(|| a.name.cmp(b.name));
        if request.descending {
            ascending.reverse()
        } else {
            ascending
        }
    };
    let (mut shown, total, has_peers) = runtime.board.read(|index| {
        let row = |(name, summary)| Row {
            key: sort_key(request.sort(), name, summary, now),
            name,
            summary,
        };
        let mut rows: Vec<_> = index.summaries().filter(wanted).map(row).collect();
        let (total, page) = (rows.len(), page(request.offset, request.limit, rows.len()));
        // Only the page itself needs sorting.
        for bound in [page.end, page.start] {
            if (1..rows.len()).contains(&bound) {
                rows.select_nth_unstable_by(bound, order);
            }
            rows.truncate(page.end);
        }
        let rows = &mut rows[page];
        rows.sort_unstable_by(order);
        let shown = rows
            .iter()
            .map(|row| views::row(row.name, Some(row.summary), now));
        (
            shown.collect::<Vec<_>>(),
            total as u32,
            !index.cluster.peers.is_empty(),
        )
    });
    // Other sidecars do not publish every small change.
    if has_peers && runtime.problem().is_none() {
        let refreshing =
            stream::iter(&mut shown).for_each_concurrent(READS_IN_FLIGHT, |row| async move {
                if let Ok(current) =
                    views::current_row(runtime, &Name::new(&row.bot, &row.conversation)).await
                {
                    *row = current;
                }
            });
        let _ = timeout(REFRESH_PATIENCE, refreshing).await;
    }
    api::ListConversationsResponse {
        now: Some(timestamp(runtime.engine.clock.now())),
        conversations: shown,
        total,
    }
}

pub fn holders(runtime: &Runtime, request: &api::ListHoldersRequest) -> api::ListHoldersResponse {
    runtime.board.read(|index| {
        let mut groups = BTreeMap::new();
        for (name, summary) in index.summaries() {
            if let Some(holding) = &summary.holding
                && (holding.holder.contains(&request.filter)
                    || name.bot().contains(&request.filter))
            {
                let (leases, oldest) = groups
                    .entry((&holding.holder, name.bot()))
                    .or_insert((0, Micros::MAX));
                let acquired_at = index
                    .cluster
                    .local_time(holding.keeper, holding.acquired_at);
                (*leases, *oldest) = (*leases + 1, acquired_at.min(*oldest));
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, (leases, _))| std::cmp::Reverse(*leases));
        let shown = groups[page(request.offset, request.limit, groups.len())].iter();
        let holders = shown.map(|&((holder, bot), (leases, oldest))| api::Holder {
            holder: holder.clone(),
            bot: bot.to_owned(),
            leases,
            oldest_acquired_at: Some(timestamp(oldest)),
        });
        api::ListHoldersResponse {
            now: Some(timestamp(runtime.engine.clock.now())),
            holders: holders.collect(),
            total: groups.len() as u32,
        }
    })
}
