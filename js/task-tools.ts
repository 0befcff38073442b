import type { TaskToolName } from "./types.js";

export interface TaskToolParameters {
  type: "object";
  properties: Record<string, object>;
  required: string[];
  additionalProperties: false;
}

/** A task tool as a model is told of it. `tap.runTaskTool` executes it. */
export interface TaskTool {
  name: TaskToolName;
  description: string;
  parameters: TaskToolParameters;
}

const taskId = { type: "string", description: "The task's id" };
const subject = { type: "string", description: "A short title in the imperative" };
const description = { type: "string", description: "Details, shown only by TaskGet" };

/** The built-in task tools. Their descriptions are short, because every request pays for them. */
export const taskTools: readonly TaskTool[] = [
  {
    name: "TaskCreate",
    description: "Add a task to your list. Use it for work of three or more steps.",
    parameters: {
      type: "object",
      properties: { subject, description },
      required: ["subject"],
      additionalProperties: false,
    },
  },
  {
    name: "TaskUpdate",
    description: "Change a task. Set in_progress when you start it and completed when it is done.",
    parameters: {
      type: "object",
      properties: {
        taskId,
        status: {
          type: "string",
          enum: ["pending", "in_progress", "blocked", "completed", "deleted"],
        },
        subject,
        description,
        addBlockedBy: {
          type: "array",
          items: { type: "string" },
          description: "Ids of tasks that have to end first",
        },
      },
      required: ["taskId"],
      additionalProperties: false,
    },
  },
  {
    name: "TaskList",
    description: "Show all tasks with their status.",
    parameters: { type: "object", properties: {}, required: [], additionalProperties: false },
  },
  {
    name: "TaskGet",
    description: "Show one task with its description.",
    parameters: {
      type: "object",
      properties: { taskId },
      required: ["taskId"],
      additionalProperties: false,
    },
  },
];
