// Reads the body of a request, and writes a changed one in the form that the client chose.

/** Not `BodyInit`, which a project for Node alone has no name for. */
export type SentBody = NonNullable<RequestInit["body"]>;

/**
 * The JSON text of a request's body, and the way to send a changed one as the same kind of body.
 */
export interface BodyText {
  json: string;
  encode(json: string): SentBody;
}

/** Headers that are computed from the body, so that any change to it would be refused. */
const DIGEST_HEADERS = ["content-digest", "content-md5", "digest", "repr-digest"];

export function isSigned(url: string, headers: Headers): boolean {
  return (
    /^AWS4-/.test(headers.get("authorization") ?? "") ||
    /[?&]X-Amz-Signature=/i.test(url) ||
    DIGEST_HEADERS.some((name) => headers.has(name))
  );
}

/**
 * `undefined` for a stream, which can be read only once, and for a form. Throws if it is no UTF-8.
 */
export async function textOf(body: SentBody | Request): Promise<BodyText | undefined> {
  if (typeof body === "string") return { json: body, encode: (json) => json };
  if (body instanceof Blob) {
    const encode = (json: string) => new Blob([json], { type: body.type });
    return { json: decode(await body.arrayBuffer()), encode };
  }
  const bytes = body instanceof Request ? await body.clone().arrayBuffer() : body;
  if (!(bytes instanceof ArrayBuffer || ArrayBuffer.isView(bytes))) return undefined;
  return { json: decode(bytes), encode: (json) => new TextEncoder().encode(json) };
}

const decode = (bytes: BufferSource) =>
  new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);

/** A body's history as messages, and the way back to the form that the client wrote it in. */
export interface History {
  messages: unknown[];
  fieldOf(messages: unknown[]): unknown;
}

/** What Gemini's Interactions takes in place of steps, for one message from the person. */
const CONTENT_TYPES = new Set(["text", "image", "audio", "video", "document"]);
const isContent = (value: unknown) => CONTENT_TYPES.has(Object(value).type);

export function historyOf(field: unknown, format: string): History | undefined {
  const takesContent = format === "gemini-interactions";
  if (typeof field === "string") {
    return oneMessage(takesContent ? { type: "user_input" } : { role: "user" }, field);
  }
  if (takesContent && [field].flat().some(isContent)) {
    return oneMessage({ type: "user_input" }, [field].flat());
  }
  return Array.isArray(field) ? { messages: field, fieldOf: (messages) => messages } : undefined;
}

function oneMessage(head: object, content: unknown): History {
  return {
    messages: [{ ...head, content }],
    fieldOf: (messages) => (messages.length === 1 ? Object(messages[0]).content : messages),
  };
}
