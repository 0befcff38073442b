import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { openProject } from "shouldertap/node";
import { folderWith } from "./folders.mjs";
import { HINT, RULE, SUMMARY } from "./scripted.mjs";

const LINE = `- ${RULE}\n`;
const OLD = "- Old.\n";
const REPOSITORY = { ".git/HEAD": "" };

async function hintIn(root, options = {}) {
  let prompt;
  const llm = ({ messages }) => ((prompt = messages[1].content), HINT);
  const project = openProject(root, { llm, ...options });
  const [message] = await project.onSummaryRefreshed(SUMMARY);
  const id = message?.hint.id;
  return { project, prompt, id, preview: id && (await project.previewAccept(id)) };
}

/** `CLAUDE.md` and a chain of imports whose last file holds the rule. */
function chain(imports) {
  const name = (at) => (at === 0 ? "CLAUDE.md" : `${at}.md`);
  const text = (at) => (at === imports ? LINE : `@${name(at + 1)}\n@CLAUDE.md\n`);
  return Object.fromEntries(Array.from({ length: imports + 1 }, (_, at) => [name(at), text(at)]));
}

test("M3: a rule in any file that a host loads gets no hint", async (context) => {
  const names = [".claude/CLAUDE.md", ".claude/rules/a/b.md", "AGENTS.override.md", "GEMINI.md"];
  names.push("CLAUDE.local.md", "QWEN.md", ".qwen/rules/a.md");
  for (const files of [
    ...names.map((name) => ({ "AGENTS.md": OLD, [name]: LINE })),
    { "CLAUDE.md": "See @docs/a.md.", "docs/a.md": "- @../規約.md#金額", "規約.md": LINE },
    { "GEMINI.md": "\ufeff@./my\\ rules.md\r\n", "my rules.md": LINE },
    { "CLAUDE.md": "docs/rules.md", "docs/rules.md": LINE },
    { ".gemini/settings.json": '{ "context": { "fileName": ["A.md"] } }', "A.md": LINE },
    chain(5),
  ]) {
    const { id } = await hintIn(folderWith(context, files).root);
    assert.equal(id, undefined, Object.keys(files).join());
  }
});

test("M3: parent folders count up to the repository's root", async (context) => {
  for (const [files, isKnown] of [
    [{ ...REPOSITORY, "AGENTS.md": LINE }, true],
    [{ ".git": "gitdir: elsewhere", "a/.claude/rules/r.md": LINE }, true],
    [{ "a/.git/HEAD": "", "AGENTS.md": LINE }, false],
    [{ "AGENTS.md": LINE }, false],
  ]) {
    const { path } = folderWith(context, { ...files, "a/b/AGENTS.md": OLD });
    assert.equal((await hintIn(path("a/b"))).id === undefined, isKnown, Object.keys(files).join());
  }
});

test("M3: what no host would import is not read", async (context) => {
  for (const files of [
    chain(6),
    { "CLAUDE.md": "`see @a.md` or me@a.md\n\n~~~\n@a.md\n~~~\n", "a.md": LINE },
    { "CLAUDE.md": "@.env @.git/a.md @a.md/b.md", ".env": LINE, ".git/a.md": LINE, "a.md": LINE },
  ]) {
    assert.ok((await hintIn(folderWith(context, files).root)).id);
  }
});

test("M3: links and imports out of the project, and unreadable files, are noted", async (context) => {
  const { path } = folderWith(context, {
    "outside/a.md": "Private words.",
    "app/CLAUDE.md": "@../outside/a.md\n",
    "app/.claude/rules/utf16.md": Buffer.from("\ufeffa", "utf16le"),
  });
  symlinkSync(path("outside"), path("app/.claude/rules/shared"));
  symlinkSync(".", path("app/.claude/rules/loop"));
  const { prompt, preview } = await hintIn(path("app"));
  assert.doesNotMatch(prompt, /Private/);
  assert.deepEqual(
    preview.notes.map(({ kind, file }) => `${kind} ${relative(path(""), file)}`).sort(),
    ["unread app/.claude/rules/shared", "unread app/.claude/rules/utf16.md", "unread outside/a.md"],
  );
});

