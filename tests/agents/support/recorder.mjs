// Stands in for `shouldertap hook HOST`. Notes each payload, with the transcript's new lines for
// the hosts whose hooks read them. Long texts are cut, and the home folder becomes $HOME.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const { HOME } = process.env;
const KEPT_LINES = { codex: /"type":"(function_call|token_count)"/, gemini: /^\{"id"/ };
const BULK = [
  "info",
  "rate_limits",
  "metadata",
  "tokens",
  "resultDisplay",
  "returnDisplay",
  "result",
];

const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");
const payload = JSON.parse(readFileSync(0, "utf8"));
const seenFile = join(HOME, `seen-${basename(payload.transcript_path)}`);
const lines = read(payload.transcript_path).split("\n").slice(0, -1);
const written = lines
  .slice(Number(read(seenFile)))
  .filter((line) => KEPT_LINES[process.argv[3]]?.test(line))
  .map((line) => JSON.parse(line));
writeFileSync(seenFile, String(lines.length));

function shorten(key, value) {
  if (BULK.includes(key) || key.startsWith("internal")) return undefined;
  if (typeof value !== "string") return value;
  const text = value.replaceAll(HOME, "$HOME").replaceAll(HOME.replace(/\W/g, "-"), "-home");
  return text.length > 200 && key !== "arguments" ? text.slice(0, 40) : text;
}

appendFileSync(join(HOME, "recorded.jsonl"), `${JSON.stringify({ written, payload }, shorten)}\n`);
