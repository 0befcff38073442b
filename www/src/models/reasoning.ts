/**
 * Collects what a server wants back with its reply: DeepSeek's `reasoning_content`, Gemini's
 * thought signatures and the like. Each goes back under the name that it came with. The client
 * would rename some, which Mistral refuses, and would drop OpenRouter's.
 */

import type { Delta } from "./mend.js";
import type { Call, Fields, Reasoning } from "./model.js";

interface Detail extends Fields {
  type?: string;
  index?: number;
  text?: string | null;
  summary?: string | null;
}

const CALL_FIELDS = ["index", "id", "type", "function"];

export class ReasoningCollector {
  #texts: { reasoning_content?: string; reasoning?: string } = {};
  #details: Detail[] = [];
  #ofCalls: Fields[] = [];

  constructor(readonly baseUrl: string) {}

  add(delta: Delta): void {
    for (const name of ["reasoning_content", "reasoning"] as const) {
      // DeepSeek wants even an empty one back.
      const piece = delta[name];
      if (typeof piece === "string") this.#texts[name] = (this.#texts[name] ?? "") + piece;
    }
    const details = delta.reasoning_details;
    if (Array.isArray(details)) for (const piece of details) this.#addDetail(piece);
    for (const call of delta.tool_calls ?? []) {
      // Gemini's calls may have neither id nor index. It signs only the first call of a reply.
      const at = call.index ?? 0;
      const own = filled(call).filter(([name]) => !CALL_FIELDS.includes(name));
      this.#ofCalls[at] = { ...Object.fromEntries(own), ...this.#ofCalls[at] };
    }
  }

  /** What to keep with a reply that makes these calls, if anything. */
  of(calls: Call[]): Reasoning | undefined {
    const ofReply: Fields = { ...this.#texts };
    if (this.#details.length > 0) ofReply.reasoning_details = [...this.#details];
    const ofCalls = calls.map((_, at) => this.#ofCalls[at] ?? {});
    const isEmpty = [ofReply, ...ofCalls].every((fields) => Object.keys(fields).length === 0);
    return isEmpty ? undefined : { baseUrl: this.baseUrl, ofReply, ofCalls };
  }

  /** A block of text comes in pieces, and its signature holds only for the whole. */
  #addDetail(piece: Detail): void {
    const last = this.#details.at(-1);
    const field = piece.type === "reasoning.summary" ? "summary" : "text";
    const isSameBlock = last && last.type === piece.type && last.index === piece.index;
    if (!isSameBlock || piece.type === "reasoning.encrypted") return void this.#details.push(piece);
    const whole = (last[field] ?? "") + (piece[field] ?? "");
    this.#details.splice(-1, 1, { ...last, ...Object.fromEntries(filled(piece)), [field]: whole });
  }
}

const filled = (fields: Fields) => Object.entries(fields).filter(([, value]) => value);
