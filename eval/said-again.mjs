// node eval/said-again.mjs NOTES_FILE [--show]
//
// Replays the messages of the transcripts that learn's notes name against the rules in those notes,
// each conversation with its own quotes held out. The labels are the citations of learn's model.
import { createReadStream, readFileSync } from "node:fs";
import { createTap } from "../pkg/js/index.js";
import { Learner, readWords } from "../pkg/js/learn/index.js";
import { saidAgain } from "../pkg/js/learn/known.js";

const [file, show] = process.argv.slice(2);
const notes = JSON.parse(readFileSync(file, "utf8"));
const tap = createTap({ memory: "" });
const conversationOf = (saying) => notes.transcripts[saying.transcript].conversation;

/** The index of `findings`, from `sayings` alone. */
async function indexOf(findings, sayings) {
  const said = new Set(sayings.map(({ passage }) => passage));
  const cited = findings.flatMap(({ passages }) => passages.filter((it) => said.has(it)));
  const kept = [...new Set(cited)];
  const placesOf = (passages) => passages.map((it) => kept.indexOf(it)).filter((at) => at >= 0);
  const learner = await Learner.start(tap, {
    ...notes,
    transcripts: notes.transcripts.map((it) => ({ ...it, ids: "" })),
    passages: kept.map((it) => notes.passages[it]),
    sayings: sayings.flatMap((it) => placesOf([it.passage]).map((passage) => ({ ...it, passage }))),
    findings: findings
      .map((it) => ({ ...it, passages: placesOf(it.passages) }))
      .filter(({ passages }) => passages.length > 0),
  });
  const known = learner.known();
  learner.dispose();
  return known;
}

const all = await indexOf(notes.findings, notes.sayings);
const totals = { messages: 0, cited: 0, heardAndCited: 0, heardButNotCited: 0 };
const [rulesCited, rulesHeard, met] = [new Set(), new Set(), new Set()];
for (const { name, conversation } of notes.transcripts) {
  const isOwn = (saying) => conversationOf(saying) === conversation;
  const own = new Set(notes.sayings.filter(isOwn).map(({ passage }) => passage));
  const touched = notes.findings.filter(({ passages }) => passages.some((it) => own.has(it)));
  const others = notes.sayings.filter((it) => !isOwn(it));
  const heldOut = touched.length > 0 ? await indexOf(touched, others) : [];
  const known = [...heldOut, ...all.filter(({ rule }) => !touched.some((it) => it.rule === rule))];
  for (const { kind, text } of (await readWords(createReadStream(name))).said) {
    if (kind === "summary" || met.has(`${conversation} ${text}`)) continue;
    met.add(`${conversation} ${text}`);
    const quotes = (passage) => own.has(passage) && text.includes(notes.passages[passage].text);
    const cited = touched
      .filter(({ rule, passages }) => passages.some(quotes) && known.some((it) => it.rule === rule))
      .map(({ rule }) => rule);
    totals.messages++;
    totals.cited += cited.length;
    cited.forEach((rule) => rulesCited.add(rule));
    for (const { place } of saidAgain(known, text, "held out")) {
      const { rule } = known[place];
      const isCited = cited.includes(rule);
      totals[isCited ? "heardAndCited" : "heardButNotCited"]++;
      if (isCited) rulesHeard.add(rule);
      if (show) console.log(isCited ? "cited" : "OTHER", rule, JSON.stringify(text.slice(0, 200)));
    }
  }
}
console.log({ ...totals, rulesCited: rulesCited.size, rulesHeard: rulesHeard.size });
