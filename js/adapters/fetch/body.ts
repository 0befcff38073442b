/** Not `BodyInit`, which a project for Node alone has no name for. */
export type SentBody = NonNullable<RequestInit["body"]>;

/** The JSON text of a request's body, and the way to send a changed one as the same kind of body. */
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

/** `undefined` for a stream, which can be read only once, and for a form. Throws if it is no UTF-8. */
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
