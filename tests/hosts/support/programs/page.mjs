import { createTap } from "shouldertap";
import { shouldertap } from "shouldertap/fetch";
import { job } from "./job.mjs";

document.querySelector("output").textContent = JSON.stringify(await job(createTap, shouldertap));
