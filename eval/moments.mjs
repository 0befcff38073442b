// How many stale lists each timing version catches in real transcripts, and at what cost.
import { createReadStream, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { randomFrom } from "../tests/js/support/random.mjs";

const RESAMPLES = 10_000;

/** The conversations that have a gap, oldest first. Each is replayed once more with `after: 16`. */
async function conversationsIn(folder) {
  const { replay } = await import("shouldertap/replay");
  const conversations = [];
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) {
    const file = join(folder, name);
    const report = await replay(createReadStream(file), { everyReminder: true }).catch((error) => {
      if (error.code !== "INVALID_INPUT") throw error;
      console.error(`${name}: ${error.message}`);
    });
    if (!report?.gaps.length) continue;
    const slower = await replay(createReadStream(file), {
      everyReminder: true,
      reminders: { after: 16 },
    });
    const [, date] = /"timestamp": ?"([^"]+)"/.exec(readFileSync(file, "latin1")) ?? [];
    if (!date) throw new Error(`${name} has no timestamp to order it by`);
    const { gaps, versions } = report;
    const timings = {
      "version 1": versions[1],
      "version 1, after 16": slower.versions[1],
      "version 2": versions[2],
    };
    conversations.push({ date, gaps, timings });
  }
  return conversations.sort((one, other) => one.date.localeCompare(other.date));
}

const sum = (items, pick) => items.reduce((total, item) => total + pick(item), 0);
const percent = (share) => (Number.isFinite(share) ? `${Math.round(100 * share)}%` : "-");

/** A ratio of two sums with its 95% interval. Gaps of one conversation are alike, so whole conversations are resampled. */
function ratio(conversations, above, below) {
  const pairs = conversations.map((it) => [above(it), below(it)]);
  const of = (pairs) => sum(pairs, ([value]) => value) / sum(pairs, ([, value]) => value);
  const random = randomFrom(1);
  const resampled = Array.from({ length: RESAMPLES }, () =>
    of(pairs.map(() => random.pick(pairs))),
  );
  const sorted = Float64Array.from(resampled.filter((it) => !Number.isNaN(it))).sort();
  const at = (share) => percent(sorted[Math.floor(share * sorted.length)]);
  return `${percent(of(pairs))} (${at(0.025)} to ${at(0.975)})`;
}

function rowsOf(part, conversations) {
  const reminders = (name) => (it) => it.timings[name].reminders.length;
  const field = (name, key) => (it) => it.timings[name][key];
  const gaps = conversations.flatMap((it) => it.gaps);
  const dates = [conversations[0], conversations.at(-1)].map(({ date }) => date.slice(0, 10));
  console.log(
    `${part}: ${conversations.length} conversations from ${dates.join(" to ")}, ` +
      `${gaps.length} gaps, ${gaps.filter(({ stale }) => stale).length} stale`,
  );
  return Object.keys(conversations[0].timings).map((name) => ({
    part,
    timing: name,
    reminders: sum(conversations, reminders(name)),
    "of version 1's": ratio(conversations, reminders(name), reminders("version 1")),
    caught: sum(conversations, field(name, "staleCaught")),
    "of version 1's catch": ratio(
      conversations,
      field(name, "staleCaught"),
      field("version 1", "staleCaught"),
    ),
    "on target": ratio(conversations, field(name, "onTarget"), reminders(name)),
  }));
}

/** For each of version 2's reasons: its reminders, and those that came in a stale gap. */
function reasonsOf(part, conversations) {
  const reasons = {};
  for (const { gaps, timings } of conversations) {
    for (const { request, reason } of timings["version 2"].reminders) {
      const row = (reasons[reason] ??= { part, reason, reminders: 0, "in a stale gap": 0 });
      row.reminders++;
      const gap = gaps.find(({ first, last }) => first <= request && request <= last);
      if (gap?.stale) row["in a stale gap"]++;
    }
  }
  return Object.values(reasons);
}

export async function measure({ transcripts }) {
  const all = await conversationsIn(transcripts);
  if (all.length < 2) throw new Error(`${transcripts} has fewer than two conversations with a gap`);
  const half = Math.floor(all.length / 2);
  const parts = Object.entries({ earlier: all.slice(0, half), later: all.slice(half), all });
  const rows = parts.flatMap(([part, conversations]) => rowsOf(part, conversations));
  console.table(parts.flatMap(([part, conversations]) => reasonsOf(part, conversations)));
  return { title: 'Stale lists that were reminded, with 95% intervals ("stale" is a proxy)', rows };
}
