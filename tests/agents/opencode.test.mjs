// The real opencode, against a scripted model.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { openProject } from "../../pkg/js/node/index.js";
import { SUMMARY } from "../js/memory/scripted.mjs";
import { serveOpencode } from "./drivers/opencode-server.mjs";
import { opencode } from "./drivers/opencode.mjs";
import { addedAt, assertAppendOnly, assertHealthy, rulesAreKnown } from "./support/checks.mjs";
import { COMPACTED, IDLE, STOPPED, testMoments } from "./support/checks.mjs";
import { RULE, SAID_AGAIN } from "./support/repeated-rule.mjs";
import { count, planning, playStory, startHost, TASKS } from "./support/story.mjs";

const idle = (length, part) =>
  Array.from({ length }, (_, step) => ({ part, calls: [opencode.idle(step)] }));
const ofKind = (requests, wanted) => requests.filter(({ kind }) => kind === wanted);

test("opencode alone never reminds, and drops the list at a compaction", async (context) => {
  const { seen } = await playStory(context, opencode, { installed: false });
  assert.deepEqual(seen, {
    remindedAt: [],
    compactions: 1,
    listAfterCompaction: false,
    remindedAfterResume: false,
  });
});

test("opencode is reminded, and keeps its list through a compaction and a resume", async (context) => {
  const story = await playStory(context, opencode, { installed: true });
  const { home, seen, requests, compacted, resumed } = story;
  assert.deepEqual(seen, {
    remindedAt: [8],
    compactions: 1,
    listAfterCompaction: true,
    remindedAfterResume: true,
  });
  assert.deepEqual(addedAt([...compacted, ...resumed], COMPACTED), [1]);
  assertAppendOnly(story.idle);
  assertAppendOnly([...compacted, ...resumed]);
  const [summariser] = ofKind(requests, "summary");
  assert.ok(summariser.text.includes("echo 8") && !summariser.text.includes(IDLE));
  await assertHealthy(home, "opencode");
});

test("a sub-agent is left alone, and Claude gets its reminder as user text", async (context) => {
  const { home, model, queue } = await startHost(context, opencode, { installed: true });
  // A sub-agent has no task tool unless it is given one.
  const config = JSON.parse(home.read(".config/opencode/opencode.json"));
  const agent = { general: { permission: { todowrite: "allow" } } };
  home.write(".config/opencode/opencode.json", { ...config, agent });
  const input = { description: "Look", prompt: "Look around.", subagent_type: "general" };
  queue.push(planning(opencode), { part: "main", calls: [{ name: "task", input }] });
  queue.push(planning(opencode), ...idle(9, "sub"), { text: "Looked." }, ...idle(8, "main"));
  await opencode.say(home, "Fix the shop.", { flags: ["-m", "scripted-claude/claude-scripted"] });

  const [main, sub] = ["main", "sub"].map((it) => model.requests.filter(({ part }) => part === it));
  assert.ok(sub.length === 9 && sub[0].tools.includes("todowrite"));
  assert.ok(sub.every(({ text }) => !text.includes("Fix the shop.") && !text.includes(IDLE)));
  assert.deepEqual(addedAt(main, IDLE), [8]);
  const [result, reminder] = main[7].messages.at(-1).content;
  assert.ok(result.type === "tool_result" && reminder.text.includes(IDLE));
  assertAppendOnly(main);
});

test("the list comes back after /compact, also when the next prompt is undone", async (context) => {
  const { home, model, queue } = await startHost(context, opencode, { installed: true });
  const server = await serveOpencode(context, home);
  queue.push(planning(opencode), ...idle(4));
  await server.say("Fix the shop.");
  await server.session("summarize", { providerID: "scripted", modelID: "scripted" });
  const { info } = await server.say("Go on.");
  assert.equal(count(model.requests.at(-1).text, COMPACTED), 1);
  await server.session("revert", { messageID: info.parentID });
  await server.say("Carry on instead.");
  const { text } = model.requests.at(-1);
  assert.ok(!text.includes("Go on.") && text.includes(TASKS[2].subject));
  assert.equal(count(text, COMPACTED), 1);
  assert.deepEqual(addedAt(model.requests, STOPPED), []);
});

test(
  "the stop guard sends opencode on once, and a hint follows as a toast",
  { timeout: 300_000 },
  async (context) => {
    const settings = { stopGuard: true };
    const { home, model, queue } = await startHost(context, opencode, {
      installed: true,
      settings,
    });
    const project = openProject(home.project, { llm: () => `HINT: Keep it?\nRULE: ${RULE}` });
    await project.onSummaryRefreshed(SUMMARY);
    project.save();
    project.dispose();

    const server = await serveOpencode(context, home);
    queue.push(planning(opencode));
    await server.say("Fix the shop.");
    await server.next("session.idle");
    await server.next("session.idle");
    await rulesAreKnown(home, context.signal);
    assert.deepEqual(addedAt(ofKind(model.requests, "main"), STOPPED), [3]);
    assert.equal(ofKind(model.requests, "main").length, 3);

    await server.say(SAID_AGAIN);
    assert.ok((await server.next("tui.toast.show")).message.includes(RULE));
    assert.ok(model.requests.every(({ text }) => !text.includes(RULE)));
    assert.ok(!existsSync(home.path("project/AGENTS.md")));
  },
);

testMoments(opencode, {
  name: "task",
  input: { description: "Review", prompt: "Review the code.", subagent_type: "general" },
});
