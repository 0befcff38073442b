import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createTap } from "shouldertap";
import { blocksIn, Conversation, OPEN, todoWrite } from "../support/conversation.mjs";
import { formats, rebuilt } from "../support/formats.mjs";
import { CODES, oddValues, withEachValueReplaced } from "../support/odd-values.mjs";

const throwsCode = (work, code, message) =>
  assert.throws(work, (error) => {
    assert.ok(error instanceof Error);
    assert.equal(error.code, code);
    assert.match(error.message, message);
    return true;
  });

function codedOrFine(work) {
  try {
    work();
  } catch (error) {
    assert.ok(error instanceof Error && CODES.includes(error.code), error);
  }
}

describe("options", () => {
  const cases = [
    [{ reminder: {} }, /^reminder is not known/],
    [{ reminders: { coolDown: 1 } }, /^reminders\.coolDown is not known/],
    [{ reminders: { after: 0 } }, /^reminders\.after/],
    [{ reminders: { after: 1.5 } }, /^reminders\.after/],
    [{ reminders: { cooldown: NaN } }, /^reminders\.cooldown/],
    [{ reminders: { backoff: "2" } }, /^reminders\.backoff/],
    [{ reminders: { mode: "Sticky" } }, /^reminders\.mode must be one of sticky, ephemeral/],
    [{ reminders: { version: 3 } }, /^reminders\.version must be 1 or 2/],
    [{ reminders: "on" }, /^reminders must be/],
    [{ onEvent: "log" }, /^onEvent must be a function/],
    [JSON.parse('{"__proto__":{}}'), /__proto__ is not known/],
    [[], /^options must be an object/],
  ];
  for (const [options, message] of cases) {
    test(`${JSON.stringify(options)} is refused by name`, () =>
      throwsCode(() => createTap(options), "INVALID_OPTION", message));
  }

  test("checks ask for checkRoot where the working directory cannot be read", (t) => {
    const checks = [{ rule: "Use pnpm.", when: { run: "npm install" } }];
    t.mock.method(process, "cwd", () => {
      throw new Error("ENOENT: no such file or directory, uv_cwd");
    });
    throwsCode(() => createTap({ checks }), "INVALID_OPTION", /^checkRoot .* working directory/);
    const tap = createTap({ checks, checkRoot: "/app" });
    assert.ok(tap.checkToolCall({ name: "bash", input: { command: "npm install" } }).pause);
  });

  test("an explicit undefined is the default", () => {
    assert.deepEqual(
      new Conversation({ reminders: { after: undefined }, snapshot: undefined }).write().idle(8),
      [8],
    );
  });
});

test("a wrong argument is refused by name", () => {
  const tap = createTap();
  throwsCode(() => tap.onPreLlmRequest(null), "INVALID_INPUT", /^messages must be an array/);
  throwsCode(() => tap.onPreLlmRequest([], { agent: "child" }), "INVALID_INPUT", /^context\.agent/);
  throwsCode(() => tap.onPreLlmRequest([], { tools: "Read" }), "INVALID_INPUT", /^context\.tools/);
  throwsCode(() => tap.onStop([], { format: "xml" }), "INVALID_INPUT", /^context\.format/);
  throwsCode(() => tap.onToolCall({ input: {} }), "INVALID_INPUT", /^call\.name/);
  throwsCode(() => tap.remind(""), "INVALID_INPUT", /^text/);
});

test("input past a limit is refused with the limit", () => {
  const tap = createTap();
  throwsCode(() => tap.onPreLlmRequest(new Array(2 ** 31)), "TOO_LARGE", /1000000 messages/);
  throwsCode(() => tap.onToolCall(new Array(2 ** 31)), "TOO_LARGE", /1000000 messages/);
  throwsCode(() => tap.setTasks(new Array(5001)), "TOO_LARGE", /5000 tasks/);
  throwsCode(() => tap.remind("x".repeat(10_001)), "TOO_LARGE", /10000 characters/);
  const tooMany = { name: "TodoWrite", input: { todos: new Array(5001).fill({ content: "a" }) } };
  throwsCode(() => tap.onToolCall(tooMany), "TOO_LARGE", /5000 tasks/);
  throwsCode(
    () => tap.onToolCall({ name: "TodoWrite", input: " ".repeat(1e6 + 1) }),
    "TOO_LARGE",
    /1000000 characters/,
  );
});

