import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { createTap } from "shouldertap";
import { ProjectMemory } from "../../../pkg/js/node/memory/index.js";
import { folderWith } from "./folders.mjs";

const RULE = "Sign each commit.";
const LINE = `- ${RULE}\n`;
const [OLD, OTHER] = ["- Be brief.\n", "- Use cents.\n"];
const HOMES = {
  "claude-code": ".claude",
  codex: ".codex",
  pi: ".pi/agent",
  opencode: ".config/opencode",
  gemini: ".gemini",
  qwen: ".qwen",
};
const ALL = Object.keys(HOMES);
const built = (path) => import.meta.resolve(`../../../pkg/js/${path}`);
const filler = (count) =>
  Array.from({ length: count }, (_, at) => `- Table ${at} keeps its rows for a year.\n`).join("");

/** A home folder with these agents, and in it a repository. `~/` starts a name outside of that. */
function machine(context, agents, files = {}, env = {}) {
  const home = folderWith(context, { "shop/apps/main.js": "" });
  const inHome = (name) => (name.startsWith("~/") ? name.slice(2) : `shop/${name}`);
  const write = (name, text) => home.write(inHome(name), text);
  agents.forEach((agent) => write(`~/${HOMES[agent]}/.keep`, ""));
  Object.entries(files).forEach(([name, text]) => write(name, text));
  const outer = process.env;
  process.env = { HOME: home.root, PATH: "/usr/bin:/bin", ...env };
  // `os.homedir` reads the real environment, and not its stand-in.
  const realHome = outer.HOME;
  outer.HOME = home.root;
  context.after(() => ((outer.HOME = realHome), (process.env = outer)));

  const root = home.path("shop");
  const identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: root });
  git("init", "-q");
  const nameOf = (file) => relative(root, file).replace(/^\.\.\//, "~/");
  const open = (options) => new ProjectMemory(root, { personal: true, ...options });
  const after = ({ changes }) =>
    Object.fromEntries(changes.map((it) => [nameOf(it.file), it.after]));
  /** Gives the new text of each file that the preview showed, which is what was written. */
  async function save({ scope, ...options } = {}) {
    const tap = createTap({ llm: () => `HINT: Keep it?\nRULE: ${RULE}` });
    const [{ hint }] = await tap.onSummaryRefreshed("The user wants signed commits.");
    const preview = await open(options).preview(tap, hint.id, { scope });
    const memory = await tap.accept(hint.id, await open(options).save(tap, hint.id, { scope }));
    assert.equal(memory, readFileSync(preview.file, "utf8"));
    for (const it of preview.changes) assert.equal(readFileSync(it.file, "utf8"), it.after);
    const { notes, changes } = preview;
    return { written: after(preview), notes, changes, kinds: notes.map(({ kind }) => kind) };
  }
  const path = (name) => home.path(inHome(name));
  return { root, path, write, git, open, save, after, nameOf, read: (it) => home.read(inHome(it)) };
}

