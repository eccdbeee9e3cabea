//! Addresses and credentials, from the variables that every library reads.

use onereply_tests::harness::*;
use serde_json::json;
use tempfile::TempDir;

use crate::{
    bot::*,
    certificates::{Authority, write},
};

crate::for_each_library!(
    a_unix_socket_and_a_token_file,
    a_rotated_token_file_is_read_again,
    an_authority_with_a_plain_address_is_refused,
    tls_with_a_token,
    tls_with_a_client_certificate,
    a_wrong_token_is_fatal_and_not_repeated,
    a_sidecar_that_is_absent_or_untrusted_is_named,
);

const TOKEN: &str = "the-token-that-bots-present";

async fn sidecar(dir: &TempDir, flags: &[&str]) -> Sidecar {
    let data = format!("--data-dir={}/data", dir.path().display());
    let mut sidecar = Sidecar::new([&[&data, "--debounce=0s"], flags].concat());
    sidecar.process.start();
    sidecar.process.log_line("serving").await;
    sidecar
}

async fn assert_replies(library: Library, address: &str, env: &[(&str, &str)]) {
    let mut bot = Bot::at(library, address, env);
    bot.say("a").await;
    bot.take_turn(&["a"]).await;
}

/// What the bot said as it gave up.
async fn complaint(mut bot: Bot) -> String {
    assert!(!bot.process.exited().await.success());
    bot.process.logs()
}

async fn a_unix_socket_and_a_token_file(library: Library) {
    let dir = TempDir::new().unwrap();
    let socket = format!("unix:{}/socket", dir.path().display());
    let file = write(&dir, "token", &format!("{TOKEN}\n"));
    let _sidecar = sidecar(&dir, &["--listen", &socket, "--token", TOKEN]).await;
    assert_replies(library, &socket, &[("ONEREPLY_TOKEN_FILE", &file)]).await;
}

async fn a_rotated_token_file_is_read_again(library: Library) {
    let dir = TempDir::new().unwrap();
    let file = write(&dir, "token", TOKEN);
    let mut sidecar = sidecar(&dir, &["--token-file", &file]).await;
    let env = [("ONEREPLY_TOKEN_FILE", &*file)];
    let mut bot = Bot::at(library, sidecar.address(), &env);
    bot.say_with("a", json!({"debounce_ms": NEVER_MS})).await;

    write(&dir, "token", "the-token-that-replaces-it");
    sidecar.restart().await;
    bot.say("b").await;
    bot.take_turn(&["a", "b"]).await;
}

async fn an_authority_with_a_plain_address_is_refused(library: Library) {
    let (port, ca) = (Port::reserve(), Authority::new());
    let env = [("ONEREPLY_TLS_CA", &*ca.cert)];
    let said = complaint(Bot::at(library, &format!("http://{port}"), &env)).await;
    assert!(said.contains("yet ONEREPLY_TLS_CA is set"), "{said}");
}

async fn tls_with_a_token(library: Library) {
    let (dir, ca) = (TempDir::new().unwrap(), Authority::new());
    let server = ca.issue("sidecar");
    let tls = ["--tls-cert", &server.cert, "--tls-key", &server.key];
    let sidecar = sidecar(&dir, &[&tls[..], &["--token", TOKEN]].concat()).await;
    let env = [("ONEREPLY_TLS_CA", &*ca.cert), ("ONEREPLY_TOKEN", TOKEN)];
    assert_replies(library, sidecar.address(), &env).await;
}

async fn tls_with_a_client_certificate(library: Library) {
    let (dir, ca) = (TempDir::new().unwrap(), Authority::new());
    let (server, client) = (ca.issue("sidecar"), ca.issue("bot"));
    let tls = ["--tls-cert", &server.cert, "--tls-key", &server.key];
    let sidecar = sidecar(&dir, &[&tls[..], &["--tls-client-ca", &ca.cert]].concat()).await;
    let env = [
        ("ONEREPLY_TLS_CA", &*ca.cert),
        ("ONEREPLY_CLIENT_CERT", &client.cert),
        ("ONEREPLY_CLIENT_KEY", &client.key),
    ];
    assert_replies(library, &format!("https://{}", sidecar.port), &env).await;
}

async fn a_wrong_token_is_fatal_and_not_repeated(library: Library) {
    let dir = TempDir::new().unwrap();
    let sidecar = sidecar(&dir, &["--token", TOKEN]).await;
    let env = [("ONEREPLY_TOKEN", "a-revoked-secret")];
    let said = complaint(Bot::at(library, sidecar.address(), &env)).await;
    assert!(said.to_lowercase().contains("token"), "{said}");
    assert!(!said.contains("a-revoked-secret"), "{said}");
}

/// One case, because each bot takes ten seconds to give up.
async fn a_sidecar_that_is_absent_or_untrusted_is_named(library: Library) {
    let (dir, ca, other_ca) = (TempDir::new().unwrap(), Authority::new(), Authority::new());
    let server = other_ca.issue("sidecar");
    let tls = ["--tls-cert", &server.cert, "--tls-key", &server.key];
    let untrusted = sidecar(&dir, &tls).await;
    let absent = Port::reserve();
    let wary = Bot::at(
        library,
        untrusted.address(),
        &[("ONEREPLY_TLS_CA", &ca.cert)],
    );
    let lonely = Bot::at(library, &absent.to_string(), &[]);

    let said = complaint(lonely).await;
    assert!(said.contains(&absent.to_string()), "{said}");
    assert!(said.contains("onereply serve"), "{said}");
    let said = complaint(wary).await;
    assert!(said.contains(untrusted.address()), "{said}");
    let said = said.to_lowercase();
    assert!(said.contains("certificate"), "{said}");
}

#[tokio::test]
async fn the_rust_quickstart_shows_the_librarys_log() {
    let absent = Port::reserve();
    let mut quickstart = Process::new(rust_example("quickstart"));
    quickstart.command.env("ONEREPLY_ADDR", absent.to_string());
    quickstart.start();
    quickstart.log_line("WARN").await;
}
