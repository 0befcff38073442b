import { test } from "node:test";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();
project.write("uses.mts", project.read("uses.ts"));
project.write("uses.cts", project.read("uses.ts"));

// Without `skipLibCheck`, so the package's own declarations are checked as well.
const STRICT = [
  "--strict",
  "--allowJs",
  "--target",
  "es2022",
  "--lib",
  "es2022",
  "--types",
  "node",
];
const NODENEXT = ["--module", "nodenext"];
const BUNDLER = ["--module", "esnext", "--moduleResolution", "bundler"];

for (const compiler of ["typescript5", "typescript"]) {
  const { version } = JSON.parse(project.read(`node_modules/${compiler}/package.json`));
  for (const [flags, ...files] of [
    [NODENEXT, "uses.mts", "uses.cts"],
    [BUNDLER, "uses.ts"],
  ]) {
    test(`TypeScript ${version} under ${flags.at(-1)}: ${files.join(", ")}`, async () => {
      const out = `${compiler}-${flags.at(-1)}`;
      const tsc = `node_modules/${compiler}/bin/tsc`;
      await project.run("node", tsc, ...STRICT, ...flags, "--outDir", out, ...files);
      for (const file of files) {
        assertJobDone(await project.run("node", `${out}/${file.replace(/ts$/, "js")}`));
      }
    });
  }
}
