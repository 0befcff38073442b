// What each host did alone and with shouldertap, as Markdown.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const yesOrNo = (value) => (value ? "yes" : "no");

const COLUMNS = {
  "Reminded on idle request": ({ remindedAt }) => remindedAt.join(", ") || "never",
  "After a compaction, open tasks back on request": ({ listBackAt }) => listBackAt || "never",
  "Reminded of them after a resume": (seen) => yesOrNo(seen.remindedAfterResume),
};

/** `dir` holds what `playStory` wrote. */
export function table(dir) {
  const read = (name) => JSON.parse(readFileSync(join(dir, name), "utf8"));
  const rows = readdirSync(dir)
    .filter((name) => name.endsWith(".alone.json"))
    .map((name) => [name, name.replace(".alone.", ".with.")])
    .filter(([, other]) => existsSync(join(dir, other)))
    .map((names) => names.map(read))
    .map((both) => [
      both[0].title,
      ...Object.values(COLUMNS).map((cell) => both.map(cell).join(" → ")),
    ]);
  const head = ["Alone → with shouldertap", ...Object.keys(COLUMNS)];
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
