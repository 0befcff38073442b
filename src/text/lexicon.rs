//! The few words that matter for their role in a rule rather than for their meaning.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::fingerprint::Fingerprint;
use crate::text::Script;

/// What a word does in a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Says what the rule is about: any word that is not listed here.
    Content,
    /// Content that holds a digit.
    Number,
    /// Found in rules on any subject, so sharing it proves little.
    Common,
    /// A common verb that makes a whole rule of one name: "use pnpm".
    Choice,
    /// Grammar, or the politeness around a hint.
    Filler,
    /// Marks a sentence as a rule.
    Directive,
    /// Makes a following "not" deny the whole clause.
    Auxiliary,
    /// Both a `Directive` and an `Auxiliary`, as "must" is.
    Obligation,
    /// Ends a clause.
    Break,
    /// Denies the rest of the clause.
    Deny,
    /// Denies the next phrase.
    Contrast,
    /// Denies the next phrase, or undoes a denial: "never commit without tests".
    Unless,
    /// Denies what came before it in the clause.
    DenyBefore,
    /// Denies the phrase before it.
    ContrastBefore,
    /// Ends a Japanese topic, which a denial does not reach.
    Topic,
    /// Shows that a denial is about the hint and not the rule: "not in memory yet".
    Aside,
}

/// Words joined by `/` are one term.
const WORDS: &[(Role, &str)] = &[
    (Role::Choice, "use/uses/used/using/使用/利用/使/採用"),
    (
        Role::Common,
        "run/runs/ran/running/execute/executed/実行/走/回 \
         before/prior/前 after/後 make/makes/made go/goes/going/went write/writes/written/書 \
         store/stores/stored/storing/save/saves/saved/saving/保存 allowed/permitted/許可 \
         file/files/ファイル code/コード",
    ),
    (
        Role::Filler,
        "a an the and or of to in on at by for with from as into via about be been being it its \
         this that these those there here has have had having i we you they he she his her their \
         our your my me us them s d ll m re ve ca wo all any some if when whenever than then also \
         just very what which who how why such one over rather instead please \
         maybe perhaps might seem seems seemed look looks like sounds worth want wanted shall \
         keep keeps kept keeping twice asked come comes coming came up again repeatedly often several few times lately \
         recurring add adding added note noting noted record recording remember remembering \
         mention mentioned noticed capture capturing down sure good idea help helpful useful \
         project repo repository rule rules convention conventions consistently team standing \
         become belongs habit pattern guideline policy future something appears recur recurs \
         今後 習慣 定着 毎度 たびたび よく \
         プロジェクト リポジトリ ルール 方針 規約 追加 追記 記録 記載 明記 残し 残す 覚え 何度 \
         繰り返 話題 出てき 出てい 最近 良い 良さ 思い 少ない ませんか しれません しれない \
         ないでしょうか まず はず ずつ ずっと いずれ わずか 全て 必要 場合 際 時 行う 行い",
    ),
    (
        Role::Directive,
        "always every each only prefer prefers preferred preference ensure required \
         必ず 常に 毎回 必須 べき 統一 原則 徹底 絶対",
    ),
    (Role::Auxiliary, "do does did is are was were will would can could may"),
    (Role::Obligation, "must should"),
    (Role::Break, "but so because since though although however ので ため けど"),
    (Role::Deny, "never no none cannot dont avoid avoids avoiding stop"),
    (Role::Contrast, "not except"),
    (Role::Unless, "without unless until skip skipping"),
    (
        Role::DenyBefore,
        "forbidden prohibited banned disallowed \
         ない なかっ なけれ なく なし ず ません 禁止 厳禁 不可 不要 避け やめ",
    ),
    (Role::ContrastBefore, "ではなく でなく じゃなく の代わりに のかわりに より"),
    (Role::Topic, "は"),
    (Role::Aside, "yet forget メモリー メモリ メモ まだ 忘れ"),
];

/// The role of a listed word, and the term that it stands for.
pub type Entry = (Role, Fingerprint);

static ENTRIES: LazyLock<BTreeMap<&str, Entry>> = LazyLock::new(|| {
    let mut entries = BTreeMap::new();
    for (role, words) in WORDS {
        for group in words.split(' ') {
            entries.extend(group.split('/').map(|word| (word, (*role, Fingerprint::of(group)))));
        }
    }
    entries
});

pub fn find(word: &str) -> Option<Entry> {
    ENTRIES.get(word).copied()
}

/// The longest listed word that Japanese text starts with, and what follows it.
pub fn find_start(text: &str) -> Option<(Entry, &str)> {
    let first = text.get(..text.chars().next()?.len_utf8())?;
    let candidates = ENTRIES.range(first..).take_while(|(word, _)| word.starts_with(first));
    candidates.filter_map(|(word, entry)| Some((*entry, text.strip_prefix(word)?))).last()
}

/// Frequent words that English shares with no other widely written language.
const SURELY_ENGLISH: &str = "the use uses using used always never must should not are with for and \
    when before after every only keep keeps run prefer don instead this that to of is be from it";

/// Whether a folded sentence is in a language whose grammar is listed here.
pub fn is_understood(sentence: &str) -> bool {
    let is_english = |word| SURELY_ENGLISH.split(' ').any(|known| known == word);
    sentence.contains(|char| Script::of(char) == Script::Hiragana)
        || !sentence.contains(|char: char| char.is_alphabetic() && !char.is_ascii())
            && sentence.split(|char: char| !char.is_alphanumeric()).any(is_english)
}
