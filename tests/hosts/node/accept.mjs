import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { HINT, SUMMARY } from "./job.mjs";

const [style] = process.argv.slice(2);
const load = style === "require" ? createRequire(import.meta.url) : (name) => import(name);
const { openProject } = await load("shouldertap/node");

rmSync(".shouldertap", { recursive: true, force: true });
const project = openProject(".", { llm: () => HINT });
const [{ hint }] = await project.onSummaryRefreshed(SUMMARY);
await project.accept(hint.id, { rule: `Written by ${style}.` });
