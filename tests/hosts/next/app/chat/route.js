import { createTap } from "shouldertap";
import { shouldertap } from "shouldertap/fetch";
import { job } from "../../job.mjs";

export async function POST() {
  return Response.json(await job(createTap, shouldertap));
}
