import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { answer, claudeCode, codex, compact, forgetful } from "../js/replay/transcripts.mjs";
import { jsonLines, plan, replayText, say, work } from "../js/replay/transcripts.mjs";
import { zstdFrame } from "../js/transcripts/support.mjs";
import { assertAccessible, pageTest, playTurns, press, see, visit } from "./browser.mjs";
import { drop, onDisk, PNG, requestsFrom } from "./files.mjs";

const rollout = (script) => jsonLines(codex(script));

/** 14 requests, in which the person speaks, and then the agent closes both its tasks at once. */
const stale = [
  say("Add CSV export"),
  plan(["Write the exporter", "in_progress"], ["テストを書く", "pending"]),
  ...work(9),
  answer("Which delimiter?"),
  say("Commas"),
  ...work(1),
  plan(["Write the exporter", "completed"], ["テストを書く", "completed"]),
  answer("Done."),
];
const listless = [say("What is this?"), ...work(2), answer("A parser.")];

const chart = (page, name) => page.getByRole("img", { name }).waitFor();
const slide = (page, value) => page.getByRole("slider").first().fill(String(value));
const choose = (page, label) => page.getByRole("combobox").selectOption({ label });
const stored = (page) => page.evaluate("caches.keys()");

/** The words that name the chart of `text`, by the package's own replay in Node. */
async function chartOf(text, thresholds) {
  const { versions } = await replayText(text, { reminders: { version: 2, ...thresholds } });
  const [second, first] = [2, 1].map((version) => versions[version].reminders.length);
  return new RegExp(`Version 2 sends ${second} reminders?, and version 1 sends ${first}\\.`);
}

pageTest(
  "a transcript becomes a chart of both versions that follows the sliders",
  async (page, t) => {
    const text = `${rollout([...stale, say("Ship it"), plan(["<i id=slanted>Ship</i>", "pending"])])}{"cut`;
    const fetched = requestsFrom(page);
    await drop(page, onDisk(t, { "会話.jsonl": text })("会話.jsonl"));
    await chart(page, /15 requests, with 1 stale gap. Version 2 sends 1 reminder,/);
    await see(page, "too early to tell whether reminders would help");
    await see(page, "“Stale” is a proxy");
    await see(page, /Skipped 1 malformed line: \d+/);
    await see(page, "<i id=slanted>Ship</i>");
    const reasons = await page.locator(".reasons li").allTextContents();
    assert.deepEqual(reasons, [
      "Request 12You spoke while the list lay idlein a stale gap",
      "Request 9The list had been idle for longin a stale gap",
    ]);

    const moved = await chartOf(text, { after: 2, cooldown: 1 });
    assert.notDeepEqual(moved, await chartOf(text));
    await slide(page, 2);
    await page.getByRole("slider", { name: "between reminders" }).press("Home");
    await chart(page, moved);
    assert.deepEqual(fetched, []);

    await page.reload();
    await chart(page, moved);
    await see(page, "会話.jsonl");
    await press(page, "Forget these files");
    await page.locator(".verdict").waitFor({ state: "hidden" });
    assert.deepEqual(await stored(page), []);
  },
);

pageTest("Claude Code's verdict counts only the reminders that it would get", async (page, t) => {
  await drop(page, onDisk(t, { "a.jsonl": jsonLines(claudeCode(stale)) })("a.jsonl"));
  await chart(page, /14 requests, with 1 stale gap. Version 2 sends 0 reminders/);
  await see(page, "Only the reminders that your agent would get are counted");
});

pageTest("B1: a wrong file names its cause, and costs nothing that was loaded", async (page, t) => {
  const wrong = [
    ["photo.png", PNG, "it is not UTF-8 text"],
    ["empty.jsonl", "", "it is empty"],
    ["notes.txt", "Buy milk", "it is text, but not JSON"],
    ["package.json", '{"name":"app"}', "it is JSON, but neither"],
    ["cut.jsonl.zst", zstdFrame(rollout(stale)).subarray(0, -9), "its Zstandard data is damaged"],
    // It has the name of the one that is loaded.
    ["other/a.jsonl", "", "it is empty"],
  ];
  const path = onDisk(t, { "a.jsonl": rollout(stale), ...Object.fromEntries(wrong) });
  await drop(page, path("a.jsonl"));
  await chart(page, /14 requests/);
  for (const [name, , cause] of wrong) {
    await drop(page, path(name));
    await see(page, `${name.split("/").at(-1)} was left out: ${cause}`);
    await chart(page, /14 requests/);
  }
  await page.reload();
  await slide(page, 40);
  await chart(page, /14 requests.*version 1 sends 0/);
});

