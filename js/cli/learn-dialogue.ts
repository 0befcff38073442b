import { relative } from "node:path";
import { styleText } from "node:util";
import { type TapError, tapError } from "../errors.js";
import { command } from "../hosts/hints/wording.js";
import type { Listing, Quote, Suggestion } from "../learn/types.js";
import type { Project } from "../node/index.js";
import { count } from "./figures.js";
import type { Terminal } from "./terminal.js";
import { printable } from "./printable.js";

const QUOTES_SHOWN = 3;
const DIFF = { context: [" ", "dim"], added: ["+", "green"], removed: ["-", "red"] } as const;
const AGAINST_MEMORY = {
  "repeated-despite-memory": "Memory holds this, yet you had to say it:",
  conflict: "It contradicts this line, which saving does not remove:",
};

function say(line = "", style?: Parameters<typeof styleText>[0]): void {
  const text = printable(line);
  const hasColours = process.stdout.isTTY && process.stdout.hasColors();
  console.log(style && hasColours ? styleText(style, text) : text);
}

function quoteLine({ text, time, from }: Quote): string {
  // Sweden writes a local date as year-month-day.
  const day = time ? `${new Date(time).toLocaleDateString("sv")}  ` : "";
  return `${day}“${text.replace(/\s+/g, " ")}”${from === "summary" ? " (from a summary)" : ""}`;
}

function show({ rule, kind, judged, conversations, quotes, memory }: Suggestion, place: string) {
  say();
  say(`${place}  ${rule}`, "bold");
  say(`  Said in ${count(conversations, "conversation")}${judged ? "" : " (unjudged)"}:`);
  quotes.slice(0, QUOTES_SHOWN).forEach((quote) => say(`    ${quoteLine(quote)}`));
  if (kind !== "new") say(`  ${AGAINST_MEMORY[kind]} “${memory}”`, "yellow");
}

/**
 * Shows each suggestion and asks what to do with it. At the end of input the rest are only shown.
 * `flags` make `shouldertap hint` open the same project.
 */
export async function review(
  project: Project,
  listing: Listing,
  flags: string[],
  terminal: Terminal,
) {
  const { suggestions, conversations, more } = listing;
  const searched = count(conversations, "conversation");
  if (suggestions.length === 0) return say(`Nothing new to suggest from ${searched}.`);
  say(`${count(suggestions.length + more, "suggestion")} from ${searched}.`);
  if (suggestions.some(({ judged }) => !judged)) {
    say("“Unjudged” means that no model checked it: it is only something that you said often.");
  }

  let isAsking = true;
  for (const [place, suggestion] of suggestions.entries()) {
    show(suggestion, `${place + 1}/${suggestions.length}`);
    isAsking &&= await decide(project, suggestion, flags, terminal);
    if (!isAsking)
      say(`  To save it: ${command("hint", "--accept", suggestion.id, ...flags)}`, "dim");
  }
  if (more === 0) return;
  say();
  say(`${more} more: run this again, or with --limit ${Math.min(suggestions.length + more, 100)}.`);
}

/** Resolves to false at the end of input. */
async function decide(
  project: Project,
  { id, rule }: Suggestion,
  flags: string[],
  terminal: Terminal,
) {
  for (;;) {
    const question = "  [s]ave, [e]dit, [n]ever or [l]ater? ";
    const answer = await terminal.choose(question, ["save", "edit", "never", "later"], "later");
    if (answer === undefined || answer === "later") return answer === "later";
    if (answer === "never") {
      project.dismiss(id);
      say(
        `  It will not come up again. To undo: ${command("hint", "--undismiss", id, ...flags)}`,
        "dim",
      );
      return true;
    }
    const wording = answer === "edit" ? await terminal.ask("  Rule: ", rule) : rule;
    if (wording && (await save(project, id, wording, terminal))) return true;
  }
}

/** Shows the change, and makes it if the person agrees. */
async function save(project: Project, id: string, rule: string, terminal: Terminal) {
  try {
    const { diff, notes, file: path } = await project.previewAccept(id, { rule });
    const file = relative(".", path);
    const refusal = notes.find(({ refuses }) => refuses);
    if (refusal) throw tapError("INVALID_INPUT", refusal.message);
    if (diff.length > 0) {
      say(`  ${file}:`);
      diff.forEach(({ kind, text }) => say(`    ${DIFF[kind][0]} ${text}`, DIFF[kind][1]));
      notes.forEach(({ message }) => say(`  Note: ${message}.`, "yellow"));
      const answer = await terminal.choose("  Write this? [Y/n] ", ["yes", "no"], "yes");
      if (answer !== "yes") return false;
    }
    await project.accept(id, { rule });
    say(diff.length > 0 ? `  Saved to ${file}.` : `  ${file} holds that line already.`);
    return true;
  } catch (error) {
    // A wording that is refused must not end the whole review.
    const { code, message } = error as TapError;
    if (code !== "INVALID_INPUT" && code !== "TOO_LARGE") throw error;
    say(`  Not saved: ${message.replace("options.rule", "the rule")}.`);
    return false;
  }
}
