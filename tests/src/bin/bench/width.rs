//! Loads far from the usual one.

use onereply_tests::{
    harness::{Cluster, Store},
    load::{Conversations, Load, Routing},
    row,
    table::{heading, megabytes},
};

use crate::{Effort, speed::conflicts};

pub async fn all(effort: Effort) {
    waiting_workers(effort).await;
    hot_conversation(effort).await;
    message_sizes(effort).await;
}

async fn waiting_workers(effort: Effort) {
    heading(
        "Waiting workers, with 16 users",
        "store | workers | turns/s | last message to reply, p50 / p99 | memory",
    );
    for store in Store::BOTH {
        let cluster = Cluster::sized(store, 1, &[]).await;
        for workers in [1, 100, 1000, 10_000].map(|workers| effort.count(workers)) {
            let run = Load {
                workers,
                ..effort.load(16)
            }
            .run(&cluster)
            .await;
            let rss = megabytes(cluster.sidecar(0).process.rss());
            row!(
                "{store} | {workers} | {:.0} | {} | {rss}",
                run.per_second(),
                run.reply
            );
        }
    }
}

async fn hot_conversation(effort: Effort) {
    heading(
        "One conversation on etcd, with writers who each send 30 messages and then await a reply",
        "sidecars | writers | messages/s | Arrive p50 / p99 | writes that conflict",
    );
    for (sidecars, writers) in [(1, 3), (3, 3), (1, 30), (3, 30)] {
        let cluster = Cluster::sized(Store::Etcd, sidecars, &[]).await;
        let (conversations, routing) = (Conversations::OneForAll, Routing::Random);
        let load = Load {
            conversations,
            routing,
            burst: 30,
            ..effort.load(writers)
        };
        let run = load.run(&cluster).await;
        let rate = run.per_second() * load.burst as f64;
        row!(
            "{sidecars} | {} | {rate:.0} | {} | {:.1}%",
            load.users,
            run.arrive,
            conflicts(&cluster).await
        );
    }
}

async fn message_sizes(effort: Effort) {
    heading(
        "Message sizes",
        "store | bytes | users | turns/s | MB/s | Arrive p50 / p99",
    );
    for store in Store::BOTH {
        let cluster = Cluster::sized(store, 1, &[]).await;
        for (message_bytes, users) in [(100, 1024), (1024, 1024), (16 << 10, 256), (256 << 10, 16)]
        {
            let load = Load {
                message_bytes,
                ..effort.load(users)
            };
            let run = load.run(&cluster).await;
            let rate = run.per_second() * (load.burst * message_bytes) as f64 / 1e6;
            row!(
                "{store} | {message_bytes} | {} | {:.0} | {rate:.1} | {}",
                load.users,
                run.per_second(),
                run.arrive
            );
        }
    }
}
