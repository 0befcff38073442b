// Several taps on one project folder. Every model here is scripted.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, rmdirSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { promisify } from "node:util";
import { openProject } from "shouldertap/node";
import { folderWith } from "./folders.mjs";
import { delayed, HINT, noticing, REPEATED, requestsOf, SUMMARY } from "./scripted.mjs";

/** A whole conversation on a tap of its own. Gives the hints that the person saw. */
async function converse(root, options, ...said) {
  const project = openProject(root, options);
  const hints = [];
  for (const messages of requestsOf(...said)) {
    project.onPreLlmRequest(messages);
    hints.push(...(await project.lookForHint()));
  }
  project.dispose();
  return hints;
}

function folderWithState(context) {
  const folder = folderWith(context);
  openProject(folder.root).save();
  return folder;
}

/** Runs `code` in another process, with `project` open. Gives what it prints. */
async function elsewhere(root, options, code) {
  const program = `import { openProject } from "${import.meta.resolve("shouldertap/node")}";
    const project = openProject(process.argv[1], ${options}); ${code}`;
  const run = promisify(execFile);
  return (await run(process.execPath, ["--input-type=module", "-e", program, root])).stdout;
}

for (const [language, script] of Object.entries(REPEATED)) {
  test(`${language}: a rule said once in each of three short conversations gives one hint`, async (context) => {
    const { root, read } = folderWith(context);
    const { llm, prompts } = noticing(script);
    const options = { llm, hints: { cooldown: 0 } };
    const seen = [];
    for (const at of [0, 1, 2, 3, 4]) {
      const task = `${script.tasks[at % 3]}${at < 3 ? "" : at}`;
      seen.push(await converse(root, options, task, script.said[at % 3]));
    }
    assert.deepEqual(
      seen.map((hints) => hints.length),
      [0, 0, 1, 0, 0],
    );
    assert.equal(prompts[0].includes("Write in Japanese."), language === "Japanese");
    assert.ok(!prompts.join().includes("Done."));
    const { id, evidence } = seen[2][0].hint;
    assert.equal(evidence, script.said[0]);
    await openProject(root).accept(id);
    assert.equal(read("AGENTS.md"), `- ${script.rule}\n`);
  });
}

test("without lookForHint, quotes only join the calls that were made anyway", async (context) => {
  const { root } = folderWithState(context);
  const { tasks, said } = REPEATED.English;
  const { llm, prompts } = noticing(REPEATED.English);
  for (const at of [0, 1, 2]) {
    const project = openProject(root, { llm });
    requestsOf(tasks[at], said[at]).forEach((messages) => project.onPreLlmRequest(messages));
    // One is disposed of, and the others are just left.
    if (at === 0) project.dispose();
  }
  // Longer than the taps wait before they write.
  await pause(150);
  assert.deepEqual(await openProject(root, { llm }).refreshHint(), []);
  assert.equal(prompts.length, 0);
  assert.equal((await openProject(root, { llm }).onSummaryRefreshed("Built the cart.")).length, 1);
});

test("a saved conversation does not hide the next one's opening", async (context) => {
  const { root } = folderWith(context);
  const { llm } = noticing(REPEATED.English);
  for (const words of REPEATED.English.said) {
    const project = openProject(root, { llm });
    requestsOf(words, "Thanks").forEach((messages) => project.onPreLlmRequest(messages));
    project.save();
  }
  assert.equal((await openProject(root, { llm }).lookForHint()).length, 1);
});

test("no words are kept without a model, with quotes off, or before the folder has state", async (context) => {
  const [words] = REPEATED.English.said;
  const llm = () => "NONE";
  for (const options of [{}, { llm, hints: { quotes: false } }, { llm, hints: false }]) {
    const { root, read } = folderWithState(context);
    await converse(root, options, "Hello", words);
    assert.ok(!read(".shouldertap/state.json").includes(words));
  }
  const { root } = folderWith(context);
  const project = openProject(root, { llm });
  project.onPreLlmRequest(requestsOf(words)[0]);
  project.dispose();
  assert.deepEqual(readdirSync(root), []);
});

test("Never in another process holds at once, even for a call in flight", async (context) => {
  const { root } = folderWithState(context);
  const { reply, give } = delayed();
  const reasons = [];
  const live = openProject(root, { llm: reply, onEvent: ({ reason }) => reasons.push(reason) });
  const asking = live.onSummaryRefreshed(SUMMARY);
  await pause(5);
  await elsewhere(
    root,
    `{ llm: () => ${JSON.stringify(HINT)} }`,
    `const [{ hint }] = await project.onSummaryRefreshed("${SUMMARY}"); project.dismiss(hint.id);`,
  );
  give(HINT);
  assert.deepEqual([await asking, reasons], [[], ["dismissed"]]);
  assert.equal(live.decisions()[0].status, "dismissed");
});

test("processes that find hints at once lose none, and show a common one once", async (context) => {
  const { root } = folderWithState(context);
  const own = ["Dates are UTC", "Use pnpm", "Squash merges", "Logs in JSON"];
  const shown = await Promise.all(
    own.map((sentence) =>
      elsewhere(
        root,
        "{ llm: () => globalThis.reply, hints: { cooldown: 0 } }",
        `for (globalThis.reply of ["Amounts are cents", "${sentence}"]) {
          for (const { content } of await project.onSummaryRefreshed(reply)) console.log(content);
          project.save();
        }`,
      ),
    ),
  );
  const all = ["Amounts are cents", ...own].sort();
  assert.deepEqual(shown.join("").trim().split("\n").sort(), all);
  const pending = openProject(root).pendingHints();
  assert.deepEqual(pending.map(({ content }) => content).sort(), all);
});

test("a lock that another process holds only puts the quotes off", async (context) => {
  const { root, read, path } = folderWithState(context);
  const [words] = REPEATED.English.said;
  const { reply: reported, give } = delayed();
  const project = openProject(root, { llm: () => "NONE", onEvent: give });
  mkdirSync(path(".shouldertap/state.json.lock"));
  project.onPreLlmRequest(requestsOf(words)[0]);
  assert.match((await reported()).message, /in use/);
  rmdirSync(path(".shouldertap/state.json.lock"));
  project.dispose();
  assert.ok(read(".shouldertap/state.json").includes(words));
});

test("the cooldown is the project's, and turns in any conversation end it", async (context) => {
  const { root } = folderWithState(context);
  const reasons = [];
  const options = { llm: () => HINT, hints: { cooldown: 2 } };
  const other = openProject(root, { ...options, onEvent: ({ reason }) => reasons.push(reason) });
  await openProject(root, options).onSummaryRefreshed(SUMMARY);
  await other.onSummaryRefreshed(SUMMARY);
  await converse(root, options, "Hello", "One", "Two");
  await other.onSummaryRefreshed(SUMMARY);
  assert.deepEqual(reasons, ["cooldown", "repeat"]);
});

test("a state file that is damaged meanwhile is reported, and not written over", async (context) => {
  const { root, read, write } = folderWithState(context);
  const events = [];
  const project = openProject(root, { llm: () => HINT, onEvent: (event) => events.push(event) });
  write(".shouldertap/state.json", '{ "version": 99 }');
  assert.equal((await project.onSummaryRefreshed(SUMMARY)).length, 1);
  assert.equal(events[0].type, "project-error");
  assert.match(events[0].message, /state\.json: snapshot\.version is 99/);
  assert.throws(project.save, { code: "BAD_SNAPSHOT" });
  assert.equal(read(".shouldertap/state.json"), '{ "version": 99 }');
});
