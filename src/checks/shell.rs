//! The commands in a shell call, and the files that it writes.

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::ast::{IoFileRedirectKind as Flow, IoFileRedirectTarget as Target, IoRedirect};
use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, parse_tokens, uncached_tokenize_str};

use super::action::{Action, Deed, Edit};
use super::command::{Command, Invocation};
use super::place::Place;
use crate::text::Pattern;

/// The longest script that is read, in bytes.
pub const MAX_SCRIPT: usize = 200_000;
/// The parser recurses, and goes back to try again at each level.
const MAX_NESTING: usize = 8;
const MAX_BLOCKS: usize = 12;

/// The parser panics on a number that is too long for it and on `$[` after `<<`, and never returns
/// from a here-document whose end mark is empty.
static UPSETS_THE_PARSER: Pattern =
    Pattern::new(r#"\d{10}(\\\n)*[<>]|~[+-]?\d{10}|<<-?[ \t]*['"\\]+([\s;&|<>()]|$)|<<[^\n]*\$\["#);

const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh"];

/// The actions of `script` in their order, or `None` if it cannot be read.
pub fn actions_of(script: &str, place: Place<'_>) -> Option<Vec<Action<'static>>> {
    let mut walk = Walk { place, actions: Vec::new(), piped: String::new(), depth: 0 };
    walk.script(script)?;
    Some(walk.actions)
}

/// The actions of a command that is given as words, and so needs no shell.
pub fn actions_of_words(words: Vec<String>, place: Place<'_>) -> Option<Vec<Action<'static>>> {
    let mut walk = Walk { place, actions: Vec::new(), piped: String::new(), depth: 0 };
    walk.run(Command(words), Redirects::default())?;
    Some(walk.actions)
}

/// Everyday PowerShell reads as a POSIX shell once its slashes and call operator are changed.
pub fn from_powershell(script: &str) -> String {
    let script = script.replace("\r\n", "\n").replace('\\', "/").replace("`\n", " ");
    script.replace("; & ", "; ").replace("\n& ", "\n").trim_start_matches("& ").into()
}

struct Walk<'a> {
    place: Place<'a>,
    actions: Vec<Action<'static>>,
    /// What the last command printed, where its words tell.
    piped: String,
    depth: usize,
}

#[derive(Default)]
struct Redirects {
    input: String,
    files: Vec<String>,
}

impl Walk<'_> {
    fn script(&mut self, script: &str) -> Option<()> {
        if script.len() > MAX_SCRIPT || self.depth > MAX_NESTING || nesting(script) > MAX_NESTING {
            return None;
        }
        if script.contains(['<', '>', '~']) && UPSETS_THE_PARSER.regex()?.is_match(script) {
            return None;
        }
        let options = ParserOptions::default();
        // The parser may never return if the input ends on the line that opens a here-document.
        let tokens =
            uncached_tokenize_str(&format!("{script}\n\n"), &options.tokenizer_options()).ok()?;
        let blocks = tokens.iter().scan(0_usize, |open, token| {
            match token.to_str() {
                "if" | "do" | "case" | "{" | "(" | "function" | "coproc" | "!" => *open += 1,
                "fi" | "done" | "esac" | "}" | ")" => *open = open.saturating_sub(1),
                _ => {}
            }
            Some(*open)
        });
        if blocks.max() > Some(MAX_BLOCKS) {
            return None;
        }
        let program = parse_tokens(&tokens, &options).ok()?;
        self.depth += 1;
        program.complete_commands.iter().try_for_each(|list| self.list(list))?;
        self.depth -= 1;
        Some(())
    }

    /// Runs `walk` as a subshell: a `cd` in it is undone afterwards, and a change of branch stays.
    fn in_subshell(&mut self, walk: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = self.place.clone();
        walk(self)?;
        let branch = std::mem::replace(&mut self.place, before).branch;
        self.place.branch = branch.or(self.place.branch.take());
        Some(())
    }

    fn list(&mut self, list: &ast::CompoundList) -> Option<()> {
        for (_, pipeline) in list.0.iter().flat_map(|item| item.0.iter()) {
            self.piped.clear();
            pipeline.seq.iter().try_for_each(|command| self.command(command))?;
        }
        Some(())
    }

    fn command(&mut self, command: &ast::Command) -> Option<()> {
        match command {
            ast::Command::Simple(simple) => self.simple(simple),
            ast::Command::Compound(compound, list) => {
                let mut redirects = Redirects::default();
                let mut all = list.iter().flat_map(|list| &list.0);
                all.try_for_each(|it| self.redirect(it, &mut redirects))?;
                redirects.files.iter().for_each(|file| self.write(file, ""));
                self.compound(compound)
            }
            // Defining a function runs nothing.
            ast::Command::Function(_) | ast::Command::ExtendedTest(..) => Some(()),
        }
    }

    fn compound(&mut self, compound: &Compound) -> Option<()> {
        let lists: Vec<&ast::CompoundList> = match compound {
            Compound::Subshell(it) => return self.in_subshell(|walk| walk.list(&it.list)),
            Compound::Coprocess(it) => return self.command(&it.body),
            Compound::Arithmetic(_) => Vec::new(),
            Compound::BraceGroup(it) => vec![&it.list],
            Compound::ArithmeticForClause(it) => vec![&it.body.list],
            Compound::ForClause(it) => {
                it.values.iter().flatten().try_for_each(|value| self.word(value).map(drop))?;
                vec![&it.body.list]
            }
            Compound::WhileClause(it) | Compound::UntilClause(it) => vec![&it.0, &it.1.list],
            Compound::CaseClause(it) => it.cases.iter().filter_map(|it| it.cmd.as_ref()).collect(),
            Compound::IfClause(it) => {
                let elses = it.elses.iter().flatten();
                let others = elses.flat_map(|it| it.condition.iter().chain([&it.body]));
                [&it.condition, &it.then].into_iter().chain(others).collect()
            }
        };
        lists.into_iter().try_for_each(|list| self.list(list))
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> Option<()> {
        let mut redirects = Redirects { input: std::mem::take(&mut self.piped), files: Vec::new() };
        // The words in front only set variables.
        for item in simple.prefix.iter().flat_map(|it| &it.0) {
            self.item(item, &mut redirects)?;
        }
        let Some(name) = &simple.word_or_name else {
            redirects.files.iter().for_each(|file| self.write(file, ""));
            return Some(());
        };
        let mut words = vec![self.word(name)?];
        for item in simple.suffix.iter().flat_map(|it| &it.0) {
            words.extend(self.item(item, &mut redirects)?);
        }
        self.run(Command(words), redirects)
    }

    /// Gives the item's word, if it is one.
    fn item(&mut self, item: &Item, redirects: &mut Redirects) -> Option<Option<String>> {
        match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => return self.word(word).map(Some),
            Item::IoRedirect(redirect) => self.redirect(redirect, redirects)?,
            Item::ProcessSubstitution(_, it) => self.in_subshell(|walk| walk.list(&it.list))?,
        }
        Some(None)
    }

    fn redirect(&mut self, redirect: &IoRedirect, redirects: &mut Redirects) -> Option<()> {
        match redirect {
            IoRedirect::File(
                _,
                Flow::Write | Flow::Append | Flow::Clobber,
                Target::Filename(file),
            )
            | IoRedirect::OutputAndError(file, _) => redirects.files.push(self.word(file)?),
            IoRedirect::HereDocument(_, it) => redirects.input.clone_from(&it.doc.value),
            IoRedirect::HereString(_, word) => redirects.input = self.word(word)?,
            IoRedirect::File(..) => {}
        }
        Some(())
    }

    /// A word without its quotes. The commands that are substituted in it run first.
    fn word(&mut self, word: &ast::Word) -> Option<String> {
        let source = &word.value;
        if !source.contains(['\'', '"', '\\', '$', '`']) {
            return Some(source.clone());
        }
        self.pieces(source, &word::parse(source, &ParserOptions::default()).ok()?)
    }

    fn pieces(&mut self, source: &str, pieces: &[WordPieceWithSource]) -> Option<String> {
        let mut text = String::new();
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let as_written = source.get(*start_index..*end_index).unwrap_or_default();
            match piece {
                WordPiece::Text(it)
                | WordPiece::SingleQuotedText(it)
                | WordPiece::AnsiCQuotedText(it) => text += it,
                WordPiece::EscapeSequence(it) => text += it.strip_prefix('\\').unwrap_or(it),
                WordPiece::DoubleQuotedSequence(inner) => text += &self.pieces(source, inner)?,
                WordPiece::CommandSubstitution(it)
                | WordPiece::BackquotedCommandSubstitution(it) => {
                    self.in_subshell(|walk| walk.script(it))?;
                    let printed = std::mem::take(&mut self.piped);
                    text += if printed.is_empty() { as_written } else { printed.trim_end() };
                }
                _ => text += as_written,
            }
        }
        Some(text)
    }

    fn run(&mut self, command: Command, Redirects { input, files }: Redirects) -> Option<()> {
        let inner = command.innermost();
        let printed = match inner.program() {
            "echo" | "printf" => inner.arguments().join(" "),
            "cat" | "tee" => input,
            _ => String::new(),
        };
        // The shell opens the files first, so a check's own log does not count as a later edit.
        let written = files.iter().map(String::as_str).chain(files_written_by(inner));
        written.for_each(|file| self.write(file, &printed));
        self.act(Deed::Run(command.clone()));
        let mut operands = inner.operands();
        match inner.program() {
            "cd" | "pushd" | "Set-Location" => self.place.enter(operands.next().unwrap_or("~")),
            "popd" => self.place.enter("~"),
            "git" => follow_branch(inner, &mut self.place.branch),
            "pwsh" | "powershell" => {
                let is_flag = |it: &String| ["-c", "-command"].contains(&&*it.to_lowercase());
                let rest = inner.arguments().splitn(2, is_flag).nth(1).unwrap_or_default();
                self.in_subshell(|walk| walk.script(&from_powershell(&rest.join(" "))))?;
            }
            shell if SHELLS.contains(&shell) && inner.has_option("-c") => {
                let mut rest = inner
                    .arguments()
                    .iter()
                    .skip_while(|it| !(it.starts_with('-') && it.ends_with('c')));
                let script = rest.nth(1).map_or("", |it| it);
                self.in_subshell(|walk| walk.script(script))?;
            }
            _ => {}
        }
        self.piped = printed;
        Some(())
    }

    fn write(&mut self, file: &str, text: &str) {
        if let Some(path) = self.place.file(file).filter(|path| path != "NUL") {
            self.act(Deed::Edit(Edit { path, new_text: text.into(), old_text: String::new() }));
        }
    }

    fn act(&mut self, deed: Deed<'static>) {
        self.actions.push(Action { deed, branch: self.place.branch.clone() });
    }
}

