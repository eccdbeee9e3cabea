use std::{fmt, sync::Arc};

use super::{Limits, Refusal};

/// A conversation of one bot. Cheap to clone.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    joined: Arc<str>,
    bot_len: usize,
}

impl Name {
    pub fn new(bot: &str, conversation: &str) -> Self {
        let bot = Self::bot_or_default(bot);
        Self {
            joined: [bot, conversation].concat().into(),
            bot_len: bot.len(),
        }
    }

    pub fn checked(bot: &str, conversation: &str, limits: &Limits) -> Result<Self, Refusal> {
        limits.check_id("bot", bot)?;
        limits.require_id("conversation", conversation)?;
        Ok(Self::new(bot, conversation))
    }

    pub fn bot_or_default(bot: &str) -> &str {
        if bot.is_empty() { "default" } else { bot }
    }

    pub fn bot(&self) -> &str {
        &self.joined[..self.bot_len]
    }

    pub fn conversation(&self) -> &str {
        &self.joined[self.bot_len..]
    }
}

/// Quoted and escaped, so that an id stays text in a log.
impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}/{:?}", self.bot(), self.conversation())
    }
}
