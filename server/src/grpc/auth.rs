//! Who may call a service.

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;
use tonic::{Request, Status, service::Interceptor};

/// Tokens are held and compared as digests, so that not even their length shows.
#[derive(Clone, Copy)]
struct Secret([u8; 32]);

impl Secret {
    fn of(token: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(token).into())
    }

    fn is(secret: Option<Self>, offered: Option<Self>) -> bool {
        secret
            .zip(offered)
            .is_some_and(|(a, b)| a.0.ct_eq(&b.0).into())
    }
}

#[derive(Clone)]
pub struct Gate {
    open: bool,
    token: Option<Secret>,
    /// The token of the other service: known, but not good here.
    other_token: Option<Secret>,
    flag: &'static str,
}

impl Gate {
    /// For bots and for operators. Once anything guards the sidecar, the admin API opens
    /// only to the admin token.
    pub fn pair(bot: Option<&str>, admin: Option<&str>, client_certificates: bool) -> (Self, Self) {
        let (bot, admin) = (bot.map(Secret::of), admin.map(Secret::of));
        let bots = Self {
            open: bot.is_none(),
            token: bot,
            other_token: admin,
            flag: "--token",
        };
        let operators = Self {
            open: bot.is_none() && admin.is_none() && !client_certificates,
            token: admin,
            other_token: bot,
            flag: "--admin-token",
        };
        (bots, operators)
    }
}

impl Interceptor for Gate {
    fn call(&mut self, request: Request<()>) -> Result<Request<()>, Status> {
        if self.open {
            return Ok(request);
        }
        let header = request.metadata().get("authorization");
        let offered = header
            .and_then(|value| value.as_bytes().strip_prefix(b"Bearer "))
            .map(Secret::of);
        let flag = self.flag;
        if Secret::is(self.token, offered) {
            Ok(request)
        } else if self.token.is_none() {
            Err(Status::permission_denied(format!(
                "this API is closed: start the sidecar with {flag}"
            )))
        } else if Secret::is(self.other_token, offered) {
            Err(Status::permission_denied(format!(
                "this API opens only to the sidecar's {flag}"
            )))
        } else {
            Err(Status::unauthenticated(format!(
                "the token is missing or is not the sidecar's {flag}"
            )))
        }
    }
}
