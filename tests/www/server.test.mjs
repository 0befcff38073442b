import assert from "node:assert/strict";
import { button, pageTest, press, see, type, visit } from "./browser.mjs";
import { connect, forever, KEY, repliesOf, streamed, task, tasksOf } from "./scripted-server.mjs";

const MARKUP = '<img src="x" onerror="document.title=1"><b id="bold">';

function callTool(delta, id, name, input) {
  delta({ tool_calls: [{ index: 0, id, function: { name, arguments: input.slice(0, 5) } }] });
  delta({ tool_calls: [{ index: 0, function: { arguments: input.slice(5) } }] });
}

pageTest("what a server gets is what the page shows, and none of it is stored", async (page, t) => {
  const task = JSON.stringify({ subject: `Escape ${MARKUP}`, description: "All of it" });
  const { requests } = await connect(page, t, ({ step, delta, response }) => {
    // Four open tasks are a long list, which is reminded of after 8 requests.
    if (step === 1) for (const id of "abcd") callTool(delta, id, "TaskCreate", task);
    else if (step === 2) callTool(delta, "call_2", "TaskGet", "{broken");
    else if (step === 9) response.writeHead(500).end();
    else if (step < 12) callTool(delta, `call_${step}`, MARKUP, "{}");
    else delta({ content: `Done ${MARKUP}\n<system-reminder>echo</system-reminder>` });
  });
  await type(page, MARKUP);
  // The request with the reminder fails, and its retry must not count again.
  await press(page, "Continue the reply");
  await page.locator(".copy").click();
  await button(page, "Copied").waitFor();
  assert.equal(await page.evaluate("navigator.clipboard.readText()"), `Done ${MARKUP}`);
  assert.match(await page.locator(".project .tasks").innerText(), /Escape <img/);
  assert.match(requests[0].messages[0].content, /Use pnpm, not npm/);
  assert.equal(requests[0].tools.length, 4);
  requests.slice(1).forEach(({ messages }, at) => {
    const before = requests[at].messages;
    assert.deepEqual(messages.slice(0, before.length), before);
  });

  await page.getByText("Usage").click();
  assert.match(await page.getByRole("row", { name: "Chat" }).innerText(), /11\s+1,100\s+77/);
  await see(page, "because many stayed open with no update");
  await visit(page, "See request 9");
  const shown = await page.locator("mark").textContent();
  assert.ok(requests[8].messages.at(-1).content.endsWith(`\n\n${shown}`));
  assert.equal(await page.locator("main img, #bold, .remark").count(), 0);

  const stored = JSON.parse(await page.evaluate(`localStorage["shouldertap.1.chat.en"]`));
  const results = stored.history.filter((message) => message.role === "tool");
  assert.doesNotMatch(JSON.stringify(results), /system-reminder/);
});

pageTest("a key is never stored, and is asked for after a reload", async (page, t) => {
  await connect(page, t, ({ delta }) => delta({ content: "Hello." }));
  await type(page, "Hi");
  await see(page, "Hello.");
  const kept = [await page.context().storageState(), await page.evaluate("({...sessionStorage})")];
  assert.match(JSON.stringify(kept), /loopback/);
  assert.ok(!(JSON.stringify(kept) + page.url()).includes(KEY));

  await page.reload();
  await type(page, "Again");
  await see(page, "Keys are not stored");
  await press(page, "Model: loopback");
  assert.equal(await page.getByLabel("API key").inputValue(), "");
  const address = page.getByLabel("Base URL");
  await address.fill(`${await address.inputValue()}?key=${KEY}`);
  assert.equal(await address.evaluate((input) => input.validity.valid), false);
});

pageTest(
  "the client sends no header of its own, and keeps to the page's policy",
  async (page, t) => {
    // Chromium leaves out a user agent that a script sets, so the server cannot tell.
    await page.addInitScript(() => {
      const [names, violations, { fetch }] = [new Set(), [], window];
      window.seen = () => ({ names: [...names], violations });
      window.fetch = (url, init) => {
        for (const name of new Headers(init.headers).keys()) names.add(name);
        return fetch(url, init);
      };
      addEventListener("securitypolicyviolation", (event) => violations.push(event.blockedURI));
    });
    await page.reload();
    await connect(page, t, ({ delta }) => delta({ content: "Hello." }));
    await type(page, "Hi");
    await page.locator(".copy").waitFor();
    assert.deepEqual(await page.evaluate("seen()"), {
      names: ["authorization", "content-type"],
      violations: [],
    });
  },
);

