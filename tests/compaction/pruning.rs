//! C4: a host that takes out old calls and results, and keeps the words.

use super::*;

/// An AI SDK agent whose history is pruned before each request.
struct Pruner {
    chat: Conversation,
    /// What each reply said, and its call.
    steps: Vec<(Option<String>, Call)>,
}

impl Pruner {
    fn new(talks: bool) -> Self {
        let mut pruner = Self { chat: Conversation::new(&AI_SDK, json!({})), steps: Vec::new() };
        pruner.request(usize::MAX);
        pruner.reply(talks, todo_write(OPEN));
        pruner
    }

    fn reply(&mut self, talks: bool, call: Call) {
        let number = self.steps.len() + 2;
        self.steps
            .push((talks.then(|| format!("Step {number}.")), call.id(&format!("call_{number}"))));
    }

    /// Says whether a request that keeps the calls of the last `kept` steps ends in a reminder.
    fn request(&mut self, kept: usize) -> bool {
        self.chat.history = opening(&AI_SDK);
        for (index, (words, call)) in self.steps.iter().enumerate() {
            let mut reply = AI_SDK.ask(std::slice::from_ref(call));
            let text = words.iter().map(|text| json!({ "type": "text", "text": text }));
            reply[0]["content"].as_array_mut().unwrap().splice(..0, text);
            if self.steps.len() - index <= kept {
                self.chat.add(reply).add(AI_SDK.answer(std::slice::from_ref(call)));
            } else if let Some(words) = words {
                self.chat.add_reply(words);
            }
        }
        let sent = self.chat.restore().request();
        !blocks_in(&sent[sent.len() - 1..]).is_empty()
    }

    /// The numbers of the idle requests that end in a reminder.
    fn work(&mut self, requests: usize, kept: usize, talks: bool) -> Vec<usize> {
        let mut is_reminded = || {
            let is_reminded = self.request(kept);
            self.reply(talks, call("Read", json!({})));
            is_reminded
        };
        (1..=requests).filter(|_| is_reminded()).collect()
    }
}

#[test]
fn pruned_once_at_the_start_of_a_turn() {
    for talks_in_every_step in [true, false] {
        let mut pruner = Pruner::new(true);
        pruner.work(5, usize::MAX, talks_in_every_step);
        let words = pruner.steps.iter().filter_map(|(words, _)| words.as_deref());
        pruner.chat.history =
            [opening(&AI_SDK), words.flat_map(|it| AI_SDK.say(it)).collect()].concat();
        assert_listed_once(pruner.chat.user("Go on."));
    }
}

#[test]
fn pruned_at_every_step_the_list_comes_once_and_then_at_the_usual_pace() {
    for (kept, talks, expected) in
        [(1, true, [2, 10, 18]), (3, true, [4, 12, 20]), (3, false, [4, 12, 20])]
    {
        let mut pruner = Pruner::new(talks);
        assert_eq!(pruner.work(20, kept, talks), expected, "{kept} kept");
        assert_eq!(pruner.chat.tasks_now(), BOTH);
    }
}

#[test]
fn each_new_list_is_brought_back_once_it_is_pruned() {
    let mut pruner = Pruner::new(true);
    assert_eq!(pruner.work(5, 2, true), [3]);
    pruner.request(2);
    pruner.reply(true, todo_write(&[("Later", "pending")]));
    assert_eq!(pruner.work(5, 2, true), [3]);
}

#[test]
fn with_only_the_newest_step_left_it_takes_the_hosts_word() {
    let mut pruner = Pruner::new(false);
    pruner.chat.context = json!({ "compacted": true });
    assert_eq!(pruner.work(12, 1, false), [2, 10]);
    assert_eq!(pruner.chat.tasks_now(), BOTH);
}
