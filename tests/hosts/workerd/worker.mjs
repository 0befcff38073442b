import { createTap } from "shouldertap";
import { shouldertap } from "shouldertap/fetch";
import { job } from "./job.mjs";

export default {
  fetch: async () => Response.json(await job(createTap, shouldertap)),
};
