import assert from "node:assert/strict";
import { button, listen, pageTest, press, see, type } from "./browser.mjs";
import { chooseServer, connect, forever, KEY, say, streamed } from "./scripted-server.mjs";

const noticeOf = (page) => page.locator(".notice p").innerText();
const raw = (status, type, body) => (server) =>
  server.response.writeHead(status, { "content-type": type }).end(body);
const refusal = (status, body) => (server) => server.refuse(status, body);

/** How the server fails, and the whole sentence in English and in Japanese. */
const FAILURES = {
  "bad JSON": [
    raw(200, "text/event-stream", 'data: {"choices": [oops\n\n'),
    /^The server sent something that could not be read. Try again, [^{]*compatible.$/,
    /^サーバーの応答を読み取れませんでした。[^{]*ください。$/,
  ],
  "content of no known shape": [
    ({ delta }) => delta({ content: { words: "lost" } }),
    /could not be read/,
    /読み取れません/,
  ],
  "a 502 page": [
    raw(502, "text/html", "<html><h1>502 Bad Gateway</h1><hr>nginx</html>"),
    /^The server, or a gateway in front of it, failed \(502\). Try again in a moment.$/,
    /（502）。少し待ってからやり直してください。$/,
  ],
  "a 429": [
    refusal(429, { error: { message: "Slow down." } }),
    /\(429\). Wait a moment.* The server said: “Slow down.”$/,
    /（429）。少し待って.*「Slow down.」$/,
  ],
  "an empty 404": [
    refusal(404, ""),
    /\(404\). Check the model name and the base URL, which usually ends in \/v1.$/,
    /（404）。モデル名とベース URL.*確認してください。$/,
  ],
  "a 200 that is not streamed": [
    refusal(200, { choices: [{ message: { role: "assistant", content: "Hi" } }] }),
    /^The server's answer was not a stream. Check .* supports streaming.$/,
    /^サーバーの応答がストリームではありません。.*ください。$/,
  ],
  "a 200 that holds an error": [
    refusal(200, { error: "No model is loaded" }),
    /reported an error.*“No model is loaded”$/,
    /エラーを返しました.*「No model is loaded」$/,
  ],
  "a 403 that quotes the key": [
    refusal(403, { error: { message: `Key ${KEY} (${KEY.slice(0, 12)}...) is blocked` } }),
    /\(403\). Check that your API key .*“Key \*\*\* \(\*\*\*...\) is blocked”$/,
    /（403）。この API キー.*「Key \*\*\* \(\*\*\*...\) is blocked」$/,
  ],
  "a limit reached while thinking": [
    ({ delta }) => delta({ reasoning_content: "Hmm" }, "length"),
    /length limit before it had answered. Raise/,
    /答える前に長さの上限/,
  ],
};

for (const [at, locale] of ["en-US", "ja-JP"].entries()) {
  async function everyFailure(page, t) {
    let answer;
    let arrived;
    await page.clock.install();
    await connect(page, t, (server) => answer(server));
    const goOn = () => page.locator(".suggestion:visible").click();

    const asked = new Promise((resolve) => (arrived = resolve));
    answer = () => (arrived(), forever());
    await say(page, "Hi");
    await asked;
    await page.clock.fastForward("02:01");
    assert.match(await noticeOf(page), [/not answer for 2 minutes. Check/, /2 分間応答が/][at]);

    for (const [name, [failure, ...sentences]] of Object.entries(FAILURES)) {
      answer = failure;
      await goOn();
      assert.match(await noticeOf(page), sentences[at], name);
    }

    answer = ({ delta }) => delta({ content: "Back again." });
    await goOn();
    await page.locator(".copy").waitFor();
    assert.equal(await page.locator(".notice, .cut").count(), 0);
    assert.ok(!JSON.stringify(await page.context().storageState()).includes(KEY));
  }
  const name = "B13: silence, bad JSON, 502, 429, 404, no stream and 403 each get a sentence";
  pageTest(`${name} (${locale})`, everyFailure, { locale });
}

pageTest("B13: a key that the server quotes as part of an address is masked", async (page, t) => {
  const key = "test+key/for=loopback";
  const server = await listen((request, response) => {
    const cors = {
      "access-control-allow-origin": "*",
      "access-control-allow-headers": "authorization, content-type",
    };
    response
      .writeHead(request.method === "OPTIONS" ? 204 : 403, cors)
      .end(`No ${encodeURIComponent(key)}`);
  });
  t.after(server.close);
  await chooseServer(page, server.url, key);
  await type(page, "Hi");
  assert.match(await noticeOf(page), /“No \*\*\*”$/);
});

pageTest("B13: the wait starts again at each sign of life, and ends a stall", async (page, t) => {
  let server;
  await page.clock.install();
  await connect(page, t, (opened) => {
    (server = opened).delta({ content: "1" });
    return forever();
  });
  await type(page, "Count");
  await streamed(page, "1");
  await page.clock.fastForward("01:30");
  server.delta({ content: "2" });
  await streamed(page, "12");
  await page.clock.fastForward("01:30");
  assert.ok(await button(page, "Stop").isVisible());
  await page.clock.fastForward("00:31");
  await see(page, "did not answer for 2 minutes");
  await see(page, "Cut off");
});

pageTest("B20: a background call that fails is noticed, with its cause", async (page, t) => {
  const background = ({ refuse }) => refuse(500, `No room for ${KEY}`);
  const hello = ({ delta }) => delta({ content: "Hello." });
  const { close } = await connect(page, t, hello, { background });
  await type(page, "Hi");
  await page.locator(".copy").waitFor();
  assert.match(await noticeOf(page), /^Your message was not checked .*\(500\).*for \*\*\*”$/);
  await press(page, "Refresh summary");
  assert.match(await noticeOf(page), /^The summary was not refreshed. .*\(500\)/);

  close();
  await type(page, "Still there?");
  await button(page, "Continue the reply").waitFor();
  assert.match(await noticeOf(page), /^Could not reach .*\(CORS\).$/);
});

pageTest("B20: a summary that is due and comes cut off is not kept", async (page, t) => {
  const background = ({ body, delta }) =>
    /Fold Recent/.test(body.messages[0].content)
      ? delta({ content: "Half a summ" }, "length")
      : delta({ content: "NONE" });
  await connect(page, t, ({ delta }) => delta({ content: "Hello." }), { background });
  await type(page, "One");
  await page.locator(".copy").waitFor();
  await type(page, "Two");
  assert.match(await noticeOf(page), /^The summary was not refreshed. .*length limit/);
  assert.equal(await page.getByRole("textbox", { name: "Summary" }).inputValue(), "");
});
