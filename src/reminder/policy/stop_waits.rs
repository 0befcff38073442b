//! Whether a reply waits for the person. In doubt it does: to push past a wait is the worse error.

use crate::phrases::Words;

/// How much of the end of the prose counts as its closing, in characters.
const CLOSING_LENGTH: usize = 500;

/// These hand the turn over wherever they stand.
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
/// These do so in the closing. Earlier they are mostly part of an explanation.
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
/// A sentence of the closing that starts so is an order to the person.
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

/// Code between backticks is left out. Where they do not pair up, it cannot be told from prose.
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
