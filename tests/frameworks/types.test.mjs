import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { installedName, newest, setDir } from "./sets.mjs";

const ts = createRequire(import.meta.url)("typescript");

test("users' code compiles against the built package and the frameworks' types", () => {
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: ["node"],
  };
  const host = ts.createCompilerHost(options);
  // The compiler's counterpart of the module hook in sets.mjs.
  host.resolveModuleNameLiterals = (literals, from, _redirect, _options, file) =>
    literals.map((literal) => {
      const ours = !from.includes("/node_modules/") && !/^(\.|shouldertap)/.test(literal.text);
      const [name, base] = ours
        ? [installedName(literal.text), join(setDir, "index.ts")]
        : [literal.text, from];
      const mode = ts.getModeForUsageLocation(file, literal, options);
      return ts.resolveModuleName(name, base, options, host, undefined, undefined, mode);
    });
  const files = ["usage.ts", ...(newest ? ["mastra.ts"] : [])];
  const roots = files.map((file) => join(import.meta.dirname, "types", file));
  const program = ts.createProgram(roots, options, host);
  assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host), "");
});
