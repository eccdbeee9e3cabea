//! The sidecar's socket: TCP or Unix.

use std::{
    fmt, fs,
    net::{SocketAddr, ToSocketAddrs},
    os::unix::fs::{FileTypeExt, PermissionsExt},
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::Context;
use tokio::net::{TcpListener, UnixListener, UnixStream};
use tokio_stream::wrappers::UnixListenerStream;
use tonic::transport::server::{Router, TcpIncoming};

#[derive(Debug, Clone)]
pub enum Listen {
    Tcp(SocketAddr),
    Unix(PathBuf),
}

impl Listen {
    /// Whether only this machine can reach it.
    pub fn is_local(&self) -> bool {
        match self {
            Self::Tcp(address) => address.ip().is_loopback(),
            Self::Unix(_) => true,
        }
    }
}

impl FromStr for Listen {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let listen = match text.strip_prefix("unix:") {
            Some("") => None,
            Some(path) => Some(Self::Unix(path.strip_prefix("//").unwrap_or(path).into())),
            None => text
                .to_socket_addrs()
                .ok()
                .and_then(Iterator::min)
                .map(Self::Tcp),
        };
        listen.ok_or("expected host:port or unix:/path")
    }
}

impl fmt::Display for Listen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tcp(address) => address.fmt(f),
            Self::Unix(path) => write!(f, "unix:{}", path.display()),
        }
    }
}

pub struct Listener {
    address: Listen,
    socket: Socket,
}

enum Socket {
    Tcp(TcpListener),
    Unix(UnixListener, SocketFile),
}

struct SocketFile(PathBuf);

impl Drop for SocketFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

impl Listener {
    pub async fn bind(listen: &Listen) -> anyhow::Result<Self> {
        let binding = async {
            std::io::Result::Ok(match listen {
                Listen::Tcp(address) => {
                    let socket = TcpListener::bind(address).await?;
                    (Listen::Tcp(socket.local_addr()?), Socket::Tcp(socket))
                }
                Listen::Unix(path) => (listen.clone(), bind_unix(path).await?),
            })
        };
        let (address, socket) = binding
            .await
            .with_context(|| format!("cannot listen on {listen} (--listen)"))?;
        Ok(Self { address, socket })
    }

    pub fn address(&self) -> &Listen {
        &self.address
    }

    pub async fn serve(self, router: Router, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        match self.socket {
            Socket::Tcp(socket) => {
                let incoming = TcpIncoming::from(socket).with_nodelay(Some(true));
                router.serve_with_incoming_shutdown(incoming, stop).await?;
            }
            Socket::Unix(socket, file) => {
                // The file goes first, or it could take a successor's with it.
                let stop = async move {
                    stop.await;
                    drop(file);
                };
                router
                    .serve_with_incoming_shutdown(UnixListenerStream::new(socket), stop)
                    .await?;
            }
        }
        Ok(())
    }
}

async fn bind_unix(path: &Path) -> std::io::Result<Socket> {
    // A sidecar that was killed leaves its socket file behind.
    let is_socket = fs::symlink_metadata(path).is_ok_and(|file| file.file_type().is_socket());
    if is_socket && UnixStream::connect(path).await.is_err() {
        fs::remove_file(path)?;
    }
    let socket = UnixListener::bind(path)?;
    let file = SocketFile(path.to_owned());
    fs::set_permissions(path, fs::Permissions::from_mode(0o660))?;
    Ok(Socket::Unix(socket, file))
}
