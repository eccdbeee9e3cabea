//! The token that names a turn, and the keys derived from the turn's work.

use std::fmt;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use sha2::{Digest, Sha256};

use super::{Limits, Name, Refusal};

const MAX_TOKEN_CHARS: usize = (3 * 8 + 2 + 2 * Limits::MAX.id_bytes).div_ceil(3) * 4;

#[derive(Clone, PartialEq)]
pub struct Token {
    pub name: Name,
    pub fence: u64,
    pub(super) secret: u64,
    pub(super) seed: u64,
}

impl Token {
    pub fn encode(&self) -> String {
        let bot = self.name.bot().as_bytes();
        let bytes = [
            &self.fence.to_le_bytes()[..],
            &self.secret.to_le_bytes(),
            &self.seed.to_le_bytes(),
            &(bot.len() as u16).to_le_bytes(),
            bot,
            self.name.conversation().as_bytes(),
        ];
        BASE64_URL_SAFE_NO_PAD.encode(bytes.concat())
    }

    pub fn decode(text: &str) -> Result<Self, Refusal> {
        Self::parse(text).ok_or_else(|| {
            Refusal::Invalid("token is malformed: pass the one from TryAcquire unchanged".into())
        })
    }

    fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_TOKEN_CHARS {
            return None;
        }
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text).ok()?;
        let (fence, rest) = bytes.split_first_chunk()?;
        let (secret, rest) = rest.split_first_chunk()?;
        let (seed, rest) = rest.split_first_chunk()?;
        let (bot_len, rest) = rest.split_first_chunk()?;
        let names = str::from_utf8(rest).ok()?;
        let (bot, conversation) = names.split_at_checked(u16::from_le_bytes(*bot_len).into())?;
        Some(Self {
            name: Name::checked(bot, conversation, &Limits::MAX).ok()?,
            fence: u64::from_le_bytes(*fence),
            secret: u64::from_le_bytes(*secret),
            seed: u64::from_le_bytes(*seed),
        })
    }

    /// Whether this token's turn committed the work with this seed, or was given it later.
    pub(super) fn was_given(&self, seed: u64, committed_at_fence: u64) -> bool {
        self.seed == seed && self.fence >= committed_at_fence
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Token({:?}, fence {})", self.name, self.fence)
    }
}

/// The turn's `key`, or with an index a part's `idempotency_key`: 24 hex digits.
/// Hashed, because the seed itself authorises an Ack.
pub fn derived_key(name: &Name, seed: u64, part: Option<u32>) -> String {
    let digest = Sha256::new()
        .chain_update(seed.to_le_bytes())
        .chain_update(part.unwrap_or(u32::MAX).to_le_bytes())
        .chain_update(name.bot())
        .chain_update(name.conversation())
        .finalize();
    hex::encode(&digest[..12])
}
