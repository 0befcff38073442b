// Lists the import circles among the TypeScript files and among the Rust files, and fails on any.
import { parseCircular, parseDependencyTree } from "dpdm";
import { rustImports } from "./rust-imports.mjs";
import { root, say } from "./shell.mjs";

process.chdir(root);
// Without `transform`, an import of types counts like any other.
const scripts = await parseDependencyTree(["js/**/*.ts", "www/src/**/*.ts", "src/wasm/*.js"], {
  transform: false,
  exclude: /\/(node_modules|pkg)\//,
});
const rust = Object.fromEntries(
  [...rustImports("src")].map(([file, imports]) => [file, imports.map((id) => ({ id }))]),
);

const circles = [...parseCircular(scripts), ...parseCircular(rust)];
for (const files of circles) console.log([...files, files[0]].join(" -> "));
if (circles.length > 0) {
  say(`Import circles: ${circles.length}`);
  process.exitCode = 1;
}
