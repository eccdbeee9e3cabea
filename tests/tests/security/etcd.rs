//! Sidecars on an etcd that asks who they are, as a user limited to their prefix.
//!
//! etcd checks the permissions of nested transactions only from 3.4.42, 3.5.28 and
//! 3.6.9 on, so these tests also look at which keys were written.

use std::time::Duration;

use onereply_proto::v1::{CheckVersionRequest, DiagnoseRequest, GetOverviewRequest, TurnStatus};
use tokio::time::sleep;
use tonic_health::pb::health_check_response::ServingStatus;

use crate::{
    certificates::{Authority, write},
    *,
};

const PREFIX: &str = "/team/onereply";
const USER: &str = "sidecar";
const PASSWORD: &str = "s3cret-for-etcd";
const TOKEN_TTL_SECONDS: u64 = 2;

struct Guarded {
    etcd: Etcd,
    ca: Authority,
    /// How etcdctl connects.
    as_root: Vec<String>,
}

impl Guarded {
    async fn start(flags: &[&str], client_certificates: bool) -> Self {
        let ca = Authority::new();
        let (server, root) = (ca.issue("etcd"), ca.issue("root"));
        let mut all = vec!["--cert-file", &server.cert, "--key-file", &server.key];
        all.extend(["--bcrypt-cost=4"].iter().chain(flags));
        let mut as_root = vec!["--cacert", &ca.cert, "--command-timeout=60s"];
        as_root.extend(["--dial-timeout=60s", "--user=root:root"]);
        if client_certificates {
            all.extend(["--client-cert-auth", "--trusted-ca-file", &ca.cert]);
            as_root.extend(["--cert", &root.cert, "--key", &root.key]);
        }
        let owned = |flags: Vec<&str>| flags.into_iter().map(String::from).collect();
        let (flags, as_root) = (owned(all), owned(as_root));
        let etcd = Etcd::start_with(1, EtcdOptions { flags, https: true }).await;
        let guarded = Self { etcd, ca, as_root };
        for step in [
            "user add root:root",
            "user grant-role root root",
            &format!("user add {USER}:{PASSWORD}"),
            "role add onereply",
            &format!("role grant-permission onereply --prefix readwrite {PREFIX}/"),
            &format!("user grant-role {USER} onereply"),
            "auth enable",
        ] {
            guarded.etcdctl(step);
        }
        guarded
    }