fn files_written_by(command: Invocation<'_>) -> Vec<&str> {
    let is_in_place = || ["-i", "-i*", "--in-place"].iter().any(|it| command.has_option(it));
    match command.program() {
        "tee" => command.operands().collect(),
        "sed" if is_in_place() => {
            // macOS wants an empty word after `-i`.
            let scripts = command.arguments().iter().filter(|it| *it == "-e").count().max(1);
            command.operands().filter(|it| !it.is_empty()).skip(scripts).collect()
        }
        _ => Vec::new(),
    }
}

fn follow_branch(git: Invocation<'_>, branch: &mut Option<String>) {
    let mut operands = git.operands();
    if !matches!(operands.next(), Some("checkout" | "switch")) || git.has_option("--") {
        return;
    }
    let mut after_flag =
        git.arguments().iter().skip_while(|it| !["checkout", "switch"].contains(&it.as_str()));
    let made = after_flag.find(|it| ["-b", "-B", "-c", "-C", "--create"].contains(&it.as_str()));
    *branch = match (made.and(after_flag.next()), operands.next(), operands.next()) {
        (Some(name), ..) => Some(name.clone()),
        (None, Some("."), _) | (None, _, Some(_)) => return,
        // A lone name may also be a file, a variable or the previous branch.
        (None, name, None) => {
            name.filter(|it| !it.contains(['.', '$']) && *it != "-").map(Into::into)
        }
    };
}

/// How deeply expansions are nested at most. Those in quoted text count too.
fn nesting(script: &str) -> usize {
    let (mut open, mut deepest, mut last) = (0_usize, 0, 0);
    for byte in script.bytes() {
        match byte {
            b'(' | b'{' | b'[' if last == b'$' || open > 0 => open += 1,
            b')' | b'}' | b']' => open = open.saturating_sub(1),
            _ => {}
        }
        (deepest, last) = (deepest.max(open), byte);
    }
    deepest
}
