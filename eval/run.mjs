// Runs the evaluations whose results are in docs/figures.md.
import { parseArgs } from "node:util";
import { build } from "../scripts/build.mjs";

const HELP = `Usage: npm run eval -- [options] [duplicates] [hints] [histories] [stops] [moments] [learn] [checks]

With no part named, runs every part that the options allow, except checks.

  --data DIR       Holds similarity/ (for duplicates) and histories/ (for histories)
  --transcripts DIR  Claude Code transcripts (for stops, moments, learn and checks)
  --labels FILE    Which of their replies wait, by hash; by default eval/cases/stops.json
  --rules FILE     The rules that recur in them (for learn)
  --work DIR       Holds their project's memory, and gets the prompts and answers (for learn and checks)
  --base-url URL   An OpenAI-compatible server answers; the key is read from $OPENAI_API_KEY
  --model NAME     Its model
  --prompts FILE   Write the prompts instead, one {"id", "messages"} a line, in no telling order
  --replies FILE   Read the answers, one {"id", "reply"} a line

Without a model, hints uses the recorded replies in eval/replies/, and histories a scripted model.
Record those replies again when a prompt changes, and tune only on the cases marked "tune".

--data holds similarity/stsb-en-dev.csv, similarity/jsts-valid-v1.3.jsonl, and histories/*.jsonl with
one {"summary", "memory"} a line.

--rules is {"rules": [{"clear", "match"}]}, where match is a rough pattern for the words that show a
rule. learn writes prompt-1.txt into --work. Have a model that has not seen the rules answer it in
answer-1.txt, and run again. It then writes judge.txt, for another model to answer in worth.txt.
`;

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: text,
    transcripts: text,
    labels: text,
    rules: text,
    work: text,
    "base-url": text,
    model: text,
    prompts: text,
    replies: text,
    help: { type: "boolean", short: "h" },
  },
});
const ALLOWED = {
  duplicates: values.data,
  hints: true,
  histories: values.data,
  stops: values.transcripts,
  moments: values.transcripts,
  learn: values.transcripts && values.rules && values.work,
  checks: positionals.includes("checks") && values.transcripts && values.work,
};
const usable = (part) => Object.hasOwn(ALLOWED, part) && ALLOWED[part];
const parts = positionals.length > 0 ? positionals : Object.keys(ALLOWED).filter(usable);
if (values.help || !parts.every(usable) || !values["base-url"] !== !values.model) {
  console.log(HELP);
  process.exit(values.help ? 0 : 2);
}

await build();
const { chooseModel } = await import("./model.mjs");
const model = chooseModel(values);
for (const part of parts) {
  const { measure } = await import(`./${part}.mjs`);
  const { title, rows } = await measure({ ...values, model });
  if (values.prompts && part !== "duplicates") continue;
  console.log(`\n${title}`);
  console.table(rows);
}
model?.finish?.();
