import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { load, newHome } from "../hosts/support.mjs";

const files = await load("node/checks.js");
const { judge } = await load("runtime/checks.js");
const { repositoryOf } = await load("node/repository.js");

const FILE = "project/.shouldertap/checks.toml";
const TEXT = `# Ours
[[check]]
rule = "Use pnpm."
when = { run = "npm" }

# The next one
[[check]]
rule = "No commits on main."
when = { run = "git commit", branch = "main" }
`;
const call = (command) => ({ type: "call", name: "Bash", input: { command } });

test("a mistake is named with its line, also in a file saved on Windows", () => {
  for (const save of [(it) => it, (it) => `\uFEFF${it.replaceAll("\n", "\r\n").trimEnd()}`]) {
    const read = (text) => () => files.parseChecks(save(text), "checks.toml");
    assert.deepEqual(
      read(TEXT)().map(({ line }) => line),
      [2, 7],
    );
    assert.throws(
      read(TEXT.replace("branch", "brunch")),
      /checks\.toml:9: when\.brunch is not known/,
    );
    assert.throws(read(TEXT.replace('pnpm."', "pnpm.")), /checks\.toml:3: /);
    assert.throws(read(TEXT.replace("[[check]]", "[[checks]]")), /checks\.toml:2: each check/);
  }
});

test("a change keeps the person's comments, and lets git see the file", (context) => {
  const home = newHome(context);
  home.write(FILE, TEXT);
  home.write("project/.shouldertap/.gitignore", "*\n!foundation.md\n");
  const check = {
    rule: 'No "logs".\n',
    when: [{ edit: ["a", "b"], text: "log\\(" }, { stop: true }],
  };
  files.replaceCheck(files.readChecks(home.path(FILE))[0], undefined);
  files.addCheck(home.path(FILE), check);
  assert.match(home.read(FILE), /^# Ours\n\n# The next one\n/);
  assert.equal(JSON.stringify(files.readChecks(home.path(FILE))[1].check), JSON.stringify(check));
  assert.match(home.read("project/.shouldertap/.gitignore"), /\n!checks\.toml\n$/);
});

test("a check speaks only while it is as the person saw it, and its outcomes are counted", async (context) => {
  const home = newHome(context);
  home.write(FILE, TEXT);
  home.write("project/.git/HEAD", "ref: refs/heads/main\n");
  const repository = repositoryOf(home.project);
  const tell = (...events) => judge("codex", "one", home.project, events);
  assert.equal(await tell(call("npm i")), undefined);
  const all = files.checksOf(repository).map(({ check }) => check);
  files.turnOn(repository, all);
  assert.ok((await tell(call("git commit"))).pause);
  assert.equal(await tell({ type: "batch" }, call("git commit")), undefined);
  await tell({ ...call("git commit"), type: "result" });
  assert.deepEqual(
    [...files.outcomesOf(repository)],
    [["No commits on main.", { spoke: 1, wentAhead: 1 }]],
  );
  const made = (reply, agent) => tell({ ...call("npm i"), reply, agent });
  const [first, , twin] = [await made("a"), await made("b", "helper"), await made("a")];
  assert.deepEqual([first.pause, twin.pause, await made("c")], [true, true, undefined]);
  await tell({ ...call("npm i"), type: "result" });
  home.write(FILE, TEXT.replace("Use pnpm.", "Run my script."));
  assert.equal(await tell(call("npm i")), undefined);
  files.turnOff(repository, all);
  assert.ok(!existsSync(home.path(".local/state/shouldertap/checks-on")));
});
