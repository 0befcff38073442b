// From starting Node to the first result, beside a Node that does nothing.
import { execFileSync } from "node:child_process";
import { median, printTable, time } from "./measure.mjs";

const HISTORY = `import { generate } from "${new URL("histories.mjs", import.meta.url)}";
  const { history } = generate("anthropic", 1000);`;

const PROGRAMS = {
  "an empty module": "",
  import: 'import "shouldertap";',
  "import to first result": `import { createTap } from "shouldertap";
    createTap().onPreLlmRequest([{ role: "user", content: "Hi" }]);`,
  "making 1,000 messages": HISTORY,
  "that, and the first result on them": `${HISTORY} import { createTap } from "shouldertap";
    createTap().onPreLlmRequest(history);`,
};

const start = (code) => execFileSync(process.execPath, ["--input-type=module", "-e", `${code};`]);
const rounds = Array.from({ length: 21 }, () =>
  Object.values(PROGRAMS).map((code) => time(() => start(code))),
);
const times = Object.keys(PROGRAMS).map((_, at) => median(rounds.map((round) => round[at])));
printTable(
  "A whole Node process",
  Object.keys(PROGRAMS).map((program, at) => ({
    program,
    ms: (times[at] / 1000).toFixed(0),
    ratio: (times[at] / times[0]).toFixed(2),
  })),
);
