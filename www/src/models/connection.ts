/** The HTTP side of one request: what the client leaves to its `fetch`. */

import { mendEvents } from "./mend.js";
import { PATIENCE_MINUTES } from "./model.js";

/** Enough of a body to find the server's complaint in. */
const KEPT_CHARS = 10_000;

export class Connection {
  /** Not set until the server answers. */
  response: Response | undefined;
  /** The start of the body. */
  opening = "";
  timedOut = false;
  #abort = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly headers: Record<string, string>) {}

  fetch: typeof fetch = async (url, init) => {
    this.#waitAgain();
    const signal = AbortSignal.any([this.#abort.signal, ...(init?.signal ? [init.signal] : [])]);
    // The client's own headers have a user agent, which Firefox and Safari would ask CORS about.
    const response = await fetch(url, { ...init, headers: this.headers, signal });
    this.response = response;
    let text = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(this.#watcher());
    if (response.ok) text = text?.pipeThrough(mendEvents());
    return new Response(text?.pipeThrough(new TextEncoderStream()), response);
  };

  /** Hangs up, so that the server does not go on with a reply that nobody reads. */
  close(): void {
    clearTimeout(this.#timer);
    this.#abort.abort();
  }

  /** Any bytes are a sign of life, such as the comments that a server sends while it thinks. */
  #watcher(): TransformStream<string, string> {
    return new TransformStream({
      transform: (text, stream) => {
        this.#waitAgain();
        this.opening += text.slice(0, KEPT_CHARS - this.opening.length);
        stream.enqueue(text);
      },
      // The last event may lack the blank line that ends it.
      flush: (stream) => stream.enqueue("\n\n"),
    });
  }

  #waitAgain(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.timedOut = true;
      this.close();
    }, PATIENCE_MINUTES * 60_000);
  }
}
