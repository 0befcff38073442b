//! Whether an agent that has stopped is sent on. Its reply and the person's last words decide.

use crate::phrases::Words;
use crate::tasks::TaskList;

const MAX_CONTINUATIONS: u32 = 2;
/// How much of a message is read to decide on a stop, in UTF-16 units.
pub const STOP_TEXT: usize = 50_000;

/// What the last words of a turn say.
#[derive(Clone, Copy)]
pub struct Ending {
    /// The person interrupted the turn, or cancelled the job.
    pub is_called_off: bool,
    /// The agent waits for the person.
    pub waits: bool,
}

/// What is known when an agent stops.
pub struct Stop<'a> {
    pub list: &'a TaskList,
    pub ending: Ending,
    /// The model has ended its turn, with nothing left to run.
    pub has_stopped: bool,
    /// Continuations since the person last wrote.
    pub continuations: u32,
    /// The agent was sent on and has called no tool since, so sending it on again would not help.
    pub idle_since_continuation: bool,
    pub hold: bool,
}

impl Stop<'_> {
    /// Why an agent with open tasks may stop, or `None` if it should go on.
    pub fn reason_to_allow(&self) -> Option<&'static str> {
        let reasons = [
            (!self.list.has_work(), "blocked"),
            (!self.has_stopped, "not-a-stop"),
            (self.ending.is_called_off, "aborted"),
            (self.hold, "hold"),
            (self.ending.waits, "question"),
            (self.continuations >= MAX_CONTINUATIONS, "limit"),
            (self.idle_since_continuation, "no-progress"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }
}

/// What Claude Code, Codex, opencode and Goose write when the person interrupts or declines.
const INTERRUPTION_MARKERS: &[&str] = &[
    "[Request interrupted by user",
    "<turn_aborted>",
    "aborted by user",
    "The user doesn't want to proceed",
    "The user rejected permission",
    "The user has declined to run",
];
/// Words that are dropped from a clause before it is compared with `CANCEL_CLAUSES`.
const FILLERS: &[&str] = &[
    "ok", "okay", "no", "please", "just", "actually", "now", "right", "lets", "you", "can", "we",
    "and", "so", "oh", "thanks", "all", "for", "here", "there", "today", "wait",
];
/// These cancel the job only as a whole clause: "Stop the server" is more work.
const CANCEL_CLAUSES: &[&str] = &[
    "stop|cancel|abort|halt|pause|quit|enough|nevermind|nvm",
    "stop|cancel|abort|pause|drop|forget|leave|scrap|scratch|abandon it|that|this|everything",
    "stop|cancel|abort|pause|drop|forget|leave|skip|abandon the|this|that job|task|tasks|work|plan|rest",
    "stop stop|working",
    "hold on|off",
    "thats|thatll enough|do",
];
/// These cancel the job wherever they stand.
const CANCEL_PHRASES: &[&str] = &[
    "never mind",
    "forget about",
    "changed my mind",
    "call it off|a",
    "stop here|there|now|after|working",
    "stop for now|today",
    "stop what youre|you",
    "dont continue|proceed|bother",
    "not continue|proceed",
    "no need to continue|finish",
];
const JAPANESE_CANCEL_WORDS: &[&str] = &[
    "中止",
    "中断",
    "キャンセル",
    "ストップ",
    "停止",
    "取り消し",
    "取りやめ",
    "終了",
    "やめ",
    "止め",
    "待って",
];
/// What may follow a cancelling word at the end of a clause. キャンセル処理を直して is more work.
const JAPANESE_CANCEL_ENDINGS: &str = "しでてすまよういくださ下おき願ねるにろたっ";
const JAPANESE_CANCEL_PHRASES: &[&str] = &[
    "もういい",
    "もう結構",
    "ここまでに",
    "ここまでで",
    "今日はここまで",
    "続けないで",
    "やらなくていい",
    "続けなくて",
];

/// Whether a message or a tool's result holds a host's note of an interruption.
pub fn marks_interruption(text: &str) -> bool {
    INTERRUPTION_MARKERS.iter().any(|marker| text.contains(marker))
}

/// Whether the person's `prompt` interrupts the agent or cancels its job.
pub fn calls_off(prompt: &str) -> bool {
    cancels(prompt) || marks_interruption(prompt)
}

fn cancels(words: &str) -> bool {
    let mut clauses = words.split(|char| ".,;:!\n—–。、！".contains(char));
    JAPANESE_CANCEL_PHRASES.iter().any(|phrase| words.contains(phrase))
        || clauses.any(|clause| cancels_in_english(clause) || cancels_in_japanese(clause.trim()))
}

fn cancels_in_english(clause: &str) -> bool {
    let words = Words::of(clause);
    let urges_on = words.hold(&["dont|not|never stop"]);
    !urges_on && (words.hold(CANCEL_PHRASES) || words.without(FILLERS).are(CANCEL_CLAUSES))
}

fn cancels_in_japanese(clause: &str) -> bool {
    let mut endings = JAPANESE_CANCEL_WORDS.iter().filter_map(|word| clause.rsplit_once(word));
    endings.any(|(_, ending)| ending.chars().all(|char| JAPANESE_CANCEL_ENDINGS.contains(char)))
}

/// How much of the end of a reply counts as its closing, in characters.
const CLOSING_LENGTH: usize = 500;

