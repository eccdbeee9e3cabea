use std::io::stderr;

use onereply_client::{Bot, Error};

#[tokio::main]
async fn main() -> Result<(), Error> {
    // Failed handlers and outages are logged through `tracing`.
    tracing_subscriber::fmt().with_writer(stderr).init();
    let bot = Bot::new("support")?; // ONEREPLY_ADDR, or 127.0.0.1:7375

    // In a real bot, the webhook handler does this.
    let chat = std::process::id();
    for (id, text) in [(1, "hi"), (2, "a table for two"), (3, "make that three")] {
        bot.arrive(chat, id, text).await?;
    }

    // Dropped the moment the user says more.
    bot.reply(|turn| async move { Ok(format!("You said: {:?}", turn.text())) })
        // Only ever sees committed replies.
        .send(|part| async move {
            println!("to {}: {}", part.conversation, part.text);
            Ok(())
        })
        .run()
        .await
}
