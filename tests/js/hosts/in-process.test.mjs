// The pi extension and the opencode plugin, on what the real programs sent with a scripted model.
import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { addedAt, COMPACTED, IDLE, PERSON, STOPPED } from "../../agents/support/checks.mjs";
import { delayed, HINT, REPEATED, RULE, SUMMARY } from "../memory/scripted.mjs";
import { recorded, startOpencode, startPi } from "./in-process.mjs";
import { checkup, cli, load, newHome, SETTINGS } from "./support.mjs";

const { projectState } = await load("runtime/projects.js");
const { readLog } = await load("runtime/log.js");
const CONSENT = { learnInBackground: true };
const textOf = (value) => JSON.stringify(value);
const mainCalls = (host) => recorded(host).filter(({ isSummariser }) => !isSummariser);
const settle = () => new Promise((resolve) => setTimeout(resolve, 20));

async function until(isDone) {
  const signal = AbortSignal.timeout(60_000);
  while (!isDone()) await pause(20, undefined, { signal });
}

async function play(start, calls) {
  const requests = [];
  let host = await start();
  for (const call of calls) {
    if (call.isResumed) host = await start();
    requests.push(await host.send(call));
  }
  return requests;
}

for (const [name, start, lastWrite] of [
  ["pi", startPi, 2],
  ["opencode", startOpencode, 1],
]) {
  test(`${name} is reminded after idle steps, a compaction and a resume`, async (context) => {
    newHome(context);
    const calls = mainCalls(name);
    const requests = (await play(start, calls)).map((it) => ({ text: textOf(it) }));
    assert.deepEqual(addedAt(requests, IDLE), [lastWrite + 8]);
    assert.deepEqual(addedAt(requests, COMPACTED), [lastWrite + 13]);
    assert.deepEqual(addedAt(requests, PERSON), [
      calls.findLastIndex(({ isResumed }) => isResumed) + 1,
    ]);
    assert.ok(requests[lastWrite + 12].text.includes("請求書のテストを直す"));
    assert.deepEqual(calls, mainCalls(name), "the host's own messages are unchanged");
    assert.ok(!textOf(readLog(name)).includes("Convert prices"));
  });

  test(`${name} sends the same whether or not it restarts between requests`, async (context) => {
    newHome(context);
    const calls = mainCalls(name);
    const restarting = (isResumed) => calls.map((call) => ({ ...call, isResumed }));
    assert.deepEqual(await play(start, restarting(true)), await play(start, restarting(false)));
  });

  test(`${name} is left alone when reminders are off or the settings are broken`, async (context) => {
    const home = newHome(context);
    const calls = mainCalls(name);
    for (const settings of [{ reminders: false }, "{ reminders"]) {
      home.write(SETTINGS, settings);
      assert.deepEqual(
        await play(start, calls),
        calls.map(({ messages }) => messages),
      );
    }
    assert.match(readLog(name).at(-1).detail, /settings\.json cannot be read as JSON/);
  });

  test(`a failure leaves ${name}'s request as it is, and the next one works`, async (context) => {
    newHome(context);
    const host = await start();
    const call = mainCalls(name).at(-1);
    assert.deepEqual(await host.send({ ...call, stored: undefined }), call.messages);
    assert.equal(readLog(name).at(-1).did, "error");
    assert.ok(textOf(await host.send(call)).includes(COMPACTED));
  });
}

test("pi's task tools know the list from before a compaction", async (context) => {
  newHome(context);
  const { send, tools } = await startPi();
  await send(mainCalls("pi").at(-1));
  const { execute } = tools.find(({ name }) => name === "TaskList");
  assert.match((await execute("call", {})).content[0].text, /Convert prices to cents/);
});

test("pi gets no second task list beside another extension's", async (context) => {
  newHome(context);
  const otherTools = [{ name: "todo", description: "Manage a todo list" }];
  assert.deepEqual((await startPi({ otherTools })).tools, otherTools);
});

