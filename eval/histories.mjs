// Real summaries in their order, each with the memory of its day, through one tap.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createTap } from "shouldertap";
import { readJsonLines, watch } from "./model.mjs";

const RULE_LIKE = /\b(must|always|never|should)\b|必ず|必要|すること|重要/i;

/** A scripted nag: it proposes the summary's first rule-like line, whatever was said before. */
const nag = (summary) => {
  const lines = summary.split("\n").map((line) => line.replace(/^[\s*-]+/, "").slice(0, 200));
  const line = lines.find((line) => line.length > 30 && RULE_LIKE.test(line));
  return line ? `HINT: Keep this? ${line}\nRULE: ${line}\nQUOTE: ${line}` : "NONE";
};

/** The lines under "All user messages", where a summary of Claude Code's has that title. */
function personsLines(summary) {
  const [, list = ""] = summary.split(/^.*All user messages.*$/im);
  const lines = list.split(/^\W*\d+\. \W*Pending Tasks/im)[0].split("\n");
  return lines.map((line) => line.trim()).filter((line) => line.length >= 20);
}

/** What the budget cuts, and what reaches the model, when it is asked about every summary. */
async function measureCuts(days) {
  const totals = { cut: 0, lost: 0, lines: 0, sent: 0 };
  let prompt;
  const llm = ({ messages }) => ((prompt = messages[1].content), "NONE");
  const { events, onEvent } = watch();
  const tap = createTap({ llm, onEvent });
  for (const { summary, memory } of days) {
    await tap.onSummaryRefreshed(summary, { memory });
    events.length = 0;
    await tap.refreshHint();
    const cuts = events.filter(({ type }) => type === "prompt-cut");
    // The tap's copy is masked, as the prompt is.
    const lines = personsLines(tap.summary().text);
    totals.cut += Math.min(cuts.length, 1);
    totals.lost += cuts.reduce((sum, { chars }) => sum + chars, 0);
    totals.lines += lines.length;
    totals.sent += lines.filter((line) => prompt.includes(line)).length;
  }
  tap.dispose();
  return {
    "prompts cut": totals.cut,
    "characters cut": totals.lost,
    "person's lines sent": `${totals.sent}/${totals.lines}`,
  };
}

async function replay(name, days, model) {
  let today;
  const sizes = [];
  // A day on which nothing changed has no prompt of its own.
  const words = days.map(({ summary, memory }) => `${summary} ${memory}`.replace(/\s+/g, " "));
  const firstLike = (day) => (words[day] === words[day - 1] ? firstLike(day - 1) : day);
  const llm = (request) => {
    sizes.push(request.messages.reduce((sum, { content }) => sum + content.length, 0));
    return model ? model.ask(request, `${name} ${firstLike(today)}`) : nag(days[today].summary);
  };
  const { events, onEvent, check } = watch();
  const tap = createTap({ llm, onEvent, timeout: 600_000 });
  const rules = [];
  for (today = 0; today < days.length; today++) {
    const { summary, memory } = days[today];
    const hints = await tap.onSummaryRefreshed(summary, { memory });
    // Which summaries get a call depends on the replies, so every one gets a prompt.
    if (model?.writesPrompts && events.at(-1).reason === "backoff") await tap.refreshHint();
    check();
    rules.push(...hints.map(({ content, hint }) => hint.rule ?? content));
  }
  const snapshot = JSON.stringify(tap.snapshot()).length;
  tap.dispose();
  // Only a reader can tell a repeat in other words.
  rules.forEach((rule) => console.log(`${name}: ${JSON.stringify(rule)}`));
  return {
    summaries: days.length,
    calls: sizes.length,
    "mean prompt": Math.round(sizes.reduce((sum, size) => sum + size, 0) / sizes.length),
    "largest prompt": Math.max(...sizes),
    hints: rules.length,
    "repeats held": events.filter(({ reason }) => reason === "repeat").length,
    "repeats shown": rules.length - new Set(rules).size,
    snapshot,
  };
}

export async function measure({ data, model }) {
  const rows = {};
  for (const file of readdirSync(join(data, "histories")).filter((it) => it.endsWith(".jsonl"))) {
    const name = file.replace(".jsonl", "");
    const days = readJsonLines(join(data, "histories", file));
    rows[name] = { ...(await replay(name, days, model)), ...(await measureCuts(days)) };
  }
  return { title: `Histories (${model?.name ?? "scripted model"}); sizes in characters`, rows };
}
