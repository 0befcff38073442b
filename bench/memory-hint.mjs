// Our own time for one hint, beside a JSON round trip of 1 MB of messages in the same run.
// The model is scripted and answers at once; its hint passes every check, which is the most work.
import { createTap } from "shouldertap";
import { median, printTable } from "./measure.mjs";

const RUNS = 9;
const WORDS = {
  English:
    "cache queue schema token route build index deploy parser session invoice retry timeout " +
    "worker export locale search upload socket ledger must never always before fixed added",
  Japanese:
    "キャッシュを キューの スキーマは 認証の 画面で ビルドを 索引に 配信は 解析の 請求書を " +
    "再試行で 上限は 出力の 検索を 通知に 台帳の 必ず 事前に 修正して 追加し 削除しない",
};

function prose(language, bytes, seed) {
  const words = WORDS[language].split(" ");
  const next = () => words[(seed = (seed * 48271) % 2147483647) % words.length];
  const [space, stop] = language === "English" ? [" ", "."] : ["", "。"];
  let text = "";
  for (let size = 0; size < bytes;) {
    const line = `- ${Array.from({ length: 10 }, next).join(space)}${stop}\n`;
    text += line;
    size += Buffer.byteLength(line);
  }
  return text;
}

async function typicalOf(measure) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure());
  return median(times);
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function oneHint(language, bytes) {
  let reply = "NONE";
  const tap = createTap({ llm: () => reply, memory: prose(language, bytes, 1) });
  // Earlier summaries fill the space for themes.
  for (const seed of [2, 3, 4, 5]) await tap.onSummaryRefreshed(prose(language, bytes, seed));
  const summary = prose(language, bytes, 6);
  reply = `HINT: Keep cents?\nRULE: Amounts are integer cents.\nQUOTE: ${summary.slice(-30).trim().split("\n").at(-1)}`;
  const time = await timed(() => tap.onSummaryRefreshed(summary));
  if (tap.pendingHints().length !== 1) throw new Error("the hint was not shown");
  tap.dispose();
  return time;
}

const messages = Array.from({ length: 1000 }, (_, place) => ({
  role: place % 2 ? "assistant" : "user",
  content: prose("English", 1000, place + 1),
}));
const roundTrip = await typicalOf(() => timed(() => JSON.parse(JSON.stringify(messages))));

const rows = [];
for (const language of Object.keys(WORDS)) {
  for (const kilobytes of [30, 300]) {
    const time = await typicalOf(() => oneHint(language, kilobytes * 1000));
    const ratio = (time / roundTrip).toFixed(1);
    rows.push({ language, "KB each": kilobytes, ms: time.toFixed(1), "round trips": ratio });
  }
}
printTable(
  `One summary against one memory (1 MB there and back: ${roundTrip.toFixed(1)} ms)`,
  rows,
);
