//! `onereply demo`: the same typists talk to a bot with a lock and to one on a real sidecar.

mod classic;
mod protected;
mod script;
mod transcript;
mod typists;
mod view;

use std::{
    io::{self, IsTerminal, Write},
    time::Duration,
};

use anyhow::Context;
use onereply_proto::connect::Target;
use onereply_tui::{
    Admin, screen,
    top::{Dashboard, Theme},
};
use tokio_util::sync::CancellationToken;

use crate::{
    app::{Backend, Config, DEFAULT_PREFIX, Sidecar},
    rules::Settings,
};
use typists::Bots;

/// A piped demo takes seconds. This ends one that is stuck.
const PIPED_LIMIT: Duration = Duration::from_secs(60);

pub async fn run() -> anyhow::Result<()> {
    // Caught before anything is on disk, so that no signal leaves the store behind.
    let interrupted = screen::stop_signal()?;
    let directory = tempfile::Builder::new().prefix("onereply-demo-").tempdir();
    let directory = directory.context("cannot make a temporary directory: check TMPDIR")?;
    let sidecar = Sidecar::bind(Config {
        listen: "127.0.0.1:0".parse().map_err(anyhow::Error::msg)?,
        metrics_listen: None,
        backend: Backend::Embedded(directory.path().to_owned()),
        prefix: DEFAULT_PREFIX.to_owned(),
        name: "demo".to_owned(),
        settings: Settings::DEFAULT,
        security: Default::default(),
    })
    .await?;
    let address = sidecar.address().to_string();
    let bots = Bots::new(&address)?;

    let (show_over, bot_stopped) = (CancellationToken::new(), CancellationToken::new());
    let show = async {
        let _over = show_over.drop_guard_ref();
        tokio::select! {
            result = present(&bots, address) => result,
            () = interrupted => match io::stdout().is_terminal() {
                true => Ok(()),
                false => Err(anyhow::anyhow!("interrupted")),
            },
        }
    };
    let work = async {
        let _stopped = bot_stopped.drop_guard_ref();
        Ok(bots.protected.work(show_over.cancelled()).await?)
    };
    tokio::try_join!(show, work, sidecar.serve(bot_stopped.cancelled()))?;
    Ok(())
}

async fn present(bots: &Bots, address: String) -> anyhow::Result<()> {
    if io::stdout().is_terminal() {
        let admin = Admin::new(&Target {
            address,
            ..Target::default()
        })?;
        let theme = Theme::default().with_environment();
        let mut demo = view::Demo::new(bots.clone(), Dashboard::new(admin, theme, false), theme);
        return tokio::select! {
            result = screen::show(&mut demo) => result,
            () = bots.chat_forever() => Ok(()),
        };
    }
    let round = tokio::time::timeout(PIPED_LIMIT, bots.chat_once()).await;
    round.context("the bots did not finish answering")?;
    match io::stdout().write_all(view::comparison(bots).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
