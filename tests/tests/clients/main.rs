//! One behaviour suite for all client libraries, so that they cannot drift apart.
//!
//! Each library has a small bot that prints an event from every handler and waits
//! to be told what to return. `make test-rust` builds the bots.

mod bot;
#[path = "../security/certificates.rs"]
mod certificates;
mod connecting;
mod failures;
mod recovery;
mod turns;

/// Makes each case a test for each library.
macro_rules! for_each_library {
    ($($case:ident),* $(,)?) => {
        $crate::for_each_library!(@python_async PythonAsync $($case)*);
        $crate::for_each_library!(@python_sync PythonSync $($case)*);
        $crate::for_each_library!(@typescript TypeScript $($case)*);
        $crate::for_each_library!(@rust Rust $($case)*);
    };
    (@$module:ident $library:ident $($case:ident)*) => {
        mod $module {
            $(#[tokio::test]
            async fn $case() {
                super::$case($crate::bot::Library::$library).await;
            })*
        }
    };
}
use for_each_library;
