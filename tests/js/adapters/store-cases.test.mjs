// Several workers on one store: races, outages, late writes and keys that are used again.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { shouldertap } from "shouldertap/fetch";
import { HINT, RULE, SUMMARY } from "../memory/scripted.mjs";
import { historyAt, open, reminded } from "./chat.mjs";
import { deferred, flaky, KINDS } from "./stores.mjs";

const compacted = [{ role: "user", content: "Summary of the work so far." }];
const task = (subject) => ({ id: subject, subject, status: "pending" });
const remind = ({ adapter }, text) => adapter.withTap("a", (tap) => tap.remind(text));
const subjects = ({ adapter }) =>
  adapter.withTap("a", (tap) => tap.tasks().map(({ subject }) => subject));
const assertExtends = (later, earlier) => assert.deepEqual(later.slice(0, earlier.length), earlier);

const renamed = (message) => JSON.parse(JSON.stringify(message).replaceAll('"plan"', '"replan"'));

const planCall = (subject) => ({
  type: "function_call",
  call_id: `plan ${subject}`,
  name: "write_todos",
  arguments: JSON.stringify({ todos: [{ content: subject, status: "pending" }] }),
});

/** A worker for the Responses API. `ask` names the reply that the scripted server is to give. */
function responses(options) {
  const fetch = async (_, { body }) => Response.json({ ...JSON.parse(body).reply, sent: body });
  const adapter = shouldertap({ key: "a", fetch, ...options });
  /** The adapter sees the reply only when the response is read. */
  function start(follows, id, output = []) {
    const input = `Message before ${id}`;
    const tools = [{ name: "write_todos" }];
    const body = { previous_response_id: follows, input, tools, reply: { id, output } };
    return adapter("http://127.0.0.1/v1/responses", { body: JSON.stringify(body) });
  }
  const ask = async (...args) => (await (await start(...args)).json()).sent;
  return { adapter, start, ask };
}

