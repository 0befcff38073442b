// A scripted model. In the folder that it is given, script.json has `rules`, from each rule to a
// word that shows it, and may have `hangsOn`, a word that it never answers about.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const path = (name) => join(process.argv[2], name);
const { rules = {}, hangsOn } = JSON.parse(readFileSync(path("script.json"), "utf8"));
const prompt = await text(process.stdin);
appendFileSync(path("prompts.jsonl"), `${JSON.stringify(prompt)}\n`);

const messages = [...prompt.matchAll(/^\[(\d+)\] (.*)/gm)];
const found = Object.entries(rules).flatMap(([rule, word]) => {
  const numbers = messages.filter(([line]) => line.includes(word)).map(([, number]) => number);
  return numbers.length > 0 ? `RULE: ${rule}\nSAID: ${numbers.join(", ")}` : [];
});
if (hangsOn && prompt.includes(hangsOn)) {
  writeFileSync(path("hanging"), String(process.pid));
  setTimeout(() => {}, 60_000);
} else console.log(found.join("\n\n") || "NONE");
