// Time and peak memory of `shouldertap audit` with 30 checks, on a folder of transcripts and on ten
// times as many. Usage: node bench/audit.mjs FOLDER_OF_TRANSCRIPTS [--once]
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stringify } from "smol-toml";

const data = resolve(process.argv[2]);
const bin = fileURLToPath(new URL("../pkg/js/cli/main.js", import.meta.url));
const tellUsage = `process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
const folder = mkdtempSync(join(tmpdir(), "shouldertap-bench-"));

/** Five checks of each kind. */
const checks = ["go", "md", "ts", "json", "sh"].flatMap((ending, at) => {
  const [edit, verb] = [`**/*.${ending}`, ["commit", "push", "add", "merge", "stash"][at]];
  const [run, needs] = [`git ${verb}`, [{ run: ["* run lint", "* vet"] }, { run: "* test" }]];
  return [
    { when: { run: `${run} --no-verify` } },
    { when: { run }, unless: { run: `${run} --quiet` } },
    { when: { run }, after: { edit }, needs },
    { when: { edit, text: "(?i)\\b(todo|fixme)\\b.*\\w" } },
    { when: { stop: true }, after: { edit }, needs },
    { when: { tool: "*", text: `secret\\.${ending}`, branch: "main" } },
  ].map((check, kind) => ({ rule: `Rule ${kind + 1} for ${ending}.`, ...check }));
});

function measure(title, transcripts) {
  const args = [bin, "audit", transcripts, "--json", "--checks", "checks.toml"];
  const options = { cwd: folder, encoding: "utf8", env: { HOME: join(folder, "home") } };
  const started = performance.now();
  const child = spawnSync(
    process.execPath,
    ["--import", `data:text/javascript,${tellUsage}`, ...args],
    options,
  );
  if (child.status !== 0) throw new Error(child.stderr);
  const seconds = (performance.now() - started) / 1000;
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(child.stderr.trim().split("\n").at(-1));
  const cpu = (userCPUTime + systemCPUTime) / 1e6;
  const { conversations, checks } = JSON.parse(child.stdout);
  const occasions = checks.reduce((sum, it) => sum + it.occasions, 0);
  console.log(
    `${title}: ${conversations} conversations, ${occasions} occasions, ${seconds.toFixed(1)} s ` +
      `(${cpu.toFixed(1)} s of CPU), peak ${Math.round(maxRSS / 1024)} MiB`,
  );
  return { seconds, cpu };
}

/** Each copy has its own ids, or its calls would count as those of a fork. */
function writeCopies(copies, into) {
  mkdirSync(into);
  for (const name of readdirSync(data)) {
    const text = readFileSync(join(data, name), "latin1");
    for (let copy = 0; copy < copies; copy++) {
      const own = text.replace(/"(uuid|parentUuid|sessionId|id|tool_use_id)":"/g, `$&${copy}`);
      writeFileSync(join(into, `${copy}-${name}`), own, "latin1");
    }
  }
}

try {
  writeFileSync(join(folder, "checks.toml"), stringify({ check: checks }));
  const small = measure(`${checks.length} checks`, data);
  if (!process.argv.includes("--once")) {
    writeCopies(10, join(folder, "copies"));
    const large = measure("Ten times the data", join(folder, "copies"));
    const ratio = (key) => (large[key] / small[key]).toFixed(1);
    console.log(`Ten times the data: ${ratio("seconds")}x the time, ${ratio("cpu")}x the CPU`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
