/** The one dialogue about a rule, for `learn`, `hint` and `rules`. */

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { HintRecord } from "../companion/types.js";
import { command } from "../runtime/hints/wording.js";
import type { Listing, Quote, Suggestion } from "../learn/types.js";
import type { Scope } from "../node/memory/index.js";
import { repositoryOf } from "../node/repository.js";
import { askToWrite, attempt, filesOf, isFolder, isRefused, openAt } from "./changes.js";
import { type OpenProject, scopeTitle, shortPath, showChanges } from "./changes.js";
import { usualAnswer, writeAgreed } from "./changes.js";
import { count } from "./figures.js";
import { wasFoundElsewhere } from "./found-rules.js";
import { say, type Terminal } from "./terminal.js";

/** A project keeps no more suggestions waiting than this. */
export const MAX_LISTED = 100;
const QUOTES_SHOWN = 3;

export interface Dialogue extends OpenProject {
  terminal: Terminal;
  /** A script may answer `hint` with a lone `a`, or `e` and a rule, and give no yes after it. */
  isHint?: boolean;
}

/** What the person decides on. A hint may have no rule yet, and knows less than a suggestion. */
export type Offer = Pick<Suggestion, "id" | "kind" | "quotes"> & {
  [Key in "rule" | "memory" | "folders" | "personal"]?: Suggestion[Key] | undefined;
};

export const offerOf = ({ id, rule, evidence, conflict }: HintRecord): Offer => ({
  id,
  rule,
  kind: conflict ? "conflict" : "new",
  memory: conflict?.line,
  quotes: evidence ? [{ text: evidence, file: "", from: "person" }] : [],
});

/** `"ended"` is the end of input. */
export type DialogueEnd = "decided" | "later" | "quit" | "ended";

const ANSWERS = {
  save: "Add the rule to memory. You see the change first, and can pick another place",
  edit: "Reword the rule, then save it",
  replace: "Put the rule in the place of the line that it contradicts",
  reword: "Change the words of the line that memory holds",
  swap: "Put the suggested words in the place of that line",
  keep: "Leave that line as it is, and count anew from now",
  never: "Do not suggest it to you again. Your teammates are not affected",
  later: "Leave it waiting. A bare Enter does the same",
  view: "Show all quotes",
  quit: "Leave this rule and the rest waiting",
};
type Answer = keyof typeof ANSWERS;

const QUESTIONS: Record<Suggestion["kind"], [string, Answer[]]> = {
  new: ["[s]ave, [e]dit", ["save", "edit"]],
  conflict: ["[r]eplace that line, [s]ave beside it, [e]dit", ["replace", "save", "edit"]],
  "repeated-despite-memory": [
    "[r]eword that line, [s]wap it for this, [k]eep it",
    ["reword", "swap", "keep"],
  ],
};

export function showQuotes(quotes: Quote[]): void {
  for (const { text, time, from } of quotes) {
    const source = from === "summary" ? " (from a summary)" : "";
    say(`    ${time ? `${dayOf(time)}  ` : ""}“${text.replace(/\s+/g, " ")}”${source}`);
  }
}

/** Sweden writes a local date as year-month-day. */
export const dayOf = (time: string) => new Date(time).toLocaleDateString("sv");

export function showSuggestion(suggestion: Suggestion, number: string): void {
  const { rule, kind, judged, conversations, quotes, memory, since } = suggestion;
  say();
  say(`${number}  ${rule}`, "bold");
  say(`  Said in ${count(conversations, "conversation")}${judged ? "" : " (unjudged)"}:`);
  showQuotes(quotes.slice(0, QUOTES_SHOWN));
  if (quotes.length > QUOTES_SHOWN) say(`    [v]iew ${quotes.length - QUOTES_SHOWN} more`, "dim");
  if (kind === "conflict") say(`  It contradicts this line: “${memory}”`, "yellow");
  else if (kind !== "new") {
    const held = since
      ? `has held this since ${dayOf(since)}, yet you had to say it`
      : "holds this already";
    say(`  Memory ${held}: “${memory}”`, "yellow");
  }
}

/** Goes through a listing a page at a time. At the end of input the page's rest is only shown. */
export async function review(given: Dialogue & { listing: Listing; pageSize: number }) {
  const saved = () => given.project.decisions().filter((it) => it.status === "accepted").length;
  const before = saved();
  await goThrough(given);
  const isRepeated = given.listing.suggestions.some((it) => it.kind === "repeated-despite-memory");
  if (!isRepeated && saved() <= before) return;
  const audit = command("audit", ...given.flags);
  given.terminal.advise(
    `To see which rules your agent breaks, and have it reminded in time: ${audit}`,
  );
}

