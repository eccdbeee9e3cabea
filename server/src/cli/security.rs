//! The flags that guard the sidecar, and the combinations that are refused as unsafe.

use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, builder::BoolishValueParser};
use tonic::transport::{Certificate, Identity, ServerTlsConfig};

use super::{read, secret};
use crate::app::{Listen, Security};

#[derive(Args)]
#[command(next_help_heading = "Security")]
pub struct SecurityFlags {
    /// The token that bots must give
    #[arg(long, env = "ONEREPLY_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A file that holds that token
    #[arg(
        long,
        env = "ONEREPLY_TOKEN_FILE",
        value_name = "FILE",
        conflicts_with = "token"
    )]
    token_file: Option<PathBuf>,
    /// The token that operators must give. Without it, a guarded sidecar's admin API is closed
    #[arg(
        long,
        env = "ONEREPLY_ADMIN_TOKEN",
        value_name = "TOKEN",
        hide_env_values = true
    )]
    admin_token: Option<String>,
    /// A file that holds that token
    #[arg(
        long,
        env = "ONEREPLY_ADMIN_TOKEN_FILE",
        value_name = "FILE",
        conflicts_with = "admin_token"
    )]
    admin_token_file: Option<PathBuf>,
    /// Serve TLS with this certificate chain
    #[arg(
        long,
        env = "ONEREPLY_TLS_CERT",
        value_name = "FILE",
        requires = "tls_key"
    )]
    tls_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(
        long,
        env = "ONEREPLY_TLS_KEY",
        value_name = "FILE",
        requires = "tls_cert"
    )]
    tls_key: Option<PathBuf>,
    /// Admit only callers with a certificate signed by this authority
    #[arg(
        long,
        env = "ONEREPLY_TLS_CLIENT_CA",
        value_name = "FILE",
        requires = "tls_cert"
    )]
    tls_client_ca: Option<PathBuf>,
    /// Let tokens and the etcd password cross the network without TLS, because something else encrypts it
    #[arg(long, env = "ONEREPLY_ENCRYPTED_ELSEWHERE", value_parser = BoolishValueParser::new())]
    pub encrypted_elsewhere: bool,
}

impl SecurityFlags {
    pub fn resolve(self, listen: &Listen) -> anyhow::Result<Security> {
        let token = secret("--token", self.token, self.token_file)?;
        let admin_token = secret("--admin-token", self.admin_token, self.admin_token_file)?;
        ensure!(
            token
                .iter()
                .chain(&admin_token)
                .flat_map(|token| token.bytes())
                .all(|byte| (b' '..=b'~').contains(&byte)),
            "--token and --admin-token must be printable ASCII"
        );
        ensure!(
            token.is_none() || token != admin_token,
            "--token and --admin-token must differ, or every bot would be an operator"
        );
        let client_certificates = self.tls_client_ca.is_some();
        ensure!(
            listen.is_local() || token.is_some() || client_certificates,
            "anyone who can reach {listen} could read and answer every conversation: give --token \
             or --token-file, or --tls-client-ca, together with --tls-cert and --tls-key"
        );
        ensure!(
            listen.is_local() || self.tls_cert.is_some() || self.encrypted_elsewhere,
            "tokens would reach {listen} unencrypted: give --tls-cert and --tls-key, or \
             --encrypted-elsewhere if a mesh or tunnel encrypts the traffic"
        );

        let mut tls = None;
        if let Some((cert, key)) = self.tls_cert.zip(self.tls_key) {
            let identity = Identity::from_pem(read("--tls-cert", &cert)?, read("--tls-key", &key)?);
            let config = ServerTlsConfig::new().identity(identity);
            tls = Some(match self.tls_client_ca {
                Some(ca) => {
                    config.client_ca_root(Certificate::from_pem(read("--tls-client-ca", &ca)?))
                }
                None => config,
            });
        }
        Ok(Security {
            token,
            admin_token,
            tls,
            client_certificates,
        })
    }
}