    fn etcdctl(&self, words: &str) -> String {
        let mut etcdctl = command("etcdctl");
        etcdctl.args(["--endpoints", &self.etcd.endpoints()]);
        let output = etcdctl.args(&self.as_root).args(words.split(' ')).output();
        let output = output.unwrap();
        assert!(output.status.success(), "etcdctl {words}: {output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn spawn_sidecar(&self, prefix: &str, ca: &Authority, flags: &[&str]) -> Sidecar {
        let store = ["--etcd", &self.etcd.endpoints(), "--etcd-ca", &ca.cert];
        let rest = ["--prefix", prefix, "--debounce=0s", "--log-level=debug"];
        let mut sidecar = Sidecar::new([&store[..], &rest, flags].concat());
        sidecar.process.start();
        sidecar
    }

    async fn sidecars(&self, flags: &[&str]) -> [Sidecar; 2] {
        let mut sidecars = [(); 2].map(|()| self.spawn_sidecar(PREFIX, &self.ca, flags));
        for sidecar in &mut sidecars {
            sidecar.ready().await;
        }
        sidecars
    }

    async fn assert_well_behaved(&self, sidecars: &[Sidecar]) {
        // Two spaces: the empty key, which is the lowest.
        let keys = self.etcdctl("get  --from-key --keys-only --hex");
        let inside = String::from_iter(format!("{PREFIX}/").bytes().map(|b| format!("\\x{b:02x}")));
        let keys = Vec::from_iter(keys.split_whitespace());
        assert!(!keys.is_empty());
        assert!(keys.iter().all(|key| key.starts_with(&inside)), "{keys:?}");
        for sidecar in sidecars {
            let logs = sidecar.process.logs();
            let view = operators_view(sidecar).await;
            assert_no_secret(&view);
            // Newer etcd tells only root its size. The operator must then hear what to do.
            for denial in logs.lines().filter(|l| l.contains("permission denied")) {
                assert_mentions(denial, &["etcd's size"]);
                assert_mentions(&view, &["--auto-compaction-retention"]);
            }
        }
    }
}

async fn operators_view(sidecar: &Sidecar) -> String {
    let overview = sidecar.admin().get_overview(GetOverviewRequest {}).await;
    let findings = sidecar.admin().diagnose(DiagnoseRequest {}).await;
    let (overview, findings) = (overview.unwrap(), findings.unwrap());
    format!("{overview:?}\n{findings:?}\n{}", sidecar.process.logs())
}

/// Each sidecar must hear, through its watch, of a message that the other took.
async fn assert_cooperate([one, other]: &[Sidecar; 2], conversation: &str) {
    for (door, worker) in [(one, other), (other, one)] {
        let conversation = format!("{conversation} through {}", door.port);
        let say = async |id| {
            // Lets the long poll open first.
            sleep(ms(100)).await;
            let arrived = door.coordinator().arrive(message(&conversation, id)).await;
            arrived.unwrap();
        };
        let mut calls = worker.coordinator();
        let (acquired, ()) = tokio::join!(calls.try_acquire(acquire("", PATIENCE)), say("a"));
        let token = acquired.unwrap().into_inner().turn.expect("a turn").token;
        let check = CheckVersionRequest {
            token: token.clone(),
            wait: wire(PATIENCE),
            seal: false,
        };
        let (checked, ()) = tokio::join!(calls.check_version(check), say("b"));
        assert_eq!(checked.unwrap().into_inner().status(), TurnStatus::Stale);

        let outbox = Vec::new();
        calls.commit(CommitRequest { token, outbox }).await.unwrap();
        assert_commits_turn(worker, &conversation, &["a", "b"]).await;
    }
}

#[tokio::test]
async fn a_client_certificate_names_the_user() {
    let guarded = Guarded::start(&[], true).await;
    let me = guarded.ca.issue(USER);
    let flags = ["--etcd-cert", &me.cert, "--etcd-key", &me.key];
    let sidecars = guarded.sidecars(&flags).await;
    assert_cooperate(&sidecars, "chat").await;
    guarded.assert_well_behaved(&sidecars).await;
}

#[tokio::test]
async fn a_password_outlasts_its_simple_tokens() {
    outlast_tokens(&format!("--auth-token-ttl={TOKEN_TTL_SECONDS}")).await;
}

#[tokio::test]
async fn a_password_outlasts_its_json_web_tokens() {
    let dir = TempDir::new().unwrap();
    let key = write(&dir, "jwt.key", "the key that etcd signs tokens with");
    let options = format!("priv-key={key},sign-method=HS256,ttl={TOKEN_TTL_SECONDS}s");
    outlast_tokens(&format!("--auth-token=jwt,{options}")).await;
}

async fn outlast_tokens(token_flag: &str) {
    let mut guarded = Guarded::start(&[token_flag], false).await;
    let dir = TempDir::new().unwrap();
    let file = write(&dir, "password", &format!("{PASSWORD}\n"));
    let flags = ["--etcd-user", USER, "--etcd-password-file", &file];
    let mut sidecars = guarded.sidecars(&flags).await;
    assert_cooperate(&sidecars, "at first").await;

    sleep(Duration::from_secs(2 * TOKEN_TTL_SECONDS + 1)).await;
    assert_cooperate(&sidecars, "after expiry").await;

    // Any change of users or roles outdates a JSON web token.
    guarded.etcdctl("role add unrelated");
    assert_cooperate(&sidecars, "after a change of roles").await;

    // The watches break, and must be opened again with a new token.
    guarded.etcd.members[0].process.start();
    guarded.etcd.ready().await;
    for sidecar in &mut sidecars {
        let probe = async || {
            let arrived = sidecar
                .coordinator()
                .try_acquire(acquire("none", ms(0)))
                .await;
            arrived.ok()
        };
        eventually("the sidecar to find etcd again", probe).await;
        sidecar.ready().await;
    }
    assert_cooperate(&sidecars, "after a restart").await;
    guarded.assert_well_behaved(&sidecars).await;
}

#[tokio::test]
async fn a_sidecar_that_etcd_turns_away_does_not_serve_and_says_why() {
    let (guarded, other_ca) = (Guarded::start(&[], false).await, Authority::new());
    let right = ["--etcd-user", USER, "--etcd-password", PASSWORD];
    let wrong = ["--etcd-user", USER, "--etcd-password", "s3cret-but-wrong"];
    let cases = [
        (PREFIX, &guarded.ca, &wrong[..], "authentication failed"),
        (PREFIX, &guarded.ca, &[], "user name is empty"),
        ("/elsewhere", &guarded.ca, &right, "permission denied"),
        (PREFIX, &other_ca, &right, "certificate"),
    ];
    let cases = cases.map(async |(prefix, ca, flags, reason)| {
        let sidecar = guarded.spawn_sidecar(prefix, ca, flags);
        sidecar.process.log_line(reason).await;
        sidecar.process.log_line("serving").await;
        assert_eq!(sidecar.health().await, Some(ServingStatus::NotServing));
        let refused = sidecar.coordinator().arrive(message("chat", "a")).await;
        let refused = refused.unwrap_err();
        assert_eq!(refused.code(), Code::Unavailable, "{refused}");
        assert_no_secret(refused.message());
        assert_no_secret(&operators_view(&sidecar).await);
    });
    futures::future::join_all(cases).await;
}

#[tokio::test]
async fn a_password_is_not_sent_over_the_network_unencrypted() {
    let port = onereply_tests::harness::Port::reserve();
    let endpoint = format!("--etcd=http://0.0.0.0:{}", port.address.port());
    let sidecar = Sidecar::new([&endpoint, "--etcd-user=onereply", "--etcd-password=secret"]);
    assert_mentions(
        &refusal(sidecar).await,
        &["https://", "--encrypted-elsewhere"],
    );
}
