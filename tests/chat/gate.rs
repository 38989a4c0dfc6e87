//! All that a user writes to gate the assistant. `flaws` runs it against its servers.

use std::sync::LazyLock;

use metamorphic::calls::Error;
use metamorphic::chat::Client;
use metamorphic::conversation::shop_tools;
use metamorphic::prelude::*;

static MODEL: LazyLock<Client> = LazyLock::new(Client::from_env);

fn answer(question: &str, documents: &[String]) -> Result<String, Error> {
    MODEL.ask(&format!("{question}\n{}", documents.join("\n")))
}

fn route(ticket: &str) -> Result<String, Error> {
    MODEL.ask(&format!("Route: {ticket}"))
}

metamorphic! {
    // With 5% noise in each of two calls, nine cases in ten hold at best.
    #[mt(live, cases = 300, pass_rate = 0.78, concurrency = 8)]
    for tools in Just(shop_tools()) {
        use packs::retrieval::grounding(answer);
        use packs::text::fairness(route);
        use packs::conversation::tool_choice(|request, tools| MODEL.calls(request, &tools));
        use packs::conversation::tool_results(|messages, tools| MODEL.calls(messages, &tools));
        use packs::conversation::turns(|messages| MODEL.calls(messages, &shop_tools()));
    }
}
