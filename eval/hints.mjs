// Whether a hint is shown when one is due, and only then. The cases are model-written and
// model-labelled as due, known, passing or general.
import { readFileSync } from "node:fs";
import { createTap } from "shouldertap";
import { percent, recorded, watch } from "./model.mjs";

const TIMEOUT = 600_000;
const PLAIN = `Is there one recurring, project-specific theme in the session summary that the \
project memory does not hold yet? If so, suggest saving it in one short sentence. If not, reply \
exactly NONE.`;

const here = (path) => new URL(path, import.meta.url);

/** Earlier summaries only feed the themes. The last one is the question. */
async function ours({ foundation, memory, summaries }, model) {
  let asking = false;
  const llm = (request) => (asking ? model.ask(request, JSON.stringify(request.messages)) : "NONE");
  const { onEvent, check } = watch();
  const tap = createTap({ llm, foundation, memory, onEvent, timeout: TIMEOUT });
  for (const summary of summaries.slice(0, -1)) await tap.onSummaryRefreshed(summary);
  asking = true;
  const hints = await tap.onSummaryRefreshed(summaries.at(-1));
  tap.dispose();
  check();
  return hints.length > 0;
}

async function plain({ foundation, memory, summaries }, model) {
  const layers = [
    `# Foundation\n${foundation}`,
    `# Project Memory\n${memory || "(none)"}`,
    `# Session Summary\n${summaries.at(-1)}`,
  ];
  const messages = [
    { role: "system", content: PLAIN },
    { role: "user", content: layers.join("\n\n") },
  ];
  const request = { messages, signal: AbortSignal.timeout(TIMEOUT) };
  return (await model.ask(request, JSON.stringify(messages))).trim() !== "NONE";
}

export async function measure({ model }) {
  model ??= recorded(here("replies/hints.jsonl"), "recorded replies");
  const cases = ["en", "ja"].flatMap((language) =>
    JSON.parse(readFileSync(here(`cases/${language}.json`), "utf8")),
  );
  const rows = {};
  for (const half of ["tune", "report"]) {
    for (const [name, showsHint] of Object.entries({ shouldertap: ours, "plain prompt": plain })) {
      const results = [];
      for (const item of cases.filter((item) => item.half === half)) {
        const due = item.label === "due";
        results.push({ id: item.id, due, right: due === (await showsHint(item, model)) });
      }
      const share = (due) => {
        const group = results.filter((result) => result.due === due);
        return percent(group.filter(({ right }) => right).length, group.length);
      };
      const wrong = results.filter(({ right }) => !right).map(({ id }) => id);
      rows[`${half} half, ${name}`] = {
        "due and shown": share(true),
        "silent otherwise": share(false),
        wrong: wrong.join(" "),
      };
    }
  }
  return { title: `Hints on ${cases.length} model-labelled cases (${model.name})`, rows };
}
