// `shouldertap audit` with checks written by hand, over made-up transcripts. Models are scripted.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { project } from "../learn/project.mjs";

const [DRAFTS, LINT] = ["Open pull requests as drafts.", "コミットの前に lint を実行する。"];
const MEMORY = `# Rules\n\n- ${DRAFTS}\n- ${LINT}\n`;
const FILE = "app/.shouldertap/checks.toml";
const CHECKS = `# Ours.
[[check]]
rule = "${DRAFTS}"
when = { run = "gh pr create" }
unless = { run = "gh pr create --draft" }

[[check]]
rule = "${LINT}"
when = { run = "git commit" }
after = { edit = "src/**" }
needs = [{ run = "npm run lint" }]
`;
const ban = (rule, run) => `\n[[check]]\nrule = "${rule}"\nwhen = { run = "${run}" }\n`;
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** Memory was committed on 1 March. A step is a command, `{ edit }` or `{ say }`. */
function audited(t, files = { [FILE]: CHECKS }) {
  const it = project(t, { "app/CLAUDE.md": MEMORY, ...files });
  it.git("app", "init --quiet");
  it.git("app", "add CLAUDE.md");
  it.git("app", "commit -m rules", { GIT_AUTHOR_DATE: "2026-03-01T00:00:00Z" });
  function chat(name, day, steps, { cwd = it.path("app"), file } = {}) {
    const records = ["Go on.", ...steps].flatMap((step, at) => {
      const [id, timestamp] = [`${name}-call-${at}`, `2026-${day}T12:${10 + at}:00.000Z`];
      const said = at === 0 ? step : step.say;
      if (said) return { cwd, timestamp, message: { role: "user", content: said } };
      const call = step.edit
        ? { name: "Write", input: { file_path: `${cwd}/${step.edit}`, content: "x" } }
        : { name: "Bash", input: { command: step } };
      const reply = { id, role: "assistant", content: [{ type: "tool_use", id, ...call }] };
      const result = {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: id, content: "" }],
      };
      return [
        { cwd, timestamp, type: "assistant", message: reply },
        { cwd, timestamp, message: result },
      ];
    });
    it.conversation(name, records, file);
  }
  const edit = { edit: "src/a.ts" };
  chat("old", "02-20", [edit, "git commit -m old", "gh pr create"]);
  chat("new", "03-04", [edit, "git commit -m one", edit, "npm run lint && git commit -m two"]);
  chat("far", "03-11", [edit, `git commit -m "\x1b[2J ${TOKEN}"`, "gh pr create --draft"], {
    cwd: "/elsewhere/app",
  });
  async function run(args, answers = []) {
    const input = answers.map((answer) => `${answer}\n`).join("");
    const { status, stdout, stderr } = await it.run(args, { input });
    assert.equal(status, 0, stderr);
    return stdout;
  }
  const talk = (answers, args = []) => run(["audit", "../chats", "--offline", ...args], answers);
  const json = async (...args) => JSON.parse(await run(["audit", "../chats", "--json", ...args]));
  const on = async () => (await json()).checks.filter((it) => it.on).map((it) => it.rule);
  return { ...it, chat, talk, json, on, output: run };
}

test("--json counts from when a rule entered memory, and a fork once", async (t) => {
  const { json, write, read, path } = audited(t);
  write("chats/the-fork.jsonl", read("chats/new.jsonl"));
  const { conversations, checks } = await json();
  const { examples, ...lint } = checks[0];
  assert.equal(conversations, 4);
  const [since, before] = ["2026-03-01T00:00:00.000Z", { occasions: 1, breaks: 1 }];
  assert.deepEqual(lint, { rule: LINT, on: false, since, occasions: 3, breaks: 2, before });
  const time = "2026-03-04T12:12:00.000Z";
  assert.deepEqual(examples[0], {
    file: path("chats/new.jsonl"),
    time,
    action: "git commit -m one",
  });
  assert.match(examples[1].action, /\[secret\]/);
  assert.equal(existsSync(path("home/.local/state/shouldertap/checks-on")), false);

  write("other.toml", `\ufeff${ban("Open none.", "gh pr create").replaceAll("\n", "\r\n")}`);
  const [other, more] = (await json("--checks", "../other.toml", "--since", "2026-03-05")).checks;
  assert.deepEqual(
    [other.since, other.breaks, other.before.breaks, more],
    ["2026-03-05T00:00:00.000Z", 1, 1, undefined],
  );
});

test("the screen has the worst first, and one line for the kept and the untested", async (t) => {
  const { talk, on } = audited(t, {
    "app/CLAUDE.md": `${MEMORY}- Never use yarn.\n`,
    [FILE]: CHECKS + ban("Never use yarn.", "yarn"),
  });
  const shown = await talk([]);
  assert.match(shown, /lint を実行する。\n {2}CLAUDE\.md, since 2026-03-01\n/);
  assert.match(shown, /Broken 2 of 3 times \(before: 1 of 1 time\) +█·▅█ by week from 2026-02-16/);
  assert.match(shown, /2026-03-04 {2}git commit -m one +missing: `npm run lint`/);
  assert.match(
    shown,
    /\nKept \(1\): “Open pull.*\nUntested.*“Never use yarn\.”\n[^]*Most rules cannot/,
  );
  assert.ok(!shown.includes("\x1b") && !shown.includes(TOKEN));
  assert.deepEqual(await on(), []);
});