async function goThrough(given: Dialogue & { listing: Listing; pageSize: number }) {
  const { listing, pageSize, ...dialogue } = given;
  const { terminal } = dialogue;
  const { suggestions, conversations, more } = listing;
  const total = suggestions.length + more;
  const searched = count(conversations, "conversation");
  if (suggestions.length === 0) return say(`Nothing new to suggest from ${searched}.`);
  say(`${count(total, "suggestion")} from ${searched}.`);
  if (suggestions.some(({ judged }) => !judged)) {
    say("“Unjudged” means that no model checked it: it is only something that you said often.");
  }

  let outcome: DialogueEnd = "later";
  for (const [index, suggestion] of suggestions.entries()) {
    if (index > 0 && index % pageSize === 0) {
      say();
      const next = Math.min(pageSize, suggestions.length - index);
      const question = `${total - index} more. Show the next ${next}? [Y/n] `;
      const answer =
        outcome === "ended"
          ? undefined
          : await terminal.choose(question, ["yes", "more", "no", "quit"], "yes");
      if (answer === undefined) {
        return say(`${total - index} more: --limit ${suggestions.length} shows them too.`);
      }
      if (answer === "no" || answer === "quit") return;
    }
    showSuggestion(suggestion, `${index + 1}/${total}`);
    if (outcome !== "ended") outcome = await askAbout(dialogue, suggestion);
    if (outcome === "quit") return say("The rest wait for the next run.", "dim");
    if (outcome !== "ended") continue;
    const isHeld = suggestion.kind === "repeated-despite-memory";
    if (isHeld) terminal.advise(`  To reword it: ${rulesCommand(dialogue)}`);
    else terminal.advise(`  To save it: ${acceptCommand(dialogue, suggestion)}`);
  }
  if (more > 0) say(`${more} more will come up once these are decided.`);
}

const rulesCommand = ({ flags }: OpenProject) => command("rules", ...flags);

export function acceptCommand(opened: OpenProject, offer: Offer): string {
  const scope = whyPersonal(opened, offer) ? ["--scope", "personal"] : [];
  return command("hint", "--accept", offer.id, ...scope, ...opened.flags);
}

/** Asks about a rule that has been shown, until the person has decided or left it. */
export async function askAbout(dialogue: Dialogue, offer: Offer): Promise<DialogueEnd> {
  const { memory, terminal } = dialogue;
  // A line that is only in foundation.md, which people write by hand, is never changed.
  const line = offer.memory && memory.find(offer.memory).length > 0 ? offer.memory : "";
  const [offers, own] = QUESTIONS[line ? offer.kind : "new"];
  const answers: Answer[] = [...own, "never", "later", "view", "quit"];
  const words = [...answers, "help", "?", "edit", "accept", "dismiss"] as const;
  for (;;) {
    const question = `  ${offers}, [n]ever, [l]ater, [q]uit or [?] help: `;
    const answer = await terminal.choose(question, words, "later");
    if (answer === undefined) return "ended";
    if (answer === "later" || answer === "quit") return answer;
    if (answer === "help" || answer === "?") {
      answers.forEach((word) => say(`    ${word[0]}  ${word.padEnd(7)}  ${ANSWERS[word]}.`));
    } else if (answer === "view") showQuotes(offer.quotes);
    else if (await attempt(() => carryOut(dialogue, offer, answer, line))) return "decided";
  }
}

async function carryOut(dialogue: Dialogue, offer: Offer, answer: string, line: string) {
  const { project, terminal, flags } = dialogue;
  const { id, rule } = offer;
  if (answer === "never" || answer === "dismiss") {
    project.dismiss(id);
    const undo = command("hint", "--undismiss", id, ...flags);
    say("  It will not come up again for you.", "dim");
    terminal.advise(`  To undo: ${undo}`);
    return true;
  }
  if (line && offer.kind === "repeated-despite-memory") {
    if (answer === "reword" || answer === "edit") {
      const wording = await terminal.ask("  Line: ", line);
      return !!wording && rewrite(dialogue, id, line, wording);
    }
    const wording = answer === "keep" ? line : (rule ?? line);
    return rewrite(dialogue, id, line, wording);
  }
  if (answer === "replace") {
    const wording = rule ?? (await terminal.ask("  Rule: "));
    return !!wording && replace(dialogue, id, line, wording);
  }
  const wording = answer === "edit" ? await terminal.ask("  Rule: ", rule) : rule;
  if (answer === "edit" && !wording) return false;
  const endAgrees = !!dialogue.isHint && !terminal.isInteractive && answer !== "save";
  return add(dialogue, { ...offer, rule: wording }, endAgrees);
}

/** Gives a line of memory new words, and records them as the saved rule `id`, if there is one. */
export async function rewrite(
  dialogue: Dialogue,
  id: string | undefined,
  line: string,
  wording: string,
) {
  const { memory, terminal } = dialogue;
  if (wording === line) say("  The line stays as it is.");
  else if (!(await writeAgreed(memory, memory.planReword(line, wording), terminal))) return false;
  if (id) await recordSaved(dialogue, id, wording);
  return true;
}

