import assert from "node:assert/strict";
import { test } from "node:test";
import { createTap } from "shouldertap";
import { failing, HINT, hinted, scripted, stored, SUMMARY } from "./scripted.mjs";

const CODES = ["INVALID_OPTION", "INVALID_INPUT", "TOO_LARGE", "BUSY", "BAD_SNAPSHOT"];
const TOO_LONG = "x".repeat(1_000_001);

function oddValues() {
  const cycle = { role: "user" };
  cycle.content = [cycle];
  let deep = [];
  for (let depth = 0; depth < 100_000; depth++) deep = [deep];
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const traps = { get: failing, ownKeys: failing, has: failing };
  return [
    ...[undefined, null, true, NaN, 1n, Symbol("odd"), failing, "", "\ud800", TOO_LONG],
    ...[[null], new Array(3), new Array(2 ** 31), deep, cycle, [cycle], proxy, [proxy]],
    ...[new Proxy({}, traps), new Proxy([], traps), JSON.parse('{"__proto__": {"rule": 1}}')],
    ...["memory", "rule", "excerpts", "text", "usage", "then"].flatMap((key) => [
      Object.defineProperty({}, key, { get: failing, enumerable: true }),
      { [key]: 5 },
      { [key]: new Array(2 ** 31) },
    ]),
  ];
}

async function assertCodedOrFine(work) {
  try {
    await work();
  } catch (error) {
    assert.ok(error instanceof Error && CODES.includes(error.code), error);
  }
}

test("any argument gives a coded error or is passed through, and the tap goes on", async () => {
  const { tap, id } = await hinted([HINT, "NONE"], { memory: "- Old.\n" });
  const firsts = {
    onSummaryRefreshed: "Summary",
    refreshSummary: [],
    checkConsistency: "Text",
    accept: id,
    previewAccept: id,
  };
  const methods = [
    ...Object.keys(firsts),
    "refreshHint",
    "dismiss",
    "undismiss",
    "proposeMemory",
    "background",
  ];
  for (const odd of oddValues()) {
    for (const method of methods) await assertCodedOrFine(() => tap[method](odd));
    for (const [method, first] of Object.entries(firsts)) {
      await assertCodedOrFine(() => tap[method](first, odd));
    }
  }
  assert.match(await tap.accept(id, { rule: "Last." }), /^- Old\.\n[^]*- Last\.\n$/);
});

test("any option gives a coded error or works", async () => {
  const names = [
    "llm",
    "foundation",
    "memory",
    "summary",
    "decisions",
    "hints",
    "timeout",
    "promptBudget",
    "prices",
  ];
  for (const odd of oddValues()) {
    for (const name of names) {
      await assertCodedOrFine(() => createTap({ [name]: odd }).onSummaryRefreshed(SUMMARY));
    }
  }
});

test("whatever a model returns or throws, the hook resolves and the next call works", async () => {
  for (const odd of oddValues()) {
    for (const reply of [() => odd, () => Promise.reject(odd)]) {
      const { tap } = scripted([reply, HINT]);
      assert.deepEqual(await tap.onSummaryRefreshed(SUMMARY), []);
      assert.equal((await tap.refreshHint()).length, 1);
    }
  }
});

test("errors name the field, and the limit", async () => {
  for (const [options, code, message] of [
    [{ hints: { cooldwon: 1 } }, "INVALID_OPTION", /^hints\.cooldwon is not known/],
    [{ hints: { cooldown: -1 } }, "INVALID_OPTION", /^hints\.cooldown must be/],
    [{ llm: "gpt" }, "INVALID_OPTION", /^llm must be a function/],
    [{ llm: { hints: failing } }, "INVALID_OPTION", /^llm\.hints is not known/],
    [{ prices: { hint: { input: 1 } } }, "INVALID_OPTION", /^prices\.hint\.output must be/],
    [{ decisions: [{ id: "a", content: "b" }] }, "INVALID_OPTION", /^decisions\.0\.status/],
    [{ memory: TOO_LONG }, "TOO_LARGE", /^memory is over the limit of 1000000/],
  ]) {
    assert.throws(() => createTap(options), { code, message });
  }
  const { tap, id } = await hinted();
  const before = tap.snapshot();
  for (const [work, code, message] of [
    [() => tap.onSummaryRefreshed(5), "INVALID_INPUT", /^summary must be/],
    [() => tap.onSummaryRefreshed("New", { memroy: "" }), "INVALID_INPUT", /^layers\.memroy/],
    [() => tap.onSummaryRefreshed(TOO_LONG), "TOO_LARGE", /^summary is over/],
    [() => tap.onSummaryRefreshed([{ role: "user", content: TOO_LONG }]), "TOO_LARGE", /^summary/],
    [
      () => tap.onSummaryRefreshed("New", { memory: () => TOO_LONG }),
      "TOO_LARGE",
      /^layers\.memory/,
    ],
    [() => tap.accept("h9"), "INVALID_INPUT", /^id names no hint/],
    [
      () => tap.accept(id, { rule: "Two\nlines" }),
      "INVALID_INPUT",
      /^options\.rule must be one line/,
    ],
    [() => createTap().proposeMemory(), "INVALID_OPTION", /^llm must be given/],
  ]) {
    await assert.rejects(work, { code, message });
  }
  assert.deepEqual(tap.snapshot(), before);
});

test("a model, a layer function and a listener may call the tap again", async () => {
  const inner = [];
  const again = (result) => () => (inner.push(tap.usage().total.calls), result);
  const onEvent = ({ type, id }) => type === "hint" && tap.dismiss(id);
  const tap = createTap({ llm: again(HINT), memory: again(""), onEvent });
  assert.equal((await tap.onSummaryRefreshed(SUMMARY)).length, 1);
  assert.deepEqual([inner, tap.decisions()[0].status], [[0, 0], "dismissed"]);
});

test("every member refuses after dispose", async () => {
  const { tap, id } = await hinted([HINT], { memory: () => "" });
  tap.dispose();
  for (const method of ["onSummaryRefreshed", "checkConsistency", "accept", "previewAccept"]) {
    await assert.rejects(tap[method](id), { code: "DISPOSED" });
  }
  for (const method of ["refreshHint", "proposeMemory", "background"]) {
    await assert.rejects(tap[method](), { code: "DISPOSED" });
  }
  for (const method of ["dismiss", "undismiss", "decisions", "pendingHints", "summary", "usage"]) {
    assert.throws(() => tap[method](id), { code: "DISPOSED" });
  }
});

test("damage to any value of the hint state is refused or harmless", async () => {
  const { tap, id } = await hinted();
  const snapshot = stored(tap);
  let refused = 0;
  async function damageEach(holder) {
    for (const [key, good] of Object.entries(holder)) {
      for (const bad of [null, -1, 2 ** 32 - 1, "x", [], {}]) {
        holder[key] = bad;
        await assertCodedOrFine(async () => {
          refused++;
          const restored = createTap({ snapshot, llm: () => HINT });
          refused--;
          await restored.onSummaryRefreshed(`${SUMMARY} More.`);
          await restored.refreshHint();
          await restored.accept(id);
        });
      }
      holder[key] = good;
      if (good && typeof good === "object") await damageEach(good);
    }
  }
  await damageEach(snapshot.memory);
  assert.ok(refused > 100);
});
