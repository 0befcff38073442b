//! Each agent's shell, edit and patch tools, read as actions.

use super::action::{Action, Deed, Edit};
use super::place::Place;
use super::shell::{self, MAX_SCRIPT};
use crate::value::{Kind, Value};

/// The most that is read of one edit's text or of a patch, in UTF-16 units.
const MAX_EDIT: usize = 1_000_000;
const MAX_PARTS: usize = 1_000;

#[derive(Clone, Copy)]
enum Reading {
    Shell,
    PowerShell,
    Edit,
    Patch,
}

const TOOLS: &[(&str, Reading)] = &[
    ("Bash", Reading::Shell),
    ("bash", Reading::Shell),
    ("shell", Reading::Shell),
    ("shell_command", Reading::Shell),
    ("local_shell", Reading::Shell),
    ("exec_command", Reading::Shell),
    ("execute", Reading::Shell),
    ("execute_command", Reading::Shell),
    ("run_shell_command", Reading::Shell),
    ("PowerShell", Reading::PowerShell),
    ("powershell", Reading::PowerShell),
    ("Write", Reading::Edit),
    ("write", Reading::Edit),
    ("write_file", Reading::Edit),
    ("Edit", Reading::Edit),
    ("edit", Reading::Edit),
    ("edit_file", Reading::Edit),
    ("MultiEdit", Reading::Edit),
    ("multiedit", Reading::Edit),
    ("NotebookEdit", Reading::Edit),
    ("replace", Reading::Edit),
    ("apply_patch", Reading::Patch),
    ("patch", Reading::Patch),
];

const SCRIPT: &[&str] = &["command", "cmd"];
const FOLDER: &[&str] = &["workdir", "dir_path", "directory"];
const FILE: &[&str] = &["file_path", "filePath", "path", "notebook_path"];
const NEW_TEXT: &[&str] = &["content", "new_string", "newString", "newText", "new_source"];
const OLD_TEXT: &[&str] = &["old_string", "oldString", "oldText"];
const PATCH: &[&str] = &["command", "patchText", "patch", "input"];

/// What a call does, in its order. An edit tool that `failed` has done nothing.
pub fn actions_of<'a>(
    name: &str,
    input: Value<'a>,
    failed: bool,
    place: &Place<'_>,
) -> Vec<Action<'a>> {
    let here = |deed| Action { deed, branch: place.branch.clone() };
    let Some((_, reading)) = TOOLS.iter().find(|(tool, _)| *tool == name) else {
        return vec![here(Deed::Tool(name.into(), input))];
    };
    let edits = match reading {
        Reading::Shell | Reading::PowerShell => {
            let actions = input.with_parsed(|input| commands(input, *reading, place.clone()));
            return actions.unwrap_or_else(|| vec![here(Deed::Unreadable)]);
        }
        _ if failed => Vec::new(),
        Reading::Edit => input.with_parsed(|input| edit(input, place)).into_iter().collect(),
        Reading::Patch => {
            let inside = input.with_parsed(|input| input.any(PATCH).head(MAX_EDIT));
            patched(&inside.or_else(|| input.head(MAX_EDIT)).unwrap_or_default(), place)
        }
    };
    edits.into_iter().map(|edit| here(Deed::Edit(edit))).collect()
}

/// The folder to run in, if the tool's input names one.
pub fn folder_in(input: Value<'_>) -> Option<String> {
    input.with_parsed(|input| input.any(FOLDER).head(MAX_SCRIPT))
}

fn commands(input: Value<'_>, reading: Reading, place: Place<'_>) -> Option<Vec<Action<'static>>> {
    let script = input.any(SCRIPT);
    if script.is(Kind::List) {
        let words = script.items(MAX_PARTS).map(|word| word.head(MAX_SCRIPT + 1));
        return shell::actions_of_words(words.collect::<Option<_>>()?, place);
    }
    let script = script.head(MAX_SCRIPT + 1)?;
    match reading {
        Reading::PowerShell => shell::actions_of(&shell::from_powershell(&script), place),
        _ => shell::actions_of(&script, place),
    }
}

fn edit(input: Value<'_>, place: &Place<'_>) -> Option<Edit> {
    let path = place.file(&input.any(FILE).head(MAX_SCRIPT)?)?;
    let text = |keys| {
        let parts = [input].into_iter().chain(input.get("edits").items(MAX_PARTS));
        parts.filter_map(|part| part.any(keys).head(MAX_EDIT)).collect::<Vec<_>>().join("\n")
    };
    Some(Edit { path, new_text: text(NEW_TEXT), old_text: text(OLD_TEXT) })
}

/// The files of a patch in OpenAI's format.
fn patched(patch: &str, place: &Place<'_>) -> Vec<Edit> {
    let mut edits: Vec<Option<Edit>> = Vec::new();
    for line in patch.lines() {
        if let Some((_, file)) = line.strip_prefix("*** ").and_then(|it| it.split_once(": ")) {
            let blank = |path| Edit { path, new_text: String::new(), old_text: String::new() };
            edits.push(place.file(file.trim()).map(blank));
        } else if let Some(Some(edit)) = edits.last_mut() {
            match line.split_at_checked(1) {
                Some(("+", text)) => edit.new_text.extend([text, "\n"]),
                Some(("-", text)) => edit.old_text.extend([text, "\n"]),
                _ => {}
            }
        }
    }
    edits.into_iter().flatten().collect()
}
