// What every adapter must show with its real framework against the strict server.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  assertAppendOnly,
  assertClean,
  assertNoRefusal,
  remindedAt,
  remindersIn,
  serve,
} from "./checks.mjs";
import { PNG } from "./hosts/common.mjs";
import { LONG_LOOP_REMINDERS, longLoop, planThenWork, subjects } from "./server/scripts.mjs";

/** Two turns of twenty steps. Between them, all but the host's stored history is thrown away. */
async function runLongLoop(server, start, setup) {
  const faults = [];
  const onEvent = (event) => event.type === "fault" && faults.push(event);
  const all = {
    ...setup,
    url: server.url,
    disk: new Map(),
    options: { ...setup.options, onEvent },
  };
  const before = start(all);
  await before.turn("a", "[chat a] Build the importer.", true);
  before.adapter.dispose();
  const after = start(all);
  await after.turn("a", "続けてください。");
  assert.deepEqual(faults, []);
  return after.stored("a");
}

export async function proveLongLoop(t, start, setup) {
  const server = await serve(t, longLoop);
  const stored = await runLongLoop(server, start, setup);
  const main = server.lane("a");
  assertNoRefusal(server);
  assert.equal(main.length, 41, "forty steps and one retry");
  assert.equal(main[9].raw, main[8].raw, "the retry is the same request");
  assert.deepEqual(remindedAt(main), LONG_LOOP_REMINDERS);
  assertAppendOnly(main);
  assert.ok(main.at(-1).text.includes(PNG), "the image arrives whole");

  const listed = (reminder) => subjects("a").filter((subject) => reminder.includes(subject));
  const open = [0, 1, 1, 2].map((done) => subjects("a").slice(done));
  assert.deepEqual(remindersIn(main.at(-1)).map(listed), open);
  assert.equal(server.lane("a", "sub").length, 11);
  assert.deepEqual(server.lane("a", "sub").flatMap(remindersIn), []);
  assert.match(JSON.stringify(stored), /That is all for now/);
  assertClean(stored);
  assert.doesNotMatch(JSON.stringify(server.requests.map(({ headers }) => headers)), /shouldertap/);
  return main;
}

/** Under version 2, the sub-agent of step 6 returns at 7, and the person speaks at 21. */
async function proveMoments(t, start, setup) {
  const server = await serve(t, longLoop);
  const options = { ...setup.options, reminders: { version: 2 }, dialects: { delegate: "Task" } };
  await runLongLoop(server, start, { ...setup, options });
  const main = server.lane("a");
  assertNoRefusal(server);
  assertAppendOnly(main);
  assert.deepEqual(remindedAt(main), [7, 21]);
  assert.match(remindersIn(main.at(-1)).join(), /sub-agent has returned.*user message has arrived/);
}

/** The server holds the history, so the tap's state has to come back from the store. */
export function proveServerHeld({ start }, wire, ways) {
  for (const held of ways) {
    test(`version 2 on a history on the server, by ${held}`, async (t) => {
      const written = [];
      const store = new Map();
      store.set = (key, value) => (written.push(value), Map.prototype.set.call(store, key, value));
      await proveMoments(t, start, { wire, held, options: { store } });
      assert.ok(written.length > 0 && !written.join().includes("Look into"), "no brief is stored");
    });
    for (const stream of [false, true]) {
      test(`history on the server, by ${held}${stream ? ", streaming" : ""}`, async (t) => {
        const setup = { wire, held, stream, builtIn: stream, options: { store: new Map() } };
        const main = await proveLongLoop(t, start, setup);
        const increments = main.filter(({ raw }) => !raw.includes("Build the importer"));
        assert.ok(increments.length >= 20);
        for (const { raw, step } of increments) {
          const expected = Number(LONG_LOOP_REMINDERS.includes(step));
          assert.equal(remindersIn({ text: raw }).length, expected, "each reminder is sent once");
        }
      });
    }
  }
}

export const RULE = "Run the migrations before the integration tests.";
export const HINT = "It seems the migrations always run before the integration tests here.";
export const summaryFor = (chat) => `[chat ${chat}] The importer is half done. ${RULE}`;

/** `run(server, options)` makes a request that shows a compaction, and gives the adapter. */
export async function proveHint(t, script, run) {
  const agentDone = deferred();
  const server = await serve(t, async (request) => {
    if (!request.text.includes("# Session Summary")) return script(request);
    await agentDone.promise;
    return { text: HINT };
  });
  const hints = [];
  const onHint = (hint, key) => hints.push({ key, text: hint.content });
  const adapter = await run(server, { onHint, onEvent: ({ error }) => error && hints.push(error) });
  assert.deepEqual(hints, [], "the agent finished without waiting for the hint");
  agentDone.resolve();
  await adapter.settled();
  assert.deepEqual(hints, [{ key: "a", text: HINT }]);
  const { hint } = await adapter.withTap("a", (tap) => tap.usage());
  assert.deepEqual([hint.calls, hint.inputTokens, hint.outputTokens], [1, 10, 5]);
  return server;
}

