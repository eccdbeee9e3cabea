//! The flags that choose and reach the store.

use std::{env, path::PathBuf};

use anyhow::{Context, bail, ensure};
use bytesize::ByteSize;
use clap::{Args, builder::BoolishValueParser};
use etcd_client::{Certificate, Identity, TlsOptions};
use onereply_proto::connect::is_loopback;
use tonic::transport::Uri;

use super::{read, secret};
use crate::{app::Backend, store::etcd::EtcdOptions};

#[derive(Args)]
#[command(next_help_heading = "Store")]
pub struct BackendFlags {
    /// Where the embedded store lives; by default in the user's data directory
    #[arg(
        long,
        env = "ONEREPLY_DATA_DIR",
        value_name = "DIR",
        conflicts_with = "etcd"
    )]
    data_dir: Option<PathBuf>,
    /// etcd's client URLs, separated by commas; lets any number of sidecars share the work
    #[arg(
        long,
        env = "ONEREPLY_ETCD",
        value_name = "URLS",
        value_delimiter = ','
    )]
    etcd: Vec<String>,
    /// etcd's own quota. History is compacted past half of it; past three quarters, new messages are refused
    #[arg(
        long,
        env = "ONEREPLY_ETCD_QUOTA",
        value_name = "SIZE",
        default_value = "2GiB"
    )]
    etcd_quota: ByteSize,
    /// Never compact or defragment etcd; something else must
    #[arg(long, env = "ONEREPLY_NO_COMPACTION", value_parser = BoolishValueParser::new())]
    no_compaction: bool,
    /// The authority that signed etcd's certificate; by default the system's
    #[arg(long, env = "ONEREPLY_ETCD_CA", value_name = "FILE", requires = "etcd")]
    etcd_ca: Option<PathBuf>,
    /// A client certificate for etcd
    #[arg(long, env = "ONEREPLY_ETCD_CERT", value_name = "FILE", requires_all = ["etcd", "etcd_key"])]
    etcd_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(
        long,
        env = "ONEREPLY_ETCD_KEY",
        value_name = "FILE",
        requires = "etcd_cert"
    )]
    etcd_key: Option<PathBuf>,
    /// An etcd user that may read and write under the prefix
    #[arg(
        long,
        env = "ONEREPLY_ETCD_USER",
        value_name = "USER",
        requires = "etcd"
    )]
    etcd_user: Option<String>,
    /// That user's password
    #[arg(
        long,
        env = "ONEREPLY_ETCD_PASSWORD",
        value_name = "PASSWORD",
        hide_env_values = true,
        requires = "etcd_user"
    )]
    etcd_password: Option<String>,
    /// A file that holds that password
    #[arg(
        long,
        env = "ONEREPLY_ETCD_PASSWORD_FILE",
        value_name = "FILE",
        requires = "etcd_user",
        conflicts_with = "etcd_password"
    )]
    etcd_password_file: Option<PathBuf>,
}

impl BackendFlags {
    pub fn resolve(self, encrypted_elsewhere: bool) -> anyhow::Result<Backend> {
        if !self.etcd.is_empty() {
            return Ok(Backend::Etcd(Box::new(
                self.etcd_options(encrypted_elsewhere)?,
            )));
        }
        if let Some(directory) = self.data_dir {
            return Ok(Backend::Embedded(directory));
        }
        ensure!(
            env::var_os("KUBERNETES_SERVICE_HOST").is_none(),
            "inside Kubernetes, choose the store: --etcd URL for any number of replicas, or \
             --data-dir DIR for exactly one. Replicas that each had their own store would answer twice"
        );
        let data =
            dirs::data_local_dir().context("this user has no data directory: give --data-dir")?;
        Ok(Backend::Embedded(data.join("onereply")))
    }

    fn etcd_options(self, encrypted_elsewhere: bool) -> anyhow::Result<EtcdOptions> {
        let secure = self.etcd_ca.is_some()
            || self.etcd_cert.is_some()
            || self
                .etcd
                .iter()
                .any(|url| url.trim().starts_with("https://"));
        let scheme = if secure { "https" } else { "http" };
        let endpoints = self.etcd.iter().map(|url| endpoint(url.trim(), scheme));
        let endpoints = endpoints.collect::<Result<Vec<_>, _>>()?;
        let local = |url: &String| url.parse().is_ok_and(|uri| is_loopback(&uri));
        ensure!(
            self.etcd_user.is_none()
                || secure
                || encrypted_elsewhere
                || endpoints.iter().all(local),
            "the etcd password would cross the network unencrypted: give https:// URLs, or \
             --encrypted-elsewhere if a mesh or tunnel encrypts the traffic"
        );
        let password = secret(
            "--etcd-password",
            self.etcd_password,
            self.etcd_password_file,
        )?;
        if self.etcd_user.is_some() && password.is_none() {
            bail!("--etcd-user needs --etcd-password or --etcd-password-file");
        }
        let mut tls = match &self.etcd_ca {
            Some(ca) => {
                TlsOptions::new().ca_certificate(Certificate::from_pem(read("--etcd-ca", ca)?))
            }
            None => TlsOptions::new().with_native_roots(),
        };
        if let Some((cert, key)) = self.etcd_cert.zip(self.etcd_key) {
            tls = tls.identity(Identity::from_pem(
                read("--etcd-cert", &cert)?,
                read("--etcd-key", &key)?,
            ));
        }
        Ok(EtcdOptions {
            endpoints,
            tls: secure.then_some(tls),
            user: self.etcd_user.zip(password),
            quota: self.etcd_quota.as_u64(),
            compaction: !self.no_compaction,
        })
    }
}

fn endpoint(given: &str, scheme: &str) -> anyhow::Result<String> {
    // Endpoints appear in logs and errors.
    ensure!(
        !given.contains('@'),
        "--etcd must not hold credentials: use --etcd-user"
    );
    let url = match given.contains("://") {
        true => given.to_owned(),
        false => format!("{scheme}://{given}"),
    };
    ensure!(
        url.parse::<Uri>()
            .is_ok_and(|uri| uri.scheme_str() == Some(scheme)),
        "--etcd has {given:?} where it needs a URL such as {scheme}://127.0.0.1:2379"
    );
    Ok(url)
}