test("a task call past a limit in the history keeps the list, and the request goes out", () => {
  const conversation = new Conversation().write();
  conversation.step({
    name: "TodoWrite",
    input: { todos: new Array(5001).fill({ content: "a" }) },
  });
  assert.equal(conversation.tasks().length, 2);
  assert.equal(conversation.reasons("task-write").at(-1), "too-large");
});

describe("odd values", () => {
  test("among the messages pass through, and the reminder still goes out", () => {
    const conversation = new Conversation().write();
    conversation.idle(7);
    const odd = Object.values(oddValues());
    const history = [...odd, ...conversation.history, ...odd];
    history.length += 2;
    const sent = createTap().onPreLlmRequest(history);
    assert.equal(sent.length, history.length);
    assert.equal(history.filter((message, at) => !Object.is(message, sent[at])).length, 1);
  });

  for (const format of Object.keys(formats)) {
    test(`anywhere in a history of ${format} do no harm`, () => {
      const options = { format, reminders: { after: 1, cooldown: 1 } };
      const { history } = new Conversation(options).write().step({ name: "Read" });
      const tap = createTap({ reminders: options.reminders });
      const expected = tap.onPreLlmRequest(history);
      for (const damaged of withEachValueReplaced(() => rebuilt(history))) {
        for (const model of [undefined, "claude"])
          assert.ok(tap.onPreLlmRequest(damaged, { model }).length >= damaged.length);
        assert.equal(tap.onToolCall(damaged), damaged);
      }
      assert.deepEqual(
        createTap({ reminders: options.reminders }).onPreLlmRequest(history),
        expected,
      );
      assert.ok(blocksIn(expected).length > 0);
    });
  }

  test("as any argument give a coded error or nothing, and the tap works on", () => {
    const conversation = new Conversation().write();
    const { tap } = conversation;
    for (const odd of Object.values(oddValues())) {
      for (const options of [odd, { reminders: odd }, { dialects: odd }, { snapshot: odd }])
        codedOrFine(() => createTap(options));
      codedOrFine(() => tap.onPreLlmRequest(odd));
      codedOrFine(() => tap.onPreLlmRequest([], odd));
      codedOrFine(() => tap.onStop(odd, odd));
      codedOrFine(() => tap.onToolCall(odd));
      codedOrFine(() =>
        tap.onToolCall({ name: "TodoWrite", id: odd, input: { todos: odd }, output: odd }),
      );
      codedOrFine(() => tap.setTasks([odd]));
      codedOrFine(() => createTap({ checks: odd }));
      const checks = [{ rule: "A rule.", when: { tool: "*", text: "a" } }];
      for (const call of [odd, { name: "Bash", input: odd }, { name: "other", input: odd }])
        codedOrFine(() => createTap({ checks }).checkToolCall(call));
      codedOrFine(() => tap.runTaskTool("TaskGet", odd, odd));
    }
    conversation.idle(1);
    assert.deepEqual(conversation.write().idle(8), [8]);
  });
});

test("100,000 bad calls leave the tap as it was", () => {
  const conversation = new Conversation().write();
  const before = conversation.tap.snapshot();
  const stackDepth = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  for (let call = 0; call < 100_000; call++)
    codedOrFine(() => conversation.tap.onPreLlmRequest(call % 2 ? 1n : [], 7));
  Error.stackTraceLimit = stackDepth;
  assert.deepEqual(conversation.tap.snapshot(), before);
  assert.deepEqual(conversation.idle(8), [8]);
});

test("a lone surrogate stays in the host's text, and never reaches ours", () => {
  const conversation = new Conversation({ format: "openai-chat", reminders: { after: 1 } });
  conversation.step({ ...todoWrite({ "half \ud83d": "pending" }), output: "cut \ud83d" });
  const [own, ours] = conversation.request().at(-1).content.split("\n\n");
  assert.equal(own, "cut \ud83d");
  assert.ok(ours.isWellFormed() && ours.includes("half"));
});