test("M4: the rule goes where the host loads it, and the other file is named", async (context) => {
  const both = { "AGENTS.md": OLD, "CLAUDE.md": OLD };
  for (const [files, host, written, others] of [
    [both, "claude-code", "CLAUDE.md", ["AGENTS.md"]],
    [both, "codex", "AGENTS.md", ["CLAUDE.md"]],
    [both, "gemini", "GEMINI.md", ["CLAUDE.md", "AGENTS.md"]],
    [both, undefined, "AGENTS.md", ["CLAUDE.md"]],
    [{ ...both, ".claude/settings.json": "{}" }, undefined, "CLAUDE.md", ["AGENTS.md"]],
    [{ ...both, "CLAUDE.md": "@AGENTS.md\n" }, "claude-code", "AGENTS.md", []],
    [{ ...both, "AGENTS.md": "@CLAUDE.md\n" }, undefined, "CLAUDE.md", ["AGENTS.md"]],
    [{ "AGENTS.md": OLD, "AGENTS.override.md": OLD }, "pi", "AGENTS.override.md", ["AGENTS.md"]],
    [{ "AGENTS.md": OLD }, "claude-code", "AGENTS.md", []],
    [{ "AGENTS.md": OLD, ".gemini/settings.json": "{}" }, undefined, "AGENTS.md", []],
    [{ "CLAUDE.md": OLD }, "opencode", "CLAUDE.md", []],
    [{ ".claude/CLAUDE.md": OLD }, undefined, ".claude/CLAUDE.md", []],
    [{ "QWEN.md": OLD }, undefined, "QWEN.md", []],
    [{}, "claude-code", "CLAUDE.md", []],
  ]) {
    const { root, path, read } = folderWith(context, files);
    const { project, id, preview } = await hintIn(root, { host });
    assert.deepEqual(
      [preview.file, project.memoryFile, preview.notes.map(({ file }) => file)],
      [path(written), path(written), others.map(path)],
    );
    await project.accept(id);
    assert.equal(read(written), (files[written] ?? "") + LINE);
  }
  assert.throws(() => openProject(".", { host: "claude" }), { code: "INVALID_OPTION" });
});

test("M5: a generated file or a checked-out link is refused, and its source named", async (context) => {
  for (const [text, kind, source] of [
    ["<!-- Generated by Ruler -->\n\n<!-- Source: .ruler/a.md -->\n", "generated", ".ruler/a.md"],
    ["# A\n\n> This file is auto-generated from `ai/a.md`.\n", "generated", "ai/a.md"],
    ["<!-- AGENTS.md: DO NOT EDIT. Edit rules.yaml instead. -->\n", "generated", "rules.yaml"],
    ["このファイルは docs/a.md から自動生成されています。\n", "generated", "docs/a.md"],
    ["<!-- @generated -->\n", "generated", "AGENTS.md"],
    ["CLAUDE.md", "checked-out-link", "CLAUDE.md"],
    ["./docs/rules.md\n", "checked-out-link", "docs/rules.md"],
  ]) {
    const { root, path, read } = folderWith(context, { "AGENTS.md": text });
    const { project, id, preview } = await hintIn(root);
    const [{ message, ...note }] = preview.notes;
    assert.deepEqual(note, { kind, file: path(source), refuses: true });
    assert.ok(message.includes(source), message);
    await assert.rejects(project.accept(id), { code: "INVALID_INPUT", message });
    assert.deepEqual([read("AGENTS.md"), project.pendingHints().length], [text, 1]);
  }
});

test("M5: talk of generated files, and a generated block, refuse nothing", async (context) => {
  for (const text of [
    "- Do not edit generated files.\n- Generated by protoc: src/gen\n",
    "Generated files live in src/gen.\n",
    "- 自動生成されたファイルは編集しない\n",
    "<!-- BEGIN tool -->\n<!-- auto-generated, do not edit -->\n<!-- END tool -->\n",
  ]) {
    const { preview } = await hintIn(folderWith(context, { "AGENTS.md": text }).root);
    assert.deepEqual(preview.notes, []);
  }
});

