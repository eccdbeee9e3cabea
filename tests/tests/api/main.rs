//! The API over real gRPC: on the embedded store, and on etcd through two sidecars.
//!
//! Tests assert that nothing happens early, never that something happens quickly. To hold work
//! back they use a timer of an hour, and a long poll that ends at all was woken.

/// Runs each named function as one test for each store.
macro_rules! on_both_stores {
    ($($test:ident),* $(,)?) => {
        mod embedded {
            $(#[tokio::test]
            async fn $test() {
                super::$test(super::Store::Embedded).await;
            })*
        }

        mod etcd {
            $(#[tokio::test]
            async fn $test() {
                super::$test(super::Store::Etcd).await;
            })*
        }
    };
}

mod bad_input;
mod batch;
mod failures;
mod limits;
mod metrics;
mod operators;
mod outbox;
mod process;
mod races;
mod rig;
mod scenarios;
mod steering;
mod timers;
mod turns;