pageTest("B2: the sliders work on a transcript that has grown on disk", async (page, t) => {
  const file = onDisk(t, { "live.jsonl": rollout(forgetful) })("live.jsonl");
  await drop(page, file);
  await chart(page, /21 requests.*version 1 sends 2/);
  appendFileSync(file, rollout([say("And now?"), answer("Nothing.")]));
  await slide(page, 40);
  await chart(page, /21 requests.*version 1 sends 0/);

  await drop(page, file);
  await chart(page, /22 requests/);
  await see(page, "1 of 1 conversation kept a list");
});

pageTest("tabs add to each other's transcripts, and forget them together", async (page, t) => {
  const path = onDisk(t, { "a.jsonl": rollout(stale), "b.jsonl": rollout(listless) });
  await visit(page, "Replay");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await drop(page, path("a.jsonl"));
  await see(other, "1 of 1 conversation kept a list");
  await drop(other, path("b.jsonl"));
  await see(page, "1 of 2 conversations kept a list");
  await page.locator(".kept button").click();
  await other.locator(".replay .loaded").waitFor({ state: "hidden" });
  assert.deepEqual(await stored(page), []);
});

pageTest("a refusal comes into sight", async (page, t) => {
  const path = onDisk(t, { "a.jsonl": rollout(stale), "logo.png": PNG });
  await visit(page, "Replay");
  await drop(page, path("a.jsonl"));
  await page.locator(".kept button").scrollIntoViewIfNeeded();
  await drop(page, path("logo.png"));
  const { y } = await page.locator(".replay .failed").boundingBox();
  assert.ok(y > 0, `at ${y}`);
});

pageTest("B3: Reset everything leaves no file, slider or result behind", async (page, t) => {
  await playTurns(page, 1);
  await visit(page, "Learn");
  await drop(page, onDisk(t, { "a.jsonl": rollout(stale) })("a.jsonl"));
  await see(page, "1 conversation read");
  await visit(page, "Replay");
  await press(page, "Use this chat");
  await chart(page, /requests/);
  await slide(page, 3);
  assert.equal((await stored(page)).length, 2);

  await press(page, "New chat");
  await press(page, "Reset everything");
  await page.reload();
  await visit(page, "Replay");
  assert.deepEqual(await stored(page), []);
  const names = await page.evaluate("Object.keys(localStorage)");
  assert.deepEqual(
    names.filter((name) => /after|cooldown/.test(name)),
    [],
  );
  await visit(page, "Learn");
  assert.equal(await page.locator(".loaded:not([hidden])").count(), 0);
});

pageTest("B6: a folder gives its transcripts and their verdict", async (page, t) => {
  // More than a folder's reader gives at once.
  const texts = Array.from({ length: 104 }, (_, at) => rollout(at % 4 ? listless : stale));
  texts.push(jsonLines(codex(stale)));
  const path = onDisk(t, {
    ...Object.fromEntries(texts.slice(0, -1).map((text, at) => [`app/${at}.jsonl`, text])),
    "app/2026/rollout.jsonl.zst": zstdFrame(texts.at(-1)),
    "app/0/subagents/agent-1.jsonl": rollout(stale),
    "app/sessions-index.json": '{"version":1}',
    "app/logo.png": PNG,
    "pictures/logo.png": PNG,
  });
  const reports = await Promise.all(texts.map((text) => replayText(text)));
  const added = reports.reduce((sum, { versions }) => sum + versions[2].tokensAdded, 0);

  async function seeAll() {
    await see(page, "Task reminders are worth installing here");
    await see(page, "27 of 105 conversations kept a list");
    const costs = await page.locator(".verdict li").allInnerTexts();
    const tokens = added.toLocaleString("en");
    assert.match(
      costs[0],
      new RegExp(`^Timing version 2.* 27 reminders .*\\(about ${tokens} tokens`),
    );
    assert.match(costs[1], /^Timing version 1/);
  }
  await drop(page, path("app"));
  await seeAll();
  await see(page, "1 file left out");
  await choose(page, "app/1.jsonl · no task list");
  await see(page, "kept no task list");
  await choose(page, "2026/rollout.jsonl.zst · 1 stale gap");
  await slide(page, 40);
  await chart(page, /version 1 sends 0/);

  await drop(page, path("pictures"));
  await see(page, "That folder holds no transcript");
  await page.reload();
  await seeAll();
  await press(page, "Forget these files");
  await page.locator(".replay").getByLabel("Choose a folder").setInputFiles(path("app"));
  await seeAll();
});

