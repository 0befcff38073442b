// What middleware sees, taken from whichever major of the AI SDK is installed.
import type { LanguageModelMiddleware } from "ai";

type Call = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0];
export type Model = Call["model"];
export type Params = Call["params"];
export type Message = Params["prompt"][number];
export type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part>
    ? Part
    : never;
