import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { assertAccessible, button, pageTest, playTurns, press, see } from "./browser.mjs";
import { type, visit } from "./browser.mjs";
import { chooseServer, connect, KEY, task } from "./scripted-server.mjs";

const numberIn = (text) => Number(text.replace(/\D/g, ""));
const hasReminder = ({ messages }) => messages.at(-1).content.includes("<system-reminder>");

/**
 * Starts a turn in which the model lists four tasks and then works on, and follows the link of its
 * first reminder. From that request on, each waits for `answer`.
 */
async function followReminder(page, t) {
  const server = new EventEmitter();
  let calls = 0;
  const call = (name, id, input) => {
    const fields = { name, arguments: JSON.stringify(input) };
    return { index: id, id: `call_${calls++}`, type: "function", function: fields };
  };
  const { requests } = await connect(page, t, async ({ step, delta, refuse }) => {
    const task = (id) => call("TaskCreate", id, { subject: `Step ${id}`, description: "Do it" });
    if (step === 1) return delta({ tool_calls: [0, 1, 2, 3].map(task) });
    const answered = requests.some(hasReminder) ? once(server, "answer") : [];
    server.emit("request");
    const [reply] = await answered;
    if (typeof reply === "number") refuse(reply, "");
    else delta(reply ?? { tool_calls: [call("look", 0, { at: "a long line ".repeat(20) })] });
  });
  await type(page, "Go.");
  while (!requests.some(hasReminder)) await once(server, "request");
  const number = requests.length;
  await visit(page, `See request ${number}`);
  return { requests, number, server, answer: (reply) => server.emit("answer", reply) };
}

pageTest("B4: the link of a pending or failed request leads to that request", async (page, t) => {
  const { requests, number, server, answer } = await followReminder(page, t);
  async function seeItAsSent(request) {
    const wire = page.getByRole("group", { name: `Request ${number}` });
    await wire
      .locator("tbody tr")
      .nth(request.messages.length - 1)
      .waitFor();
    assert.equal(await wire.locator("tbody tr").count(), request.messages.length);
    const reminder = await wire.locator("mark").first().textContent();
    const place = await wire
      .locator("tr:has(mark)")
      .first()
      .evaluate((row) => row.sectionRowIndex);
    assert.ok(request.messages[place].content.endsWith(reminder));
  }
  await see(page, "This request is waiting for its reply");
  await seeItAsSent(requests.at(-1));

  answer(400);
  await see(page, "This request has no reply");
  await page.reload();
  await see(page, "This request has no reply");
  await seeItAsSent(requests.at(-1));

  // A new message takes the failed request's number, and the reminder stays where it was.
  await visit(page, "Chat");
  await chooseServer(page, await page.getByLabel("Base URL").inputValue(), KEY);
  await Promise.all([once(server, "request"), type(page, "Try again.")]);
  await page
    .getByRole("link", { name: `See request ${number}` })
    .first()
    .click();
  await seeItAsSent(requests.at(-1));
});

pageTest("a reminder that moves to the next message takes its note along", async (page, t) => {
  const create = { name: "TaskCreate", arguments: task("Export") };
  const look = { name: "look", arguments: "{}" };
  const { requests } = await connect(page, t, ({ step, delta, refuse }) => {
    if (step === 7) return refuse(500, "");
    if (step > 5) return delta({ content: `Reply ${step}` });
    delta({ tool_calls: [{ index: 0, id: `call_${step}`, function: step > 1 ? look : create }] });
  });
  await type(page, "Go.");
  await page.locator(".copy").waitFor();
  await type(page, "This one fails.");
  await button(page, "Continue the reply").waitFor();
  await type(page, "This one does not.");
  await see(page, "Reply 8");
  assert.deepEqual(requests.slice(6).map(hasReminder), [true, true]);
  assert.equal(await page.locator(".tapped").count(), 1);
  assert.match(await page.locator(".items").innerText(), /does not\..*See request 7/s);
});

pageTest("B5: Cache lost is one figure in the legend, the rows and Replay", async (page, t) => {
  const { server, answer } = await followReminder(page, t);
  await Promise.all([once(server, "request"), answer()]);
  answer({ content: "Done." });
  await button(page, "New chat").and(page.locator(":enabled")).waitFor();
  await page.getByRole("radio", { name: "ephemeral" }).check();
  await see(page, "Would have been sent");
  let total = 0;
  for (const request of await page.locator(".numbers .lost input").all()) {
    await request.check();
    const number = numberIn(await request.locator("..").innerText());
    await page.getByRole("group", { name: `Request ${number}` }).waitFor();
    for (const cache of ["reused", "lost", "new"]) {
      const rows = await page.locator(`.wire data.${cache}`).allInnerTexts();
      const sum = rows.reduce((sum, text) => sum + numberIn(text), 0);
      assert.equal(numberIn(await page.locator(`.requests li.${cache}`).innerText()), sum);
      if (cache === "lost") total += sum;
    }
  }
  assert.ok(total > 0);
  const figure = `${total.toLocaleString("en")} characters of cache`;
  await see(page, figure);
  await visit(page, "Replay");
  await press(page, "Use this chat");
  await see(page, `would lose ${figure}`);
});

