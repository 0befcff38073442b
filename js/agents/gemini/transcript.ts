/**
 * Gemini CLI chats: one JSON document, or a log in which a later line replaces the message with
 * the same id. When the history is rewritten, all of it is logged again under new ids.
 */

import { MalformedRecord } from "../../history/faults.js";
import { partsOf, responsesOf, typedIn } from "./parts.js";
import { objectOf, objectsOf, parseObject, saidOf, sizeOf } from "../../history/reader.js";
import { stringOf, textsOf } from "../../history/reader.js";
import type { TranscriptFormat, Json, Reader, Said } from "../../history/reader.js";
import { entryOf, Teller } from "../../history/teller.js";

/** A message as it first came, or the history that a compaction left. */
type Step = { message: Json } | { kept: Json[] };

const TYPES = new Set<unknown>(["user", "gemini", "info", "warning", "error"]);

const textOf = (message: Json | undefined) => textsOf(partsOf(message?.content)).join("\n");

/** The summary has no mark of its own, but the same made-up reply always follows it. */
const summaryIn = (history: Json[]) =>
  history.find(
    (message, at) =>
      message.type === "user" &&
      (textOf(message).startsWith("<state_snapshot>") ||
        textOf(history[at + 1]) === "Got it. Thanks for the additional context!"),
  );

export class Chat implements Reader {
  sawSubAgent = false;
  #id: string | undefined;
  #steps: Step[] = [];
  #byId = new Map<unknown, { message: Json }>();

  constructor(private readonly onEnd: (steps: Step[], id: string | undefined) => void) {}

  read(record: Json): void {
    sizeOf(record);
    if ("$rewindTo" in record) this.#rewind(record.$rewindTo);
    else if ("$patch" in record) this.#remove(objectOf(record.$patch).removeIds);
    else if ("$set" in record) this.#replace(objectsOf(objectOf(record.$set).messages));
    else if ("sessionId" in record) {
      this.#id = stringOf(record.sessionId);
      this.sawSubAgent = record.kind === "subagent";
      for (const message of objectsOf(record.messages)) this.#add(message);
    } else if (TYPES.has(record.type)) this.#add(record);
    else throw new MalformedRecord("a message of unknown type");
  }

  end(): void {
    this.onEnd(this.sawSubAgent ? [] : this.#steps, this.#id);
  }

  #add(message: Json): void {
    if (message.type !== "user" && message.type !== "gemini") return;
    const step = this.#byId.get(message.id);
    if (step) step.message = message;
    else {
      const step = { message };
      this.#steps.push(step);
      if (message.id !== undefined) this.#byId.set(message.id, step);
    }
  }

  #rewind(id: unknown): void {
    const at = this.#steps.findLastIndex((step) =>
      ("kept" in step ? step.kept : [step.message]).some((message) => message.id === id),
    );
    const step = this.#steps[at];
    if (step) this.#steps.length = "kept" in step ? at + 1 : at;
  }

  /** The copies come between the last message that goes and this line, and name no model. */
  #remove(ids: unknown): void {
    const removed = new Set(Array.isArray(ids) ? ids : []);
    const isRemoved = (step: Step | undefined) =>
      step && ("kept" in step ? step.kept : [step.message]).some(({ id }) => removed.has(id));
    const last = this.#steps.findLastIndex(
      (step) => "kept" in step || "model" in step.message || isRemoved(step),
    );
    if (!isRemoved(this.#steps[last])) return;
    const copies = this.#steps.splice(last + 1);
    this.#keep(copies.flatMap((step) => ("message" in step ? [step.message] : [])));
  }

  #replace(history: Json[]): void {
    if (this.#steps.length === 0) history.forEach((message) => this.#add(message));
    else this.#keep(history);
  }

  /** A rewritten history is a compaction only if its summary is new. */
  #keep(history: Json[]): void {
    const last = this.#steps.findLast((step) => "kept" in step);
    const summary = textOf(summaryIn(history));
    if (summary && summary !== textOf(summaryIn(last?.kept ?? []))) {
      this.#steps.push({ kept: history });
    }
  }
}

const resultsOf = (message: Json) =>
  objectsOf(message.toolCalls).flatMap((it) => partsOf(it.result));

const isResult = (part: Json | undefined) => part !== undefined && "functionResponse" in part;

/** Results are kept with their calls, and newer versions log them as a user message as well. */
function contentsOf(message: Json, next: Json | undefined): Json[] {
  const parts = partsOf(message.content);
  if (message.type === "user") return [{ role: "user", parts }];
  const calls = parts.some((part) => "functionCall" in part) ? [] : objectsOf(message.toolCalls);
  const callParts = calls.map(({ id, name, args }) => ({ functionCall: { id, name, args } }));
  const reply = { role: "model", parts: [...parts, ...callParts] };
  const results = partsOf(next?.content).some(isResult) ? [] : resultsOf(message);
  return results.length > 0 ? [reply, { role: "user", parts: results }] : [reply];
}

function tell(steps: Step[], teller: Teller): void {
  steps.forEach((step, at) => {
    if ("kept" in step) {
      const history = step.kept.flatMap((message, at) => contentsOf(message, step.kept[at + 1]));
      return teller.compacted(history.map(entryOf));
    }
    const next = steps.slice(at + 1, at + 3).find((it) => "message" in it)?.message;
    for (const content of contentsOf(step.message, next)) {
      teller.add(entryOf(content), stringOf(step.message.model));
    }
  });
}

const REFUSAL = /^Plan rejected\. User feedback: ([^]*?)(\n\nThe plan is stored|$)/;

function answersIn(results: Json[]): string[] {
  const outputs = (tool: string) => responsesOf(tool, results).flatMap((it) => textsOf(it.output));
  const answers = outputs("ask_user").flatMap((it) =>
    Object.values(objectOf(parseObject(it).answers)),
  );
  const reasons = outputs("exit_plan_mode").map((it) => REFUSAL.exec(it)?.[1]);
  return [...answers, ...reasons].flatMap((it) => stringOf(it) ?? []);
}

function saidIn(step: Step): Said {
  const message = "kept" in step ? (summaryIn(step.kept) ?? {}) : step.message;
  const origin = { time: message.timestamp, id: message.id };
  if (summaryIn([message]) || "kept" in step) return saidOf([textOf(message)], origin, "summary");
  if (message.type !== "user") return saidOf(answersIn(resultsOf(message)), origin);
  return saidOf(typedIn(partsOf(message.displayContent ?? message.content)), origin);
}

export const gemini: TranscriptFormat = {
  name: "gemini",
  title: "Gemini CLI",
  recognises: (record) => "sessionId" in record && "projectHash" in record,
  timeOf: (record) => record.lastUpdated,
  history: (listener) => new Chat((steps) => tell(steps, new Teller(listener))),
  words: (words) =>
    new Chat((steps, conversation) =>
      Object.assign(words, { conversation, said: steps.map(saidIn) }),
    ),
};
