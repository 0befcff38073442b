// The core, as a command hook starts it. The package's own entry has the module as text, which
// takes three times as long to start.
import { readFileSync } from "node:fs";
import { initSync } from "../../wasm/shouldertap.js";

initSync({ module: readFileSync(new URL("../../wasm/shouldertap_bg.wasm", import.meta.url)) });

export { Checker, Timeline, validateChecks } from "../../wasm/shouldertap.js";
