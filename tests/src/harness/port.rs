//! Loopback ports that stay ours while their server is down.

use std::{
    fmt,
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    ops::Range,
};

use tokio::net::TcpSocket;

/// Below the ports that the kernel gives to outgoing connections and to binds of port 0.
const PORTS: Range<u16> = 12_000..32_000;

/// A reserved TCP port; displays as `127.0.0.1:port`.
pub struct Port {
    pub address: SocketAddr,
    /// The UDP port of the same number is the lock, which holds across processes.
    _lock: UdpSocket,
}

impl Port {
    pub fn reserve() -> Self {
        let mut attempts = (0..1000).map(|_| Self::claim(rand::random_range(PORTS)));
        attempts.find_map(Result::ok).expect("a free loopback port")
    }

    fn claim(number: u16) -> std::io::Result<Self> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, number));
        let _lock = UdpSocket::bind(address)?;
        let probe = TcpSocket::new_v4()?;
        probe.set_reuseaddr(true)?;
        probe.bind(address)?;
        Ok(Self { address, _lock })
    }

    pub fn url(&self) -> String {
        format!("http://{self}")
    }
}

impl fmt::Display for Port {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.address.fmt(out)
    }
}