pageTest(
  "B8: during a turn a request opens at its reminder, and scroll and focus stay",
  async (page, t) => {
    const { number, server, answer } = await followReminder(page, t);
    await page.waitForFunction(() => {
      const mark = document.querySelector("mark");
      const { x, y } = mark?.getBoundingClientRect() ?? {};
      return mark && document.elementFromPoint(x + 10, y + 10) === mark;
    });
    const wire = page.locator(".wire");
    await wire.locator("summary").nth(3).click();
    const state = () =>
      wire.evaluate((wire) => ({
        name: wire.ariaLabel,
        top: wire.getBoundingClientRect().top,
        scrolled: wire.scrollTop,
        isFocusInOpenRow: document.activeElement.parentElement.open,
      }));
    const before = await state();
    assert.equal(before.isFocusInOpenRow, true);

    for (let step = 1; step <= 3; step++) {
      await Promise.all([once(server, "request"), answer()]);
      await page.getByRole("radio", { name: new RegExp(`^${number + step}`) }).waitFor();
    }
    answer({ content: "Done." });
    await button(page, "New chat").and(page.locator(":enabled")).waitFor();
    assert.deepEqual(await state(), before);
  },
  { viewport: { width: 1000, height: 500 } },
);

pageTest(
  "B9: on a phone a request gets the whole width, and opens at its reminder",
  async (page) => {
    await playTurns(page, 1);
    await page.locator(".tapped a").first().click();
    await page.waitForFunction(() => {
      const { top, width } = document.querySelector("mark")?.getBoundingClientRect() ?? {};
      return top > 0 && top < innerHeight - 50 && width > innerWidth / 2;
    });
    await assertAccessible(page, "a request");
  },
  { locale: "ja-JP", viewport: { width: 320, height: 640 } },
);

/** Checks that a request's rows have the sizes of the messages that went out, and gives their text. */
async function shownAs(page, number, { messages }) {
  await page.evaluate(`location.hash = "/requests/${number}"`);
  const wire = page.getByRole("group", { name: `Request ${number}` });
  await wire.waitFor();
  const sizes = await wire.locator("data").evaluateAll((all) => all.map((it) => Number(it.value)));
  assert.deepEqual(
    sizes,
    messages.map((message) => JSON.stringify(message).length),
  );
  return (await wire.locator("td + td").allTextContents()).join("\n");
}

pageTest("G11: Requests shows an empty reply and reasoning as they were sent", async (page, t) => {
  const broken = { index: 0, id: "a", function: { name: "TaskGet", arguments: "{broken" } };
  const first = await connect(page, t, ({ step, delta, refuse }) => {
    if (step === 1) delta({ reasoning_content: "Think.", tool_calls: [{ ...broken, sign: "c2" }] });
    else if (step === 3) refuse(500, "");
    else delta({ content: step === 2 ? "" : "Hello." }, "stop");
  });
  await type(page, "One");
  await see(page, "(an empty reply)");
  await type(page, "Two");
  await button(page, "Continue the reply").waitFor();
  await type(page, "Three");
  await see(page, "Hello.");
  const second = await connect(page, t, ({ delta }) => delta({ content: "Another server." }));
  await type(page, "Four");
  await see(page, "Another server.");
  await page.reload();

  const text = await shownAs(page, 3, first.requests[3]);
  assert.match(text, /TaskGet \{\}\nsign: "c2"\nreasoning_content: "Think."/);
  assert.match(text, /\(no reply\).*Two.*\(no reply\).*Three/s);
  assert.doesNotMatch(await shownAs(page, 4, second.requests[0]), /Think/);
  await see(page, "Reusable prefix 0");
});

pageTest("G11: the pause after 40 requests gives its reason", async (page, t) => {
  const { requests } = await connect(page, t, ({ step, delta }) => {
    const call = { index: 0, id: `call_${step}`, function: { name: "TaskList", arguments: "{}" } };
    delta(step > 40 ? { content: "Done." } : { tool_calls: [call] });
  });
  await type(page, "Go.");
  await see(page, "Paused after 40 requests in a row, because the model keeps calling tools");
  assert.equal(requests.length, 40);
  await press(page, "Continue the reply");
  await see(page, "Done.");
});
