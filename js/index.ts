export { configure, onPreLlmRequest, onSummaryRefreshed, onToolCall } from "./default-tap.js";
export { createTap } from "./tap.js";
export { taskTools } from "./task-tools.js";

export type * from "./checks/types.js";
export type * from "./companion/types.js";
export type { ErrorCode, TapError } from "./errors.js";
export type { TaskTool, TaskToolParameters } from "./task-tools.js";
export type * from "./types.js";
