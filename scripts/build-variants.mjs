// Derives two more copies of the library from the built ES modules, for the hosts that cannot
// use those. `exports` in package.json picks among the three.
import { readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, sep } from "node:path";
import { filesIn, writeFile } from "./files.mjs";

const RELATIVE_SPECIFIER = /(?<=\b(?:from |import ?\(?|require\())(["'])(\.\.?\/[^"']+)\.js\1/g;

// This runs only in Node, as ES modules.
const PROGRAMS = ["cli"];

function libraryIn(dir) {
  return filesIn(dir)
    .filter((file) => /\.(js|d\.ts)$/.test(file) && !PROGRAMS.includes(file.split(sep)[0]))
    .map((file) => ({ file, text: readFileSync(join(dir, file), "utf8") }));
}

/**
 * For `require`. The subpaths ask for the core by the package's name, which gives the ES module
 * wherever the host can require one: a program that mixes both styles still has one wasm instance.
 */
export function buildCommonJs(modules, outDir) {
  // Not imported above, because the build may have only just installed it.
  const { transformSync } = createRequire(import.meta.url)("esbuild");
  rmSync(outDir, { recursive: true, force: true });
  for (const { file, text } of libraryIn(modules)) {
    const code = file.endsWith(".js") ? transformSync(text, { format: "cjs" }).code : text;
    writeFile(
      join(outDir, file.replace(/\.(js|ts)$/, ".c$1")),
      code.replace(RELATIVE_SPECIFIER, (_, _quote, path) =>
        join(dirname(file), path) === "index" ? '"shouldertap"' : `"${path}.cjs"`,
      ),
    );
  }
}

const WORKERD_LOADER = `import module from "../js/wasm/shouldertap_bg.wasm";
import { secretRules } from "./secret-rules.js";
import { initSync, useSecretRules } from "./wasm/shouldertap.js";

export function load() {
  initSync({ module });
  useSecretRules(secretRules);
}
`;

/** Workers may not compile bytes, so this copy imports the `.wasm` file in place of its text. */
export function buildWorkerd(modules, outDir) {
  rmSync(outDir, { recursive: true, force: true });
  for (const { file, text } of libraryIn(modules)) {
    if (!file.startsWith(join("wasm", "bytes."))) writeFile(join(outDir, file), text);
  }
  writeFile(join(outDir, "load.js"), WORKERD_LOADER);
}
