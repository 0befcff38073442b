// The request benchmark on real transcripts: node bench/transcripts.mjs DATA_FOLDER
import { createReadStream, readdirSync } from "node:fs";
import { join } from "node:path";
import { readTranscript } from "../pkg/js/history/read.js";
import { hookTimes } from "./hook-times.mjs";
import { percent, printTable } from "./measure.mjs";

const folder = join(process.argv[2], "transcripts");

/** The longest stretch between compactions. */
async function longestHistory(file) {
  const stretches = [];
  const listener = {
    compaction: () => stretches.push({ history: [], requests: [] }),
    message: ({ message }) => stretches.at(-1).history.push(message),
    request: () => stretches.at(-1).requests.push(stretches.at(-1).history.length),
  };
  listener.compaction();
  await readTranscript(createReadStream(join(folder, file)), (host) => host.history(listener), {});
  return stretches.sort((a, b) => b.history.length - a.history.length)[0];
}

const rows = [];
for (const file of readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) {
  const conversation = await longestHistory(file);
  const [{ stringify, warm, warmRebuilt, cold }] = hookTimes([conversation], {}, 100);
  rows.push({
    transcript: file,
    messages: conversation.history.length,
    "stringify µs": Math.round(stringify),
    "warm µs": warm.toFixed(1),
    warm: percent(warm, stringify),
    "warm, new objects": percent(warmRebuilt, stringify),
    cold: percent(cold, stringify),
  });
}
printTable("One request on real transcripts, as a share of JSON.stringify", rows);
