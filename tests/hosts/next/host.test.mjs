import { test } from "node:test";
import { assertJobDone, Project } from "../support/project.mjs";

const project = await new Project(import.meta.url).install();

for (const bundler of ["turbopack", "webpack"]) {
  test(`a Next.js route, built by ${bundler} with no configuration`, async (context) => {
    await project.run("next", "build", `--${bundler}`);
    const origin = await project.serve(context, "next", "start", "-H", "127.0.0.1", "-p", "0");
    const response = await fetch(`${origin}/chat`, { method: "POST" });
    assertJobDone(await response.text());
  });
}
