// The real pi, against a scripted model.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openPi } from "./drivers/pi-rpc.mjs";
import { pi } from "./drivers/pi.mjs";
import { addedAt, assertAppendOnly, assertHealthy, checkup } from "./support/checks.mjs";
import { COMPACTED, IDLE, testMoments, testStopGuard } from "./support/checks.mjs";
import { count, planning, playStory, startHost, TASKS } from "./support/story.mjs";

const idle = (length) => Array.from({ length }, (_, step) => ({ calls: [pi.idle(step)] }));
const call = (name, input = {}) => ({ calls: [{ name, input }] });

test("pi alone has no task tool, and a plan in a file is gone after a compaction", async (context) => {
  const { seen, requests } = await playStory(context, pi, { installed: false });
  assert.deepEqual(requests[0].tools, ["read", "bash", "edit", "write"]);
  assert.ok(seen.compactions > 0);
  assert.deepEqual(seen.remindedAt, []);
  assert.deepEqual([seen.listAfterCompaction, seen.remindedAfterResume], [false, false]);
});

test("pi is reminded, and keeps its list through a compaction and a resume", async (context) => {
  const story = await playStory(context, pi, { installed: true });
  const { home, seen, requests, compacted, resumed } = story;
  assert.deepEqual(seen.remindedAt, [8]);
  assert.deepEqual([seen.listAfterCompaction, seen.remindedAfterResume], [true, true]);
  assert.deepEqual(addedAt([...compacted, ...resumed], COMPACTED), [1]);
  assertAppendOnly(story.idle);
  assertAppendOnly([...compacted, ...resumed]);
  const summaries = requests.filter(({ kind }) => kind === "summary");
  assert.ok(summaries.length > 0 && summaries.every(({ text }) => !text.includes(IDLE)));
  const sessions = readdirSync(home.path(".pi/agent/sessions"), { recursive: true });
  const stored = home.read(`.pi/agent/sessions/${sessions.find((it) => it.endsWith(".jsonl"))}`);
  assert.ok(stored.includes(TASKS[2].subject) && !stored.includes("system-reminder"));
  await assertHealthy(home, "pi");
});

test("pi's list follows moves in the tree, also across a compaction", async (context) => {
  const { home, model, queue } = await startHost(context, pi, { installed: true });
  const rpc = openPi(context, home);
  const leaf = async () => (await rpc.call("get_entries")).leafId;
  const goTo = (id) => rpc.call("prompt", { message: `/goto ${id}` });
  const listed = async () => {
    queue.push(call("TaskList"));
    await rpc.say("What is left?");
    return model.requests.findLast(({ kind }) => kind === "main").messages.at(-1).content;
  };

  await rpc.say("Hello.");
  const beforePlan = await leaf();
  queue.push(planning(pi), ...idle(9));
  await rpc.say("Fix the shop.");
  const [planned, reminded] = [await leaf(), model.requests.at(-1)];
  queue.push(call("TaskCreate", { subject: "Ship it" }), ...idle(3));
  await rpc.say("Then ship it.");
  await rpc.call("compact");
  const compacted = await leaf();

  await goTo(beforePlan);
  assert.doesNotMatch(await listed(), /Convert prices/);
  await goTo(planned);
  const list = await listed();
  assert.ok(list.includes(TASKS[1].subject) && !list.includes("Ship it"));
  assert.equal(count(reminded.text, IDLE), 1);
  assertAppendOnly([reminded, model.requests.at(-1)]);
  await goTo(compacted);
  assert.match(await listed(), /Convert prices[^]*Ship it/);
  assert.equal(count(model.requests.at(-1).text, COMPACTED), 1);
  queue.push(call("TaskCreate", { subject: "Celebrate" }));
  await rpc.say("One more.");
  assert.match(model.requests.at(-1).messages.at(-1).content, /\b7\b/);
});

const SAID = [
  "Please open the PR as a draft.",
  "Don't ask for review yet, keep it a draft",
  "PRは下書きで作って",
];
const RULE = "Open pull requests as drafts.";
const HINT = ["HINT: Draft pull requests keep coming up; worth keeping?", `RULE: ${RULE}`]
  .concat(SAID.map((words) => `QUOTE: ${words}`))
  .join("\n");

/** Three conversations in which the person asks for the same thing. */
async function repeating(context, learnInBackground = true) {
  const aside = ({ kind }) => (kind === "aside" ? HINT : undefined);
  const host = await startHost(context, { ...pi, aside }, { installed: true });
  host.home.write(".config/shouldertap/settings.json", { learnInBackground });
  const rpc = openPi(context, host.home);
  for (const words of SAID) {
    await rpc.call("new_session");
    await rpc.say(words);
  }
  return { ...host, rpc, memory: host.home.path("project/AGENTS.md") };
}

