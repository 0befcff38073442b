// The command line uses a person's words: "agent", a project's "rule", and the reminder's "timing".
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { project } from "../learn/project.mjs";
import { claudeCode, forgetful, jsonLines } from "../replay/transcripts.mjs";

const JARGON = /(?<!--)\b(taps?|sticky|ephemeral|hosts?)\b/i;
const COMMANDS = "demo learn rules audit save replay hint install uninstall doctor hook".split(" ");
const REFERENCE = new URL("../../../docs/reference/command-line.md", import.meta.url);

async function printed({ run }, args, input) {
  const { stdout, stderr } = await run(args, { input });
  assert.notEqual(stdout + stderr, "");
  return stdout + stderr;
}

test("no help has jargon, and the reference has each option that a help names", async (t) => {
  const it = project(t);
  const reference = readFileSync(REFERENCE, "utf8");
  for (const command of [[], ...COMMANDS.map((name) => [name])]) {
    const help = await printed(it, [...command, "--help"]);
    assert.match(help, /^Usage: shouldertap/);
    assert.doesNotMatch(help, JARGON);
    if (command[0] === "replay") assert.doesNotMatch(help, /\brules?\b/i);
    for (const option of help.match(/--[a-z][a-z-]+/g) ?? []) {
      assert.match(reference, new RegExp(`${option}(?![a-z-])`), `${command} ${option}`);
    }
  }
});

test("nor has what the commands print by default, or their errors", async (t) => {
  const it = project(t, { "app/chat.jsonl": jsonLines(claudeCode(forgetful)) });
  for (const name of ["a", "b"]) it.ranIn("app", name, [`Always use pnpm, not npm, in ${name}.`]);
  const model = it.model({ rules: { "Use pnpm.": "pnpm" } });
  for (const [args, expected, input] of [
    [["demo"], /Broken/],
    [["learn", ...model], /Saved to/, "y\n?\ns\ny\n"],
    [["rules"], /loaded by/],
    [["audit", "--offline"], /no checks to run/],
    [["hint", "--list"], /accepted/],
    [["hint", "--accept", "h9"], /names no hint or rule of this project/],
    [["save"], /no hint waits/],
    [["install", "vim"], /unknown agent "vim"/],
    [["install", "pi"], /Install into pi/],
    [["uninstall"], /nothing to take out/],
    [["doctor"], /not installed/],
    [["replay", "chat.jsonl"], /Timing version 2 would[^]*REMINDER/],
    [["replay", "--after=0", "chat.jsonl"], /^shouldertap: --after/],
  ]) {
    const text = await printed(it, args, input);
    assert.match(text, expected);
    assert.doesNotMatch(text, JARGON);
    if (args[0] === "replay") assert.doesNotMatch(text, /\brules?\b/i);
  }
});
