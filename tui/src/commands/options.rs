//! Flags that several commands share.

use std::path::PathBuf;

use clap::{Args, builder::BoolishValueParser};
use onereply_proto::connect::{DEFAULT_ADDRESS, Target, TargetError};

use crate::admin::{Admin, Failure};

const HEADING: &str = "Connection";
const DEFAULT_LIMIT: u32 = 100;

#[derive(Args)]
pub struct Connect {
    /// Any sidecar of the cluster: host:port, https://host:port or unix:/path
    #[arg(long, env = "ONEREPLY_ADDR", global = true, help_heading = HEADING)]
    #[arg(default_value = DEFAULT_ADDRESS)]
    addr: String,
    /// The sidecar's admin token
    #[arg(long, env = "ONEREPLY_ADMIN_TOKEN", global = true, help_heading = HEADING)]
    #[arg(value_name = "TOKEN", hide_env_values = true)]
    admin_token: Option<String>,
    /// A file that holds the admin token
    #[arg(long, env = "ONEREPLY_ADMIN_TOKEN_FILE", global = true, help_heading = HEADING)]
    #[arg(value_name = "FILE")]
    admin_token_file: Option<PathBuf>,
    /// The authority that signed the sidecar's certificate; implies TLS
    #[arg(long, env = "ONEREPLY_TLS_CA", global = true, help_heading = HEADING)]
    #[arg(value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    /// A certificate to show to a sidecar that asks for one
    #[arg(long, env = "ONEREPLY_CLIENT_CERT", global = true, help_heading = HEADING)]
    #[arg(value_name = "FILE")]
    client_cert: Option<PathBuf>,
    /// That certificate's key
    #[arg(long, env = "ONEREPLY_CLIENT_KEY", global = true, help_heading = HEADING)]
    #[arg(value_name = "FILE")]
    client_key: Option<PathBuf>,
    /// Send the token without TLS, because something else encrypts the traffic
    #[arg(long, env = "ONEREPLY_ENCRYPTED_ELSEWHERE", global = true, help_heading = HEADING)]
    #[arg(value_parser = BoolishValueParser::new())]
    encrypted_elsewhere: bool,
}

impl Connect {
    pub fn admin(&self) -> Result<Admin, TargetError> {
        Admin::new(&Target {
            address: self.addr.clone(),
            token: self.admin_token.clone(),
            token_file: self.admin_token_file.clone(),
            tls_ca: self.tls_ca.clone(),
            client_cert: self.client_cert.clone(),
            client_key: self.client_key.clone(),
            encrypted_elsewhere: self.encrypted_elsewhere,
        })
    }
}

#[derive(Args)]
pub struct Script {
    /// Print one JSON object instead of text
    #[arg(long, env = "ONEREPLY_JSON", global = true, value_parser = BoolishValueParser::new())]
    pub json: bool,
    #[command(flatten)]
    pub connect: Connect,
}

#[derive(Args)]
pub struct Paging {
    /// List at most this many
    #[arg(long, env = "ONEREPLY_LIMIT", default_value_t = DEFAULT_LIMIT)]
    #[arg(value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
    /// Skip this many first
    #[arg(long, env = "ONEREPLY_OFFSET", default_value_t = 0, value_name = "N")]
    offset: u32,
}

impl Default for Paging {
    fn default() -> Self {
        Self {
            limit: DEFAULT_LIMIT,
            offset: 0,
        }
    }
}

pub struct Rows<T> {
    pub now: Option<prost_types::Timestamp>,
    pub rows: Vec<T>,
    pub total: u32,
}

impl Paging {
    /// Calls `page(offset, limit)` as often as the sidecar's page size makes necessary.
    pub async fn collect<T>(
        &self,
        page: impl AsyncFn(u32, u32) -> Result<Rows<T>, Failure>,
    ) -> Result<Rows<T>, Failure> {
        let mut all = page(self.offset, self.limit).await?;
        loop {
            let have = all.rows.len() as u32;
            let offset = self.offset.saturating_add(have);
            if have >= self.limit || offset >= all.total {
                return Ok(all);
            }
            let next = page(offset, self.limit - have).await?;
            if next.rows.is_empty() {
                return Ok(all);
            }
            all.rows.extend(next.rows);
        }
    }
}
