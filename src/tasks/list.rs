//! The list itself, and what each change does to it.

use super::{CallEffect, Change, MAX_TASKS, Patch, Revision, Status, Target, Task};

/// The tasks, in the order that they were written.
#[derive(Clone, Debug, Default)]
pub struct TaskList {
    pub(crate) tasks: Vec<Task>,
    /// For each task in progress, how many writes it has stayed in progress through.
    pub(crate) writes_in_progress: Vec<u32>,
    /// The highest id so far. Tools number their tasks in order and never reuse a number.
    pub(crate) highest_id: u32,
}

impl TaskList {
    /// Every task that was not deleted.
    pub fn all(&self) -> &[Task] {
        &self.tasks
    }

    /// The tasks that are pending or in progress.
    pub fn open(&self) -> impl Iterator<Item = &Task> + Clone {
        self.tasks.iter().filter(|task| task.status.is_open())
    }

    /// The task with this id.
    pub fn find(&self, id: &str) -> Option<&Task> {
        self.tasks.iter().find(|task| task.id == id)
    }

    /// The id that the next task gets if no result names one.
    pub fn next_id(&self) -> String {
        self.highest_id.saturating_add(1).to_string()
    }

    /// The unfinished tasks that `task` waits for.
    pub fn blockers<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        let known = task.blocked_by.iter().filter_map(|id| self.find(id));
        known.filter(|blocker| !matches!(blocker.status, Status::Completed | Status::Cancelled))
    }

    /// Whether some open task waits for nothing.
    pub fn has_work(&self) -> bool {
        self.open().any(|task| self.blockers(task).next().is_none())
    }

    /// Applies a call. One that has no result yet is taken to succeed.
    pub fn apply(&mut self, change: &Change, outcome: Option<&CallEffect>) {
        if outcome == Some(&CallEffect::Failed) {
            return;
        }
        let before: Vec<_> =
            self.in_progress().map(|(task, writes)| (task.subject.clone(), writes)).collect();
        match change {
            Change::Read | Change::Unreadable | Change::Oversized => {}
            Change::Replace(tasks) => self.replace(tasks.clone()),
            Change::Begin(tasks) if self.tasks.is_empty() => self.replace(tasks.clone()),
            Change::Begin(_) => {}
            Change::Merge(items) => items.iter().for_each(|item| self.revise(item)),
            Change::Add(tasks) => tasks.iter().for_each(|task| self.add(task, outcome)),
            Change::Update(target, patch) => self.update(target, patch),
            Change::Remove(target) => self.tasks.retain(|task| !target.covers(task)),
            Change::Toggle(id) => {
                for task in self.tasks.iter_mut().filter(|task| task.id == *id) {
                    let done = task.status == Status::Completed;
                    task.status = if done { Status::Pending } else { Status::Completed };
                }
            }
        }
        if let Some(CallEffect::Listed(tasks)) = outcome {
            self.correct(tasks);
        }
        self.count_writes_in_progress(&before, !change.is_void());
    }

    /// The tasks in progress, each with the number of writes that have left it in progress.
    pub fn in_progress(&self) -> impl Iterator<Item = (&Task, u32)> {
        let tasks = self.tasks.iter().filter(|task| task.status == Status::InProgress);
        tasks.zip(self.writes_in_progress.iter().copied())
    }

    /// A task is known by its subject here, as its id may be only a place and shift from list to list.
    fn count_writes_in_progress(&mut self, before: &[(String, u32)], was_write: bool) {
        let running = self.tasks.iter().filter(|task| task.status == Status::InProgress);
        let counts = running.map(|task| {
            let known = before.iter().find(|(subject, _)| *subject == task.subject);
            known.map_or(0, |(_, writes)| writes.saturating_add(was_write.into()))
        });
        self.writes_in_progress = counts.collect();
    }

    fn replace(&mut self, tasks: Vec<Task>) {
        tasks.iter().for_each(|task| self.note_id(&task.id));
        self.tasks = tasks;
    }

    /// Takes a list from a result, which leaves out details that only the calls gave.
    fn correct(&mut self, listed: &[Task]) {
        let with_details = |row: &Task| match self.find(&row.id) {
            None => row.clone(),
            Some(known) => {
                // A row of text may go on after the subject, with an owner in brackets.
                let rest = row.subject.strip_prefix(&known.subject);
                let same = rest.is_some_and(|rest| rest.starts_with(" ("));
                let subject = if same { &known.subject } else { &row.subject };
                Task { subject: subject.clone(), status: row.status, ..known.clone() }
            }
        };
        self.replace(listed.iter().map(with_details).collect());
    }

    fn add(&mut self, task: &Task, outcome: Option<&CallEffect>) {
        let id = match outcome {
            Some(CallEffect::Created(id)) => id.clone(),
            _ if task.id.is_empty() => self.next_id(),
            _ => task.id.clone(),
        };
        self.note_id(&id);
        let tasks = &mut self.tasks;
        tasks.retain(|old| old.id != id);
        if tasks.len() < MAX_TASKS {
            tasks.push(Task { id, ..task.clone() });
        }
    }

    fn revise(&mut self, item: &Revision) {
        let is_it = |task: &Task| match &item.id {
            Some(id) => task.id == *id,
            None => item.subject.as_ref() == Some(&task.subject),
        };
        if item.deletes {
            self.tasks.retain(|task| !is_it(task));
        } else if let Some(task) = self.tasks.iter_mut().find(|task| is_it(task)) {
            task.status = item.status.unwrap_or(task.status);
            item.subject.iter().for_each(|subject| task.subject.clone_from(subject));
        } else if let Some(subject) = item.subject.clone() {
            let id = item.id.clone().unwrap_or_default();
            self.add(&Task::new(id, subject, item.status.unwrap_or_default()), None);
        }
    }

    fn update(&mut self, target: &Target, patch: &Patch) {
        if !self.tasks.iter().any(|task| target.covers(task)) {
            return;
        }
        for task in &mut self.tasks {
            if target.covers(task) {
                task.status = patch.status.unwrap_or(task.status);
                patch.subject.iter().for_each(|subject| task.subject.clone_from(subject));
                patch.description.iter().for_each(|text| task.description.clone_from(text));
                patch.waits_for.iter().for_each(|id| wait_for(task, id));
                task.blocked_by.retain(|id| !patch.freed_from.contains(id));
            } else if patch.exclusive && task.status == Status::InProgress {
                task.status = Status::Pending;
            }
            if let (Target::Id(id), true) = (target, patch.blocks.contains(&task.id)) {
                wait_for(task, id);
            }
        }
    }

    fn note_id(&mut self, id: &str) {
        self.highest_id = self.highest_id.max(id.parse().unwrap_or(0));
    }
}

fn wait_for(task: &mut Task, id: &String) {
    if task.id != *id && task.blocked_by.len() < MAX_TASKS && !task.blocked_by.contains(id) {
        task.blocked_by.push(id.clone());
    }
}
