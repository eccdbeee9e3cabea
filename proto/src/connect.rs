//! Turns an address and credentials into a channel, for bots and operators alike.

use std::{
    fs, io,
    net::IpAddr,
    path::{Path, PathBuf},
    time::Duration,
};

use tonic::{
    Request, Status,
    metadata::AsciiMetadataValue,
    service::{Interceptor, interceptor::InterceptedService},
    transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity, Uri},
};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7375";

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// What the generated clients are built on.
pub type Connection = InterceptedService<Channel, Bearer>;

/// Where a sidecar is and how to prove who is calling. Not `Debug`: it holds a token.
#[derive(Clone, Default)]
pub struct Target {
    /// `host:port`, `https://host:port` for TLS, or `unix:/path`.
    pub address: String,
    pub token: Option<String>,
    /// Used when `token` is unset. Read for each call or stream, so that it can be rotated.
    pub token_file: Option<PathBuf>,
    /// The authority that signed the sidecar's certificate. Unset: the system's.
    pub tls_ca: Option<PathBuf>,
    pub client_cert: Option<PathBuf>,
    pub client_key: Option<PathBuf>,
    /// Lets a token cross the network without TLS, as inside a service mesh.
    pub encrypted_elsewhere: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum TargetError {
    #[error("{0:?} is not a sidecar's address: use host:port, https://host:port or unix:/path")]
    Address(String),
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the token must be printable ASCII")]
    Token,
    #[error(
        "the token would reach {0} unencrypted: use an https:// address, or set \
         ONEREPLY_ENCRYPTED_ELSEWHERE=true if something else encrypts the traffic"
    )]
    Unencrypted(String),
    #[error("{0} is not encrypted, yet ONEREPLY_TLS_CA is set: use an https:// address")]
    AuthorityWithoutTls(String),
    #[error("a client certificate and its key must be given together")]
    HalfIdentity,
    #[error("the TLS settings are not usable")]
    Tls(#[from] tonic::transport::Error),
}

impl Target {
    /// A channel that connects on first use and again after a failure.
    /// Must be called inside a tokio runtime.
    pub fn connect_lazy(&self) -> Result<Connection, TargetError> {
        let unix = self.address.starts_with("unix:");
        let url = match unix || self.address.contains("://") {
            true => self.address.clone(),
            false if self.tls_ca.is_some() => format!("https://{}", self.address),
            false => format!("http://{}", self.address),
        };
        let tls = url.starts_with("https://");
        if self.tls_ca.is_some() && !tls && !unix {
            return Err(TargetError::AuthorityWithoutTls(self.address.clone()));
        }
        let mut endpoint = Endpoint::from_shared(url)
            .map_err(|_| TargetError::Address(self.address.clone()))?
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(Duration::from_secs(10))
            .keep_alive_timeout(Duration::from_secs(5));
        if tls {
            endpoint = endpoint.tls_config(self.tls()?)?;
        }
        let bearer = self.bearer()?;
        let private = unix || tls || self.encrypted_elsewhere || is_loopback(endpoint.uri());
        if bearer.header.is_some() && !private {
            return Err(TargetError::Unencrypted(self.address.clone()));
        }
        Ok(InterceptedService::new(endpoint.connect_lazy(), bearer))
    }

    fn tls(&self) -> Result<ClientTlsConfig, TargetError> {
        let config = match &self.tls_ca {
            Some(ca) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read(ca)?)),
            None => ClientTlsConfig::new().with_native_roots(),
        };
        match (&self.client_cert, &self.client_key) {
            (Some(cert), Some(key)) => {
                Ok(config.identity(Identity::from_pem(read(cert)?, read(key)?)))
            }
            (None, None) => Ok(config),
            _ => Err(TargetError::HalfIdentity),
        }
    }

    fn bearer(&self) -> Result<Bearer, TargetError> {
        let file = self.token_file.clone().filter(|_| self.token.is_none());
        let token = file.as_deref().map(read).transpose()?;
        let token = self.token.as_deref().or(token.as_deref());
        let header = token.map(authorization).transpose()?;
        Ok(Bearer { header, file })
    }
}

fn authorization(token: &str) -> Result<AsciiMetadataValue, TargetError> {
    let mut header = AsciiMetadataValue::try_from(format!("Bearer {}", token.trim()))
        .map_err(|_| TargetError::Token)?;
    header.set_sensitive(true);
    Ok(header)
}

fn read(path: &Path) -> Result<String, TargetError> {
    fs::read_to_string(path).map_err(|cause| TargetError::File {
        path: path.to_owned(),
        cause,
    })
}

pub fn is_loopback(uri: &Uri) -> bool {
    let host = uri.host().unwrap_or_default();
    let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || ip.is_ok_and(|ip| ip.is_loopback())
}

/// Adds the token, if there is one, to every call.
#[derive(Clone)]
pub struct Bearer {
    header: Option<AsciiMetadataValue>,
    file: Option<PathBuf>,
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        // A file that is missing or empty is being replaced, so the token before it stays.
        if let Some(Ok(token)) = self.file.as_deref().map(read)
            && !token.trim().is_empty()
            && let Ok(header) = authorization(&token)
        {
            self.header = Some(header);
        }
        if let Some(header) = &self.header {
            request
                .metadata_mut()
                .insert("authorization", header.clone());
        }
        Ok(request)
    }
}
