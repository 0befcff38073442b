//! Where a call runs, and which file of the project a path names. Paths may be any system's.

use unicode_normalization::UnicodeNormalization;

/// Claude Code puts its worktrees here, and git forgets them when they are removed.
const WORKTREES: &str = ".claude/worktrees/";

/// The tops of a project's work trees.
#[derive(Clone, Default)]
pub struct Roots(Vec<String>);

impl Roots {
    pub fn new(roots: &[String]) -> Self {
        let mut roots: Vec<_> = roots.iter().map(|root| plain(root)).collect();
        roots.sort_by_key(|root| std::cmp::Reverse(root.len()));
        Self(roots)
    }

    /// A path from the top of the work tree that holds it. Without roots, a relative path is one.
    fn inside<'a>(&self, path: &'a str) -> Option<&'a str> {
        let below = |root: &String| {
            let (start, rest) = path.split_at_checked(root.len())?;
            let is_same = start == root || has_drive(root) && start.eq_ignore_ascii_case(root);
            rest.strip_prefix('/').or(rest.is_empty().then_some(rest)).filter(|_| is_same)
        };
        let is_relative = !is_absolute(path) && !path.starts_with("..");
        let inside = self.0.iter().find_map(below).or(is_relative.then_some(path))?;
        let nested = inside.strip_prefix(WORKTREES);
        Some(nested.map_or(inside, |nested| nested.split_once('/').unwrap_or_default().1))
    }
}

/// The folder and the branch at one moment of a call.
#[derive(Clone)]
pub struct Place<'a> {
    roots: &'a Roots,
    /// `None` after a `cd` to a folder that only the shell knows.
    folder: Option<String>,
    pub branch: Option<String>,
}

impl<'a> Place<'a> {
    pub fn new(roots: &'a Roots, folder: &str, branch: Option<String>) -> Self {
        Self { roots, folder: Some(plain(folder)), branch }
    }

    /// The path from the top of its work tree, if it is in the project.
    pub fn file(&self, path: &str) -> Option<String> {
        self.roots.inside(&self.resolve(path)?).filter(|it| !it.is_empty()).map(Into::into)
    }

    pub fn enter(&mut self, folder: &str) {
        let before = self.work_tree();
        self.folder = self.resolve(folder);
        if self.work_tree() != before {
            self.branch = None;
        }
    }

    fn work_tree(&self) -> Option<String> {
        let folder = self.folder.as_deref()?;
        Some(folder.strip_suffix(self.roots.inside(folder)?)?.trim_end_matches('/').into())
    }

    fn resolve(&self, path: &str) -> Option<String> {
        if path.starts_with(['~', '$', '`']) {
            return None;
        }
        match self.folder.as_deref() {
            _ if is_absolute(path) => Some(plain(path)),
            Some("") => Some(plain(path)),
            folder => Some(plain(&format!("{}/{path}", folder?))),
        }
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', drive, b'/', ..] if drive.is_ascii_alphabetic())
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || matches!(path.as_bytes(), [_, b':', ..])
}

/// With forward slashes and no dots, and with `C:` as `/C`, which is how Git Bash writes it.
fn plain(path: &str) -> String {
    let path: String = path.nfc().collect();
    let mut names: Vec<&str> = Vec::new();
    for name in path.split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            _ if names.is_empty() => names.push(name.trim_end_matches(':')),
            _ => names.push(name),
        }
    }
    [if is_absolute(&path) { "/" } else { "" }, &names.join("/")].concat()
}
