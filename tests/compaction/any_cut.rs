//! For any history and any way of cutting it: open tasks survive a compaction, and a rewind gives
//! what a new tap gives.

use super::*;

const SEEDS: u64 = 360;

/// A scripted conversation, kept as whole exchanges so that any cut leaves it valid.
struct Story {
    chat: Conversation,
    random: Rng,
    exchanges: Vec<Exchange>,
    serial: usize,
}

#[derive(Clone)]
struct Exchange {
    messages: Vec<Json>,
    /// The last of those, if it is the person's.
    prompt: Vec<Json>,
}

impl Story {
    fn new(seed: u64) -> Self {
        let format = FORMATS[seed as usize % FORMATS.len()];
        let mut random = Rng::with_seed(seed);
        let options =
            json!({ "reminders": { "after": random.u32(1..6), "cooldown": random.u32(0..6) } });
        let exchanges = vec![Exchange { messages: format.user("Go."), prompt: format.user("Go.") }];
        Self { chat: Conversation::new(format, options), random, exchanges, serial: 1 }
    }

    fn request(&mut self) -> Vec<Json> {
        let messages = self.exchanges.iter().flat_map(|it| it.messages.clone());
        self.chat.history =
            self.chat.format.system("You are a coder.").into_iter().chain(messages).collect();
        if self.random.u32(..8) == 0 {
            self.chat.restore();
        }
        self.chat.request()
    }

    fn exchange(&mut self) -> Exchange {
        self.serial += 1;
        let (format, serial) = (self.chat.format, self.serial);
        let status = self.random.choice(["pending", "in_progress", "completed"]).unwrap();
        let call = match self.random.u32(..10) {
            0 | 1 => {
                let words =
                    if self.random.bool() { "continue".into() } else { format!("More {serial}.") };
                let prompt = format.user(&words);
                return Exchange {
                    messages: [format.say(&format!("Done {serial}.")), prompt.clone()].concat(),
                    prompt,
                };
            }
            2 => todo_write(&[(&format!("Part {serial}"), status), ("Test it", "pending")]),
            3 => call("TaskCreate", json!({ "subject": "Ship" }))
                .output(format!("Task #{serial} created")),
            4 => call("TaskUpdate", json!({ "taskId": "1", "status": status })),
            _ => call("Read", json!({})),
        };
        let calls = [call.id(&format!("call_{serial}"))];
        Exchange {
            messages: [format.ask(&calls), format.answer(&calls)].concat(),
            prompt: Vec::new(),
        }
    }

    fn go_on(&mut self, exchanges: usize) {
        for _ in 0..exchanges {
            self.request();
            let next = self.exchange();
            self.exchanges.push(next);
        }
        self.request();
    }

    /// Takes out at least two exchanges, in one of the ways that hosts do.
    fn compact(&mut self) {
        self.serial += 1;
        let only = |messages: Vec<Json>| Exchange { messages, prompt: Vec::new() };
        let summary = only(self.chat.format.user(&format!("Summary {}.", self.serial)));
        let count = self.exchanges.len();
        let head = self.random.usize(1..count - 2);
        let tail = self.random.usize(head + 2..count);
        match self.random.u32(..5) {
            0 => drop(self.exchanges.splice(..self.random.usize(2..=count), [summary])),
            1 => drop(self.exchanges.splice(head..tail, [summary])),
            2 => drop(self.exchanges.drain(head..tail)),
            3 => {
                let prompts = self.exchanges.iter().filter(|it| !it.prompt.is_empty());
                let prompts =
                    prompts.map(|it| Exchange { messages: it.prompt.clone(), ..it.clone() });
                self.exchanges = prompts.chain([summary]).collect();
            }
            _ => {
                self.chat.tap.tracker.compacted();
                self.exchanges.truncate(head);
            }
        }
    }
}

#[test]
fn open_tasks_survive_any_compaction_and_are_in_sight_after_it() {
    for seed in 0..SEEDS {
        let mut story = Story::new(seed);
        for round in 0..3 {
            let length = story.random.usize(4..10);
            story.go_on(length);
            let tasks = story.chat.tap.tracker.tasks();
            story.compact();
            let sent = json!(story.request()).to_string();
            assert_eq!(story.chat.tap.tracker.tasks(), tasks, "seed {seed}, round {round}");
            let mut open = tasks.iter().filter(|task| task.status.is_open());
            assert!(open.all(|task| sent.contains(&task.subject)), "seed {seed}, round {round}");
        }
    }
}

#[test]
fn any_rewind_or_branch_gives_what_a_new_tap_gives() {
    for seed in 0..SEEDS {
        let mut story = Story::new(seed);
        for round in 0..3 {
            let length = story.random.usize(1..10);
            story.go_on(length);
            story.exchanges.truncate(story.random.usize(1..story.exchanges.len()));
            for _ in 0..story.random.usize(..3) {
                let unseen = story.exchange();
                story.exchanges.push(unseen);
            }
            assert_eq!(story.request(), story.chat.fresh(), "seed {seed}, round {round}");
            let mut fresh = new_tap(&story.chat.options).unwrap();
            send(&mut fresh, &story.chat.history, &Json::Null);
            assert_eq!(story.chat.tap.tracker.tasks(), fresh.tracker.tasks(), "seed {seed}");
        }
    }
}
