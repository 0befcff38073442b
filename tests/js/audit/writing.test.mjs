// The talk with the model that writes checks. Every model here is scripted.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Audit } from "../../../pkg/js/checks/core.js";
import {
  declineCheck,
  mendCheck,
  rulesIn,
  writeChecks,
} from "../../../pkg/js/cli/audit/writing.js";

const PASSWORD = "hunter2-Xq81zzTop";
const MEMORY = `# Shop\n\nThe shop sells tea.\n\n## Packages\n\n- Never use pip.\n- 変数名は分かりやすくする。\n- Never run twine.\n\n\`\`\`sh\nexport DB_PASSWORD=${PASSWORD}\n\`\`\`\n`;
const [FACT, PIP, NAMES, TWINE] = rulesIn([MEMORY]);
const FIRST = `{"rule": 2, "when": {"run": "pip"}}\n{"rule": 4, "when": {"run": "twine"}}\n{"judgement": [3]}`;
const KEEP = `{"rule": 1, "verdict": "keep"}`;
const CHECKS = [
  { rule: PIP, when: { run: "pip" } },
  { rule: TWINE, when: { run: "twine" } },
];
const EVENTS = ["pip list", `pip install tea --password ${PASSWORD}`].flatMap((command, id) => {
  const call = { id: `c${id}`, name: "Bash", input: { command }, time: "2026-01-01T00:00:00Z" };
  return [
    { type: "call", ...call },
    { type: "result", ...call, output: "TOOL OUTPUT" },
  ];
});

function audited(checks) {
  const audit = new Audit(checks);
  audit.add("one.jsonl", ["/shop"], EVENTS);
  return audit;
}

function project(t) {
  const folder = mkdtempSync(join(tmpdir(), "shouldertap-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const repository = { workTree: folder, main: folder };
  async function run(replies, { flags, work = writeChecks, ...more } = {}) {
    const [prompts, told] = [[], []];
    const model = async (prompt) => replies[prompts.push(prompt) - 1];
    const result = await work({
      repository,
      rules: [FACT, PIP, NAMES, TWINE],
      memory: [MEMORY],
      usual: audited([]).usual(),
      tryOut: async (checks) => audited(checks).report(checks.map(() => null)),
      model: { named: { title: "a scripted model", model }, yes: true, json: true, ...flags },
      sources: [],
      terminal: {
        signal: new AbortController().signal,
        tell: (line) => told.push(line),
        progress() {},
        rest() {},
      },
      ...more,
    });
    assert.equal(prompts.length, replies.length, told.join("\n"));
    return { ...result, prompts, told: told.join("\n") };
  }
  return { run, repository, file: join(folder, ".shouldertap", "written-checks.json") };
}

test("a file with a BOM and CRLF has the same rules", () => {
  assert.deepEqual([PIP, NAMES], ["Never use pip.", "変数名は分かりやすくする。"]);
  assert.deepEqual(rulesIn([`\ufeff${MEMORY.replaceAll("\n", "\r\n")}`]), rulesIn([MEMORY]));
});

test("an item under a forbidding title keeps its meaning", () => {
  assert.deepEqual(rulesIn(["**Don't:**\n- Use pip. Use uv instead.\n\n## 禁止\n- pipを使う\n"]), [
    "Don't: Use pip.",
    "Use uv instead.",
    "禁止: pipを使う",
  ]);
});

test("the model writes checks, and mends one after seeing its masked alarms", async (t) => {
  const mended = `Here it is:\n\`\`\`json\n[{"rule": 1,\n "when": {"run": "pip install"}}]\n\`\`\``;
  const { checks, needJudgement, prompts, told } = await project(t).run([FIRST, mended]);
  assert.deepEqual(checks, [{ rule: PIP, when: { run: "pip install" } }, CHECKS[1]]);
  assert.deepEqual(needJudgement, [NAMES]);
  assert.match(prompts[0], /## Packages\n\[2\] Never use pip\.\n[^]*pip list \(1\)/);
  assert.match(prompts[1], /Alarms: 2\.\n- pip list\n- pip install tea --password \[secret\]/);
  assert.doesNotMatch(prompts.join(), /hunter2|TOOL OUTPUT|one\.jsonl/);
  assert.match(told, /4 sentences[^]*usual commands[^]*a few breaks[^]*To: +a scripted model/);
});

test("without consent nothing is sent or stored", async (t) => {
  const { run, file } = project(t);
  assert.equal((await run([], { flags: { yes: false } })).outcome, "declined");
  assert.equal((await run([], { flags: { offline: true } })).outcome, "no-model");
  assert.equal(existsSync(file), false);
});

test("answers are kept privately, and only new rules are paid for", async (t) => {
  const { run, file, repository } = project(t);
  await run([FIRST, KEEP]);
  assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.match(readFileSync(join(file, "../.gitignore"), "utf8"), /^\*$/m);
  assert.deepEqual((await run([])).checks, CHECKS);

  const rules = [PIP, TWINE, "Be brief."];
  assert.deepEqual((await run([], { rules, flags: { offline: true } })).checks, CHECKS);
  const { prompts, needJudgement } = await run(["NONE"], { rules });
  assert.deepEqual(prompts[0].match(/^\[\d+\].*/gm), ["[1] Be brief."]);
  assert.deepEqual(needJudgement, ["Be brief."]);

  declineCheck(repository, PIP);
  assert.deepEqual((await run([])).checks, [CHECKS[1]]);
});

test("an unreadable answer is asked for once more, and the next run goes on from there", async (t) => {
  const { run } = project(t);
  const failed = await run(["", FIRST, "Looks good!", `{"rule": 9, "verdict": "keep"}`]);
  assert.equal(failed.outcome, "failed");
  assert.deepEqual(failed.checks, [CHECKS[1]], "a check with unreviewed alarms is not offered");
  const { checks, needJudgement } = await run([`{"rule": 1, "verdict": "drop"}`]);
  assert.deepEqual([checks, needJudgement], [[CHECKS[1]], [PIP, NAMES]]);
});

test("an invalid check goes back to the model, and is reported if it stays so", async (t) => {
  const { checks, prompts, told } = await project(t).run([
    `{"rule": 2, "when": {"run": "pip", "text": "\\s"}}\n{"rule": 4, "when": {"run": "twine", "text": "("}}`,
    `{"rule": 1, "when": {"run": "pip"}}\n{"rule": 2, "verdict": "keep"}`,
  ]);
  assert.match(prompts[1], /Invalid: it is not JSON[^]*Invalid: when\.text/);
  assert.deepEqual(checks, [CHECKS[0]]);
  assert.match(told, /check for "Never run twine\." cannot be used: when\.text/);
});

test("an overridden check is mended in the light of its counts", async (t) => {
  const { check, prompts } = await project(t).run([`{"rule": 1, "when": {"run": "pip install"}}`], {
    work: mendCheck,
    check: CHECKS[0],
    spoke: 7,
    wentAhead: 6,
  });
  assert.deepEqual(check, { rule: PIP, when: { run: "pip install" } });
  assert.match(prompts[0], /spoke 7 times, and the agent went ahead in 6/);
});
