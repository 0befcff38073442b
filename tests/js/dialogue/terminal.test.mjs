// Questions at a keyboard, in a pseudo-terminal that util-linux's `script` provides.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { folderWith } from "../memory/folders.mjs";

const TERMINAL = new URL("cli/terminal.js", import.meta.resolve("shouldertap"));
const skip = process.platform !== "linux";

/** Runs `body`, which has a `terminal`, and gives what types into it once a text is on the screen. */
function start(t, body) {
  const { root, write } = folderWith(t, {
    "ask.mjs": `import { existsSync } from "node:fs";
      import { setTimeout } from "node:timers/promises";
      import { withTerminal } from "${TERMINAL}";
      const tell = (answer) => console.log(\`<\${answer}>\`);
      process.exitCode = await withTerminal(async (terminal) => { ${body}; return 0; });`,
  });
  const env = { PATH: process.env.PATH, HOME: root, TERM: "xterm" };
  const command = `stty cols 80 rows 24; exec "${process.execPath}" ask.mjs`;
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: root, env });
  t.after(() => child.kill());
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (screen += text));
  const closed = once(child, "close");
  async function after(text, keys = "") {
    while (!screen.includes(text)) await once(child.stdout, "data", { signal: t.signal });
    child.stdin.write(keys);
  }
  const ended = async () => [(await closed)[0], screen.match(/<.*>/g) ?? []];
  return { after, ended, write };
}

test("keys pressed during a wait answer nothing", { skip }, async (t) => {
  const { after, ended, write } = start(
    t,
    `tell(await terminal.ask("First? "));
    terminal.rest();
    console.log("Waiting");
    while (!existsSync("go")) await setTimeout(10);
    tell(await terminal.choose("Second? ", ["yes", "no"], "yes"))`,
  );
  await after("First?", "one\r");
  await after("Waiting", "y\r\rstray");
  await after("stray");
  write("go", "");
  await after("Second?", "ｎ\n");
  assert.deepEqual(await ended(), [0, ["<one>", "<no>"]]);
});

test("a draft can be edited, and Esc and Ctrl-D give no answer", { skip }, async (t) => {
  const { after, ended } = start(
    t,
    `tell(await terminal.ask("Rule: ", "下書きで作る"));
    for (const question of ["Esc? ", "End? "]) tell(await terminal.choose(question, ["yes"], "yes"))`,
  );
  await after("Rule:", "\x7f\x7f出す\r");
  await after("Esc?", "\x1b");
  await after("End?", "\x04");
  assert.deepEqual(await ended(), [0, ["<下書きで出す>", "<undefined>", "<undefined>"]]);
});

test("Ctrl-C at a question exits with 130", { skip }, async (t) => {
  const { after, ended } = start(t, `tell(await terminal.ask("Write? "))`);
  await after("Write?", "y\x03");
  assert.deepEqual(await ended(), [130, []]);
});