/** A pi with a dialog, whose scripted model has been asked about a summary. */
async function piWithSlowHint(home, overrides) {
  const { reply, give } = delayed();
  const dialogs = [];
  const ui = { select: async (title) => (dialogs.push(title), "Save"), notify() {} };
  const calls = [];
  const modelRegistry = { streamSimple: (_, asked) => (calls.push(asked), { result: reply }) };
  const context = { cwd: home.project, hasUI: true, ui, model: { id: "scripted" }, modelRegistry };
  const pi = await startPi({ ...context, ...overrides });
  await pi.emit("session_compact", { compactionEntry: { summary: SUMMARY } });
  const answer = (text) => (give({ content: [{ text }] }), settle());
  return { ...pi, dialogs, calls, answer };
}

test("pi's turn goes on while a hint is made, and the dialog waits for its end", async (context) => {
  const home = newHome(context, CONSENT);
  let isIdle = false;
  const pi = await piWithSlowHint(home, { isIdle: () => isIdle });
  assert.ok(textOf(await pi.send(mainCalls("pi").at(-1))).includes(COMPACTED));
  await pi.answer(HINT);
  assert.deepEqual(pi.dialogs, []);
  isIdle = true;
  await pi.emit("agent_settled");
  await until(() => existsSync(home.path("project/AGENTS.md")));
  assert.equal(pi.dialogs.length, 1);
  assert.equal(home.read("project/AGENTS.md"), `- ${RULE}\n`);
});

test("a Japanese hint gets a Japanese dialog in pi, and is saved from it", async (context) => {
  const home = newHome(context, CONSENT);
  const rule = "金額はセント単位の整数で保存する。";
  const content = "金額をセントで持つ話が続いています。残しますか？";
  const hint = { id: "1", content, rule, evidence: "金額は整数で" };
  const accepted = [];
  const project = {
    memoryFile: `${home.project}/AGENTS.md`,
    previewAccept: async () => ({
      file: "AGENTS.md",
      notes: [],
      changes: [{ file: "AGENTS.md", diff: [] }],
    }),
    accept: async (...call) => accepted.push(call),
  };
  const shown = [];
  const ui = {
    select: async (title, choices) => (shown.push(title, ...choices), "保存する"),
    notify: (message) => shown.push(message),
  };
  const { askAbout } = await load("agents/pi/extension/dialog.js");
  await askAbout(project, hint, ui, new AbortController().signal);
  assert.deepEqual(accepted, [["1", { rule }]]);
  assert.doesNotMatch(shown.join("").replaceAll("AGENTS.md", ""), /[a-z]/i);
});

test("a hint that arrives after pi's session has ended opens no dialog", async (context) => {
  const home = newHome(context, CONSENT);
  const pi = await piWithSlowHint(home);
  await settle();
  await pi.emit("session_shutdown");
  await pi.answer(HINT);
  assert.deepEqual([pi.dialogs, readLog("pi")], [[], []]);
});

test("pi asks no model where nobody would see a hint, or outside a project", async (context) => {
  const home = newHome(context, CONSENT);
  for (const overrides of [{ hasUI: false }, { cwd: home.dir }]) {
    const pi = await piWithSlowHint(home, overrides);
    await pi.answer(HINT);
    await pi.emit("agent_settled");
    assert.deepEqual(pi.dialogs, []);
  }
  assert.ok(
    !existsSync(home.path(".shouldertap")) && !existsSync(home.path("project/.shouldertap")),
  );
});

async function repeatIn(pi) {
  for (const [timestamp, content] of REPEATED.English.said.entries()) {
    await pi.send({ messages: [{ role: "user", content, timestamp }], stored: [] });
    await pi.emit("agent_settled");
    await settle();
  }
}

test("without consent pi asks no model and stores no quote", async (context) => {
  const home = newHome(context, {});
  const pi = await piWithSlowHint(home);
  await repeatIn(pi);
  await pi.emit("session_shutdown");
  assert.deepEqual([pi.calls, readdirSync(home.project)], [[], []]);
});