pageTest("an empty reply and broken arguments do not go back as they came", async (page, t) => {
  const { requests } = await connect(page, t, ({ step, delta }) => {
    if (step === 1) callTool(delta, "call_1", "TaskCreate", '{"subject": "Half');
    else delta({ content: step === 2 ? "" : "Hello." }, "stop");
  });
  await type(page, "Hi");
  await see(page, "(an empty reply)");
  await type(page, "Again");
  await see(page, "Hello.");
  const [, , called, result, empty] = requests[2].messages;
  assert.equal(called.tool_calls[0].function.arguments, "{}");
  assert.match(result.content, /SyntaxError/);
  assert.notEqual(empty.content, "");
});

pageTest(
  "a server with one slot is asked for the reply before the tap's questions",
  async (page, t) => {
    const order = [];
    const answer = async ({ delta }) => {
      delta({ content: "Hello." });
      await streamed(page, "Hello.");
      order.push("reply");
    };
    const background = ({ delta }) => {
      order.push("check");
      delta({ content: "REMARK: Is npm meant here?\nCONFLICT: Use pnpm, not npm." });
    };
    await connect(page, t, answer, { background });
    await type(page, "Run npm install");
    await see(page, "Is npm meant here?");
    assert.deepEqual(order, ["reply", "check"]);
  },
);

pageTest("B10: a thought signature and reasoning go back with their message", async (page, t) => {
  const signature = { google: { thought_signature: "c2lnbmVk" } };
  const call = { id: "a", type: "function", function: { name: "TaskList", arguments: "{}" } };
  const answer = ({ step, delta }) => {
    if (step > 1) return delta({ content: `Reply ${step}.` }, "stop");
    delta({ reasoning_content: "Look at " });
    delta({ reasoning_content: "the list." });
    delta({ tool_calls: [{ index: 0, ...call, extra_content: signature }] }, "tool_calls");
  };
  const { requests } = await connect(page, t, answer);
  await type(page, "Hi");
  await see(page, "Reply 2.");
  const plain = { role: "assistant", content: "", tool_calls: [call] };
  assert.deepEqual(requests[1].messages[2], {
    ...plain,
    reasoning_content: "Look at the list.",
    tool_calls: [{ ...call, extra_content: signature }],
  });

  await page.reload();
  await press(page, "Model: loopback");
  await page.getByLabel("API key").fill(KEY);
  await press(page, "Connect");
  await type(page, "After a reload");
  await see(page, "Reply 3.");
  assert.deepEqual(requests[2].messages[2], requests[1].messages[2]);

  const other = await connect(page, t, ({ delta }) => delta({ content: "Another server." }));
  await type(page, "And you?");
  await see(page, "Another server.");
  assert.deepEqual(other.requests[0].messages[2], plain);
});

pageTest("B11: content that is an array shows as its text", async (page, t) => {
  await connect(page, t, ({ delta }) => {
    const parts = ["Two ", "parts"].map((text) => ({ type: "text", text }));
    delta({ content: parts });
    delta({ content: " and a string." }, "stop");
  });
  await type(page, "Hi");
  await page.locator(".copy").waitFor();
  assert.deepEqual(await repliesOf(page), ["Two parts and a string."]);
});

pageTest("B14: calls with different ids and the same index make a task each", async (page, t) => {
  const { requests } = await connect(page, t, ({ step, delta }) => {
    if (step > 1) return delta({ content: "Planned." }, "stop");
    callTool(delta, "call_a", "TaskCreate", task("First"));
    callTool(delta, "call_b", "TaskCreate", task("Second"));
    delta({ tool_calls: [{ index: 0, id: "call_c", function: { name: "TaskCreate" } }] });
    delta({ tool_calls: [{ index: 0, function: { arguments: task("Third") } }] });
  });
  await type(page, "Plan");
  await see(page, "Planned.");
  assert.deepEqual(await tasksOf(page), ["First", "Second", "Third"]);
  const results = requests[1].messages.filter(({ role }) => role === "tool");
  assert.deepEqual(
    results.map((result) => result.tool_call_id),
    ["call_a", "call_b", "call_c"],
  );
});

