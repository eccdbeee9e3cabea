//! Addresses, sockets and TLS.

use std::{fs, net::TcpListener};

use crate::{certificates::Authority, *};

#[test]
fn the_default_address_is_loopback() {
    let help = command(onereply_bin()).args(["serve", "--help"]).output();
    let help = String::from_utf8(help.unwrap().stdout).unwrap();
    let (_, listen) = help.split_once("--listen <").unwrap();
    let (_, default) = listen.split_once("[default:").unwrap();
    assert!(default.trim().starts_with("127.0.0.1:7375]"), "{default}");
}

/// Why a sidecar on every interface did not start. The test holds the port, so on
/// Linux even a sidecar that passes its checks fails to bind, and exposes nothing.
async fn refusal_on(host: &str, flags: &[&str]) -> String {
    let (dir, port) = (TempDir::new().unwrap(), Port::reserve());
    let _taken = TcpListener::bind(port.address).unwrap();
    let listen = format!("--listen={host}:{}", port.address.port());
    let said = refusal(embedded(&dir, &[&[&*listen], flags].concat())).await;
    assert_no_secret(&said);
    said
}

#[tokio::test]
async fn an_open_address_is_refused_without_credentials() {
    let ca = Authority::new();
    let server = ca.issue("sidecar");
    let tls = ["--tls-cert", &server.cert, "--tls-key", &server.key];
    let admin_only = [&tls[..], &["--admin-token", ADMIN_TOKEN]].concat();
    for flags in [&[][..], &["--encrypted-elsewhere"], &tls, &admin_only] {
        for host in ["0.0.0.0", "[::]"] {
            let said = refusal_on(host, flags).await;
            assert_mentions(&said, &["--token", "--tls-client-ca"]);
        }
    }
}

#[tokio::test]
async fn a_token_on_an_open_address_is_refused_without_encryption() {
    let said = refusal_on("0.0.0.0", &["--token", BOT_TOKEN]).await;
    assert_mentions(&said, &["--tls-cert", "--encrypted-elsewhere"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_open_address_gets_as_far_as_binding_with_the_flags_that_were_asked_for() {
    let ca = Authority::new();
    let server = ca.issue("sidecar");
    let tls = ["--tls-cert", &server.cert, "--tls-key", &server.key];
    for flags in [
        vec!["--token", BOT_TOKEN, "--encrypted-elsewhere"],
        [&tls[..], &["--token", BOT_TOKEN]].concat(),
        [&tls[..], &["--tls-client-ca", &ca.cert]].concat(),
    ] {
        assert_mentions(&refusal_on("0.0.0.0", &flags).await, &["in use"]);
    }
}

#[tokio::test]
async fn incomplete_or_unusable_tls_settings_are_refused() {
    let (dir, ca) = (TempDir::new().unwrap(), Authority::new());
    let (server, other) = (ca.issue("sidecar"), ca.issue("other"));
    let junk = certificates::write(&dir, "junk.pem", "s3cret, but no key");
    let (cert, key) = (&*server.cert, &*server.key);
    for (flags, hint) in [
        (vec!["--tls-cert", cert], "--tls-key"),
        (vec!["--tls-key", key], "--tls-cert"),
        (vec!["--tls-client-ca", &ca.cert], "--tls-cert"),
        (
            vec!["--tls-cert", cert, "--tls-key", "absent.key"],
            "absent",
        ),
        (vec!["--tls-cert", cert, "--tls-key", &junk], "tls"),
        (vec!["--tls-cert", cert, "--tls-key", &other.key], "tls"),
    ] {
        let said = refusal(embedded(&dir, &flags)).await;
        assert_mentions(&said.to_lowercase(), &[hint]);
        assert_no_secret(&said);
    }
}

fn on_socket(dir: &TempDir, socket: &str) -> Sidecar {
    let address = format!("unix:{socket}");
    let mut sidecar = embedded(dir, &["--listen", &address]);
    sidecar.target.address = address;
    sidecar
}

#[tokio::test]
async fn a_unix_socket_serves_and_is_taken_over_only_from_the_dead() {
    let (dir, other_dir) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let socket = format!("{}/socket", dir.path().display());
    let mut sidecar = on_socket(&dir, &socket);
    sidecar.restart().await;
    assert_commits(&sidecar, "first").await;

    assert_mentions(&refusal(on_socket(&other_dir, &socket)).await, &[&socket]);
    assert_commits(&sidecar, "beside a rival").await;

    sidecar.restart().await;
    assert_commits(&sidecar, "after kill -9").await;
}

#[tokio::test]
async fn a_file_in_the_sockets_place_is_left_alone() {
    let dir = TempDir::new().unwrap();
    let file = certificates::write(&dir, "notes", "precious");
    assert_mentions(&refusal(on_socket(&dir, &file)).await, &[&file]);
    assert_eq!(fs::read_to_string(file).unwrap(), "precious");
}

#[tokio::test]
async fn tls_serves_only_those_who_speak_it_and_trust_it() {
    let (dir, ca, other_ca) = (TempDir::new().unwrap(), Authority::new(), Authority::new());
    let server = ca.issue("sidecar");
    let mut sidecar = embedded(
        &dir,
        &["--tls-cert", &server.cert, "--tls-key", &server.key],
    );
    sidecar.target.tls_ca = Some(ca.cert.clone().into());
    sidecar.restart().await;

    // A peer that connects and says nothing must not hold up other handshakes.
    let _silent = std::net::TcpStream::connect(sidecar.port.address).unwrap();
    for tls_ca in [None, Some(other_ca.cert.clone().into())] {
        sidecar.target.tls_ca = tls_ca;
        assert_ne!(bot_access(&sidecar).await, Code::Ok);
    }
    sidecar.target.tls_ca = Some(ca.cert.clone().into());
    assert_commits(&sidecar, "a").await;
}

#[tokio::test]
async fn a_client_certificate_admits_a_bot_but_no_operator() {
    let (dir, ca, other_ca) = (TempDir::new().unwrap(), Authority::new(), Authority::new());
    let server = ca.issue("sidecar");
    let tls = ["--tls-cert", &server.cert, "--tls-key", &server.key];
    let doors = ["--tls-client-ca", &ca.cert, "--admin-token", ADMIN_TOKEN];
    let mut sidecar = embedded(&dir, &[tls, doors].concat());
    sidecar.target.tls_ca = Some(ca.cert.clone().into());
    let present = |sidecar: &mut Sidecar, identity: Option<certificates::Identity>| {
        let paths = identity.map(|identity| (identity.cert.into(), identity.key.into()));
        (sidecar.target.client_cert, sidecar.target.client_key) = paths.unzip();
    };
    present(&mut sidecar, Some(ca.issue("bot")));
    sidecar.restart().await;

    assert_commits(&sidecar, "a").await;
    assert_ne!(admin_access(&sidecar).await, Code::Ok);
    sidecar.target.token = Some(ADMIN_TOKEN.into());
    assert_eq!(admin_access(&sidecar).await, Code::Ok);

    for identity in [None, Some(other_ca.issue("bot"))] {
        present(&mut sidecar, identity);
        assert_ne!(bot_access(&sidecar).await, Code::Ok);
        assert_ne!(admin_access(&sidecar).await, Code::Ok);
    }
}
