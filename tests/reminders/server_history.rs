//! A history that the provider holds, so that each request has only what is new.

use crate::support::*;

fn result(id: usize, output: &str) -> Vec<Json> {
    OPENAI_RESPONSES.answer(&[read_file().id(&format!("c{id}")).output(output)])
}

#[test]
fn it_is_counted_by_request_and_each_reminder_is_sent_once() {
    let mut chat = Conversation::default();
    chat.send(&OPENAI_RESPONSES.user("Build it."));
    chat.report(task_create("Ship", 3).id("c0").bare());
    let is_reminded = |&request: &usize| {
        chat.history = match request % 5 {
            0 => OPENAI_RESPONSES.user("continue"),
            _ => result(request - 1, "Task #3 created"),
        };
        chat.context = json!({ "serverHistory": format!("resp_{request}") });
        let sent = chat.request();
        assert_eq!(chat.restore().request(), sent, "a retry");
        !blocks_in(&sent).is_empty()
    };
    assert_eq!(Vec::from_iter((1..=40).filter(is_reminded)), [8, 16, 32]);
    assert_eq!(chat.tasks_now(), ["3:Ship:pending"]);
}

#[test]
fn it_is_recognised_by_results_that_come_without_their_calls() {
    let mut chat = Conversation::with_reminders(json!({ "after": 3 }));
    chat.send(&OPENAI_RESPONSES.user("Build it."));
    chat.report(todo_write(OPEN).id("c1").bare());
    assert_eq!([1, 2, 3, 4].map(|id| blocks_in(&chat.send(&result(id, "ok"))).len()), [0, 0, 1, 0]);
}

#[test]
fn it_may_be_sent_whole_again_with_the_reminders_that_went_out_meanwhile() {
    let mut chat = Conversation::default().planned(1);
    for request in 2..=10 {
        let context = json!({ "serverHistory": format!("msg_{request}") });
        send(&mut chat.tap, &chat.history[chat.history.len() - 1..], &context);
        chat.add_calls([read_file()]);
    }
    assert_eq!(chat.request(), chat.fresh());
    assert!(chat.reasons("history").is_empty());
}