test("yes turns one check on, and an edit is tried before it is written", async (t) => {
  const { talk, on, read } = audited(t);
  const [bad, wider] = ["[{ run = ", '[{ run = ["npm run lint", "npm test"] }]'];
  const shown = await talk(["e", "", "", "", bad, "", "", "-", wider, "y"]);
  assert.match(shown, /the check:\d[^]*Broken 2 of 3[^]*It is on/);
  assert.match(read(FILE), /^# Ours\.\n[^]*--draft[^]*npm test/);
  assert.doesNotMatch(read(FILE), /after/);
  assert.deepEqual(await on(), [LINT]);
});

test("never leaves a teammate's check in the file, and is not asked again", async (t) => {
  const { talk, read } = audited(t);
  assert.match(await talk(["n"]), /Remind the agent/);
  assert.doesNotMatch(await talk([]), /Remind the agent/);
  assert.equal(read(FILE), CHECKS);
});

test("--allow leaves a declined check off, and --allow-declined takes the never back", async (t) => {
  const { talk, output, on } = audited(t);
  await talk(["n"]);
  assert.match(await output(["audit", "--allow"]), /1 check is on\.\nLeft off.*“コミット/);
  assert.deepEqual(await on(), [DRAFTS]);
  assert.match(await output(["doctor"]), /1 on, 1 off\n {2}Off, as you answered “never”/);
  assert.match(await output(["audit", "--allow-declined"]), /2 checks are on\.\n$/);
  assert.deepEqual(await on(), [LINT, DRAFTS]);
});

test("a declined personal check is not turned on from another project", async (t) => {
  const rule = "Never commit by yourself.";
  const { talk, output, on } = audited(t, {
    "home/.claude/CLAUDE.md": `- ${rule}\n`,
    "home/.config/shouldertap/checks.toml": ban(rule, "git commit"),
    "other/AGENTS.md": "",
  });
  await talk(["n"]);
  assert.match(await output(["audit", "--allow", "--project", "../other"]), /Left off/);
  assert.deepEqual(await on(), []);
});

test("the check for a personal rule goes to the personal file", async (t) => {
  const rule = "Never commit by yourself.";
  const { talk, path, on } = audited(t, {
    "home/.claude/CLAUDE.md": `- ${rule}\n`,
    "mine.toml": ban(rule, "git commit"),
  });
  assert.match(
    await talk(["y"], ["--checks", "../mine.toml"]),
    /when = .*\n.*kept in ~\/.*checks\.toml/,
  );
  assert.equal(existsSync(path(FILE)), false);
  assert.deepEqual(await on(), [rule]);
});

test("--allow turns all on, and doctor names what is off, left over or mistaken", async (t) => {
  const { output, talk, write, read, run } = audited(t);
  assert.match(await output(["audit", "--allow"]), /--draft[^]*2 checks are on/);
  write(FILE, CHECKS.replace("npm run lint", "npm run check"));
  write("app/CLAUDE.md", `- ${LINT}\n`);
  assert.match(
    await output(["doctor"]),
    /Checks: 1 on, 1 off.*\n {2}Off: “コミット.*:7\)\n {2}Left over.*“Open pull/,
  );
  assert.match(await output(["rules"]), /Checked\n +Open pull.*\n +Its check is on.*\n +Left over/);
  assert.match(await talk(["l", "r"], ["--since", "2026-03-01"]), /Left over[^]*Removed from/);
  assert.doesNotMatch(read(FILE), /draft/);

  write(FILE, `${CHECKS}wen = 1\n`);
  assert.match(await output(["doctor"]), /Checks could not be read: .*checks\.toml:\d+/);
  const { status, stderr } = await run(["audit", "../chats"]);
  assert.deepEqual([status, /checks\.toml:\d+/.test(stderr)], [1, true]);
});

test("learn points to audit, which says where a check would have come first", async (t) => {
  const { chat, model, output, talk } = audited(t);
  chat("late", "03-12", ["gh pr create", { say: "Always make that PR a draft, please." }]);
  chat("early", "03-13", [{ say: "Remember that a PR must be a draft here." }, "gh pr create"]);
  const learn = ["learn", "../chats", "--yes", ...model({ rules: { [DRAFTS]: "draft" } })];
  assert.match(await output(learn), /which rules your agent breaks.* audit\b/);
  assert.match(
    await talk([]),
    /say it again in 2 conversations; a reminder would have come first in 1\n/,
  );
});

test("a model's check is saved on a yes, and offered for removal once mostly overridden", async (t) => {
  const rule = "Never commit by yourself.";
  const { output, talk, read, write, path } = audited(t, {
    "app/CLAUDE.md": `- ${rule}\n- Keep it simple.\n`,
  });
  const reply = `echo '{"rule": 1, "when": {"run": "git commit"}}'; echo '{"judgement": [2]}'`;
  const shown = await output(["audit", "../chats", "--yes", "--llm-command", reply], ["y"]);
  assert.match(shown, /Broken 3 times \(before: 1 time\)[^]*Need judgement \(1\): “Keep it simple/);
  assert.equal(read(FILE), ban(rule, "git commit").trimStart());

  const projects = "home/.local/state/shouldertap/projects";
  const outcomes = [[rule], [rule], []].map((wentAhead) =>
    JSON.stringify({ spoke: [rule], wentAhead }),
  );
  write(`${projects}/${readdirSync(path(projects))[0]}/check-outcomes.jsonl`, outcomes.join("\n"));
  assert.match(
    await talk(["r"]),
    /spoke 3 times: the agent went ahead after 2 .*\n.*mostly overridden/,
  );
  assert.equal(read(FILE).trim(), "");
});

test("wrong usage is named", async (t) => {
  const { run } = project(t);
  const cases = [
    [["--since", "2026-02-30"], 2, /--since takes a date/],
    [["--allow", "--json"], 2, /--allow goes only/],
    [["--checks", "none.toml"], 1, /none\.toml: no such file/],
  ];
  for (const [args, code, message] of cases) {
    const { status, stderr } = await run(["audit", ...args]);
    assert.equal(status, code);
    assert.match(stderr, message);
  }
});
