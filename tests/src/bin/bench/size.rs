//! What many conversations, and large ones, cost.

use std::time::{Duration, Instant};

use etcd_client::CompactionOptions;
use futures::{StreamExt, stream};
use onereply_checker::Settings;
use onereply_proto::v1::{ArriveRequest, FlushAction, control_request::Action};
use onereply_tests::{
    caller::{Caller, Recorder, Transport},
    harness::{Cluster, Etcd, EtcdOptions, PATIENCE, Store, eventually, peak_rss},
    load::{Load, Until, persist},
    requests::{acquire, control, message, random_text, text},
    row,
    table::{Latencies, heading, median, megabytes, millis, verdict},
};

use crate::Effort;

/// At etcd's default quota, this would measure compaction and the refusals that wait for it.
async fn roomy(store: Store) -> Cluster {
    if store == Store::Embedded {
        return Cluster::sized(store, 1, &[]).await;
    }
    let options = EtcdOptions {
        flags: vec![format!("--quota-backend-bytes={}", 8_u64 << 30)],
        ..EtcdOptions::default()
    };
    let etcd = Etcd::start_with(1, options).await;
    Cluster::on(etcd, 1, &["--etcd-quota=8GiB"]).await
}

/// A store that took months to fill has been compacted on the way.
async fn drop_history(etcd: &Etcd) {
    let mut client = etcd.client().await;
    let written = client.put("/other", "", None).await.unwrap();
    let revision = written.header().unwrap().revision();
    let to_the_end = Some(CompactionOptions::new().with_physical());
    client.compact(revision, to_the_end).await.unwrap();
}

pub async fn idle(effort: Effort) {
    let (rounds, each) = (10, effort.count(100_000));
    heading(
        &format!("{} idle conversations, each answered once", rounds * each),
        "store | turns/s when empty | turns/s when filled | ratio | turns/s of returning users | messages refused | ready after a restart | memory then | database file | 0.8 and 1 s",
    );
    for store in Store::BOTH {
        let mut cluster = roomy(store).await;
        let fill = Load {
            burst: 1,
            debounce: Duration::ZERO,
            until: Until::Bursts(each),
            ..effort.load(4096)
        };
        let returning = Some("returning");
        for bot in (0..rounds).map(|round| returning.filter(|_| round == 0)) {
            Load { bot, ..fill }.run(&cluster).await;
        }
        if let Some(etcd) = &cluster.etcd {
            drop_history(etcd).await;
        }
        let sidecar = &mut cluster.sidecars[0];
        sidecar.process.terminate();
        sidecar.process.exited().await;
        let start = Instant::now();
        sidecar.restart().await;
        let (ready, rss) = (start.elapsed(), megabytes(sidecar.process.rss()));
        let file = megabytes(cluster.file_size().await);

        let mut rates = [Vec::new(), Vec::new(), Vec::new()];
        for _ in 0..effort.rounds {
            let empty = roomy(store).await;
            let runs = [(&empty, None), (&cluster, None), (&cluster, returning)];
            for ((cluster, bot), rates) in runs.into_iter().zip(&mut rates) {
                let load = Load {
                    bot,
                    ..effort.load(2048)
                };
                rates.push(load.run(cluster).await.per_second());
            }
        }
        let [empty, filled, returned] = rates.map(median);
        let ratio = filled / empty;
        let refusals = r#"onereply_calls_total{method="arrive",outcome="resource_exhausted""#;
        let refused = cluster.sidecar(0).metrics().await.sum(refusals);
        row!(
            "{store} | {empty:.0} | {filled:.0} | {ratio:.2} | {returned:.0} | {} | {} | {rss} | {file} | {}",
            refused.unwrap_or(0.0),
            millis(ready),
            verdict(ratio >= 0.8 && ready < Duration::from_secs(1))
        );
    }
}

async fn arrive(caller: &Caller, conversation: &str, id: usize) -> Duration {
    let request = || ArriveRequest {
        content: Some(text(random_text(100))),
        ..message(conversation, &id.to_string())
    };
    let start = Instant::now();
    persist(|| caller.arrive(request())).await;
    start.elapsed()
}

pub async fn active(effort: Effort) {
    let count = effort.count(100_000);
    heading(
        &format!("{count} conversations with a pending message"),
        "store | peak memory | ready after a restart | peak memory then | 150 MB",
    );
    for store in Store::BOTH {
        let mut cluster = Cluster::sized(store, 1, &["--debounce=1h"]).await;
        let caller = &Recorder::default().caller(cluster.sidecar(0), Transport::Batch);
        let send = |chat| async move {
            arrive(caller, &format!("chat-{chat}"), 0).await;
        };
        stream::iter(0..count).for_each_concurrent(1024, send).await;
        let rss = async |cluster: &Cluster| {
            let all = async || {
                cluster
                    .backlog()
                    .await
                    .filter(|backlog| *backlog == count as u64)
            };
            eventually("every conversation to be listed", all).await;
            peak_rss(cluster.sidecar(0).process.pid())
        };
        let (filled, start) = (rss(&cluster).await, Instant::now());
        cluster.restart_sidecars().await;
        let ready = millis(start.elapsed());
        let restarted = rss(&cluster).await;
        row!(
            "{store} | {} | {ready} | {} | {}",
            megabytes(filled),
            megabytes(restarted),
            verdict(filled.max(restarted) < 150_000_000)
        );
    }
}

pub async fn backlog(effort: Effort) {
    heading(
        "Arrive into a large conversation, p50 / p99 and the ratio of medians",
        "store | empty | 950 to 1,000 pending | 1,000 remembered ids",
    );
    for store in Store::BOTH {
        let cluster = Cluster::sized(store, 1, &["--debounce=1h"]).await;
        let recorder = Recorder::default();
        let caller = &recorder.caller(cluster.sidecar(0), Transport::Batch);
        let fill = async |chat: &str, count| {
            futures::future::join_all((0..count).map(|id| arrive(caller, chat, id))).await;
        };
        let answer = async |chat: &str| {
            caller
                .control(control(chat, Action::Flush(FlushAction {})))
                .await
                .unwrap();
            let turn = caller
                .try_acquire(acquire(chat, PATIENCE))
                .await
                .unwrap()
                .turn;
            caller.commit(&turn.unwrap(), &[]).await.unwrap();
        };
        let mut times: [Latencies; 3] = Default::default();
        for round in 0..effort.count(6) {
            let chats = ["empty", "pending", "remembered"].map(|kind| format!("{kind}-{round}"));
            fill(&chats[1], 950).await;
            fill(&chats[2], 1000).await;
            answer(&chats[2]).await;
            // In turns, so that a slow moment of the disk hits all three alike.
            for id in 1000..1050 {
                let empty = format!("{}-{id}", chats[0]);
                for (times, chat) in times.iter_mut().zip([&empty, &chats[1], &chats[2]]) {
                    times.0.push(arrive(caller, chat, id).await);
                }
                answer(&empty).await;
            }
            answer(&chats[1]).await;
            answer(&chats[2]).await;
        }
        recorder.history().check(&Settings::default()).assert_ok();
        let [empty, pending, remembered] = &times;
        let against = |large: &Latencies| {
            let ratio = large.percentile(50).div_duration_f64(empty.percentile(50));
            format!("{large} ({ratio:.2}x; 2x {})", verdict(ratio <= 2.0))
        };
        row!(
            "{store} | {empty} | {} | {}",
            against(pending),
            against(remembered)
        );
    }
}