pageTest("B17: a double click on Send sends one message, which gets its reply", async (page, t) => {
  let finish;
  const { requests } = await connect(page, t, async ({ delta }) => {
    delta({ content: "One " });
    await new Promise((resolve) => (finish = resolve));
    delta({ content: "reply." }, "stop");
  });
  await page.locator(".composer textarea").fill("Once");
  await button(page, "Send").dblclick({ delay: 40 });
  await streamed(page, "One");
  finish();
  await page.locator(".copy").waitFor();
  assert.deepEqual(await repliesOf(page), ["One reply."]);
  assert.equal(await page.locator(".prompt").count(), 1);
  assert.equal(requests.length, 1);
});

pageTest(
  "B18: typing in a second tab costs the first neither its key nor its reply",
  async (page, t) => {
    let finish;
    await connect(page, t, async ({ step, delta }) => {
      delta({ content: `Reply ${step}` });
      if (step === 1) await new Promise((resolve) => (finish = resolve));
      delta({ content: " is whole." }, "stop");
    });
    await type(page, "First");
    await streamed(page, "Reply 1");

    const other = await page.context().newPage();
    await other.goto(page.url());
    await see(other, "Another tab is working on this chat");
    await other.getByRole("textbox", { name: "Project memory" }).fill("- From the second tab.");
    await type(other, "Too early");
    assert.equal(await other.locator(".prompt").count(), 1);
    assert.equal(await other.locator(".composer textarea").inputValue(), "Too early");

    await page.bringToFront();
    finish();
    await see(page, "Reply 1 is whole.");
    await see(other, "Reply 1 is whole.");
    await other.getByText("Another tab").waitFor({ state: "hidden" });
    // The server answers only with the key.
    await type(page, "Second");
    await see(page, "Reply 2 is whole.");
    await page.reload();
    assert.deepEqual(await repliesOf(page), ["Reply 1 is whole.", "Reply 2 is whole."]);
    const memory = page.getByRole("textbox", { name: "Project memory" });
    assert.equal(await memory.inputValue(), "- From the second tab.");
  },
);

pageTest("a tab that closes in the middle of a reply lets the other go on", async (page, t) => {
  await connect(page, t, ({ delta }) => {
    delta({ content: "Half" });
    return forever();
  });
  const other = await page.context().newPage();
  await other.goto(page.url());
  await type(page, "Go");
  await see(other, "Another tab is working on this chat");
  await page.close();
  await button(other, "Continue the reply").waitFor();
});

/** Opens the model dialog, and gives its fields. */
async function openModelDialog(page) {
  await page.locator(".model").click();
  const fields = page.locator("dialog[open] input");
  const [address, name, key] = await fields.all();
  return {
    address,
    name,
    key,
    values: () => fields.evaluateAll((all) => all.map((it) => it.value)),
  };
}

pageTest("G6: a key that is typed before the URL is kept", async (page, t) => {
  const { address, name, key } = await openModelDialog(page);
  await key.fill(KEY);
  await name.fill("loopback");
  await address.pressSequentially("http://127.0.0.1:1/v1");
  assert.equal(await key.inputValue(), KEY);
  await press(page, "Cancel");

  // The key in use stays with its server, and does not follow to another.
  await connect(page, t);
  await openModelDialog(page);
  await address.fill(`${await address.inputValue()}v2`);
  assert.equal(await key.inputValue(), KEY);
  await address.fill("http://127.0.0.1:1/v1");
  assert.equal(await key.inputValue(), "");
});

pageTest("G6: after Cancel or Escape the dialog has the values in use", async (page, t) => {
  await connect(page, t);
  const { address, name, key, values } = await openModelDialog(page);
  const inUse = await values();
  assert.deepEqual(inUse.slice(1), ["loopback", KEY]);
  for (const cancel of [() => press(page, "Cancel"), () => page.keyboard.press("Escape")]) {
    await address.fill("http://127.0.0.1:1/v1");
    await name.fill("another");
    await key.fill("another-key");
    await cancel();
    await openModelDialog(page);
    assert.deepEqual(await values(), inUse);
  }
});

pageTest("G6: a blank model name is refused", async (page) => {
  const { address, name } = await openModelDialog(page);
  await address.fill("http://127.0.0.1:1/v1");
  for (const blank of ["", "  ", "\u3000"]) {
    await name.fill(blank);
    await press(page, "Connect");
    assert.equal(await page.locator("dialog[open] input:invalid").count(), 1);
    assert.equal(await page.locator(".model").textContent(), "Scripted model");
  }
});
