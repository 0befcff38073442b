import { createTap } from "shouldertap";
import { shouldertap } from "shouldertap/fetch";
import { job } from "./job.mjs";

console.log(JSON.stringify(await job(createTap, shouldertap)));