const SAVES = {
  "one new file serves the agents that all load it": [
    ["claude-code", "codex", "pi"],
    {},
    { "AGENTS.md": LINE },
  ],
  "no file is made for an agent that is not there": [
    ["claude-code", "pi", "opencode"],
    { "CLAUDE.md": OLD },
    { "CLAUDE.md": OLD + LINE },
  ],
  "an AGENTS.md for Codex hides nothing from a teammate's pi": [
    ["claude-code", "codex"],
    { "CLAUDE.md": OLD },
    { "CLAUDE.md": OLD + LINE, "AGENTS.md": OLD + LINE },
  ],
  "Codex needs no AGENTS.md if it is set to fall back": [
    ["codex"],
    { "CLAUDE.md": OLD, "~/.codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]' },
    { "CLAUDE.md": OLD + LINE },
  ],
  "two files that stand apart both get the line": [
    ["claude-code", "codex"],
    { "CLAUDE.md": OLD, "AGENTS.md": OTHER },
    { "CLAUDE.md": OLD + LINE, "AGENTS.md": OTHER + LINE },
  ],
  "a line that one agent has already still reaches the other": [
    ["claude-code", "codex"],
    { "CLAUDE.md": OLD, "AGENTS.md": LINE },
    { "CLAUDE.md": OLD + LINE },
  ],
  "a CLAUDE.local.md does not keep the rule from Claude Code": [
    [],
    { "AGENTS.md": OLD, "CLAUDE.local.md": OTHER },
    { "AGENTS.md": OLD + LINE, "CLAUDE.md": "@AGENTS.md\n" },
  ],
  "nor does a CLAUDE.md above the repository": [
    ["claude-code"],
    { "AGENTS.md": OLD, "~/CLAUDE.md": OTHER },
    { "AGENTS.md": OLD + LINE, "CLAUDE.md": "@AGENTS.md\n" },
  ],
  "a new CLAUDE.md hides no subfolder's AGENTS.md from a teammate": [
    [],
    { "AGENTS.md": OLD, "apps/AGENTS.md": OTHER, "CLAUDE.local.md": OTHER },
    { "AGENTS.md": OLD + LINE, "CLAUDE.md": "@AGENTS.md\n", "apps/CLAUDE.md": "@AGENTS.md\n" },
  ],
  "Gemini CLI imports the shared file": [
    ALL,
    { "AGENTS.md": OLD, "~/.claude/CLAUDE.md": OTHER },
    { "AGENTS.md": OLD + LINE, "GEMINI.md": "@AGENTS.md\n" },
  ],
  "a subfolder's rule goes to a file in it": [
    ["claude-code", "codex"],
    { "AGENTS.md": OLD },
    { "apps/AGENTS.md": LINE },
    { folder: "apps" },
  ],
  "a subfolder's AGENTS.md does not hide the root's CLAUDE.md from opencode": [
    ["claude-code", "codex"],
    { "CLAUDE.md": OLD },
    { "apps/CLAUDE.md": LINE, "apps/AGENTS.md": LINE, "AGENTS.md": OLD },
    { folder: "apps" },
  ],
  "a personal rule goes to each agent's own file, and opencode keeps falling back": [
    ALL,
    { "~/.claude/CLAUDE.md": OLD, "~/.codex/AGENTS.override.md": OTHER },
    {
      "~/.claude/CLAUDE.md": OLD + LINE,
      "~/.codex/AGENTS.override.md": OTHER + LINE,
      "~/.pi/agent/AGENTS.md": LINE,
      "~/.gemini/GEMINI.md": LINE,
      "~/.qwen/QWEN.md": LINE,
    },
    "personal",
  ],
};

for (const [name, [agents, files, written, scope]] of Object.entries(SAVES)) {
  test(name, async (context) => {
    assert.deepEqual((await machine(context, agents, files).save({ scope })).written, written);
  });
}

for (const [version, program, extra] of [
  ["2.1.257", "~/share/claude/versions/2.1.257", { "CLAUDE.md": "@AGENTS.md\n" }],
  ["2.1.280", "~/lib/claude-code/cli.js", { "CLAUDE.md": "@AGENTS.md\n" }],
  ["2.1.281", "~/share/claude/versions/2.1.281", {}],
]) {
  test(`Claude Code ${version} gets a rule that is saved in AGENTS.md`, async (context) => {
    const { save, open, path } = machine(context, [], {
      "AGENTS.md": OLD,
      [program]: "",
      "~/lib/claude-code/package.json": JSON.stringify({ version, bin: { claude: "cli.js" } }),
      "~/bin/.keep": "",
    });
    chmodSync(path(program), 0o755);
    symlinkSync(path(program), path("~/bin/claude"));
    process.env.PATH += `:${path("~/bin")}`;
    assert.equal(open().unloaded().length, Object.keys(extra).length);
    assert.deepEqual((await save()).written, { "AGENTS.md": OLD + LINE, ...extra });
    assert.deepEqual(open().unloaded(), []);
  });
}

test("a copy is named as one", async (context) => {
  const { save, path } = machine(context, [], { "CLAUDE.md": OLD });
  const { changes, kinds } = await save({ host: "codex" });
  assert.deepEqual([changes[0].copyOf, kinds], [path("CLAUDE.md"), ["copy", "other-file"]]);
});

test("a CLAUDE.md that git ignores is not copied, and Codex is named first", async (context) => {
  const files = { "CLAUDE.md": OLD, ".gitignore": "CLAUDE.md\n" };
  const { written, notes } = await machine(context, [], files).save({ host: "codex" });
  assert.deepEqual(written, { "CLAUDE.md": OLD + LINE });
  assert.match(notes[0].message, /^Codex will not load CLAUDE\.md/);
});

test("a generated file is left alone, and its agent is named first", async (context) => {
  const files = { "AGENTS.md": OLD, "GEMINI.md": "<!-- @generated -->\n" };
  const { written, notes } = await machine(context, ["codex", "gemini"], files).save();
  assert.deepEqual(written, { "AGENTS.md": OLD + LINE });
  assert.match(notes[0].message, /^Gemini CLI will load GEMINI\.md, not AGENTS\.md/);
});

test("two names of one file take one change, and the link stays", async (context) => {
  const { save, path } = machine(context, ["claude-code", "codex"], { "CLAUDE.md": OLD });
  symlinkSync("CLAUDE.md", path("AGENTS.md"));
  assert.deepEqual((await save()).written, { "CLAUDE.md": OLD + LINE });
  assert.ok(lstatSync(path("AGENTS.md")).isSymbolicLink());
});

test("the agents' own variables move their global files", async (context) => {
  const env = { CLAUDE_CONFIG_DIR: "~/work", CODEX_HOME: "~/cx" };
  const { save } = machine(context, [], { "~/work/.keep": "", "~/cx/.keep": "" }, env);
  const { written } = await save({ scope: "personal" });
  assert.deepEqual(written, { "~/work/CLAUDE.md": LINE, "~/cx/AGENTS.md": LINE });
});

test("a scope that names no place is refused", async (context) => {
  const { save } = machine(context, [], { "vendor/.git/HEAD": "" });
  const folders = ["..", "missing", "apps/main.js", "vendor", ".git"].map((folder) => ({ folder }));
  for (const scope of [...folders, "everywhere", "personal"]) {
    await assert.rejects(save({ scope }), { code: "INVALID_INPUT" }, JSON.stringify(scope));
  }
});

for (const [name, [head, tail, expected]] of Object.entries({
  "under its subject": ["## Git\n- a\n## Storage\n", "", `## Git\n- a\n${LINE}## Storage\n`],
  "in a new first section": [
    "# Shop\n\n## Storage\n",
    "## Git\n- a\n",
    `# Shop\n\n## Rules\n\n${LINE}\n## Storage\n`,
  ],
  "at the head of one long list": ["\ufeff", "", `\ufeff${LINE}`],
})) {
  test(`in a file over Codex's limit the line stands ${name}`, async (context) => {
    for (const ending of ["\n", "\r\n"]) {
      const ended = (text) => text.replaceAll("\n", ending);
      await context.test(JSON.stringify(ending), async (context) => {
        const files = { "AGENTS.md": ended(head + filler(1000) + tail) };
        const { written } = await machine(context, [], files).save({ host: "claude-code" });
        assert.deepEqual(written, { "AGENTS.md": ended(expected + filler(1000) + tail) });
      });
    }
  });
}

test("the line that a save pushes past Codex's limit is named", async (context) => {
  const text = `- ${"a".repeat(32 * 1024 - 3 - filler(1).length)}\n${filler(1)}`;
  const { notes } = await machine(context, ["codex"], { "AGENTS.md": text }).save();
  assert.match(notes[0].message, /first 32 KiB.*will get the rule but no longer “- Table 0 keeps/);
});

test("a raised limit is honoured", async (context) => {
  const files = {
    "AGENTS.md": filler(1000),
    "~/.codex/config.toml": "project_doc_max_bytes = 65536",
  };
  const { written, kinds } = await machine(context, [], files).save();
  assert.deepEqual([written, kinds], [{ "AGENTS.md": filler(1000) + LINE }, []]);
});

test("subfolders' memory is read, but not that of ignored folders or other repositories", (context) => {
  const names = ["apps/AGENTS.md", "日本/a/.claude/rules/r.md", "dist/AGENTS.md"];
  names.push("node_modules/a/AGENTS.md", "vendor/AGENTS.md");
  const files = Object.fromEntries(names.map((name) => [name, `- ${name}\n`]));
  const { open, git } = machine(context, [], { ...files, ".gitignore": "dist\n" });
  git("init", "-q", "vendor");
  const text = open().text();
  assert.deepEqual(names.filter((name) => text.includes(name)).sort(), names.slice(0, 2));
});

test("global memory is read only when it is asked for", (context) => {
  const files = { "~/.claude/CLAUDE.md": "@~/notes.md\n", "~/notes.md": LINE };
  const { open } = machine(context, [], { ...files, "CLAUDE.md": "@~/notes.md\n@../notes.md\n" });
  assert.ok(open().text().includes(RULE));
  assert.ok(!open({ personal: undefined }).text().includes(RULE));
});

test("a line is found with its scope and the agents that load it", (context) => {
  const { open, nameOf } = machine(context, ["claude-code", "codex"], {
    "CLAUDE.md": `- Never sign each commit.\n- Sign each commit twice.\n\`\`\`\n${LINE}\`\`\`\n`,
    "apps/CLAUDE.md": "1. **Sign each commit.** It is\n   checked.\n",
  });
  const [found, ...others] = open().find(RULE);
  assert.deepEqual(others, []);
  assert.deepEqual(
    { ...found, file: nameOf(found.file) },
    {
      file: "apps/CLAUDE.md",
      scope: { folder: "apps" },
      line: "**Sign each commit.** It is checked.",
      loadedBy: ["claude-code"],
      missedBy: ["codex"],
    },
  );
});

test("a line is reworded and removed in every file, and its neighbours stay", (context) => {
  const { open, after } = machine(context, ["claude-code", "codex"], {
    "AGENTS.md": "\ufeff* Sign each\r\n  commit.\r\n* Be brief.",
    "CLAUDE.md": `- Be brief. ${RULE} Use cents.\n`,
  });
  const reworded = open().planReword(RULE, "Sign with @gpg.");
  assert.deepEqual(reworded.notes, []);
  assert.deepEqual(after(reworded), {
    "AGENTS.md": "\ufeff* Sign with `@gpg`.\r\n* Be brief.",
    "CLAUDE.md": "- Be brief. Sign with `@gpg`. Use cents.\n",
  });
  assert.deepEqual(after(open().planRemove(RULE)), {
    "AGENTS.md": "\ufeff* Be brief.",
    "CLAUDE.md": "- Be brief. Use cents.\n",
  });
  for (const wording of ["", "One.\nTwo.", "Use [secret]."]) {
    assert.throws(() => open().planReword(RULE, wording), { code: "INVALID_INPUT" });
  }
  assert.throws(() => open().planRemove("Use tabs."), /does not hold/);
});

test("a line moves between scopes", (context) => {
  const { open, after } = machine(context, ["claude-code", "codex"], { "AGENTS.md": OLD + LINE });
  const own = { "~/.claude/CLAUDE.md": LINE, "~/.codex/AGENTS.md": LINE };
  for (const [scope, written] of [
    ["project", {}],
    [{ folder: "apps" }, { "AGENTS.md": OLD, "apps/AGENTS.md": LINE }],
    ["personal", { "apps/AGENTS.md": "", ...own }],
    ["project", { "AGENTS.md": OLD + LINE, "~/.claude/CLAUDE.md": "", "~/.codex/AGENTS.md": "" }],
  ]) {
    const edits = open().planMove(RULE, scope);
    assert.deepEqual(after(edits), written);
    open().write(edits);
  }
});

test("nothing is written if one of the files has changed since the diff", (context) => {
  const { open, write, read } = machine(context, [], { "AGENTS.md": LINE, "CLAUDE.md": LINE });
  const edits = open().planRemove(RULE);
  write("CLAUDE.md", LINE + OLD);
  assert.throws(() => open().write(edits), { code: "CONFLICT" });
  assert.deepEqual([read("AGENTS.md"), read("CLAUDE.md")], [LINE, LINE + OLD]);
});

test("a disk that fills up on the second file takes the first change back", (context) => {
  const { root, path, read } = machine(context, [], { "CLAUDE.md": filler(500) });
  const program = `import { ProjectMemory } from "${built("node/memory/index.js")}";
    const memory = new ProjectMemory(process.cwd());
    const before = memory.text();
    const changes = [{ file: "AGENTS.md", before: "", after: "- A long new line." }];
    changes.push({ file: "CLAUDE.md", before, after: before + "- A." });
    memory.write({ changes, notes: [] });`;
  const limited = ["-c", 'ulimit -f 8; exec "$0" --input-type=module -e "$1"', process.execPath];
  const { stderr } = spawnSync("sh", [...limited, program], { cwd: root });
  assert.match(String(stderr), /CLAUDE\.md was not written/);
  assert.deepEqual([read("CLAUDE.md"), existsSync(path("AGENTS.md"))], [filler(500), false]);
});

test("a line entered memory when git first had it, however it moved since", (context) => {
  const { open, git, write, path } = machine(context, [], { "CLAUDE.md": LINE });
  const commit = (date) => (git("add", "-A"), git("commit", "-qm", "Rules", "--date", date));
  assert.equal(open().enteredAt(RULE), undefined);
  commit("2026-01-02T03:04:05Z");
  git("mv", "CLAUDE.md", "AGENTS.md");
  write("AGENTS.md", OLD + LINE);
  commit("2026-03-01T00:00:00Z");
  write("AGENTS.md", OLD + LINE + OTHER);
  assert.deepEqual(
    [RULE, "Be brief.", "Use cents.", "Use tabs."].map((line) => open().enteredAt(line)),
    [
      "2026-01-02T03:04:05.000Z",
      "2026-03-01T00:00:00.000Z",
      statSync(path("AGENTS.md")).mtime.toISOString(),
      undefined,
    ],
  );
});

test("doctor names the memory that an agent does not load", (context) => {
  const { path, write } = machine(context, ["claude-code", "codex"], {
    "AGENTS.md": filler(1000),
    "CLAUDE.md": `@AGENTS.md\n\n# Claude\n\n${OLD}`,
  });
  const doctor = (...flags) =>
    execFileSync(process.execPath, [fileURLToPath(built("cli/main.js")), "doctor", ...flags], {
      cwd: path("apps"),
      encoding: "utf8",
    });
  const fitting =
    filler(1000)
      .slice(0, 32 * 1024)
      .split("\n").length - 1;
  const [lines, firstLine] = [1000 - fitting, fitting + 1];
  assert.deepEqual(JSON.parse(doctor("--json")).memory.unloaded, [
    { host: "codex", file: path("AGENTS.md"), reason: "past-limit", lines, firstLine },
    { host: "codex", file: path("CLAUDE.md"), reason: "not-loaded", lines: 1, firstLine: 5 },
  ]);
  assert.match(doctor(), new RegExp(`Does not load: ../AGENTS.md from line ${firstLine} on`));
  write("CLAUDE.md", Buffer.from("\ufeffa", "utf16le"));
  assert.match(doctor(), /Memory could not be read: .*CLAUDE\.md is not UTF-8/);
});
