//! Requests that come through the tap and are not the main agent's.

use crate::support::*;

#[test]
fn r17_a_sub_agent_changes_nothing_and_gets_nothing() {
    for mode in MODES {
        let mut chat = Conversation::with_reminders(json!({ "mode": mode })).planned(5);
        let (snapshot, history) = (chat.snapshot(), chat.history.clone());
        for context in [json!({ "agent": "sub" }), json!({ "tools": ["Read", "update_plan"] })] {
            (chat.context, chat.history) = (context, ANTHROPIC.user("Look into the lexer."));
            let plan = json!({ "plan": [{ "step": "Lex", "status": "pending" }] });
            chat.step([call("update_plan", plan)]);
            assert!(chat.report(json!(chat.history)).idle(20).is_empty());
            assert_eq!(chat.request(), chat.history);
        }
        assert_eq!(chat.snapshot(), snapshot);
        (chat.context, chat.history) = (Json::Null, history);
        assert_eq!(chat.idle(3), [3]);
    }
}

#[test]
fn an_unmarked_sub_agent_does_not_cost_the_parent_its_reminders() {
    let mut chat = Conversation::default().planned(10);
    chat.send(&ANTHROPIC.user("Look into the lexer."));
    chat.send(&ANTHROPIC.user("And into the parser."));
    assert_eq!(chat.restore().request(), chat.fresh());
}

#[test]
fn a_call_to_a_task_tool_that_is_not_on_offer_does_not_shut_the_tap_off() {
    let context = json!({ "tools": ["Read", "TodoWrite"] });
    let mut chat = Conversation::default().in_context(context).planned(9);
    chat.step([call("update_plan", json!({ "plan": [] })).output("No such tool").failed()]);
    assert_eq!(chat.idle(8), [8]);
    assert_eq!(blocks_in(&chat.sent).len(), 2);
}