test("M6: passing Codex's limit is told first, in bytes and with parent folders", async (context) => {
  const ofBytes = (bytes) => `- ${"あ".repeat(1000)}${"a".repeat(bytes - 3003)}\n`;
  const room = 32 * 1024 - LINE.length;
  for (const [files, host, kinds] of [
    [{ "app/AGENTS.md": ofBytes(room) }, undefined, []],
    [{ "app/AGENTS.md": ofBytes(room + 1) }, undefined, ["codex-limit"]],
    [{ "app/AGENTS.md": OLD, "AGENTS.md": ofBytes(room) }, "codex", ["codex-limit"]],
    [{ "app/AGENTS.md": ofBytes(room + 1) }, "pi", ["codex-limit"]],
    [{ "app/CLAUDE.md": ofBytes(room + 1) }, undefined, []],
  ]) {
    const { path } = folderWith(context, { ...REPOSITORY, ...files });
    const { preview } = await hintIn(path("app"), { host });
    assert.deepEqual(
      preview.notes.map(({ kind }) => kind),
      kinds,
    );
  }
});

test("X4: 12 processes save 12 rules at once", async (context) => {
  const { root, read } = folderWith(context, { "AGENTS.md": OLD });
  const words = "ant bee cat dog eel fox gnu hen ibis jay koi lynx".split(" ");
  const program = `
    import { openProject } from "${import.meta.resolve("shouldertap/node")}";
    import { once } from "node:events";
    const word = process.argv[1];
    const llm = () => \`HINT: Keep \${word}?\\nRULE: Use \${word}.\`;
    const project = openProject(".", { llm, hints: { cooldown: 0 } });
    const [{ hint }] = await project.onSummaryRefreshed(word);
    console.log("ready");
    await once(process.stdin.resume(), "end");
    await project.accept(hint.id);`;
  const runs = words.map((word) =>
    promisify(execFile)(process.execPath, ["--input-type=module", "-e", program, word], {
      cwd: root,
    }),
  );
  const ready = (run) => new Promise((resolve) => run.child.stdout.once("data", resolve));
  await Promise.race([Promise.all(runs.map(ready)), ...runs]);
  runs.forEach((run) => run.child.stdin.end());
  await Promise.all(runs);
  const lines = read("AGENTS.md").trim().split("\n");
  assert.deepEqual(lines.sort(), ["- Old.", ...words.map((word) => `- Use ${word}.`)]);
  assert.equal(JSON.parse(read(".shouldertap/decisions.local.json")).decisions.length, 12);
  assert.deepEqual(readdirSync(root).sort(), [".shouldertap", "AGENTS.md"]);
});

test("X5: a link in place of a file of ours is refused, also if it comes later", async (context) => {
  for (const name of ["summary.md", "state.json", "decisions.json", ".gitignore"]) {
    for (const target of ["app/AGENTS.md", "outside.md", "app/missing.md"]) {
      const { path, read } = folderWith(context, { "app/AGENTS.md": OLD, "outside.md": OLD });
      const { project, id } = await hintIn(path("app"));
      mkdirSync(path("app/.shouldertap"), { recursive: true });
      rmSync(path(`app/.shouldertap/${name}`), { force: true });
      symlinkSync(path(target), path(`app/.shouldertap/${name}`));
      const refusal = { code: "INVALID_INPUT", message: new RegExp(`${name} is a link`) };
      assert.throws(() => project.dismiss(id), refusal);
      assert.throws(() => openProject(path("app")).save(), refusal);
      assert.deepEqual([read("app/AGENTS.md"), read("outside.md")], [OLD, OLD]);
      assert.deepEqual(readdirSync(path("app")).sort(), [".shouldertap", "AGENTS.md"]);
    }
  }
});

test("X5: so is a link in place of our folder, or from memory into git's files", (context) => {
  for (const [link, target] of [
    [".shouldertap", "docs"],
    ["AGENTS.md", ".git/HEAD"],
  ]) {
    const { root, path } = folderWith(context, { ...REPOSITORY, "docs/summary.md": OLD });
    symlinkSync(target, path(link));
    assert.throws(() => openProject(root), { message: new RegExp(`${link} is a link`) });
  }
});
