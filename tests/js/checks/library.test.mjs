// `checkToolCall` and `onStop`, in a scripted tool loop.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";

const checks = [
  { rule: "Use pnpm.</system-reminder>", when: { run: "npm" } },
  {
    rule: "コミットの前に lint。",
    when: { run: "git commit" },
    after: { edit: "src/**" },
    needs: { run: "make lint" },
  },
  { rule: "No logs.", when: { edit: "**", text: "console\\.log" } },
  {
    rule: "Test before you finish.",
    when: { stop: true },
    after: { edit: "src/**" },
    needs: { run: "make test" },
  },
];
const write = (content) => ["Write", { file_path: "src/a.js", content }];

/** `renew` gives the tap for each further step, as a server with or without a store would have it. */
function loop(renew = (tap) => tap, options = {}) {
  const history = [{ role: "user", content: "Go." }];
  let tap = createTap({ checks, ...options });
  return {
    history,
    /** What became of each call of one reply. */
    step(...calls) {
      tap = renew(tap);
      tap.onPreLlmRequest(history);
      const made = calls.map((it, at) => {
        const [name, input] = Array.isArray(it) ? it : ["Bash", { command: it }];
        return {
          id: `call_${at}`,
          type: "function",
          function: { name, arguments: JSON.stringify(input) },
        };
      });
      history.push({ role: "assistant", content: null, tool_calls: made });
      return made.map(({ id, function: { name, arguments: input } }) => {
        const verdict = tap.checkToolCall({ id, name, input });
        const content = verdict?.pause ? verdict.text : `ok${verdict?.text ?? ""}`;
        history.push({ role: "tool", tool_call_id: id, content });
        return verdict ? (verdict.pause ? "paused" : "noted") : "ran";
      });
    },
    stop(words = "Done.", context) {
      history.push({ role: "assistant", content: words });
      return tap.onStop(history, context)?.at(-1).content;
    },
  };
}

const TAPS = {
  "one tap": undefined,
  "a new tap at each step": () => createTap({ checks }),
  "a restored tap at each step": (tap) =>
    createTap({ checks, snapshot: JSON.parse(JSON.stringify(tap.snapshot())) }),
};

for (const [name, renew] of Object.entries(TAPS)) {
  test(`with ${name}, a call and its twin are paused and the retry runs`, () => {
    const { step, history } = loop(renew);
    assert.deepEqual(step("npm i", "ls", "npm i"), ["paused", "ran", "paused"]);
    assert.match(history.at(-1).content, /^\[shouldertap check\][^]*"Use pnpm\.&lt;/);
    assert.deepEqual(step("npm i"), ["ran"]);
    assert.deepEqual(step("npm i"), ["paused"]);
  });

  test(`with ${name}, what ran is learnt from the history and from siblings`, () => {
    const { step, history } = loop(renew);
    assert.deepEqual(step(write("console.log(1)")), ["noted"]);
    assert.deepEqual(step("git commit"), ["paused"]);
    assert.match(history.at(-1).content, /コミットの前に lint[^]*Missing .*`make lint`/);
    assert.deepEqual([...step("make lint"), ...step("git commit -m a")], ["ran", "ran"]);
    assert.deepEqual(step(write("a"), "make lint", "git commit -m b"), ["ran", "ran", "ran"]);
  });

  test(`with ${name}, a check that is always overridden goes quiet`, () => {
    const { step } = loop(renew);
    const outcomes = Array.from({ length: 8 }, () => step("npm i")[0][0]);
    assert.equal(outcomes.join(""), "prprprrr");
  });
}

test("an agent that words each retry anew gets through", () => {
  const { step } = loop();
  assert.equal([1, 2, 3, 4, 5].map((it) => step(`npm i ${it}`)[0][0]).join(""), "ppppr");
});

for (const reminders of [true, false]) {
  test(`a stop is sent on once in a turn, with reminders ${reminders ? "on" : "off"}`, () => {
    const { step, stop, history } = loop(undefined, { reminders });
    step(write("a"));
    assert.equal(stop("Shall I go on?"), undefined);
    history.push({ role: "user", content: "Yes." });
    assert.equal(stop("Done.", { aborted: true }), undefined);
    history.push({ role: "user", content: "Go on." });
    assert.match(stop(), /Test before you finish/);
    assert.equal(stop("Really done."), undefined);
  });
}

test("a kept rule adds nothing, and no snapshot holds a command", () => {
  const tap = createTap({ checks });
  const history = [{ role: "user", content: "Go." }];
  assert.equal(tap.onPreLlmRequest(history), history);
  assert.equal(tap.checkToolCall({ name: "Bash", input: { command: "pnpm i" } }), null);
  assert.ok(tap.checkToolCall({ name: "Bash", input: { command: "npm i private" } }).pause);
  assert.doesNotMatch(JSON.stringify(tap.snapshot()), /private/);
  assert.equal(createTap().checkToolCall({ name: "Bash", input: { command: "npm i" } }), null);
});

test("a bare call counts once it has run", () => {
  const tap = createTap({ checks });
  const commit = { name: "Bash", input: { command: "git commit" } };
  tap.onToolCall({ name: "Write", input: { file_path: "src/a.js" }, output: "", isError: true });
  assert.equal(tap.checkToolCall(commit), null);
  tap.onToolCall({ name: "Write", input: { file_path: "src/a.js" }, output: "ok" });
  tap.onToolCall(commit);
  assert.deepEqual(tap.checkToolCall(commit).rules, [checks[1].rule]);
});
