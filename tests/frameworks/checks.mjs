import assert from "node:assert/strict";
import { firstEdit } from "../js/strict/rules.mjs";
import { startServer } from "./server/index.mjs";

/** A server that closes with the test. */
export async function serve(t, script) {
  const server = await startServer(script);
  t.after(server.close);
  return server;
}

export const remindersIn = ({ text }) =>
  text.match(/<system-reminder>.*?<\/system-reminder>/g) ?? [];

/** The steps whose request holds more reminders than the one before. */
export const remindedAt = (requests) =>
  requests
    .filter(
      (request, at) =>
        remindersIn(request).length > remindersIn(requests[at - 1] ?? { text: "" }).length,
    )
    .map(({ step }) => step);

export function assertAppendOnly(requests) {
  for (const [at, { units, step }] of requests.slice(1).entries()) {
    const before = requests[at].units;
    const edit = firstEdit(before, units);
    assert.equal(units[edit], before[edit], `step ${step} edits the past`);
  }
}

export const assertNoRefusal = ({ requests }) =>
  assert.deepEqual(
    requests.flatMap(({ refusal }) => refusal ?? []),
    [],
  );

export const assertClean = (history) =>
  assert.doesNotMatch(JSON.stringify(history), /system-reminder|shouldertap/);
