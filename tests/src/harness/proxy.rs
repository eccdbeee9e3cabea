//! A loopback TCP proxy that breaks in the ways networks do.

use std::{io, net::SocketAddr, time::Duration};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
    time::sleep,
};
use tokio_util::task::AbortOnDropHandle;

use super::Port;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Link {
    Up,
    /// Closes open connections, and new ones at once. Bytes held back are lost.
    Cut,
    /// Accepts, and holds all bytes back until the link is up again.
    BlackHole,
    /// Passes requests and holds answers back, so that writes land with an unknown outcome.
    Mute,
    /// Passes at most four megabytes a second each way on each connection.
    Slow,
}

pub struct Proxy {
    link: watch::Sender<Link>,
    _task: AbortOnDropHandle<()>,
    pub port: Port,
}

impl Proxy {
    pub async fn start(upstream: &Port) -> Self {
        let (port, upstream) = (Port::reserve(), upstream.address);
        let listener = TcpListener::bind(port.address).await.unwrap();
        let (link, state) = watch::channel(Link::Up);
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                while connections.try_join_next().is_some() {}
                connections.spawn(serve(client, upstream, state.clone()));
            }
        });
        Self {
            link,
            _task: AbortOnDropHandle::new(task),
            port,
        }
    }

    pub fn set(&self, link: Link) {
        self.link.send_replace(link);
    }

    pub fn url(&self) -> String {
        self.port.url()
    }
}

async fn serve(
    mut client: TcpStream,
    upstream: SocketAddr,
    link: watch::Receiver<Link>,
) -> io::Result<()> {
    let mut server = TcpStream::connect(upstream).await?;
    client.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let mut cut = link.clone();
    tokio::select! {
        biased;
        _ = cut.wait_for(|link| *link == Link::Cut) => Ok(()),
        end = forward(from_client, to_server, link.clone(), &[Link::Up, Link::Slow, Link::Mute]) => end,
        end = forward(from_server, to_client, link, &[Link::Up, Link::Slow]) => end,
    }
}

async fn forward(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    mut link: watch::Receiver<Link>,
    open: &[Link],
) -> io::Result<()> {
    let mut buffer = vec![0; 64 * 1024];
    loop {
        let count = from.read(&mut buffer).await?;
        if link.wait_for(|link| open.contains(link)).await.is_err() || count == 0 {
            return Ok(());
        }
        if *link.borrow() == Link::Slow {
            sleep(Duration::from_micros(count as u64 / 4)).await;
        }
        to.write_all(&buffer[..count]).await?;
    }
}
