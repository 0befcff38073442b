// Runs the real frameworks that the running Node supports. Arguments pick test files by name.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../scripts/build.mjs";
import { installPackages, run, say } from "../../scripts/shell.mjs";
import { newest, setDir } from "./sets.mjs";

await build();
await installPackages(setDir);

const wanted = process.argv.slice(2);
const files = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".test.mjs") && (newest || !file.startsWith("mastra")))
  .filter((file) => wanted.length === 0 || wanted.some((name) => file.startsWith(name)))
  .map((file) => join(import.meta.dirname, file));
if (files.length === 0) throw new Error(`no test file here starts with ${wanted.join(" or ")}`);

say(newest ? "Testing the newest frameworks" : "Testing the frameworks that support Node 20");
const register = new URL("register.mjs", import.meta.url).href;
await run(process.execPath, ["--import", register, "--test", "--test-reporter=spec", ...files]);