pageTest("a slow folder shows its progress, and Stop keeps what has been read", async (page, t) => {
  const text = rollout(stale);
  const path = onDisk(t, { "app/a.jsonl": text, "app/b.jsonl": text, "app/c.jsonl": text });
  await page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    const stopped = new Promise((resolve) => addEventListener("click", resolve));
    let reads = 0;
    Blob.prototype.arrayBuffer = async function () {
      // A file is read twice: for its report, and for its first message.
      if (++reads === 3) await stopped;
      return arrayBuffer.call(this);
    };
  });
  await drop(page, path("app"));
  await see(page, "File 2 of 3");
  await press(page, "Stop");
  await see(page, "Stopped before the last file");
  await see(page, "1 of 1 conversation kept a list");
});

pageTest("B7: a transcript with no tasks gets a sentence, and a no", async (page, t) => {
  await visit(page, "Replay");
  const file = onDisk(t, { "a.jsonl": rollout(listless) })("a.jsonl");
  await page.locator(".replay").getByLabel("Choose files").setInputFiles(file);
  await see(page, "The agent kept no task list in this conversation's 3 requests");
  await see(page, "Task reminders are not worth installing here");
  assert.equal(await page.locator(".chart, [type=range]").filter({ visible: true }).count(), 0);
});

pageTest(
  "B9: a long transcript fits a phone whole, with a full legend and reasons in Japanese",
  async (page, t) => {
    const lost = [
      say("次"),
      plan(["長い作業", "in_progress"]),
      ...work(300),
      compact("要約"),
      ...work(2),
    ];
    const script = [...Array(100).fill(stale).flat(), ...lost, ...stale, say("次"), ...work(284)];
    const path = onDisk(t, { "長い.jsonl": rollout(script), "空.jsonl": "" });
    await drop(page, path("長い.jsonl"), path("空.jsonl"));
    await chart(page, /2,001 リクエスト/);
    await see(page, "空.jsonl は読み込めませんでした。空のファイルです。");

    const drawing = await page.locator(".chart svg").evaluate((svg) => {
      const { width, height } = svg.viewBox.baseVal;
      const isInside = (box) =>
        box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height;
      const series = [...svg.querySelectorAll("path:not(.grid, [d=''])")];
      return {
        clipped: [...svg.children]
          .filter((it) => !isInside(it.getBBox()))
          .map((it) => it.outerHTML),
        series: series.map((path) => path.getAttribute("class")),
      };
    });
    assert.deepEqual(drawing.clipped, []);
    const keys = await page
      .locator(".result .legend li")
      .evaluateAll((all) => all.map((li) => li.className));
    assert.deepEqual(drawing.series.sort(), keys.sort());

    const reasons = new Set(await page.locator(".reasons span").allTextContents());
    assert.ok(reasons.size >= 3, [...reasons].join());
    assert.doesNotMatch([...reasons, await page.locator(".verdict").innerText()].join(), /\b[a-z]/);
    await assertAccessible(page, "a long transcript");
  },
  { locale: "ja-JP", viewport: { width: 320, height: 640 } },
);

