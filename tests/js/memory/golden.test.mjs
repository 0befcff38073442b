// What format version 1 wrote. Later releases must pass with these files unchanged.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { openProject } from "shouldertap/node";
import { folderWith } from "./folders.mjs";
import { RULE } from "./scripted.mjs";

const GOLDEN = new URL("../../golden/v1/", import.meta.url);
const MEMORY = `# Shop\n\n* Use npm.\n* ${RULE}\n`;

async function assertGoesOn(open) {
  const prompts = [];
  const reasons = [];
  const tap = open({
    llm: ({ messages }) => (prompts.push(messages[1].content), "日付はUTCで保存すること"),
    onEvent: ({ reason }) => reasons.push(reason),
  });
  assert.deepEqual(
    tap.decisions().map(({ id, status, rule, evidence }) => [id, status, rule, evidence]),
    [
      ["h1-d255b632", "accepted", RULE, "must be integer cents"],
      ["h2-aa1502e7", "dismissed", "日付はUTCで保存する。", "日付はUTCで保存する"],
    ],
  );
  const [pending] = tap.pendingHints();
  assert.deepEqual(pending.conflict, { layer: "memory", line: "Use npm." });
  assert.deepEqual([tap.usage().hint.calls, tap.usage().total.inputTokens], [3, 500]);

  await tap.onSummaryRefreshed(tap.summary().text);
  await tap.onSummaryRefreshed(`${tap.summary().text}\nMore.`);
  await tap.refreshHint();
  assert.deepEqual(reasons, ["unchanged", "cooldown", "dismissed"]);
  assert.match(prompts[0], /# Foundation\nBe candid[^]*integer cents\. \(summaries: 2/);

  const proposal = await tap.previewAccept("h5-c7a238e4");
  assert.equal(proposal.memory, MEMORY.replace("npm", "pnpm"));
  assert.equal(await tap.accept(pending.id), `${MEMORY}* Use pnpm, not npm.\n`);
}

test("a version 1 snapshot keeps its hints and decisions", async () => {
  const snapshot = JSON.parse(readFileSync(new URL("memory-snapshot.json", GOLDEN), "utf8"));
  const layers = { foundation: "Be candid.", memory: MEMORY };
  await assertGoesOn((options) => createTap({ ...options, ...layers, snapshot }));
});

test("a version 1 project folder keeps its hints and decisions", async (context) => {
  const { root } = folderWith(context);
  cpSync(new URL("project", GOLDEN), root, { recursive: true });
  await assertGoesOn((options) => openProject(root, options));
});
