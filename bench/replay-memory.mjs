// Peak memory and time of `shouldertap replay` on a made-up transcript that is never compacted,
// at a tenth of the size and at full size. Usage: node bench/replay-memory.mjs [MEGABYTES]

import { spawnSync } from "node:child_process";
import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { answer, claudeCode, plan, say, work } from "../tests/js/replay/transcripts.mjs";

const megabytes = Number(process.argv[2] ?? 500);
const bin = fileURLToPath(new URL("../pkg/js/cli/main.js", import.meta.url));
const tellPeak = `process.on("exit", () => console.error(process.resourceUsage().maxRSS))`;

function* endlessScript() {
  for (let turn = 1; ; turn++) {
    yield say(`Build part ${turn}`);
    yield plan([`Part ${turn}`, "in_progress"], ["Release", "pending"]);
    yield* work(turn % 40, "output ".repeat(500));
    yield answer(`Part ${turn} is built.`);
  }
}

function* linesUpTo(bytes) {
  for (const record of claudeCode(endlessScript())) {
    const line = `${JSON.stringify(record)}\n`;
    if ((bytes -= line.length) < 0) return;
    yield line;
  }
}

async function measure(file, size) {
  await pipeline(linesUpTo(size * 1e6), createWriteStream(file));
  const started = performance.now();
  const args = ["--import", `data:text/javascript,${tellPeak}`, bin, "replay", "--json", file];
  const child = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: Infinity });
  if (child.status !== 0) throw new Error(child.stderr);
  const seconds = (performance.now() - started) / 1000;
  const peak = Number(child.stderr.trim().split("\n").at(-1)) / 1024;
  const [{ requests, modes }] = JSON.parse(child.stdout);
  console.log(
    `${size} MB: ${requests} requests, ${modes.sticky.reminders} reminders, ` +
      `${seconds.toFixed(1)} s, peak ${peak.toFixed(0)} MiB`,
  );
  return { seconds, peak };
}

const folder = mkdtempSync(join(tmpdir(), "shouldertap-bench-"));
try {
  const file = join(folder, "transcript.jsonl");
  const small = await measure(file, megabytes / 10);
  const large = await measure(file, megabytes);
  const ratio = (key) => (large[key] / small[key]).toFixed(2);
  console.log(`Ten times the file: ${ratio("seconds")}x the time, ${ratio("peak")}x the memory`);
} finally {
  rmSync(folder, { recursive: true });
}
