// The real opencode 2, against a scripted model.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { sessionsIn } from "../../pkg/js/agents/opencode/database.js";
import { readWords } from "../../pkg/js/history/words.js";
import { openProject } from "../../pkg/js/node/index.js";
import { openTranscript } from "../../pkg/js/node/transcripts.js";
import { SUMMARY } from "../js/memory/scripted.mjs";
import { opencode2, openScreen } from "./drivers/opencode-2.mjs";
import { addedAt, assertAppendOnly, assertHealthy, rulesAreKnown } from "./support/checks.mjs";
import { COMPACTED, IDLE, testMoments, testStopGuard } from "./support/checks.mjs";
import { RULE, SAID_AGAIN } from "./support/repeated-rule.mjs";
import { count, planning, playStory, startHost, TASKS } from "./support/story.mjs";

const idle = (length, part) =>
  Array.from({ length }, (_, step) => ({ part, calls: [opencode2.idle(step)] }));
const delegate = {
  name: "subagent",
  input: { description: "Look", prompt: "Look around.", agent: "general" },
};

test("opencode 2 alone never reminds, and drops the list at a compaction", async (context) => {
  const { seen } = await playStory(context, opencode2, { installed: false });
  assert.deepEqual(seen, {
    remindedAt: [],
    compactions: 1,
    listAfterCompaction: false,
    remindedAfterResume: false,
  });
});

test("opencode 2 is reminded, and keeps its list through a compaction and a resume", async (context) => {
  const story = await playStory(context, opencode2, { installed: true });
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
  const summariser = requests.find(({ kind }) => kind === "summary");
  assert.ok(summariser.text.includes("echo 8") && !summariser.text.includes(IDLE));
  await assertHealthy(home, "opencode");

  const [{ name, cwd }] = await sessionsIn(home.path(".local/share/opencode/opencode.db"));
  const words = await readWords(openTranscript(name));
  const exported = await home.run("opencode", [
    "session",
    "export",
    "--standalone",
    words.conversation,
  ]);
  assert.equal(cwd, home.project);
  assert.deepEqual(
    words.said.map(({ kind }) => kind),
    ["person", "summary", "person"],
  );
  assert.deepEqual(await readWords([Buffer.from(exported)]), words);
});

test("opencode 2 keeps its list through a second compaction, and in a fork", async (context) => {
  const { home, model, queue } = await startHost(context, opencode2, { installed: true });
  const full = () => ({ ...idle(1)[0], tokens: opencode2.fullTokens });
  queue.push(planning(opencode2), full(), ...idle(2), full());
  await opencode2.say(home, "Fix the shop.", {});
  assert.equal(model.requests.filter(({ kind }) => kind === "summary").length, 2);
  const before = model.requests.at(-1);
  await opencode2.say(home, "Go on.", { resume: true, flags: ["--fork"] });
  for (const { text } of [before, model.requests.findLast(({ kind }) => kind === "main")]) {
    assert.ok(count(text, COMPACTED) === 1 && text.includes(TASKS[2].subject));
  }
});

test("opencode 2's sub-agent is left alone, and Claude gets its reminder as user text", async (context) => {
  const { home, model, queue } = await startHost(context, opencode2, { installed: true });
  const config = JSON.parse(home.read(".config/opencode/opencode.json"));
  const agent = { general: { permission: { todowrite: "allow" } } };
  home.write(".config/opencode/opencode.json", { ...config, agent });
  queue.push(planning(opencode2), { part: "main", calls: [delegate] });
  queue.push(planning(opencode2), ...idle(9, "sub"), { text: "Looked." }, ...idle(8, "main"));
  await opencode2.say(home, "Fix the shop.", { flags: ["-m", "scripted-claude/claude-scripted"] });

  const [main, sub] = ["main", "sub"].map((it) => model.requests.filter(({ part }) => part === it));
  assert.ok(sub.length === 9 && sub[0].tools.includes("todowrite"));
  assert.ok(sub.every(({ text }) => !text.includes("Fix the shop.") && !text.includes(IDLE)));
  assert.deepEqual(addedAt(main, IDLE), [8]);
  const [result, reminder] = main[7].messages.slice(-2).flatMap(({ content }) => content);
  assert.ok(result.type === "tool_result" && reminder.text.includes(IDLE));
  assertAppendOnly(main);
});

test(
  "opencode 2 shows a hint as a toast, and is silent once our copy is gone",
  { timeout: 300_000 },
  async (context) => {
    const { home, model } = await startHost(context, opencode2, { installed: true });
    const project = openProject(home.project, { llm: () => `HINT: Keep it?\nRULE: ${RULE}` });
    await project.onSummaryRefreshed(SUMMARY);
    project.save();
    project.dispose();
    async function onScreen(watch) {
      const screen = openScreen(context, home, "Hello.");
      const see = async (text) => {
        while (!screen.hasShown(text)) await pause(200, undefined, { signal: context.signal });
      };
      try {
        await see("Done.");
        await watch?.(screen, see);
        assert.ok(!screen.hasShown("plugin failed") && !screen.hasShown("Plugin failed"));
      } finally {
        await screen.close();
      }
    }

    await onScreen(async (screen, see) => {
      await rulesAreKnown(home, context.signal);
      await screen.say(SAID_AGAIN);
      await see("said this again");
    });
    assert.ok(model.requests.every(({ text }) => !text.includes(RULE)));
    rmSync(home.path(".local/share/shouldertap"), { recursive: true });
    await onScreen();
  },
);

testStopGuard(opencode2);
testMoments(opencode2, delegate);
