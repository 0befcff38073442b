//! A host that sends only its latest messages.

use crate::support::*;

fn last(count: usize, messages: &[Json]) -> &[Json] {
    &messages[messages.len().saturating_sub(count)..]
}

#[test]
fn reminders_stay_with_their_messages() {
    for format in FORMATS {
        let mut whole = Conversation::new(format, json!({})).planned(0);
        let mut window = Conversation::default();
        for step in 0..40 {
            if step == 12 {
                window.restore();
            }
            let sent = window.send(last(9, &whole.history));
            assert_eq!(sent, last(9, &whole.request()), "{format}, step {step}");
            whole.add_calls([read_file()]);
        }
        assert_eq!(blocks_in(&whole.sent).len(), 3, "{format}");
    }
}

#[test]
fn it_is_noticed_when_it_starts_on_the_same_words_again_and_its_end_has_not_moved() {
    let hint = json!({ "role": "assistant", "content": "Worth saving?", "hint": { "id": "h1" } });
    let [one, two, three] = ["One.", "Two.", "Three."].map(|it| ANTHROPIC.say(it).remove(0));
    let [again, more, end] = ["continue", "More.", "Last."].map(|it| ANTHROPIC.user(it).remove(0));
    let mut chat = Conversation::default();
    chat.send(&[&again, &one, &again, &two, &more, &three, &end].map(Json::clone));
    let sent = chat.send(&[&again, &two, &hint, &hint, &more, &three, &end].map(Json::clone));
    assert_eq!(sent, [again, two, more, three, end]);
}

#[test]
fn it_is_told_from_a_rewind_when_the_person_keeps_saying_the_same() {
    let (mut whole, mut window) = (Conversation::default(), Conversation::default());
    whole.history = ANTHROPIC.user("continue");
    whole.write(OPEN);
    for turn in 0..20 {
        assert_eq!(window.send(last(7, &whole.history)), last(7, &whole.request()), "turn {turn}");
        whole.add_reply(&format!("Step {turn}.")).user("continue");
    }
}
