import assert from "node:assert/strict";
import { assertAppendOnly, assertNoRefusal, remindedAt, serve } from "../checks.mjs";
import { plan, work } from "../server/scripts.mjs";

export const PROMPT = "[chat a] Go.";

const isOnlyBlock = (text) => typeof text === "string" && text.startsWith("<system-reminder>");

/** A body as it would be without its reminders. */
function withoutReminders(value) {
  if (typeof value === "string")
    return value.replace(/\n\n<system-reminder>.*?<\/system-reminder>/s, "");
  if (value === null || typeof value !== "object") return value;
  if (!Array.isArray(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, it]) => [key, withoutReminders(it)]),
    );
  }
  const isOurs = (item) => [item?.text, item?.content, item?.content?.[0]?.text].some(isOnlyBlock);
  return value.filter((item) => !isOurs(item)).map(withoutReminders);
}

/**
 * The scripted model plans, gives `reply`, calls a plain function and stops. A reminder is due in
 * the request after `reply`. `heldFor` is the reason why it has to wait for the one after that.
 * `opening` goes into the reply before, and `outcome` into the one after: what the provider runs.
 * `run(url, options)` drives the real package, once with reminders off and once with them on.
 */
export async function provePlacement(
  t,
  { opening = [], reply, outcome = [], heldFor, onWire },
  run,
) {
  const script = (request) =>
    [
      { ...plan(request), native: opening },
      reply,
      { ...work(), native: outcome },
      { text: "Stopping here." },
    ][request.step - 1];
  const [bare, tapped] = [await serve(t, script), await serve(t, script)];
  const events = [];
  await run(bare.url, { reminders: false });
  await run(tapped.url, { reminders: { after: 2 }, onEvent: (event) => events.push(event) });

  assertNoRefusal(tapped);
  assertAppendOnly(tapped.requests);
  assert.deepEqual(remindedAt(tapped.requests), [heldFor ? 4 : 3]);
  // Signatures cover the reminders, and the AI SDK makes up the ids of Gemini's calls.
  const unsigned = (body) => JSON.stringify(body).replace(/bound:\w+|"id":"[a-z\d]{16}"/gi, "");
  const [expected, last] = [bare, tapped].map(({ requests }) => requests[3].body);
  assert.equal(unsigned(withoutReminders(last)), unsigned(expected));
  if (onWire) assert.ok(tapped.requests[2].raw.includes(onWire), `the wire holds ${onWire}`);
  const held = events.filter(({ type }) => type === "reminder-held" || type === "fault");
  assert.deepEqual(
    held.map(({ reason }) => reason),
    heldFor ? [heldFor] : [],
  );
}

/** The entry of `table` for a tool that a package exports, whatever its date. */
export function caseFor(table, name) {
  const found = table[name.replace(/_\d{8}$/, "")];
  assert.ok(found, `the package has a new built-in tool, ${name}: add its case`);
  return found;
}
