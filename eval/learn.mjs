// How many of a project's labelled rules `shouldertap learn` sends evidence for, and finds.
//
// The folder --work has the project's memory files. Any model can answer by way of it: a run writes
// prompt-N.txt and stops, until answer-N.txt is there. Then it writes judge.txt, and counts the
// verdicts in worth.txt. The notes stay there too, so the numbers in an answer keep their meaning.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { openProject } from "shouldertap/node";
import { NotesFile } from "../pkg/js/node/learn-notes.js";
import { openTranscript, transcriptsIn } from "../pkg/js/node/transcripts.js";
import { readWords } from "../pkg/js/history/words.js";
import { percent } from "./model.mjs";

const FIRST = 30;
const JUDGE = `Each item below was proposed as a line for a coding agent's project memory, with things \
that the project's people said in separate conversations. Is it worth saving: a lasting rule that the \
quotes support, that would spare them from saying it again, and that no earlier item already states? \
Reply with one line for each item: its number, then yes or no.`;

const read = (path) => readFileSync(path, "utf8");

export async function measure({ transcripts, rules, work, model }) {
  const clear = JSON.parse(read(rules))
    .rules.filter((rule) => rule.clear)
    .map(({ match }) => new RegExp(match, "im"));
  const ofClear = (count) => percent(count, clear.length);
  const { project, learner } = await readAll(transcripts, work);
  const { prompts, tokens } = learner.plan();
  const sent = Array.from({ length: prompts }, (_, part) =>
    messagesIn(learner.prompt(part)),
  ).flat();
  const withEvidence = clear.filter((rule) => sent.some((message) => rule.test(message)));
  const offline = (await learner.suggest(project, FIRST, true)).suggestions;
  const rows = {
    "Tokens sent (estimate)": `${tokens}, in ${prompts} prompt(s)`,
    "Clear rules with evidence sent": ofClear(withEvidence.length),
    [`No model: clear rules in the first ${FIRST}`]: ofClear(rulesHeld(offline, clear)),
    "No model: real quotes": realQuotes(offline),
  };

  if (await judgeAll(learner, prompts, work, model)) {
    const { suggestions } = await learner.suggest(project, FIRST, false);
    rows[`Model: clear rules in the first ${FIRST}`] = ofClear(rulesHeld(suggestions, clear));
    rows["Model: real quotes"] = realQuotes(suggestions);
    rows["Model: worth saving (model-labelled)"] = worthSaving(suggestions, work);
  }
  return { title: "Rules found by learn, against model-labelled rules", rows };
}

async function readAll(transcripts, work) {
  const [project, file] = [openProject(work), new NotesFile(work)];
  const notes = file.read();
  const learner = await file.open(project);
  if (notes) return { project, learner };
  for (const name of await transcriptsIn([resolve(transcripts)])) {
    const words = await readWords(openTranscript(name)).catch(({ message }) => {
      console.error(`Skipped ${name}: ${message}`);
    });
    if (words) learner.read(name, "", words);
  }
  file.keep(learner);
  return { project, learner };
}

const messagesIn = (prompt) =>
  [...prompt.matchAll(/^\[\d+\] (?:\((?:summary|in \d+ conversations)\) )*(.*)/gm)].map(
    (it) => it[1],
  );

/** Tells whether every prompt has been answered. */
async function judgeAll(learner, prompts, work, model) {
  for (let part = 0; part < prompts; part++) {
    const [question, answer] = ["prompt", "answer"].map((it) =>
      join(work, `${it}-${part + 1}.txt`),
    );
    const content = learner.prompt(part);
    if (!existsSync(answer)) {
      writeFileSync(question, content);
      if (!model)
        return console.log(`Have a model answer ${question} in ${answer}, and run again.`);
      writeFileSync(answer, await model.ask({ messages: [{ role: "user", content }] }, question));
    }
    if (!(await learner.judge(part, () => read(answer))))
      throw new Error(`${answer} is unreadable`);
  }
  return true;
}

/** A suggestion holds one rule at most: of those not held yet, the one that most of its texts match. */
function rulesHeld(suggestions, rules) {
  const open = new Set(rules);
  for (const { rule, quotes } of suggestions) {
    const texts = [rule, ...quotes.map(({ text }) => text)];
    const matches = (pattern) => texts.filter((text) => pattern.test(text)).length;
    const [best] = rules
      .filter(matches)
      .sort((a, b) => matches(b) - matches(a) || open.has(b) - open.has(a));
    open.delete(best);
  }
  return rules.length - open.size;
}

/** Looks in the files themselves, and not through our readers. */
function realQuotes(suggestions) {
  const quotes = suggestions.flatMap((suggestion) => suggestion.quotes);
  const real = quotes.filter(({ text, file }) =>
    text.split("[secret]").every((part) => read(file).includes(JSON.stringify(part).slice(1, -1))),
  );
  return percent(real.length, quotes.length);
}

function worthSaving(suggestions, work) {
  const item = ({ rule, quotes }, place) =>
    [`${place + 1}. ${rule}`, ...quotes.map(({ text }) => `   ${JSON.stringify(text)}`)].join("\n");
  writeFileSync(join(work, "judge.txt"), `${[JUDGE, ...suggestions.map(item)].join("\n\n")}\n`);
  const verdicts = join(work, "worth.txt");
  if (!existsSync(verdicts)) return "have another model answer judge.txt in worth.txt";
  return percent(read(verdicts).match(/^\W*\d+\W+yes/gim)?.length ?? 0, suggestions.length);
}