pageTest(
  "what storage has no room for is still shown, and the page says what it keeps",
  async (page, t) => {
    const path = onDisk(t, { "a.jsonl": rollout(stale), "b.jsonl": rollout(forgetful) });
    const limitStorage = (bytes) =>
      page.evaluate((bytes) => {
        const { put } = Cache.prototype;
        Cache.prototype.put = async function (name, response) {
          const { size } = await response.clone().blob();
          if (size > bytes) throw new DOMException("full", "QuotaExceededError");
          return put.call(this, name, response);
        };
      }, bytes);

    await limitStorage(3000);
    await drop(page, path("a.jsonl"));
    await see(page, "with copies of 0 of the 1");
    await page.reload();
    await slide(page, 40);
    await see(page, "holds no copy of this transcript");
    await chart(page, /14 requests.*version 1 sends 1/);

    await limitStorage(0);
    await drop(page, path("b.jsonl"));
    await see(page, "a reload would lose these results");
    await chart(page, /21 requests.*version 1 sends 0/);
  },
);

pageTest(
  "the transcript and the sliders that the first release stored still open",
  async (page) => {
    await page.evaluate(async (text) => {
      const headers = { "file-name": encodeURIComponent("古い.jsonl") };
      await (
        await caches.open("shouldertap.1.")
      ).put("transcript", new Response(text, { headers }));
      localStorage["shouldertap.1.after"] = "40";
    }, rollout(forgetful));
    await visit(page, "Replay");
    for (let reloads = 0; reloads < 2; reloads++) {
      await page.reload();
      await see(page, "古い.jsonl");
      await chart(page, /21 requests.*version 1 sends 0/);
      await see(page, "1 of 1 conversation kept a list");
    }
  },
);

pageTest(
  "a drop counts when the pointer has only just reached another element",
  async (page, t) => {
    const session = await page.context().newCDPSession(page);
    const data = {
      items: [],
      files: [onDisk(t, { "a.png": PNG })("a.png")],
      dragOperationsMask: 1,
    };
    for (const [type, y] of Object.entries({ dragEnter: 20, dragOver: 20, drop: 300 })) {
      await session.send("Input.dispatchDragEvent", { type, x: 100, y, data });
    }
    await see(page, "a.png was left out");
  },
);

pageTest(
  "G10: a file that has grown and comes again in its folder counts once",
  async (page, t) => {
    const path = onDisk(t, { "app/live.jsonl": rollout(forgetful), "app/CLAUDE.md": "# Rules\n" });
    await drop(page, path("app/live.jsonl"));
    await chart(page, /21 requests/);
    appendFileSync(path("app/live.jsonl"), rollout([say("And now?"), answer("Nothing.")]));
    await drop(page, path("app"));
    await chart(page, /22 requests/);
    await see(page, "1 of 1 conversation kept a list");
    assert.equal(await page.locator(".replay .problems").innerText(), "");
  },
);

pageTest(
  "G10: two files of one name are two, and a reload shows the chosen one",
  async (page, t) => {
    const path = onDisk(t, { "a/log.jsonl": rollout(stale), "b/log.jsonl": rollout(listless) });
    await drop(page, path("b/log.jsonl"));
    await see(page, "kept no task list");
    await drop(page, path("a/log.jsonl"));
    await see(page, "1 of 2 conversations kept a list");
    await choose(page, "log.jsonl (2) · no task list");
    await page.reload();
    await see(page, "The agent kept no task list in this conversation's 3 requests");
  },
);

pageTest("G10: reports that an earlier release stored are counted anew", async (page, t) => {
  const text = rollout(stale);
  const report = { ...(await replayText(text)), skipped: [], requests: 99 };
  const entries = ["copied", "bare"].map((id) => ({ id, path: `${id}.jsonl`, stamp: id, report }));
  await page.evaluate(
    async (files) => {
      const cache = await caches.open("shouldertap.1.");
      for (const [name, text] of Object.entries(files)) await cache.put(name, new Response(text));
    },
    { reports: JSON.stringify(entries), copied: text },
  );
  await visit(page, "Replay");
  await page.reload();
  await chart(page, /14 requests/);
  await see(page, "An earlier version of this page counted 1 conversation differently");

  await drop(page, onDisk(t, { "app/bare.jsonl": text })("app"));
  await page.locator(".verdict .failed").waitFor({ state: "detached" });
  await see(page, "2 of 2 conversations kept a list");
});
