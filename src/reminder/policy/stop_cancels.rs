//! Whether the person has called the work off.

use crate::phrases::Words;

/// What Claude Code, Codex, opencode and Goose write when the person interrupts or declines.
const MARKERS: &[&str] = &[
    "[Request interrupted by user",
    "<turn_aborted>",
    "aborted by user",
    "The user doesn't want to proceed",
    "The user rejected permission",
    "The user has declined to run",
];
const FILLERS: &[&str] = &[
    "ok", "okay", "no", "please", "just", "actually", "now", "right", "lets", "you", "can", "we",
    "and", "so", "oh", "thanks", "all", "for", "here", "there", "today", "wait",
];
/// Only as a whole clause: "Stop the server" is more work.
const CLAUSES: &[&str] = &[
    "stop|cancel|abort|halt|pause|quit|enough|nevermind|nvm",
    "stop|cancel|abort|pause|drop|forget|leave|scrap|scratch|abandon it|that|this|everything",
    "stop|cancel|abort|pause|drop|forget|leave|skip|abandon the|this|that job|task|tasks|work|plan|rest",
    "stop stop|working",
    "hold on|off",
    "thats|thatll enough|do",
];
const PHRASES: &[&str] = &[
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
const JAPANESE_WORDS: &[&str] = &[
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
/// What may follow one of those at the end of a clause. キャンセル処理を直して is more work.
const JAPANESE_ENDINGS: &str = "しでてすまよういくださ下おき願ねるにろたっ";
const JAPANESE_PHRASES: &[&str] = &[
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
    MARKERS.iter().any(|marker| text.contains(marker))
}

/// Whether the person's `prompt` interrupts the agent or cancels its job.
pub fn calls_off(prompt: &str) -> bool {
    cancels(prompt) || marks_interruption(prompt)
}

fn cancels(words: &str) -> bool {
    let mut clauses = words.split(|char| ".,;:!\n—–。、！".contains(char));
    JAPANESE_PHRASES.iter().any(|phrase| words.contains(phrase))
        || clauses.any(|clause| in_english(clause) || in_japanese(clause.trim()))
}

fn in_english(clause: &str) -> bool {
    let words = Words::of(clause);
    let urges_on = words.hold(&["dont|not|never stop"]);
    !urges_on && (words.hold(PHRASES) || words.without(FILLERS).are(CLAUSES))
}

fn in_japanese(clause: &str) -> bool {
    let mut endings = JAPANESE_WORDS.iter().filter_map(|word| clause.rsplit_once(word));
    endings.any(|(_, ending)| ending.chars().all(|char| JAPANESE_ENDINGS.contains(char)))
}
