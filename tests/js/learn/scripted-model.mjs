// A scripted model. In the folder that it is given, script.json has `rules`, from each rule to a
// word that shows it. It may have `hangsOn`, a word that it never answers about, `waitsFor`, a file
// that must exist before it answers, and `replies`, the whole text of the first answers.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";

const path = (name) => join(process.argv[2], name);
const script = JSON.parse(readFileSync(path("script.json"), "utf8"));
const { rules = {}, hangsOn, waitsFor, replies = [] } = script;
const prompt = await text(process.stdin);
appendFileSync(path("prompts.jsonl"), `${JSON.stringify(prompt)}\n`);
while (waitsFor && !existsSync(path(waitsFor))) await pause(20);
const [reply, ...later] = replies;
if (reply !== undefined)
  writeFileSync(path("script.json"), JSON.stringify({ ...script, replies: later }));

const messages = [...prompt.matchAll(/^\[(\d+)\] (.*)/gm)];
const found = Object.entries(rules).flatMap(([rule, word]) => {
  const numbers = messages.filter(([line]) => line.includes(word)).map(([, number]) => number);
  return numbers.length > 0 ? `RULE: ${rule}\nSAID: ${numbers.join(", ")}` : [];
});
if (hangsOn && prompt.includes(hangsOn)) {
  process.on("SIGTERM", () => {});
  writeFileSync(path("hanging"), String(process.pid));
  setTimeout(() => {}, 60_000);
} else console.log(reply ?? (found.join("\n\n") || "NONE"));