for (const [kind, makeStore] of KINDS) {
  describe(`a store with ${kind}`, () => {
    for (const failing of ["set", "get"]) {
      test(`withTap rejects when ${failing} fails, and its change is gone`, async () => {
        const store = makeStore();
        const worker = open({ store });
        await worker.send("a", historyAt(2));
        const change = worker.adapter.withTap("a", (tap) => {
          tap.remind("The build is red.");
          store.failing = [failing];
        });
        await assert.rejects(change, /failed/);
        assert.deepEqual(reminded(await worker.send("a", historyAt(9))), [9]);
        store.failing = [];
        assert.doesNotMatch(JSON.stringify(await worker.send("a", historyAt(10))), /is red/);
      });
    }

    test("reading needs no write", async () => {
      const store = makeStore();
      await open({ store }).send("a", historyAt(2));
      store.failing = ["set"];
      assert.deepEqual(await subjects(open({ store })), ["Write the parser"]);
    });

    test("two workers change one key at once, and each callback runs once", async () => {
      const store = makeStore();
      const runs = [];
      const change = (text) =>
        open({ store }).adapter.withTap("a", (tap) => runs.push(text) && tap.remind(text));
      await Promise.all([change("First."), change("Second.")]);
      assert.deepEqual(runs, ["First.", "Second."]);
      const [{ content }] = await open({ store }).send("a", compacted);
      assert.deepEqual(content.match(/First|Second/g).sort(), ["First", "Second"]);
    });

    test("a change that rests on what another worker has replaced is a conflict", async () => {
      const store = makeStore();
      const [one, other] = [open({ store }), open({ store })];
      const change = one.adapter.withTap("a", async (tap) => {
        const tasks = tap.tasks();
        await other.adapter.withTap("a", (tap) => tap.setTasks([task("Theirs")]));
        tap.setTasks([...tasks, task("Mine")]);
      });
      await assert.rejects(change, { code: "CONFLICT", message: /tasks\(\)/ });
      assert.deepEqual(await subjects(one), ["Theirs"]);
    });

    test("a change that a request has already sent is not made again", async () => {
      const store = makeStore();
      const [one, other] = [open({ store }), open({ store })];
      await one.adapter.withTap("a", async (tap) => {
        tap.remind("First.");
        await one.send("a", historyAt(3));
        await other.send("a", historyAt(9));
        tap.remind("Second.");
      });
      const sent = JSON.stringify(await other.send("a", historyAt(10)));
      assert.deepEqual(sent.match(/First|Second/g), ["First", "Second"]);
    });

    test("tool calls on two workers get two ids, and one event each", async () => {
      const store = makeStore();
      const workers = [open({ store }), open({ store })];
      await workers[0].send("a", historyAt(3));
      const create = ({ adapter }, id) =>
        adapter.runTaskTool(
          { name: "TaskCreate", input: { subject: `T${id}` }, id: `c${id}` },
          { key: "a" },
        );
      const results = await Promise.all(workers.map(create));
      assert.deepEqual(results.join().match(/#\d/g).sort(), ["#2", "#3"]);
      const events = workers.flatMap(({ events }) => events);
      assert.equal(events.filter(({ tool }) => tool === "TaskCreate").length, 2);
    });

    for (const failing of [["get", "set"], ["set"]]) {
      test(`while ${failing.join(" and ")} fail, any worker sends what one would`, async () => {
        const store = makeStore();
        const workers = [open({ store }), open({ store }), open({ store })];
        const alone = open();
        for (let number = 2; number <= 22; number++) {
          store.failing = number >= 8 && number <= 18 ? failing : [];
          const history = historyAt(number);
          const sent = await workers[number % 3].send("a", history);
          assert.deepEqual(sent, await alone.send("a", history));
        }
      });

      test(`while ${failing.join(" and ")} fail, the host's text waits`, async () => {
        const store = makeStore();
        const [one, other] = [open({ store }), open({ store })];
        await one.send("a", historyAt(2));
        await remind(one, "The build is red.");
        store.failing = failing;
        assert.deepEqual(await one.send("a", historyAt(3)), historyAt(3));
        store.failing = [];
        assert.deepEqual(reminded(await other.send("a", historyAt(4))), [4]);
        assert.deepEqual(reminded(await one.send("a", historyAt(5))), [4]);
      });

      test(`while ${failing.join(" and ")} fail, the list after a compaction waits`, async () => {
        const store = makeStore();
        const worker = open({ store });
        await worker.send("a", historyAt(3));
        store.failing = failing;
        assert.deepEqual(await worker.send("a", compacted), compacted);
        store.failing = [];
        const next = [...compacted, ...historyAt(3).slice(-2)];
        assert.deepEqual(reminded(await open({ store }).send("a", next)), [2]);
      });
    }

    test("a worker that could not read overwrites nothing, and keeps its past", async () => {
      const store = makeStore();
      const [one, other] = [open({ store }), open({ store })];
      await one.adapter.withTap("a", (tap) => tap.setTasks([task("Only in the store")]));
      const chat = (number) => historyAt(number + 1).toSpliced(1, 2);
      await one.send("a", chat(1));
      const stored = store.values.get("shouldertap:a");
      store.failing = ["get"];
      const during = await other.send("a", chat(8));
      await assert.rejects(other.adapter.withTap("a", assert.fail), /read failed/);
      assert.equal(store.values.get("shouldertap:a"), stored);
      store.failing = [];
      const after = await other.send("a", chat(9));
      assertExtends(after, during);
      assert.match(after.at(-1).content, /Only in the store/);
      assertExtends(await one.send("a", chat(10)), after);
    });

    test("a text given just after an outage does not join a reminder sent in it", async () => {
      const store = makeStore();
      const [one, other] = [open({ store }), open({ store })];
      await one.send("a", historyAt(7));
      store.failing = ["get", "set"];
      await one.send("a", historyAt(8));
      const during = await one.send("a", historyAt(9));
      store.failing = [];
      await remind(other, "The build is red.");
      const after = await one.send("a", historyAt(10));
      assertExtends(after, during);
      assert.deepEqual(reminded(after), [9, 10]);
    });

    test("a slow write that lands after a newer one does not stand", async () => {
      const store = makeStore();
      const worker = open({ store, storeTimeout: 20 });
      const set = (subject) => worker.adapter.withTap("a", (tap) => tap.setTasks([task(subject)]));
      const slow = store.delayNextWrite();
      await assert.rejects(set("Older"), /storeTimeout/);
      await set("Newer");
      await slow.land();
      assert.deepEqual(await subjects(open({ store })), ["Newer"]);
    });

    test("nor does one from another worker", async () => {
      const store = makeStore();
      const [one, other] = [open({ store, storeTimeout: 20 }), open({ store })];
      await other.send("a", historyAt(2));
      const slow = store.delayNextWrite();
      await assert.rejects(remind(one, "Older."), /storeTimeout/);
      await remind(other, "Newer.");
      const sent = await other.send("a", historyAt(3));
      await slow.land();
      assertExtends(await other.send("a", historyAt(4)), sent);
      assertExtends(await one.send("a", historyAt(5)), sent);
    });

    test("a write that lands after its request went without it changes no past", async () => {
      const store = makeStore();
      const worker = open({ store, storeTimeout: 20 });
      await worker.send("a", historyAt(2));
      await remind(worker, "The build is red.");
      const slow = store.delayNextWrite();
      assert.deepEqual(await worker.send("a", historyAt(3)), historyAt(3));
      await slow.land();
      assert.deepEqual(reminded(await open({ store }).send("a", historyAt(4))), [4]);
    });

    for (const meanwhile of ["nothing", "a request on B", "requests on A and B"]) {
      test(`a hint made on A is accepted on B, with ${meanwhile} meanwhile`, async () => {
        const store = makeStore();
        const [asked, answered, shown] = [deferred(), deferred(), deferred()];
        let calls = 0;
        const llm = () => (calls++, asked.resolve(), answered.promise);
        const options = { store, llm, memory: "- Old.\n", onHint: shown.resolve };
        const [a, b] = [open(options), open({ store, memory: options.memory })];
        const block = { role: "assistant", content: [{ type: "compaction", content: SUMMARY }] };
        const after = (number) => [block, ...historyAt(number)];
        await a.send("a", after(2));
        await asked.promise;
        if (meanwhile.includes("A")) await a.send("a", after(9));
        if (meanwhile.includes("B")) await b.send("a", after(20));
        answered.resolve(HINT);
        await a.adapter.settled();
        assert.deepEqual(a.faults(), []);
        const { hint } = await shown.promise;
        const memory = await b.adapter.withTap("a", (tap) => tap.accept(hint.id));
        assert.equal(memory, `- Old.\n- ${RULE}\n`);
        assert.equal(calls, 1, "the model is paid once");
        assert.equal(a.events.filter(({ type }) => type === "hint").length, 1);
      });
    }

    test("a plan in the first reply reaches the worker that follows it", async () => {
      const store = makeStore();
      const other = { type: "function_call", call_id: "x", name: "login", arguments: '"hunter2"' };
      await responses({ store }).ask(undefined, "r1", [planCall("Port the parser"), other]);
      assert.doesNotMatch(store.values.get("shouldertap:a"), /hunter2/);
      const sent = [];
      for (let at = 1; at <= 9; at++)
        sent.push(await responses({ store }).ask(`r${at}`, `r${at + 1}`));
      assert.equal(sent.filter((body) => body.includes("Port the parser")).length, 1);
    });

    test("a plan that came during an outage joins the stored state", async () => {
      const store = makeStore();
      const [one, other] = [responses({ store }), responses({ store })];
      await one.ask("r0", "r1", [planCall("Old plan")]);
      store.failing = ["get", "set"];
      await other.ask("r1", "r2", [planCall("New plan")]);
      store.failing = [];
      await other.ask("r2", "r3");
      assert.deepEqual(await subjects(one), ["New plan"]);
    });

    const ENDINGS = {
      erase: ({ adapter }) => adapter.forget("a", { erase: true }),
      "forget and delete": ({ adapter }, store) => void (adapter.forget("a"), store.values.clear()),
    };
    for (const [how, end] of Object.entries(ENDINGS)) {
      for (const where of ["the same", "another"]) {
        test(`after ${how} on ${where} worker, a late reply is dropped`, async () => {
          for (const isNextUserFirst of [false, true]) {
            const store = makeStore();
            const old = responses({ store });
            const ending = where === "another" ? responses({ store }) : old;
            await old.ask("r0", "r1", [planCall("Secret one")]);
            const late = await old.start("r1", "r2", [planCall("Secret two")]);
            await end(ending, store);
            if (isNextUserFirst) await ending.ask("n0", "n1");
            await late.text();
            await old.ask("n1", "n2");
            assert.deepEqual(await subjects(old), []);
            assert.doesNotMatch([...store.values.values()].join(), /Secret/);
          }
        });

        test(`after ${how} on ${where} worker, so is a late tool call`, async () => {
          const store = makeStore();
          const old = open({ store });
          const history = historyAt(3, "Secret");
          await old.send("a", history);
          await end(where === "another" ? open({ store }) : old, store);
          const call = { name: "TaskCreate", input: { subject: "Secret too" } };
          await old.adapter.runTaskTool(call, { key: "a", history });
          assert.deepEqual(await old.send("a", compacted), compacted);
        });

        test(`after ${how} on ${where} worker, a withTap under way rejects`, async () => {
          const store = makeStore();
          const old = open({ store });
          await old.send("a", historyAt(3, "Secret"));
          const change = old.adapter.withTap("a", async (tap) => {
            tap.remind("Secret");
            await end(where === "another" ? open({ store }) : old, store);
          });
          await assert.rejects(change, /not stored/);
          assert.deepEqual(await old.send("a", compacted), compacted);
        });
      }

      test(`after ${how}, a request that was waiting for the store leaves nothing`, async () => {
        const store = makeStore();
        const worker = open({ store });
        const { get } = store;
        const reading = deferred();
        store.get = (key) => (reading.resolve(), new Promise(setImmediate).then(() => get(key)));
        const waiting = worker.send("a", historyAt(9, "Secret"));
        await reading.promise;
        await Promise.all([end(worker, store), waiting]);
        assert.deepEqual(await worker.send("a", compacted), compacted);
      });
    }

    test("a slow write does not bring an erased conversation back", async () => {
      const store = makeStore();
      const worker = open({ store, storeTimeout: 20 });
      const slow = store.delayNextWrite();
      await worker.send("a", historyAt(3, "Secret"));
      await worker.adapter.forget("a", { erase: true });
      await slow.land();
      assert.deepEqual(await open({ store }).send("a", compacted), compacted);
    });

    test("an older request that arrives late leaves the stored state alone", async () => {
      const store = makeStore();
      const [one, other] = [open({ store }), open({ store })];
      await one.send("a", historyAt(4));
      await remind(one, "The build is red.");
      const sent = await one.send("a", historyAt(5));
      const stored = store.values.get("shouldertap:a");
      await other.send("a", historyAt(3));
      assert.equal(store.values.get("shouldertap:a"), stored);
      assertExtends(await one.send("a", historyAt(6)), sent);
    });

    test("a shorter history with new messages is a branch, and is stored", async () => {
      const store = makeStore();
      await open({ store }).send("a", historyAt(9));
      await open({ store }).send(
        "a",
        [historyAt(2)[0], ...historyAt(3, "Another plan").slice(1)].map(renamed),
      );
      assert.deepEqual(await subjects(open({ store })), ["Another plan"]);
    });

    test("the worker that took the late request goes on from the newer state", async () => {
      const worker = open({ store: makeStore() });
      await worker.send("a", historyAt(4));
      await remind(worker, "The build is red.");
      const sent = await worker.send("a", historyAt(5));
      await worker.send("a", historyAt(3));
      assertExtends(await worker.send("a", historyAt(6)), sent);
    });
  });
}

test("a set that gives false has failed, as Keyv's does", async () => {
  const worker = open({ store: { get() {}, set: async () => false } });
  await assert.rejects(remind(worker, "Lost."), /set gave false/);
});

test("a Map loses no change, however the workers interleave", async () => {
  const store = new Map();
  const change = async (_, at) => {
    for (let tick = 0; tick < at * 3; tick++) await null;
    await remind(open({ store }), `Note ${at}.`);
  };
  await Promise.all(Array.from({ length: 8 }, change));
  const [{ content }] = await open({ store }).send("a", compacted);
  assert.equal(new Set(content.match(/Note \d/g)).size, 8);
});

test("a write that always loses is a conflict, and the request still goes out", async () => {
  const worker = open({ store: { get() {}, set() {}, compareAndSet: () => false } });
  await assert.rejects(remind(worker, "Lost."), { code: "CONFLICT" });
  assert.deepEqual(reminded(await worker.send("a", historyAt(9))), [9]);
});

test("a write that the client sent twice counts once", async () => {
  const store = flaky({ atomic: true });
  const once = store.compareAndSet;
  store.compareAndSet = async (...args) => (await once(...args), once(...args));
  const worker = open({ store });
  await worker.adapter.withTap("a", (tap) => tap.runTaskTool("TaskCreate", { subject: "One" }));
  assert.deepEqual(await subjects(open({ store })), ["One"]);
});

test("a get that gives nothing in place of an error loses nothing", async () => {
  const store = flaky();
  const worker = open({ store });
  await remind(worker, "The build is red.");
  const sent = await worker.send("a", historyAt(3));
  for (const reader of [worker, open({ store })]) {
    const { get } = store;
    store.get = async () => void (store.get = get);
    assertExtends(await reader.send("a", historyAt(4)), sent);
  }
  assertExtends(await open({ store }).send("a", historyAt(5)), sent);
});

test("a value that expired under a running conversation is written again", async () => {
  const store = new Map();
  const worker = open({ store });
  await remind(worker, "The build is red.");
  const sent = await worker.send("a", historyAt(3));
  store.clear();
  assertExtends(await worker.send("a", historyAt(4)), sent);
  assertExtends(await open({ store }).send("a", historyAt(5)), sent);
});

test("without a store, a late reply or tool call for a forgotten key is dropped", async () => {
  const worker = responses();
  const late = await worker.start("r0", "r1", [planCall("Secret")]);
  worker.adapter.forget("a");
  await late.text();
  const call = { name: "TaskCreate", input: { subject: "Secret too" } };
  await worker.adapter.runTaskTool(call, { history: historyAt(3, "Secret") });
  await worker.ask(undefined, "n1");
  assert.deepEqual(await subjects(worker), []);
});

test("forget alone leaves the snapshot, and erase rejects if it cannot empty it", async () => {
  const store = flaky();
  const worker = open({ store });
  await worker.send("a", historyAt(3));
  await worker.adapter.forget("a");
  store.failing = ["set"];
  await assert.rejects(worker.adapter.forget("a", { erase: true }), /write failed/);
  assert.deepEqual(await subjects(worker), ["Write the parser"]);
});

for (const [where, makeStore] of [["no store", () => undefined], ...KINDS]) {
  test(`an async project is awaited, with ${where}`, async () => {
    const project = async (key) => (await new Promise(setImmediate), { memory: `Rules of ${key}` });
    const { adapter, send, faults } = open({ project, store: makeStore() });
    assert.deepEqual(reminded(await send("a", historyAt(9))), [9]);
    assert.match(await adapter.withTap("a", (tap) => tap.background()), /Rules of a/);
    assert.deepEqual(faults(), []);
  });
}

test("a project that rejects or never answers costs only the hints", async () => {
  for (const project of [() => Promise.reject(new Error("down")), () => new Promise(() => {})]) {
    const { adapter, send, faults } = open({ project, storeTimeout: 5, llm: () => HINT });
    assert.deepEqual(reminded(await send("a", historyAt(9))), [9]);
    assert.deepEqual(await adapter.withTap("a", (tap) => tap.onSummaryRefreshed(SUMMARY)), []);
    assert.deepEqual(faults(), ["callback"]);
  }
});

for (const [where, makeStore] of [["no store", () => undefined], ...KINDS]) {
  test(`a project that failed is asked again, and no rule is lost meanwhile, with ${where}`, async () => {
    let isDown = false;
    const project = async () => (isDown ? assert.fail("down") : { memory: "- Old.\n" });
    const { adapter, send, faults } = open({ project, store: makeStore(), llm: () => HINT });
    const askForHint = () => adapter.withTap("a", (tap) => tap.onSummaryRefreshed(SUMMARY));
    isDown = true;
    await adapter.withTap("a", (tap) => tap.remind("The build is red."));
    const sent = await send("a", historyAt(3));
    assert.deepEqual(await askForHint(), []);
    isDown = false;
    for (const number of [4, 5]) {
      await new Promise(setImmediate);
      assertExtends(await send("a", historyAt(number)), sent);
    }
    await new Promise(setImmediate);
    const [{ hint }] = await askForHint();
    const memory = await adapter.withTap("a", (tap) => tap.accept(hint.id));
    assert.equal(memory, `- Old.\n- ${RULE}\n`);
    assert.deepEqual(faults(), ["callback"]);
  });
}

test("accept gives no memory that lacks the earlier rules when project has failed", async () => {
  const options = { store: new Map(), llm: () => HINT };
  const { adapter } = open({ ...options, project: () => ({ memory: "- Old.\n" }) });
  const [{ hint }] = await adapter.withTap("a", (tap) => tap.onSummaryRefreshed(SUMMARY));
  const other = open({ ...options, project: () => assert.fail("down") }).adapter;
  const accept = (tap) => tap.accept(hint.id, { rule: RULE });
  await assert.rejects(other.withTap("a", accept), { code: "INVALID_OPTION" });
  assert.equal(await adapter.withTap("a", accept), `- Old.\n- ${RULE}\n`);
});
