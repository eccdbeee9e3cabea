//! Reads the probes and metrics of processes that the harness started.

use std::{io, net::SocketAddr, time::Duration};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

/// The status code and the body.
pub async fn http_get(address: SocketAddr, path: &str) -> io::Result<(u16, String)> {
    let mut response = String::new();
    let exchange = async {
        let mut stream = TcpStream::connect(address).await?;
        let request = format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n\r\n");
        stream.write_all(request.as_bytes()).await?;
        stream.read_to_string(&mut response).await
    };
    timeout(Duration::from_secs(10), exchange).await??;
    let code = response
        .split(' ')
        .nth(1)
        .and_then(|code| code.parse().ok());
    match (code, response.split_once("\r\n\r\n")) {
        (Some(code), Some((_, body))) => Ok((code, body.to_owned())),
        _ => Err(io::Error::other("not an HTTP response")),
    }
}

/// One scrape, in Prometheus's text format.
pub struct Metrics(pub String);

impl Metrics {
    pub async fn scrape(address: SocketAddr) -> io::Result<Self> {
        Ok(Self(http_get(address, "/metrics").await?.1))
    }

    /// The sum of the series that start with `prefix`, or `None` if there is none.
    pub fn sum(&self, prefix: &str) -> Option<f64> {
        let series = self.0.lines().filter(|line| line.starts_with(prefix));
        let values = series.filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok());
        values.reduce(|sum, value| sum + value)
    }
}