/**
 * Records words that memory holds, and writes no line. A plain `accept` would also add them for
 * each agent that misses them, which the person has not seen.
 */
export async function recordSaved(
  { folder, memory, project }: OpenProject,
  id: string,
  rule: string,
) {
  // Several sentences within a longer line are found only one by one.
  const [first] = new Intl.Segmenter("en", { granularity: "sentence" }).segment(rule);
  const [whole] = memory.find(rule);
  const found = whole ?? memory.find(first?.segment ?? rule)[0];
  if (!found) return;
  const holder = openAt(folder, { memoryFile: found.file }).project;
  try {
    const options = { rule: whole ? rule : found.line };
    const { changes } = await holder.previewAccept(id, options);
    if (changes.length === 0) await holder.accept(id, options);
  } finally {
    holder.dispose();
  }
  // Reading the decisions brings the open project up to date.
  project.decisions();
}

/** Replaces a line. The saved rule that it held is declined, or `learn` would offer it back. */
async function replace(dialogue: Dialogue, id: string, line: string, wording: string) {
  const { project, memory } = dialogue;
  const isHeld = (rule = "") => rule !== "" && memory.find(rule).length > 0;
  const held = project.decisions().filter((it) => it.status === "accepted" && isHeld(it.rule));
  if (!(await rewrite(dialogue, id, line, wording))) return false;
  held.filter((it) => it.id !== id && !isHeld(it.rule)).forEach((it) => project.dismiss(it.id));
  return true;
}

/** Shows the new line in the suggested place, then in any other that the person picks. */
async function add(dialogue: Dialogue, offer: Offer, endAgrees: boolean) {
  const { project, terminal } = dialogue;
  const { id, rule } = offer;
  const places = placesFor(dialogue, offer);
  const reason = whyPersonal(dialogue, offer);
  let scope: Scope = reason ? "personal" : "project";
  // The model may be asked to word the rule.
  if (!rule) terminal.rest();
  for (;;) {
    const edits = await project.previewAccept(id, { rule, scope });
    if (edits.changes.length === 0 && !isRefused(edits)) {
      await project.accept(id, { rule, scope });
      say(`  ${shortPath(edits.file)} holds that line already.`);
      return true;
    }
    const why = scope === "personal" && reason ? ` (${reason})` : "";
    if (places.length > 0) say(`  For ${scopeTitle(scope)}${why}:`);
    showChanges(edits);
    const others = places.filter((place) => place.scope !== scope);
    const offers = others.map(({ word, offer }): [string, string] => [word, offer]);
    if (isRefused(edits) && others.length === 0) return false;
    const answer = await askToWrite(terminal, edits, offers);
    const picked = others.find(({ word }) => word === answer);
    if (picked) {
      scope = picked.scope;
      continue;
    }
    const isAgreed = answer ? answer === "yes" : endAgrees && usualAnswer(edits) === "yes";
    if (!isAgreed) return false;
    const { changes } = await project.previewAccept(id, { rule, scope });
    if (isDeepStrictEqual(changes, edits.changes)) {
      await project.accept(id, { rule, scope });
      say(`  Saved to ${filesOf(edits)}.`);
      return true;
    }
    say("  Memory has changed meanwhile.", "yellow");
  }
}

/** `--memory` names the one file to write, so it leaves no place to pick. */
const hasOnePlace = ({ flags }: OpenProject) => flags.includes("--memory");

function whyPersonal(opened: OpenProject, { rule, personal, kind }: Offer): string | undefined {
  if (hasOnePlace(opened) || kind !== "new") return undefined;
  if (personal) return "it looks like a habit, or a fact about your machine";
  const isShared = rule && wasFoundElsewhere(opened.folder, rule);
  return isShared ? "it was found in another of your projects too" : undefined;
}

function placesFor(opened: OpenProject, { folders = [] }: Offer) {
  if (hasOnePlace(opened)) return [];
  const folder = commonFolder(folders);
  const isThere = folder && isFolder(join(repositoryOf(opened.folder).workTree, folder));
  const places: { word: string; offer: string; scope: Scope }[] = [
    { word: "project", offer: "this [p]roject", scope: "project" },
    ...(isThere ? [{ word: "folder", offer: `the [f]older ${folder}`, scope: { folder } }] : []),
    { word: "global", offer: "all your projects ([g]lobal)", scope: "personal" },
  ];
  return places;
}

/** The deepest folder that holds all of `folders`. */
function commonFolder(folders: string[]): string {
  const [first = [], ...others] = folders.map((folder) => folder.split(/[\\/]/));
  const end = first.findIndex((name, depth) => others.some((other) => other[depth] !== name));
  return first.slice(0, end < 0 ? undefined : end).join("/");
}
