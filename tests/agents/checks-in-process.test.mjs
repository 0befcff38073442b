// Checks in the real pi and both opencodes, against a scripted model: one conversation in each.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { opencode2, openScreen } from "./drivers/opencode-2.mjs";
import { serveOpencode } from "./drivers/opencode-server.mjs";
import { opencode } from "./drivers/opencode.mjs";
import { openPi } from "./drivers/pi-rpc.mjs";
import { pi } from "./drivers/pi.mjs";
import { assertAppendOnly } from "./support/checks.mjs";
import { count, startHost } from "./support/story.mjs";

const TAG = "[shouldertap check]";
const RULES = {
  run: "Deploy only as a dry run.",
  edit: "Leave no FIXME in the code.",
  stop: "Verify before you finish.",
};
const FILE = "project/.shouldertap/checks.toml";
const CHECKS = `
[[check]]
rule = "${RULES.run}"
when = { run = "deploy" }
unless = { run = "deploy --dry-run" }

[[check]]
rule = "${RULES.edit}"
when = { edit = "src/*.txt", text = "FIXME" }

[[check]]
rule = "${RULES.stop}"
when = { stop = true }
after = { edit = "src/**" }
needs = [{ run = "verify" }]
`;
const PULLED = `\n[[check]]\nrule = "Never verify."\nwhen = { run = "verify" }\n`;
const NOTICE = "audit";

const packed = (path) => join(process.env.PACKED, "node_modules/shouldertap/pkg/js", path);
const TURN_ON = `
import { checksOf, turnOn } from "${import.meta.resolve("../../pkg/js/node/checks.js")}";
import { repositoryOf } from "${import.meta.resolve("../../pkg/js/node/repository.js")}";
const repository = repositoryOf(process.cwd());
turnOn(repository, checksOf(repository).map(({ check }) => check));`;
const task = { description: "Deploy", prompt: "Deploy it." };

/** `open` starts one process for the whole conversation. */
const HOSTS = [
  {
    driver: pi,
    shell: "bash",
    path: "path",
    open(context, home) {
      // A second copy, as `pi install` leaves, must not say everything twice.
      const rpc = openPi(context, home, ["-e", packed("agents/pi/extension/shouldertap.js")]);
      return {
        say: rpc.say,
        noticed: async () => assert.ok((await rpc.shown("notify")).message.includes(NOTICE)),
        close: rpc.close,
      };
    },
  },
  {
    driver: opencode,
    shell: "bash",
    path: "filePath",
    delegate: { name: "task", input: { ...task, subagent_type: "general" } },
    async open(context, home) {
      const server = await serveOpencode(context, home);
      return {
        say: server.say,
        noticed: async () =>
          assert.ok((await server.next("tui.toast.show")).message.includes(NOTICE)),
      };
    },
  },
  {
    driver: opencode2,
    shell: "shell",
    path: "path",
    delegate: { name: "subagent", input: { ...task, agent: "general" } },
    open(context, home) {
      let screen;
      return {
        say: (text) => (screen ? screen.say(text) : (screen = openScreen(context, home, text))),
        noticed: () => until(context, () => screen.hasShown(NOTICE)),
        close: () => screen.close(),
      };
    },
  },
];

async function until({ signal }, isTrue) {
  while (!isTrue()) await pause(100, undefined, { signal });
}

async function converse(context, { driver, shell, path, delegate, open }) {
  const settings = { reminders: false, hints: false };
  const { home, model, queue } = await startHost(context, driver, { installed: true, settings });
  home.write("bin/deploy", '#!/bin/sh\necho "$*" >> "$HOME/deployed"\necho Deployed.\n');
  chmodSync(home.path("bin/deploy"), 0o755);
  home.link("verify", "/bin/true");
  home.write(FILE, CHECKS);
  const run = (command, more) => ({ name: shell, input: { command, description: "Do", ...more } });
  const write = (content) => ({ name: "write", input: { [path]: "src/a.txt", content } });
  const keeping = (part) => [
    { part, calls: [write("Fine.\n")] },
    { part, calls: [run("verify; deploy --dry-run")] },
    { part, calls: [run("echo over")] },
  ];
  function allow() {
    const options = { cwd: home.project, env: home.env };
    execFileSync(process.execPath, ["--input-type=module", "-e", TURN_ON], options);
    appendFileSync(home.path(FILE), PULLED);
    rmSync(home.path("project/src/a.txt"));
    return keeping("on");
  }

  const host = await open(context, home);
  try {
    queue.push(...keeping("off"), allow, { part: "kept", text: "All is well." });
    await host.say("Fix the shop.");
    await host.noticed();
    assert.equal(model.requests.findLast(({ kind }) => kind === "main").part, "kept");

    queue.push(
      { calls: [run("deploy now"), run("deploy now")] },
      { part: "paused", calls: [run("deploy now")] },
      { part: "retried", calls: [write("FIXME\n")] },
      { part: "edited", calls: [run("echo FIXME > b.txt", { workdir: "src" })] },
      ...(delegate
        ? [{ calls: [delegate] }, { calls: [run("deploy sub")] }, { part: "sub", text: "No." }]
        : []),
      { part: "stopping", text: "That is all." },
      { part: "sent on", text: "That is really all." },
    );
    await host.say("Ship it.");
    await until(context, () => queue.length === 0);
    // A second continuation would take this reply before the person's next words do.
    queue.push({ part: "next", calls: [run("verify")] });
    await pause(500);
    await host.say("Thanks.");
    await until(context, () => model.requests.at(-2)?.part === "next");
  } finally {
    await host.close?.();
  }
  return { home, requests: model.requests.filter(({ kind }) => kind === "main") };
}

for (const host of HOSTS) {
  test(`${host.driver.title} applies checks`, { timeout: 300_000 }, async (context) => {
    const { home, requests } = await converse(context, host);
    const main = requests.filter(({ text }) => text.includes("Fix the shop."));
    const of = (name) => requests.filter(({ part }) => part === name);
    /** What a request has that the one before it lacked, whatever the calls' ids. */
    const news = (request) =>
      JSON.stringify(
        request.messages.slice(main[main.indexOf(request) - 1]?.messages.length),
      ).replace(/call_\d+/g, "call");

    assert.deepEqual(of("on").slice(1).map(news), of("off").slice(1).map(news));
    assert.ok(!of("kept")[0].text.includes(TAG));

    const [paused, retried, edited, stopping, sentOn, next] = [
      "paused",
      "retried",
      "edited",
      "stopping",
      "sent on",
      "next",
    ].map((name) => news(of(name)[0]));
    assert.ok(count(paused, RULES.run) === 2 && !paused.includes("Deployed."), paused);
    assert.ok(retried.includes("Deployed.") && !retried.includes(TAG), retried);
    assert.equal(home.read("deployed"), "--dry-run\n--dry-run\nnow\n");
    assert.equal(count(edited, RULES.edit), 1);
    assert.equal(home.read("project/src/a.txt"), "FIXME\n");
    assert.ok(!stopping.includes(TAG), stopping);
    assert.equal(count(sentOn, RULES.stop), 1);
    assert.ok(next.includes("Thanks.") && !next.includes(TAG), next);
    if (host.delegate) {
      assert.equal(count(of("sub")[0].text, RULES.run), 1);
      // The second note is for the edit in `workdir`, which pi's shell does not have.
      assert.equal(count(of("stopping")[0].text, RULES.edit), 2);
    }
    assertAppendOnly(main);
  });
}
