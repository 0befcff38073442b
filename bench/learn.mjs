// Time and peak memory of `shouldertap learn`, with a model that answers NONE at once: a first run,
// a second, and a first run on ten times the data. Usage: node bench/learn.mjs FOLDER_OF_TRANSCRIPTS
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [data] = process.argv.slice(2);
const bin = fileURLToPath(new URL("../pkg/js/cli/main.js", import.meta.url));
const tellUsage = `process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
const folder = mkdtempSync(join(tmpdir(), "shouldertap-bench-"));

function measure(title, transcripts, project) {
  mkdirSync(join(folder, project), { recursive: true });
  const args = [
    "--import",
    `data:text/javascript,${tellUsage}`,
    bin,
    "learn",
    transcripts,
    "--json",
  ];
  args.push("--project", join(folder, project), "--yes", "--llm-command", "echo NONE");
  const started = performance.now();
  const child = spawnSync(process.execPath, args, { encoding: "utf8", env: { HOME: folder } });
  if (child.status !== 0) throw new Error(child.stderr);
  const seconds = (performance.now() - started) / 1000;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(child.stderr.trim().split("\n").at(-1));
  const cpu = (userCPUTime + systemCPUTime) / 1e6;
  const sent = /about (.*)/.exec(child.stderr)?.[1] ?? "nothing";
  console.log(
    `${title}: ${JSON.parse(child.stdout).conversations} conversations, ${seconds.toFixed(1)} s ` +
      `(${cpu.toFixed(1)} s of CPU), peak ${Math.round(maxRSS / 1024)} MiB, sent ${sent}`,
  );
  return { seconds, cpu };
}

/** Each copy has its own ids and its own spelling of "the", so that little in it counts as known. */
function writeCopies(copies, into) {
  mkdirSync(into);
  for (const name of readdirSync(data)) {
    const text = readFileSync(join(data, name), "latin1");
    for (let copy = 0; copy < copies; copy++) {
      const own = text
        .replace(/"(uuid|sessionId)":"/g, `$&${copy}`)
        .replaceAll(" the ", ` the${copy} `);
      writeFileSync(join(into, `${copy}-${name}`), own, "latin1");
    }
  }
}

try {
  const small = measure("First run", data, "small");
  measure("Second run", data, "small");
  writeCopies(10, join(folder, "copies"));
  const large = measure("Ten times the data", join(folder, "copies"), "large");
  const ratio = (key) => (large[key] / small[key]).toFixed(1);
  console.log(`Ten times the data: ${ratio("seconds")}x the time, ${ratio("cpu")}x the CPU`);
} finally {
  rmSync(folder, { recursive: true });
}