/// Phrases that hand the turn to the person wherever they stand in a reply.
const REQUESTS: &[&str] = &[
    "let me|us know",
    "tell|send|give|show|ping me",
    "say the word",
    "want|like me to",
    "should|shall|may i|we",
    "would|could|can|do|will you",
    "if|when|once|whenever|unless|until youd|youre|youve",
    "if|when|once|whenever|unless|until you want|like|prefer|are|agree|confirm|approve|decide|say",
    "up|over to you",
    "your call|choice|decision|approval|confirmation|input|go-ahead|permission|answer|reply",
    "your feedback|review|instructions|thoughts|preference|response|direction|sign-off|ok",
    "before i|we proceed|continue|go|start|begin|proceeding",
    "before proceeding|continuing",
];
/// Phrases that hand the turn over only in the closing. Earlier they are mostly explanation.
const CLOSINGS: &[&str] = &[
    "please|awaiting|waiting|paused|pausing|stopping|blocked|stuck",
    "standing by",
    "ill|will wait|stop|pause|hold|leave|need",
    "i|ive stopped",
    "i|we cannot|cant|couldnt|wont",
    "cannot|cant proceed|continue",
    "unable to",
    "i|we need|needed",
    "need|needs|requires|pending you|your|approval|confirmation|permission|access|credentials",
    "need|needs|requires a|an|more|some decision|answer|information|input|clarification",
    "i can|could",
    "happy to",
    "ready to|for|when|whenever",
    "once|after|until you",
    "you need|must|should|can|could|may|might|will|have",
    "youll|youd",
    "i|id recommend|suggest|propose|lean|go",
    "i would",
    "recommendation|proposal|options|alternatively",
    "option a|b|c|1|2|3",
    "give * a|another try|go",
    "give it",
];
/// A sentence of the closing that starts with one of these is an order to the person.
const ORDERS: &[&str] = &[
    "confirm|approve|choose|pick|select|reply|say|type|paste|provide|share|advise|try|retry|restart",
    "run|review|check|test|open it|this|that|these|the|them",
    "sign|log in",
    "just say|reply|confirm",
    "feel free",
    "go ahead",
    "take a look",
];
const JAPANESE_REQUESTS: &str = "ください 下さい お願い おねがい お待ち いただけ 頂け いただきたい もらえ ご指示 \
    ご確認 ご判断 ご返 ご回答 ご連絡 ご希望 ご意見 ご検討 お知らせ 教えて よろしけれ よけれ 良けれ 問題なけれ \
    必要であれば 必要なら いかが";
const JAPANESE_CLOSINGS: &str = "待ち 待って 待機 承認 許可 指示 判断 どちら どれに 選択肢 案 おすすめ お勧め 推奨 \
    が必要 できません 進められません 中断 中止 保留 止めま 停止しま ほしい 欲しい てね どうぞ";
/// Japanese asks without a question mark too.
const JAPANESE_QUESTIONS: &[&str] =
    &["すか", "うか", "んか", "たか", "いか", "かな", "かね", "かしら"];

/// Whether `reply` asks the person something, asks something of them, or cannot go on without them.
/// In doubt the answer is yes, because sending an agent past a wait is the worse error.
pub fn waits(reply: &str) -> bool {
    let prose = without_code(reply);
    let start = prose.char_indices().nth_back(CLOSING_LENGTH).map_or(0, |(at, _)| at);
    let closing = prose.get(start..).unwrap_or_default();
    let holds = |text: &str, phrases: &str| phrases.split(' ').any(|phrase| text.contains(phrase));
    let all: Vec<&str> = sentences(&prose).collect();
    let next = all.iter().skip(1).chain([&""]);
    all.iter().zip(next).any(|(it, next)| is_question(it) && !is_own_answer(it, next))
        || all.iter().any(|sentence| Words::of(sentence).hold(REQUESTS))
        || sentences(closing).map(Words::of).any(|it| it.hold(CLOSINGS) || it.start_with(ORDERS))
        || holds(&prose, JAPANESE_REQUESTS)
        || holds(closing, JAPANESE_CLOSINGS)
}

/// `reply` without the code between backticks. Where backticks do not pair up, all of it stays.
fn without_code(reply: &str) -> String {
    let outside = |text: &str, mark: &str| match text.matches(mark).count() % 2 {
        0 => text.split(mark).step_by(2).collect::<Vec<_>>().join("x"),
        _ => text.to_owned(),
    };
    outside(reply, "```").lines().map(|line| outside(line, "`") + "\n").collect()
}

fn sentences(prose: &str) -> impl Iterator<Item = &str> {
    let lines = prose.split_inclusive(['\n', '。', '？', '！']);
    let pieces =
        lines.flat_map(|it| it.split_inclusive(". ")).flat_map(|it| it.split_inclusive("? "));
    pieces.map(str::trim).filter(|sentence| !sentence.is_empty())
}

fn is_question(sentence: &str) -> bool {
    // A mark with more text stuck to it is code or a URL.
    let ends = |after: &str| !after.starts_with(|it: char| it.is_ascii_alphanumeric() || it == '.');
    let bare = sentence.trim_end_matches(|char: char| !char.is_alphanumeric());
    sentence.contains(['？', '❓', '؟'])
        || sentence.split('?').skip(1).any(ends)
        || JAPANESE_QUESTIONS.iter().any(|ending| bare.ends_with(ending))
}

/// Whether the model put the question to itself: "Was it the lexer? It was."
fn is_own_answer(question: &str, next: &str) -> bool {
    let question = Words::of(question);
    question.start_with(&["was|did|why"])
        && !question.hold(&["you|your|i|we|intended|intentional"])
        && Words::of(next).start_with(&["it was|did|wasnt|didnt", "because"])
}