test("a hint comes from pi's model, and waits in pi's dialog until it is saved", async (context) => {
  const { home, model, rpc, memory } = await repeating(context);
  const { title, options } = await rpc.shown("select", "Later");
  assert.deepEqual(options, ["Later", "Save", "Edit", "Never"]);
  assert.ok(title.includes(`AGENTS.md: ${RULE}`));
  await rpc.say("Thanks.");
  assert.ok(!existsSync(memory) && !model.requests.at(-1).text.includes("worth keeping"));
  rpc.command("/shouldertap");
  await rpc.shown("select", "Save");
  await rpc.shown("notify");
  assert.equal(home.read("project/AGENTS.md"), `- ${RULE}\n`);
  assert.equal(model.requests.filter(({ kind }) => kind === "aside").length, 1);
  assert.equal((await checkup(home, "pi")).lastError, null);
});

test("without consent pi's model gets no call of ours, and no words are kept", async (context) => {
  const { home, model, rpc } = await repeating(context, false);
  await rpc.say("Thanks.");
  await rpc.close();
  assert.deepEqual(
    model.requests.filter(({ kind }) => kind === "aside"),
    [],
  );
  assert.ok(!existsSync(home.path("project/.shouldertap")));
});

test("Edit saves the person's wording", async (context) => {
  const { home, rpc } = await repeating(context);
  await rpc.shown("select", "Edit");
  assert.equal((await rpc.shown("editor", "PRは下書きで作成する。")).prefill, RULE);
  assert.match((await rpc.shown("notify")).message, /^Saved to /);
  assert.equal(home.read("project/AGENTS.md"), "- PRは下書きで作成する。\n");
});

test("Never holds in the next pi", async (context) => {
  const { home, rpc, memory } = await repeating(context);
  await rpc.shown("select", "Never");
  await rpc.say("Thanks.");
  await rpc.close();
  const next = openPi(context, home);
  next.command("/shouldertap");
  assert.match((await next.shown("notify")).message, /^No hint waits/);
  assert.ok(!existsSync(memory));
});

test("pi install takes the packed file, and a second copy adds nothing", async (context) => {
  const { home, model, queue } = await startHost(context, pi, { installed: false });
  // Its dependencies are put there first, so that npm needs no registry.
  const modules = home.path(".pi/agent/npm/node_modules");
  cpSync(join(process.env.PACKED, "node_modules"), modules, {
    recursive: true,
    verbatimSymlinks: true,
  });
  for (const name of [".bin/shouldertap", "shouldertap", ".package-lock.json"]) {
    rmSync(join(modules, name), { recursive: true });
  }
  const tarball = readdirSync(process.env.PACKED).find((name) => name.endsWith(".tgz"));
  const source = `npm:shouldertap@file:${join(process.env.PACKED, tarball)}`;
  await home.run("pi", ["install", source]);
  const { hosts } = JSON.parse(await home.npx("doctor", "--json"));
  assert.ok(hosts.find(({ host }) => host === "pi").installed);

  // On Anthropic's protocol, where the reminder follows the results as user text.
  const flags = ["--provider", "scripted-claude", "--model", "claude-scripted"];
  queue.push(planning(pi), ...idle(8));
  await pi.say(home, "Fix the shop.", { flags });
  assert.deepEqual(addedAt(model.requests, IDLE), [10]);
  assert.ok(model.requests[9].messages.at(-1).content.at(-1).text.includes(IDLE));

  await home.npx("install", "pi", "--yes");
  await pi.say(home, "Go on.", { resume: true, flags });
  assert.deepEqual(model.requests.at(-1).tools, model.requests[0].tools);
  assert.deepEqual(addedAt(model.requests, IDLE), [10]);
});

test("pi runs as if alone with broken settings, and after uninstall", async (context) => {
  const { home, model } = await startHost(context, pi, { installed: false });
  const before = home.read(".pi/agent/settings.json");
  await home.npx("install", "pi", "--yes");
  home.write(".config/shouldertap/settings.json", "{ reminders");
  await pi.say(home, "Hello.", {});
  assert.match(JSON.stringify((await checkup(home, "pi")).lastError), /settings\.json/);
  await home.npx("uninstall", "pi", "--yes");
  assert.equal(home.read(".pi/agent/settings.json"), before);
  await pi.say(home, "Hello.", {});
  assert.deepEqual(model.requests[0].messages, model.requests[1].messages);
  assert.deepEqual(model.requests[0].tools, model.requests[1].tools);
});

testMoments(pi);
testStopGuard(pi);
