// How well a restatement is held back with no model: one sentence of a pair is the memory, and a
// scripted model proposes the other.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTap } from "shouldertap";
import { percent, readJsonLines, watch } from "./model.mjs";

const CELL = /"((?:[^"]|"")*)"|([^,]+)/g;

function englishPairs(data) {
  const lines = readFileSync(join(data, "similarity/stsb-en-dev.csv"), "utf8").trim().split("\n");
  return lines.map((line) => {
    const cells = [...line.matchAll(CELL)];
    const [first, second, score] = cells.map(
      ([, quoted, bare]) => bare ?? quoted.replaceAll('""', '"'),
    );
    return { first, second, score: Number(score) };
  });
}

const japanesePairs = (data) =>
  readJsonLines(join(data, "similarity/jsts-valid-v1.3.jsonl")).map((pair) => ({
    first: pair.sentence1,
    second: pair.sentence2,
    score: pair.label,
  }));

async function heldBack(pairs) {
  let held = 0;
  for (const { first, second } of pairs) {
    const { events, onEvent } = watch();
    const llm = () => `HINT: Keep this?\nRULE: ${second}`;
    const tap = createTap({ memory: first, llm, onEvent });
    await tap.onSummaryRefreshed("A summary.");
    tap.dispose();
    if (events.at(-1).reason === "in-memory") held++;
  }
  return percent(held, pairs.length);
}

export async function measure({ data }) {
  const rows = {};
  const sets = { "English (STS-B)": englishPairs(data), "Japanese (JSTS)": japanesePairs(data) };
  for (const [name, pairs] of Object.entries(sets)) {
    rows[name] = {
      "found (score 4 or more)": await heldBack(pairs.filter(({ score }) => score >= 4)),
      "false positives (2 or less)": await heldBack(pairs.filter(({ score }) => score <= 2)),
    };
  }
  return { title: "Duplicates, at the one threshold that the product uses", rows };
}
