/**
 * `save`, `never` and `later`. They are typed inside an agent, so there is no terminal to ask on,
 * and the agent's model may read what they print.
 */

import { rmSync } from "node:fs";
import { isDeepStrictEqual, parseArgs } from "node:util";
import type { Project } from "../node/index.js";
import { repositoryOf } from "../node/repository.js";
import { isJapanese } from "../runtime/hints/language.js";
import { openFor } from "../runtime/hints/raise.js";
import { type Shown, shownFile } from "../runtime/hints/shown.js";
import { command } from "../runtime/hints/wording.js";
import { readState } from "../runtime/state-files.js";
import { isFolder, shortPath } from "./changes.js";
import { printable } from "./printable.js";
import { shownDiff } from "./shown-diff.js";
import { say } from "./terminal.js";

type Reply = "save" | "never" | "later";

const HELP = `Usage: shouldertap save [RULE] | never | later

Answers the hint that a coding agent showed last in this repository, and asks nothing.

  save [RULE]   Add its rule to the files that the hint named, in the words of RULE if given
  never         Never raise it to you again
  later         Leave it until you say it again
`;

/** A day after a hint, the person may no longer remember what they are agreeing to. */
const STALE_MS = 24 * 60 * 60 * 1000;

const ENGLISH = {
  saved: (file: string) => `Saved to ${file}:`,
  declined: (undo: string) => `Declined, for you alone. To undo: ${undo}`,
  putOff: "Left for later. It comes up when you say it again.",
  stale: (why: string, rules: string) =>
    `the last hint is stale, so nothing was changed: ${why}. \`${rules}\` lists the rules`,
  old: "it was shown more than a day ago",
  decided: "it has been decided on or removed since",
  moved: "memory has changed, and saving would no longer change the files that it named",
  needsWords: (save: string) => `this hint has no rule yet; give its words: ${save} 'RULE'`,
};

const JAPANESE: typeof ENGLISH = {
  saved: (file) => `${file} に保存しました:`,
  declined: (undo) => `今後は表示しません。取り消すには: ${undo}`,
  putOff: "保留しました。次に同じことを伝えたときに表示します。",
  stale: (why, rules) =>
    `直前のヒントは古いため、何も変更していません（${why}）。ルールは \`${rules}\` で確認できます`,
  old: "表示から一日以上たっています",
  decided: "すでに決定または削除されています",
  moved: "メモリが変わり、保存先が表示したファイルと異なります",
  needsWords: (save) =>
    `このヒントにはルールの文面がありません。指定してください: ${save} 'ルール'`,
};

/** Gives the exit code: 1 if nothing could be done, 2 for wrong usage. */
export async function replyToHint(reply: Reply, args: string[]): Promise<number> {
  let failure = 2;
  try {
    const options = { help: { type: "boolean", short: "h" } } as const;
    const given = parseArgs({ args, options, allowPositionals: reply === "save" });
    failure = 1;
    if (given.values.help) process.stdout.write(HELP);
    else await answer(reply, given.positionals.join(" ") || undefined);
    return 0;
  } catch (error) {
    console.error(`shouldertap: ${printable((error as Error).message)}`);
    return failure;
  }
}

async function answer(reply: Reply, wording: string | undefined): Promise<void> {
  const file = shownFile(repositoryOf(".").main);
  const shown = readState<Shown>(file);
  if (!shown) throw new Error("no hint waits for an answer in this repository");
  const words = isJapanese(shown.rule) ? JAPANESE : ENGLISH;
  const stale = (why: string) => new Error(words.stale(why, command("rules")));
  if (Date.now() - shown.time > STALE_MS) throw stale(words.old);
  if (!isFolder(shown.workTree)) throw stale(words.decided);

  const { id, scope } = shown;
  const project = openFor(shown.host, shown.workTree);
  try {
    const hint = project.pendingHints().find((it) => it.id === id);
    if (!hint) throw stale(words.decided);
    if (reply === "later") say(words.putOff);
    else if (reply === "never") {
      project.dismiss(id);
      say(words.declined(command("hint", "--undismiss", id)));
    } else {
      const rule = wording ?? hint.rule;
      if (!rule) throw new Error(words.needsWords(command("save")));
      const edits = await project.previewAccept(id, { rule, scope });
      const files = edits.changes.map((it) => it.file);
      // A refusal is told by the error of `accept`.
      const isRefused = edits.notes.some(({ refuses }) => refuses);
      if (!isRefused && !isDeepStrictEqual(files, shown.files)) throw stale(words.moved);
      await project.accept(id, { rule, scope });
      showSaved(edits, words);
    }
  } finally {
    project.dispose();
  }
  rmSync(file, { force: true });
}

/** Shows only the changed lines, as the file may be one that this agent's model never gets. */
function showSaved(edits: Awaited<ReturnType<Project["previewAccept"]>>, words: typeof ENGLISH) {
  for (const change of edits.changes) {
    say(words.saved(shortPath(change.file)));
    for (const { kind, text } of shownDiff(change)) {
      if (kind !== "context") say(`  ${kind === "added" ? "+" : "-"} ${text}`);
    }
  }
  edits.notes.forEach(({ message }) => say(`Note: ${message}.`));
}
