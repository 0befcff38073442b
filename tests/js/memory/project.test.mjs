import assert from "node:assert/strict";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { openProject } from "shouldertap/node";
import { folderWith } from "./folders.mjs";
import { HINT, OTHER_SENTENCE, RULE, SENTENCE, SUMMARY } from "./scripted.mjs";

async function hintIn(root, reply = HINT, options = {}) {
  let prompt;
  const llm = ({ messages }) => ((prompt = messages[1].content), reply);
  const project = openProject(root, { llm, hints: { cooldown: 0 }, ...options });
  const [message] = await project.onSummaryRefreshed(SUMMARY);
  return { project, prompt, id: message?.hint.id };
}

test("nothing is written until the person accepts", async (context) => {
  const { root, read, path } = folderWith(context, { "CLAUDE.md": "\ufeff* Old.\r\n" });
  chmodSync(path("CLAUDE.md"), 0o640);
  const { project, id } = await hintIn(root);
  await project.previewAccept(id);
  assert.deepEqual(readdirSync(root), ["CLAUDE.md"]);
  assert.equal(await project.accept(id), read("CLAUDE.md"));
  assert.equal(read("CLAUDE.md"), `\ufeff* Old.\r\n* ${RULE}\r\n`);
  assert.equal(statSync(path("CLAUDE.md")).mode & 0o777, 0o640);
  assert.deepEqual(readdirSync(root).sort(), [".shouldertap", "CLAUDE.md"]);
  assert.equal(openProject(root).decisions()[0].evidence, "again asked for integer cents");
});

test("a link between the two names is read once and stays a link", async (context) => {
  for (const [file, link] of [
    ["AGENTS.md", "CLAUDE.md"],
    ["CLAUDE.md", "AGENTS.md"],
  ]) {
    const { root, read, path } = folderWith(context, { [file]: "- Old.\n" });
    symlinkSync(file, path(link));
    const { project, id, prompt } = await hintIn(root);
    assert.equal(prompt.match(/Old\./g).length, 1);
    await project.accept(id);
    assert.deepEqual(
      [read(file), lstatSync(path(link)).isSymbolicLink()],
      [`- Old.\n- ${RULE}\n`, true],
    );
  }
});

test("two separate files both count, and AGENTS.md is written", async (context) => {
  const { root, read } = folderWith(context, {
    "AGENTS.md": "- Old.\n",
    "CLAUDE.md": "Dates are UTC.",
  });
  assert.equal((await hintIn(root, OTHER_SENTENCE)).id, undefined);
  const { project, id } = await hintIn(root);
  await project.accept(id);
  assert.deepEqual(
    [read("AGENTS.md"), read("CLAUDE.md")],
    [`- Old.\n- ${RULE}\n`, "Dates are UTC."],
  );
});

test("with no memory file, accept starts one, even behind a link", async (context) => {
  const { root, read, path } = folderWith(context, { ".shouldertap/foundation.md": "Be candid." });
  symlinkSync("CLAUDE.md", path("AGENTS.md"));
  const { project, id, prompt } = await hintIn(root);
  assert.match(prompt, /# Foundation\nBe candid.\n\n# Project Memory\n\(none\)/);
  await project.accept(id);
  assert.deepEqual([read("CLAUDE.md"), read("AGENTS.md")], [`- ${RULE}\n`, `- ${RULE}\n`]);
});

test("an edit made meanwhile is kept, also while the model words the rule", async (context) => {
  const { root, read, write } = folderWith(context, { "AGENTS.md": "- Old.\n" });
  const memory = () => (write("AGENTS.md", "- Edited twice.\n"), RULE);
  const { project, id } = await hintIn(root, "", { llm: { hint: () => SENTENCE, memory } });
  write("AGENTS.md", "- Edited.\n");
  await project.accept(id);
  assert.equal(read("AGENTS.md"), `- Edited twice.\n- ${RULE}\n`);
});

test("accepts at the same moment keep both rules and both decisions", async (context) => {
  const { root, read } = folderWith(context, { "AGENTS.md": "" });
  const opened = [await hintIn(root), await hintIn(root, OTHER_SENTENCE)];
  await Promise.all(
    opened.map(({ project, id }, place) => project.accept(id, { rule: `Rule ${place}` })),
  );
  assert.deepEqual(read("AGENTS.md").split("\n").sort(), ["", "- Rule 0", "- Rule 1"]);
  assert.equal(openProject(root).decisions().length, 2);
});

test("a dismissal lasts, until it is undone or taken out of the file", async (context) => {
  const { root, write } = folderWith(context);
  const { project, id } = await hintIn(root);
  project.dismiss(id);
  assert.deepEqual(await openProject(root, { llm: () => HINT }).refreshHint(), []);
  openProject(root).undismiss(id);
  assert.deepEqual(openProject(root).decisions(), []);
  project.dismiss(id);
  const decisions = project.decisions();
  write(".shouldertap/decisions.local.json", '\ufeff{ "version": 1, "decisions": [] }\r\n');
  const reopened = openProject(root);
  assert.equal(reopened.pendingHints()[0].id, id);
  reopened.save();
  write(".shouldertap/decisions.local.json", JSON.stringify({ version: 1, decisions }));
  assert.deepEqual(openProject(root).pendingHints(), []);
});

test("a decisions file that a later release wrote meanwhile is not written over", async (context) => {
  const { root, read, write } = folderWith(context);
  const { project, id } = await hintIn(root);
  const later = '{ "version": 2, "decisions": [] }';
  write(".shouldertap/decisions.local.json", later);
  assert.throws(() => project.dismiss(id), {
    code: "BAD_SNAPSHOT",
    message: /decisions\.local\.json/,
  });
  assert.equal(read(".shouldertap/decisions.local.json"), later);
});

test("save keeps the summary, masked, and leaves one that was edited", async (context) => {
  const { root, read, write } = folderWith(context);
  const project = openProject(root);
  await project.onSummaryRefreshed("TOKEN=FAKE0123456789abcdef");
  project.save();
  assert.equal(read(".shouldertap/summary.md"), "TOKEN=[secret]");
  write(".shouldertap/summary.md", "Mine.");
  project.save();
  assert.equal(openProject(root).summary().text, "Mine.");
});

test("a file that cannot be read safely is refused by name", (context) => {
  for (const [name, content, code] of [
    ["AGENTS.md", Buffer.from("\ufeff- Old.", "utf16le"), "INVALID_INPUT"],
    ["CLAUDE.md", Buffer.from([0x93, 0xfa, 0x95, 0x74]), "INVALID_INPUT"],
    [".shouldertap/decisions.json", "<<<<<<< HEAD", "BAD_SNAPSHOT"],
    [".shouldertap/decisions.json", '{ "version": 2, "decisions": [] }', "BAD_SNAPSHOT"],
    [".shouldertap/state.json", '{ "version": 1 }', "BAD_SNAPSHOT"],
  ]) {
    const { root } = folderWith(context, { [name]: content });
    assert.throws(() => openProject(root), { code, message: new RegExp(name) });
  }
});

test("a link out of the project is followed only when it is named", async (context) => {
  const { path, read } = folderWith(context, { "shared.md": "- Old.\n", "app/README.md": "" });
  symlinkSync("../shared.md", path("app/AGENTS.md"));
  assert.throws(() => openProject(path("app")), /AGENTS\.md is a link that leaves the project/);
  const { project, id } = await hintIn(path("app"), HINT, { memoryFile: "AGENTS.md" });
  await project.accept(id);
  assert.equal(read("shared.md"), `- Old.\n- ${RULE}\n`);
});