test("pi sends no memory of the repositories below it, and no global memory", async (context) => {
  const home = newHome(context, CONSENT);
  home.write("project/AGENTS.md", "- Answer briefly.\n");
  home.write("project/client/.git/HEAD", "");
  home.write("project/client/AGENTS.md", "- This is private.\n");
  home.write(".claude/CLAUDE.md", "- This is private too.\n");
  const pi = await piWithSlowHint(home);
  await until(() => pi.calls.length === 1);
  await pi.answer("NONE");
  assert.match(textOf(pi.calls), /Answer briefly/);
  assert.doesNotMatch(textOf(pi.calls), /is private/);
});

test("pi stops asking and storing as soon as consent is taken back", async (context) => {
  const home = newHome(context, CONSENT);
  const pi = await piWithSlowHint(home);
  await until(() => pi.calls.length === 1);
  await pi.answer("NONE");
  home.write(SETTINGS, { learnInBackground: false });
  await repeatIn(pi);
  await pi.emit("session_compact", { compactionEntry: { summary: `${SUMMARY} And more.` } });
  await settle();
  await pi.emit("session_shutdown");
  assert.equal(pi.calls.length, 1);
  const state = "project/.shouldertap/state.json";
  assert.ok(!existsSync(home.path(state)) || !home.read(state).includes(REPEATED.English.said[0]));
});

test("without consent pi shows a hint that is said again, at the pace that all agents share", async (context) => {
  const home = newHome(context, {});
  const { openProject } = await load("node/index.js");
  const project = openProject(home.project, { llm: () => HINT });
  const [{ hint }] = await project.onSummaryRefreshed(SUMMARY);
  project.save();
  project.dispose();
  const { note, pastOf } = await load("runtime/projects.js");
  const dialogs = [];
  const ui = { select: async (title) => (dialogs.push(title), "Later") };
  const pi = await piWithSlowHint(home, { ui });
  async function say(text) {
    await pi.emit("input", { text, source: "interactive" });
    await pi.emit("agent_settled");
  }
  const has = (name) => existsSync(projectState(home.project, name));
  await say("Fix the cart.");
  await until(() => has("known-rules.json"));
  note(home.project, { kind: "new-conversations" });
  await say(RULE);
  await until(() => has("heard.jsonl"));
  await settle();
  assert.deepEqual(dialogs, []);

  rmSync(projectState(home.project, "past.jsonl"));
  await say(RULE);
  await until(() => dialogs.length > 0);
  assert.ok(dialogs[0].includes(RULE));
  assert.deepEqual([pastOf(home.project).map(({ id }) => id), pi.calls], [[hint.id], []]);
});

test("pi leaves a later release's state as it is, and logs that once", async (context) => {
  const home = newHome(context, CONSENT);
  home.write("project/.shouldertap/state.json", '{"version":99}');
  const pi = await piWithSlowHint(home);
  await repeatIn(pi);
  await pi.emit("session_shutdown");
  assert.equal(home.read("project/.shouldertap/state.json"), '{"version":99}');
  assert.equal(readLog("pi").filter(({ did }) => did === "error").length, 1);
});

test("opencode looks for no hint while hints are turned off", async (context) => {
  const home = newHome(context, { hints: false });
  const opencode = await startOpencode({ directory: home.project });
  await opencode.stop(mainCalls("opencode")[0].messages);
  await settle();
  assert.ok(!existsSync(projectState(home.project, "looked")));
});

test("opencode's summariser and sub-agents get no reminder", async (context) => {
  newHome(context);
  const calls = recorded("opencode");
  const at = calls.findIndex(({ isSummariser }) => isSummariser);
  assert.deepEqual((await play(startOpencode, calls))[at], calls[at].messages);
  const sub = () => startOpencode({ session: async () => ({ parentID: "ses_main" }) });
  assert.deepEqual(
    await play(sub, calls),
    calls.map(({ messages }) => messages),
  );
});

