import { createTap } from "./node_modules/shouldertap/pkg/js/index.js";
import { shouldertap } from "./node_modules/shouldertap/pkg/js/adapters/fetch.js";
import { job } from "./job.mjs";

document.querySelector("output").textContent = JSON.stringify(await job(createTap, shouldertap));
