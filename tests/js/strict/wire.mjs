// What a provider reads of a request, without the differences that it ignores.
import { createHash } from "node:crypto";

/** JSON with sorted keys and no `cache_control`: neither order nor cache marks are an edit. */
export function canonical(value) {
  return JSON.stringify(value, (key, item) => {
    if (key === "cache_control") return undefined;
    if (item === null || typeof item !== "object" || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export const blocksOf = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);

/** Anthropic messages as its API sees them: blocks, with neighbours of one role merged. */
export function anthropicTurns(messages) {
  const turns = [];
  for (const { role, content } of messages) {
    if (turns.at(-1)?.role !== role) turns.push({ role, blocks: [] });
    turns.at(-1).blocks.push(...blocksOf(content));
  }
  return turns;
}

/** The signature due at the start of each turn, then the one for the reply to come. */
export function prefixSignatures(body) {
  const hash = createHash("sha256").update(canonical([blocksOf(body.system), body.tools ?? []]));
  const sign = () => `bound:${hash.copy().digest("hex").slice(0, 24)}`;
  const signatures = [sign()];
  for (const { role, blocks } of anthropicTurns(body.messages)) {
    hash.update(canonical([role, blocks.filter((block) => block.type !== "thinking")]));
    signatures.push(sign());
  }
  return signatures;
}

/** The signature for a thinking block in the reply to this Anthropic request. */
export const thinkingSignature = (body) => prefixSignatures(body).at(-1);

/** The id of a Responses item names it on the server, and is no part of the prompt. */
const withoutItemId = (item) => (item.type ? { ...item, id: undefined } : item);

/** A request as a list of strings. The wire is append-only if each list starts the next. */
export function wireUnits(provider, body) {
  const head = [blocksOf(body.system), body.instructions, body.systemInstruction, body.tools];
  const history =
    provider === "anthropic"
      ? anthropicTurns(body.messages).flatMap(({ role, blocks }) => blocks.map((b) => [role, b]))
      : [body.messages ?? body.contents ?? body.input].flat().map(withoutItemId);
  return [head, ...history].map(canonical);
}

/** The index of the first unit of `before` that `after` changed, or -1 if it only added. */
export const firstEdit = (before, after) => before.findIndex((unit, at) => unit !== after[at]);
