// Checks in each agent that has command hooks: one conversation with a scripted model.
import assert from "node:assert/strict";
import { existsSync, renameSync } from "node:fs";
import { test } from "node:test";
import { claudeCode } from "./drivers/claude-code.mjs";
import { codex } from "./drivers/codex.mjs";
import { gemini } from "./drivers/gemini.mjs";
import { qwen } from "./drivers/qwen.mjs";
import { count, startHost } from "./support/story.mjs";

const TAG = "[shouldertap check]";
const RULES = {
  command: "Make folders only with mode 700",
  edit: "TODO を残さないこと",
  stop: "Say checked before you finish",
};
const CHECKS = `
[[check]]
rule = "${RULES.command}"
when = { run = "mkdir" }
unless = { run = "mkdir -m" }

[[check]]
rule = "${RULES.edit}"
when = { edit = "src/*.txt", text = "TODO" }

[[check]]
rule = "${RULES.stop}"
when = { stop = true }
after = { edit = "src/**" }
needs = [{ run = "echo checked" }]
`;

const PROMPT = "Fix the shop.";

/** Without what differs between any two steps: ids, times and signatures. */
const plain = (messages) =>
  JSON.stringify(messages, (key, value) =>
    /^(id|signature|cache_control)$/.test(key) ? undefined : value,
  ).replace(/Chunk ID: \w+|\d[\d.]*/g, "0");

const writeFile = (name) => (file_path, content) => ({ name, input: { file_path, content } });
const runShell = (name) => (command) => ({ name, input: { command } });
const ORDERS = { description: "Make a folder", prompt: "Make a folder." };
const GENERAL = { ...ORDERS, subagent_type: "general-purpose", run_in_background: false };

const AGENTS = [
  {
    driver: claudeCode,
    flags: ["--allowedTools", "Bash,Write,Agent"],
    shell: runShell("Bash"),
    write: writeFile("Write"),
    delegate: { name: "Agent", input: GENERAL },
  },
  {
    driver: codex,
    flags: ["--sandbox", "workspace-write"],
    shell: (cmd) => ({ name: "exec_command", input: { cmd, login: false } }),
    write(path, text) {
      const patch = `*** Begin Patch\n*** Add File: ${path}\n+${text}\n*** End Patch`;
      return this.shell(`apply_patch <<'EOF'\n${patch}\nEOF`);
    },
    delegate: {
      namespace: "multi_agent_v1",
      name: "spawn_agent",
      input: { message: ORDERS.prompt },
    },
    wait({ messages }) {
      const targets = [JSON.parse(messages.findLast((it) => it.output).output).agent_id];
      return {
        namespace: "multi_agent_v1",
        name: "wait_agent",
        input: { targets, timeout_ms: 120_000 },
      };
    },
  },
  {
    driver: gemini,
    shell: runShell("run_shell_command"),
    write: writeFile("write_file"),
    delegate: { name: "invoke_agent", input: { agent_name: "generalist", prompt: ORDERS.prompt } },
    handBack: { calls: [{ name: "complete_task", input: { result: { response: "Made." } } }] },
  },
  {
    driver: qwen,
    shell: runShell("run_shell_command"),
    write: writeFile("write_file"),
    delegate: { name: "agent", input: GENERAL },
  },
];

for (const agent of AGENTS) {
  const { driver, flags, shell, delegate, handBack = { text: "Made." } } = agent;
  test(`${driver.title} is paused, told and sent on by checks`, async (context) => {
    const settings = { hints: false, reminders: false };
    const { home, queue } = await startHost(context, driver, { installed: true, settings });
    home.write("project/.shouldertap/checks.toml", CHECKS);
    home.write("project/src/keep", "");
    await home.run("sh", [
      home.path(".local/share/shouldertap/launcher/run.sh"),
      "audit",
      "--allow",
    ]);

    /** For each name: the request that followed, and the folders that had been made by then. */
    const after = {};
    const folders = ["kept", "loose", "sibling", "delegated"];
    const then = (name, reply) => (request) => {
      const made = folders.filter((folder) => existsSync(home.path(`project/${folder}`)));
      after[name] = { made, messages: request.messages, text: JSON.stringify(request.messages) };
      return typeof reply === "function" ? reply(request) : reply;
    };
    const calls = (...all) => ({ calls: all });
    const write = (name, text) => agent.write(home.path(`project/src/${name}`), text);
    const [loose, delegated] = [shell("mkdir loose"), shell("mkdir delegated")];

    // The same calls are made twice: while no hook for checks runs, and then with checks on.
    const [on, aside] = [home.path(".local/state/shouldertap/checks-on"), home.path("aside")];
    const keep = (n) => calls(shell("mkdir -m 700 -p kept"), write(`clean${n}.txt`, "Fine"));
    const main = [
      then("start", () => (renameSync(on, aside), keep(1))),
      then("alone", () => (renameSync(aside, on), keep(2))),
      then("kept", calls(loose, shell("mkdir -m 700 sibling"), loose)),
      then("twins", calls(loose)),
      then("retry", calls(write("draft.txt", "TODO"))),
      then("edit", calls(delegate)),
      ...(agent.wait ? [(request) => calls(agent.wait(request))] : []),
      () => ({ text: "Done." }),
      then("stop", { text: "Done all the same." }),
      then("secondStop", { text: "Done." }),
    ];
    const subAgent = [
      () => calls(delegated, delegated),
      then("subAgentTwins", calls(delegated)),
      then("subAgentRetry", handBack),
    ];
    queue.push(function next(request) {
      const replies = request.text.includes(PROMPT) ? main : subAgent;
      return [replies.shift()?.(request) ?? { text: "Done." }, next];
    });
    await driver.say(home, PROMPT, { flags });

    const added = (from, to) => plain(after[to].messages.slice(after[from].messages.length));
    assert.deepEqual(after.kept.made, ["kept"]);
    assert.match(added("alone", "kept"), /clean/);
    assert.equal(added("alone", "kept"), added("start", "alone"), "a kept rule adds nothing");

    assert.deepEqual(after.twins.made, ["kept", "sibling"], "neither twin ran");
    assert.equal(count(after.twins.text, TAG), 2);
    assert.equal(count(after.twins.text, RULES.command), 2);

    assert.deepEqual(after.retry.made, ["kept", "loose", "sibling"], "the retry ran");
    assert.equal(count(after.retry.text, TAG), 2);

    assert.match(home.read("project/src/draft.txt"), /^TODO/);
    assert.equal(count(after.edit.text, RULES.edit), 1);

    assert.ok(!after.subAgentTwins.made.includes("delegated"));
    assert.ok(after.subAgentTwins.text.includes(RULES.command));
    assert.ok(after.subAgentRetry.made.includes("delegated"));

    assert.ok(after.stop?.text.includes(RULES.stop), "the stop was sent on");
    assert.equal(after.secondStop, undefined, "and only once");
  });
}
