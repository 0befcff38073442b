import { once } from "node:events";
import { type IncomingMessage, request as http } from "node:http";
import { request as https } from "node:https";
import { text } from "node:stream/consumers";
import type { Post } from "../openai-compatible.js";

/**
 * Waits for an answer until `signal` fires. Node's `fetch` gives up after 300 s, which a local
 * model often needs. It follows no redirect, so the words go only where the person was told.
 */
export const patientFetch: Post = async (url, { body, ...options }) => {
  const request = (url.protocol === "https:" ? https : http)(url, options).end(body);
  const [response] = (await once(request, "response")) as [IncomingMessage];
  // From here on, reading the body reports a failure.
  request.on("error", () => {});
  const status = response.statusCode ?? 0;
  const headers = new Headers(
    Object.entries(response.headers).map(([name, it]): [string, string] => [name, `${it}`]),
  );
  return { status, ok: status >= 200 && status < 300, headers, text: () => text(response) };
};
