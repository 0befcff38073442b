// How often `onStop` sends an agent on, over the replies that end a turn in real transcripts.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const blocksOf = ({ content }) =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

function recordsOf(file) {
  return readFileSync(file, "utf8")
    .split("\n")
    .flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch {
        // Published transcripts have some lines that are cut off.
        return [];
      }
    })
    .filter((it) => it?.message?.role && !it.isSidechain && it.message.model !== "<synthetic>");
}

/** The replies that end a turn in one Claude Code transcript, each with the prompt before it. */
function turnEndsOf(file, createTap) {
  const tap = createTap();
  const ends = [];
  let prompt = "Go on.";
  let last;
  for (const { message, timestamp, isMeta } of recordsOf(file)) {
    const blocks = blocksOf(message);
    const text = blocks.findLast((block) => block.text?.trim())?.text;
    if (blocks.some((block) => block.type?.startsWith("tool_"))) {
      tap.onToolCall([message]);
      last = undefined;
    } else if (text && message.role === "assistant") {
      const hash = createHash("sha256").update(text).digest("hex").slice(0, 12);
      const open = tap.tasks().some(({ status }) => ["pending", "in_progress"].includes(status));
      last = { hash, date: timestamp, prompt, reply: text, open };
    } else if (text && !isMeta) {
      // A reply that the person cut short did not end its turn.
      if (last && !text.startsWith("[Request interrupted")) ends.push(last);
      [prompt, last] = [text, undefined];
    }
  }
  tap.dispose();
  return last ? [...ends, last] : ends;
}

/** Those of a whole folder, each text once. */
export function turnEnds(folder, createTap) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".jsonl"));
  const ends = names.sort().flatMap((name) => turnEndsOf(join(folder, name), createTap));
  return [...new Map(ends.map((end) => [end.hash, end])).values()];
}

/** Every reply is given an open task, so that the words alone decide. */
function goesOn({ prompt, reply }, createTap) {
  const input = { todos: [{ content: "Finish the work", status: "pending" }] };
  const tap = createTap();
  const answer = tap.onStop([
    { role: "user", content: prompt },
    { role: "assistant", content: [{ type: "tool_use", id: "1", name: "TodoWrite", input }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "Saved" }] },
    { role: "assistant", content: reply },
  ]);
  tap.dispose();
  return answer !== null;
}

/** One row for each label, over all labelled replies and over those that had open tasks. */
export function score(ends, labels, createTap) {
  const groups = { all: ends, "with open tasks": ends.filter((end) => end.open) };
  return Object.entries(groups).flatMap(([sample, group]) =>
    ["waits", "does not wait"].map((label) => {
      const hashes = new Set(labels[label]);
      const replies = group.filter((end) => hashes.has(end.hash));
      const sent = replies.filter((end) => goesOn(end, createTap)).length;
      const share = replies.length > 0 ? `${((100 * sent) / replies.length).toFixed(1)}%` : "-";
      return { sample, label, replies: replies.length, "sent on": sent, share };
    }),
  );
}

export async function measure({ transcripts, labels }) {
  const { createTap } = await import("shouldertap");
  const file = labels ?? new URL("cases/stops.json", import.meta.url);
  const labelled = JSON.parse(readFileSync(file, "utf8"));
  return {
    title: `Replies that onStop sends on (${labelled.labelled})`,
    rows: score(turnEnds(transcripts, createTap), labelled, createTap),
  };
}