test("a __proto__ key is copied as a key", () => {
  const tap = createTap();
  tap.remind("Note.");
  const [sent] = tap.onPreLlmRequest([
    JSON.parse('{"role":"user","content":"Hi","__proto__":{"polluted":1}}'),
  ]);
  assert.deepEqual(Object.keys(sent), ["role", "content", "__proto__"]);
  assert.equal(sent.polluted, undefined);
});

describe("calling back in", () => {
  const withGetter = (get) => [
    {
      role: "user",
      get content() {
        get();
        return "Hi";
      },
    },
  ];

  test("from onEvent works, and what a listener throws is dropped", async () => {
    const seen = [];
    const listeners = [
      () => seen.push(tap.tasks().length),
      () => assert.fail(),
      async () => assert.fail(),
    ];
    const tap = createTap({ onEvent: () => listeners.shift()() });
    for (const subject of "ABC") tap.onToolCall(todoWrite({ [subject]: "pending" }));
    await new Promise(setImmediate);
    assert.deepEqual([seen, listeners], [[1], []]);
  });

  test("from a getter is refused as BUSY, while other taps can be used", () => {
    const [tap, other] = [createTap(), new Conversation().write()];
    const codes = new Set();
    tap.remind("Note.");
    const messages = withGetter(() => {
      other.request();
      try {
        tap.tasks();
      } catch (error) {
        codes.add(error.code);
      }
    });
    assert.match(tap.onPreLlmRequest(messages)[0].content, /^Hi\n\n<system-reminder>/);
    assert.deepEqual([...codes], ["BUSY"]);
  });

  test("to dispose lets the call end first", () => {
    const tap = createTap();
    assert.equal(tap.onPreLlmRequest(withGetter(tap.dispose)).length, 1);
    throwsCode(tap.tasks, "DISPOSED", /disposed/);
  });
});

test("after dispose every member says so, and a second dispose is harmless", () => {
  const tap = createTap();
  tap.dispose();
  tap.dispose();
  for (const member of [
    "onPreLlmRequest",
    "onToolCall",
    "onStop",
    "tasks",
    "setTasks",
    "remind",
    "snapshot",
    "status",
  ]) {
    throwsCode(() => tap[member]([]), "DISPOSED", /disposed/);
  }
});

describe("a snapshot", () => {
  const taken = () => {
    const conversation = new Conversation().write(OPEN);
    conversation.tap.remind("Note.");
    conversation.idle(2);
    return conversation.tap.snapshot();
  };

  test("is plain JSON with a version, and survives a store that reorders keys", () => {
    const snapshot = taken();
    assert.equal(snapshot.version, 3);
    const reverse = (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    assert.deepEqual(
      createTap({ snapshot: JSON.parse(JSON.stringify(snapshot, reverse)) }).snapshot(),
      snapshot,
    );
  });

  test("from a later release, or damaged, is refused with the place", () => {
    const restore = (snapshot) => () => createTap({ snapshot });
    throwsCode(
      restore({ ...taken(), version: 99, more: 1 }),
      "BAD_SNAPSHOT",
      /snapshot\.version is 99/,
    );
    throwsCode(restore({ version: 1 }), "BAD_SNAPSHOT", /missing field/);
    throwsCode(restore(JSON.stringify(taken())), "BAD_SNAPSHOT", /^snapshot/);
    const damaged = taken();
    damaged.reminders.record.messages[0] = -1;
    throwsCode(
      restore(damaged),
      "BAD_SNAPSHOT",
      /^snapshot\.reminders\.record\.messages\.0 is damaged/,
    );
    damaged.reminders.record.messages = [];
    throwsCode(restore(damaged), "BAD_SNAPSHOT", /out of place/);
  });

  test("with any one value replaced is refused or works", () => {
    const snapshot = taken();
    const { history } = new Conversation().write();
    for (const damaged of withEachValueReplaced(() => structuredClone(snapshot))) {
      codedOrFine(() => assert.ok(createTap({ snapshot: damaged }).onPreLlmRequest(history)));
    }
  });
});
