import { createRequire } from "node:module";
import { createTap } from "shouldertap";
import { job } from "./job.mjs";

const { shouldertap } = createRequire(import.meta.url)("shouldertap/fetch");
console.log(JSON.stringify(await job(createTap, shouldertap)));
