// Which tools a request offers. One that lacks the task tool is taken for a sub-agent's, so a tool
// that is overlooked here silences the reminders.
import type { Notices } from "./notices.js";

/** A tool, or a group of tools, as any provider or framework writes it. */
interface Definition {
  type?: unknown;
  name?: unknown;
  execution?: unknown;
  function?: Definition;
  custom?: Definition;
  toolSpec?: Definition;
  definition?: Definition;
  providerData?: Definition;
  tools?: unknown;
  functionDeclarations?: unknown;
  function_declarations?: unknown;
}

/** The names in `tools`, or `undefined` if one of them is a search that may load any other tool. */
export function toolNames(tools: unknown, notices: Notices): string[] | undefined {
  const names: string[] = [];
  let searches = false;
  const unreadable = () => notices.unreadable("a tool of the request has no name, and is ignored");
  function read(tool: Definition | null) {
    if (Array.isArray(tool)) return tool.forEach(read);
    if (typeof tool !== "object" || tool === null) return unreadable();
    const group = tool.functionDeclarations ?? tool.function_declarations ?? tool.tools;
    const { name } = tool.function ?? tool.custom ?? tool.toolSpec ?? tool.definition ?? tool;
    const { type, execution } = tool.providerData ?? tool;
    // The provider's own search finds only tools that the request lists anyway.
    searches ||= type === "tool_search" && execution === "client";
    if (Array.isArray(group)) read(group as Definition);
    else if (typeof name === "string") names.push(name);
    else if (type === "function" || type === "custom") unreadable();
  }
  read(tools ?? []);
  return searches ? undefined : names;
}

/** An item of a history, or a block of its content. */
interface Item {
  type?: string;
  role?: string;
  content?: unknown;
  result?: unknown;
  tool?: unknown;
  tools?: unknown;
  added_tools?: unknown;
  tool_changes?: unknown;
}

/** `tools` for the context of a request, and the names among them that its `history` adds. */
export function offerOf(tools: unknown, history: readonly unknown[], notices: Notices) {
  const listed = toolNames(tools, notices);
  const added = toolNames(toolsAddedBy(history), notices);
  return { names: listed && added && [...listed, ...added], added };
}

/** The tools that items of a history add to those of the request itself. */
function toolsAddedBy(history: readonly unknown[]): unknown[] {
  const added: unknown[] = [];
  function read(item: Item | null) {
    switch (item?.type) {
      // OpenAI
      case "additional_tools":
      case "tool_search_output":
        return added.push(item.tools ?? []);
      // Gemini
      case "system_input":
        return added.push(item.added_tools ?? []);
      case "function_result":
        return added.push(...listOf(item.result).filter((part) => part?.type === "function"));
      // Anthropic
      case "tool_addition":
        return added.push(item.tool);
      case "compaction":
        return listOf(item.tool_changes).forEach(read);
    }
    if (item?.role === "system" || item?.role === "assistant") listOf(item.content).forEach(read);
  }
  listOf(history).forEach(read);
  return added;
}

const listOf = (value: unknown): (Item | null)[] => (Array.isArray(value) ? value : []);