test("an agent of opencode that may not use todowrite is not reminded", async (context) => {
  newHome(context);
  const { messages } = mainCalls("opencode")[8];
  async function isReminded(...rules) {
    const permission = rules.map(([permission, action]) => ({ permission, action, pattern: "*" }));
    const sent = await (await startOpencode({ permission })).send({ messages });
    return JSON.stringify(sent) !== JSON.stringify(messages);
  }
  assert.equal(await isReminded(["*", "allow"], ["todo*", "deny"]), false);
  assert.equal(await isReminded(["*", "deny"], ["todowrite", "allow"]), true);
});

test("opencode's reminder follows a failed tool call, and a prompt", async (context) => {
  newHome(context);
  const { messages } = mainCalls("opencode")[8];
  const tool = messages.at(-1).parts.find(({ type }) => type === "tool");
  tool.state = { status: "error", input: {}, error: "No such file" };
  const failed = (await (await startOpencode()).send({ messages })).at(-1);
  assert.match(
    failed.parts.find(({ type }) => type === "tool").state.error,
    /^No such file\n\n<sys/,
  );

  messages.push({
    info: { ...messages[0].info, id: "msg_2" },
    parts: [{ type: "text", text: "続けて" }],
  });
  const [typed, added] = (await (await startOpencode()).send({ messages })).at(-1).parts;
  assert.ok(
    typed.text === "続けて" && added.synthetic && added.text.startsWith("<system-reminder>"),
  );
});

test("the stop guard is off by default, and spares opencode's plan agent", async (context) => {
  const home = newHome(context);
  const { stored } = mainCalls("opencode").find(({ isResumed }) => isResumed);
  const stopped = stored.slice(0, stored.findLastIndex(({ info }) => info.finish === "stop") + 1);
  async function promptsAfter(history) {
    const opencode = await startOpencode();
    await opencode.stop(history);
    return opencode.prompts;
  }
  assert.deepEqual(await promptsAfter(stopped), []);
  home.write(SETTINGS, { hints: false, stopGuard: true });
  assert.ok((await promptsAfter(stopped))[0].parts[0].text.includes(STOPPED));
  const planning = stopped.map((it) => ({ ...it, info: { ...it.info, agent: "plan" } }));
  assert.deepEqual(await promptsAfter(planning), []);
});

test("opencode 2 is told of its switch for the task tool, and opencode 1 is not", async (context) => {
  const home = newHome(context);
  const { install } = await load("agents/opencode/install.js");
  const { PATH } = process.env;
  context.after(() => (process.env.PATH = PATH));
  process.env.PATH = home.path("bin");
  function whyQuietIn(version) {
    home.write("bin/opencode", `#!/bin/sh\necho ${version}\n`);
    chmodSync(home.path("bin/opencode"), 0o755);
    return install.whyQuiet().join();
  }
  assert.equal(whyQuietIn("1.19.5"), "");
  assert.match(whyQuietIn("opencode v2.2.5"), /"experimental": \{ "todo": true \}/);
  home.write(".config/opencode/opencode.json", install.taskTools().add(undefined));
  assert.equal(whyQuietIn("opencode v2.2.5"), "");
});

test("install and uninstall keep the rest of pi's and opencode's settings", async (context) => {
  const home = newHome(context);
  const settings = '{\n\t"packages": ["npm:other"],\n\t"theme": "dark"\n}\n';
  home.write(".pi/agent/settings.json", settings);
  home.write(".config/opencode/opencode.jsonc", '// Mine\n{ "tools": { "todowrite": false } }');
  assert.equal((await cli(home, ["install", "--yes"])).status, 0);
  assert.deepEqual(JSON.parse(home.read(".pi/agent/settings.json")).packages, [
    "npm:other",
    "~/.local/share/shouldertap",
  ]);
  const loader = home.path(".config/opencode/plugins/shouldertap.js");
  assert.ok(!home.read(loader.slice(home.dir.length)).includes(home.dir));
  assert.match((await checkup(home, "opencode")).whyQuiet.join(), /Its task tool is off/);
  assert.equal((await cli(home, ["uninstall", "--yes"])).status, 0);
  assert.equal(home.read(".pi/agent/settings.json"), settings);
  assert.ok(!existsSync(loader));
});
