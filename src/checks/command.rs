//! One simple command, and whether it is the one that a `run` pattern names.

/// Programs that run the rest of their words, each with its options that take a value.
const WRAPPERS: &[(&str, &str)] = &[
    ("sudo", "-u -g -C -D -h -p --user --group"),
    ("env", "-u -C --unset --chdir"),
    ("timeout", "-k -s --kill-after --signal"),
    ("nice", "-n"),
    ("nohup", ""),
    ("time", "-f -o"),
    ("command", ""),
    ("exec", "-a"),
    ("xargs", "-I -n -P -L -d"),
    ("rtk", ""),
];

/// Options that come before a subcommand and take a value, which is then no word of the command.
const LEADING_OPTIONS: &[(&str, &str)] = &[
    ("git", "-C -c --git-dir --work-tree"),
    ("gh", "-R --repo"),
    ("npm", "--prefix -w --workspace"),
    ("pnpm", "-C --dir -F --filter"),
    ("yarn", "--cwd"),
    ("bun", "--cwd -F --filter"),
    ("make", "-C -f"),
    ("go", "-C"),
    ("cargo", "-C --manifest-path"),
    ("uv", "--directory --project"),
    ("mise", "-C --cd"),
    ("docker", "-f --file -H --context"),
    ("kubectl", "-n --namespace --context"),
];

/// The words of a command, without their quotes.
#[derive(Clone)]
pub struct Command(pub Vec<String>);

/// A program and its arguments.
#[derive(Clone, Copy)]
pub struct Invocation<'a>(&'a [String]);

impl Command {
    /// The command as it stands, and then what each wrapper in it runs.
    pub fn layers(&self) -> impl Iterator<Item = Invocation<'_>> {
        std::iter::successors(Some(Invocation(&self.0)), |it| it.wrapped()).take(8)
    }

    /// What runs inside all wrappers.
    pub fn innermost(&self) -> Invocation<'_> {
        self.layers().last().unwrap_or(Invocation(&self.0))
    }

    /// Whether this is the command that `pattern` names.
    pub fn is(&self, pattern: &Self) -> bool {
        self.layers().any(|layer| layer.is(Invocation(&pattern.0)))
    }

    pub fn text(&self) -> String {
        self.0.join(" ")
    }
}

impl<'a> Invocation<'a> {
    /// The program's name, without its folder or the ending that it has on Windows.
    pub fn program(self) -> &'a str {
        let name = self.0.first().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or("");
        [".exe", ".cmd"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
    }

    pub fn arguments(self) -> &'a [String] {
        self.0.get(1..).unwrap_or_default()
    }

    /// The arguments that are no options.
    pub fn operands(self) -> impl Iterator<Item = &'a str> {
        let with_value = listed(LEADING_OPTIONS, self.program()).unwrap_or_default();
        let pairs = self.0.iter().zip(self.arguments());
        let is_value = move |before: &str| with_value.split(' ').any(|it| it == before);
        pairs.filter(move |(before, it)| !is_option(it) && !is_value(before)).map(|(_, it)| &**it)
    }

    /// The program and its subcommands, as in `npm run test`, with no path or message.
    pub fn outline(self) -> String {
        let is_name = |word: &&str| {
            word.len() <= 20 && word.chars().all(|it| it.is_ascii_lowercase() || ":-".contains(it))
        };
        let takes_text = ["echo", "printf", "grep", "rg", "cd", "ls"].contains(&self.program());
        let subcommands = self.operands().take_while(is_name).take(if takes_text { 0 } else { 2 });
        [self.program()].into_iter().chain(subcommands).collect::<Vec<_>>().join(" ")
    }

    pub fn has_option(self, wanted: &str) -> bool {
        let options = || self.arguments().iter().filter(|it| is_option(it));
        let is_it = |it: &String| {
            fits(wanted, it) || it.split_once('=').is_some_and(|(name, _)| fits(wanted, name))
        };
        let has_letter =
            |letter| options().any(|it| letters(it).is_some_and(|it| it.contains(letter)));
        options().any(is_it)
            || letters(wanted).is_some_and(|wanted| wanted.chars().all(has_letter))
            || wanted.split_once('=').is_some_and(|(name, value)| self.gives(name, value))
    }

    fn gives(self, option: &str, value: &str) -> bool {
        let mut pairs = self.0.iter().zip(self.arguments());
        pairs.any(|(before, it)| {
            let (name, given) =
                it.split_once('=').filter(|_| is_option(it)).unwrap_or((before, it));
            fits(option, name) && fits(value, given)
        })
    }

    fn is(self, pattern: Self) -> bool {
        if !fits(pattern.program(), self.program())
            || !pattern.arguments().iter().all(|it| !is_option(it) || self.has_option(it))
        {
            return false;
        }
        let starts_with = |wanted: Vec<&String>| {
            let mut operands = self.operands();
            wanted.iter().all(|word| operands.next().is_some_and(|it| fits(word, it)))
        };
        // In `gh pr create --base main`, the last word goes with its option wherever that stands.
        let pairs = pattern.0.iter().zip(pattern.arguments()).filter(|(_, it)| !is_option(it));
        let is_given =
            |(before, it): &(&String, &String)| is_option(before) && self.gives(before, it);
        starts_with(pairs.clone().map(|(_, it)| it).collect())
            || starts_with(pairs.filter(|pair| !is_given(pair)).map(|(_, it)| it).collect())
    }

    fn wrapped(self) -> Option<Self> {
        let (program, arguments) = (self.program(), self.arguments());
        let with_value = listed(WRAPPERS, program)?;
        let is_own = |(before, it): (&String, &String)| {
            is_option(it)
                || it.contains('=')
                || it.starts_with(|char: char| char.is_ascii_digit())
                || with_value.split(' ').any(|option| option == before)
                || program == "rtk" && it == "proxy"
        };
        let start = self.0.iter().zip(arguments).position(|pair| !is_own(pair))?;
        let only_looks_up = program == "command" && start > 0;
        arguments.get(start..).filter(|_| !only_looks_up).map(Self)
    }
}

fn listed(table: &[(&str, &'static str)], program: &str) -> Option<&'static str> {
    table.iter().find(|(name, _)| *name == program).map(|(_, options)| *options)
}

/// A message such as "- Fix the cart" starts with a dash, and is no option.
fn is_option(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    name.len() > 1 && name.starts_with('-') && !name.contains(char::is_whitespace)
}

/// The letters of short options such as `-rf`.
fn letters(option: &str) -> Option<&str> {
    option.strip_prefix('-').filter(|it| it.chars().all(|char| char.is_ascii_alphabetic()))
}

/// Whether `word` is `pattern`, in which only `*` is special.
pub fn fits(pattern: &str, word: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == word };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let between = word.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let find =
        |rest| middle.split('*').try_fold(rest, |rest: &str, it| Some(rest.split_once(it)?.1));
    between.and_then(find).is_some()
}