/** The scripted model stops at step 3, and at every other step after it, with its tasks open. */
export async function proveContinuation(t, start, setup) {
  const stops = (step) => [3, 5, 7, 8, 10, 12].includes(step);
  const server = await serve(t, (r) => planThenWork(stops(r.step) ? 0 : Infinity)(r));
  const all = { ...setup, url: server.url, disk: new Map() };
  const options = { ...setup.options, continueOnStop: true };
  await start({ ...all, options }).turn("a", "[chat a] Go.");
  assert.deepEqual(remindedAt(server.lane("a")), [4, 6]);
  assert.equal(server.lane("a").length, 7, "two continuations, then it may stop");

  const restarted = start({ ...all, options });
  await restarted.turn("a", "Once more.");
  assert.deepEqual(remindedAt(server.lane("a")), [4, 6, 9, 11]);
  assertNoRefusal(server);
  assertAppendOnly(server.lane("a"));
  assertClean(await restarted.stored("a"));

  await start(all).turn("b", "[chat b] Go.");
  assert.equal(server.lane("b").length, 3, "without the option it stops at once");
}

export function prove({ start, wires, alwaysStreams, toolsNeedKey, alwaysKeyed }) {
  const [firstWire] = wires;
  const stream = alwaysStreams ?? false;

  describe("forty steps, an image, a 500, a sub-agent and a restart", { concurrency: true }, () => {
    for (const wire of wires) {
      for (const stream of alwaysStreams ? [true] : [false, true]) {
        test(`${wire}${stream ? ", streaming" : ""}`, async (t) => {
          const main = await proveLongLoop(t, start, { wire, stream });
          if (wire !== "gateway") return;
          const last = main[8].body.messages.at(-1);
          assert.equal(last.role, "user", "Claude is told after the results, not inside one");
        });
      }
    }
    for (const keyed of alwaysKeyed ? [true] : [true, false]) {
      const builtIn = keyed || !toolsNeedKey;
      test(`${keyed ? "with" : "without"} a key${builtIn ? ", on the built-in tools" : ""}`, (t) =>
        proveLongLoop(t, start, { wire: firstWire, stream, keyed, builtIn }));
    }
  });

  test("version 2 reminds when a sub-agent returns and when the person speaks", (t) =>
    proveMoments(t, start, { wire: firstWire, stream }));

  test("the same checks catch ephemeral mode", async (t) => {
    const server = await serve(t, longLoop);
    const options = { reminders: { mode: "ephemeral" } };
    const run = runLongLoop(server, start, { wire: firstWire, stream, options });
    if (firstWire === "anthropic") await assert.rejects(run, /bound to a different conversation/);
    else await run;
    assert.throws(() => assertAppendOnly(server.lane("a")), /edits the past/);
  });

  for (const wire of wires.filter((wire) => wire === "mistral")) {
    test("the server refuses a placement that is wrong for the model", async (t) => {
      const server = await serve(t, longLoop);
      const options = { reminders: { placement: "after-results" } };
      await assert.rejects(
        runLongLoop(server, start, { wire, stream, options }),
        /after role 'tool'/,
      );
    });
  }

  test("200 interleaved conversations see only their own tasks", async (t) => {
    const chats = Array.from({ length: 200 }, (_, at) => `c${at}`);
    const script = planThenWork(4);
    const allStarted = deferred();
    const server = await serve(t, async (request) => {
      if (server.requests.length === chats.length) allStarted.resolve();
      await allStarted.promise;
      return script(request);
    });
    const options = { reminders: { after: 2 } };
    const setup = { url: server.url, wire: firstWire, stream, options, builtIn: true };
    const host = start({ ...setup, disk: new Map() });
    await Promise.all(chats.map((chat) => host.turn(chat, `[chat ${chat}] Go.`)));
    assertNoRefusal(server);
    for (const chat of chats) {
      const requests = server.lane(chat);
      const seen = `${chat} made ${requests.length} requests, the last being ${requests.at(-1).raw}`;
      assert.deepEqual(remindedAt(requests), [3], seen);
      assertAppendOnly(requests);
      const named = remindersIn(requests.at(-1))[0].match(/\bc\d+\b/g);
      assert.deepEqual(named, [chat, chat, chat]);
      assert.deepEqual(requests.at(-1).text.match(/Task #\d+/g), ["Task #1", "Task #2", "Task #3"]);
    }
  });
}

function deferred() {
  let resolve;
  const promise = new Promise((given) => (resolve = given));
  return { promise, resolve };
}
