//! One task, and how its fields are read from a tool's arguments.

use serde::{Deserialize, Serialize};

use crate::value::{Kind, Value};

/// The longest list. A call that would pass it leaves the list as it was.
pub const MAX_TASKS: usize = 5_000;
/// Subjects, descriptions and ids are kept up to this many characters.
pub const MAX_TEXT: usize = 4_000;

/// Where a task stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Not started.
    #[default]
    Pending,
    /// Being worked on.
    InProgress,
    /// Waiting for something outside the list.
    Blocked,
    /// Done.
    Completed,
    /// Given up.
    Cancelled,
}

impl Status {
    /// The public spelling.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::InProgress => "in_progress",
            Self::Blocked => "blocked",
            Self::Completed => "completed",
            Self::Cancelled => "cancelled",
        }
    }

    /// Whether some tool's schema has this very word for a status. Format 1 knew only these, and
    /// its digests depend on that, so a new word goes into `from_word` alone.
    pub fn is_schema_word(word: &str) -> bool {
        let words = "pending open not-started in_progress in-progress inprogress blocked \
            completed closed done cancelled canceled abandoned";
        words.split(' ').any(|known| known == word)
    }

    /// The status that a word stands for, in any case and however its parts are joined. Tools that
    /// check no schema store whatever the model wrote.
    pub fn from_word(word: &str) -> Option<Self> {
        let letters = word.chars().filter(|char| char.is_alphanumeric());
        Some(match &*letters.map(|char| char.to_ascii_lowercase()).collect::<String>() {
            "pending" | "open" | "notstarted" | "todo" | "incomplete" => Self::Pending,
            "未着手" | "未完了" | "未対応" | "未実施" | "未開始" => Self::Pending,
            "inprogress" | "active" | "doing" | "started" | "running" | "wip" => Self::InProgress,
            "進行中" | "作業中" | "対応中" | "実行中" | "実施中" | "処理中" | "着手中" | "着手" => {
                Self::InProgress
            }
            "blocked" | "onhold" | "ブロック" | "ブロック中" => Self::Blocked,
            "completed" | "complete" | "closed" | "done" | "finished" | "resolved" => {
                Self::Completed
            }
            "完了" | "完了済" | "完了済み" | "済" | "済み" | "対応済" | "対応済み" | "終了" => {
                Self::Completed
            }
            "cancelled" | "canceled" | "abandoned" | "skipped" | "dropped" => Self::Cancelled,
            "中止" | "キャンセル" | "キャンセル済み" | "取消" | "取り消し" | "スキップ" => {
                Self::Cancelled
            }
            _ => return None,
        })
    }

    /// Whether a reminder lists it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Pending | Self::InProgress)
    }
}

/// One entry of the list. The host is shown its first three fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Task {
    /// The tool's id for it, or its place in a list that has none.
    pub id: String,
    /// Its title.
    pub subject: String,
    /// Where it stands.
    pub status: Status,
    /// The details that `TaskGet` shows. A description never enters a reminder.
    #[serde(skip)]
    pub description: String,
    /// The phase it belongs to, in dialects that change a whole phase at once.
    #[serde(skip)]
    pub phase: String,
    /// Tasks that have to end first.
    #[serde(skip)]
    pub blocked_by: Vec<String>,
}

impl Task {
    /// A task with only the three public fields.
    pub fn new(id: String, subject: String, status: Status) -> Self {
        Self { id, subject, status, ..Self::default() }
    }

    /// Whether a host would see the two as the same.
    pub fn looks_like(&self, other: &Self) -> bool {
        (&self.id, &self.subject, self.status) == (&other.id, &other.subject, other.status)
    }
}

/// A subject or description that is not blank.
pub fn read_text(value: Value<'_>) -> Option<String> {
    value.head(MAX_TEXT).filter(|text| !text.trim().is_empty())
}

/// An id, which tools give as a string or as a number.
pub fn read_id(value: Value<'_>) -> Option<String> {
    value.number().map(|number| (number as i64).to_string()).or_else(|| read_text(value))
}

/// A list of ids.
pub fn read_ids(value: Value<'_>) -> Vec<String> {
    value.items(MAX_TASKS).filter_map(read_id).collect()
}

/// A whole list, or `None` if any of it is unreadable: the tool will have refused such a call.
///
/// Models often send the array as a JSON string, which is read too.
pub fn read_list(list: Value<'_>, subject_keys: &[&'static str]) -> Option<Vec<Task>> {
    list.with_parsed(|list| {
        let count = list.len();
        if !list.is(Kind::List) || count > MAX_TASKS {
            return None;
        }
        let mut tasks = Vec::with_capacity(count);
        for (item, place) in list.items(count).zip(1u32..) {
            let status = match &*item.word("status") {
                "deleted" => continue,
                "" if item.get("done").is(Kind::True) => Status::Completed,
                word => Status::from_word(word).unwrap_or_default(),
            };
            let id = read_id(item.get("id")).unwrap_or_else(|| place.to_string());
            tasks.push(Task::new(id, read_text(item.any(subject_keys))?, status));
        }
        Some(tasks)
    })
}
