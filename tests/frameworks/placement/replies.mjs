// The model's call of each built-in tool, in the provider's own form.
import { work } from "../server/scripts.mjs";

const item = (type, fields) => ({ type, id: `${type}_1`, status: "completed", ...fields });
const call = (type, fields) => item(type, { call_id: "built_in", ...fields });

/** The client runs the tool, and answers with an item that has no place for text. */
const typed = (type, fields, output = `${type}_output`) => ({
  reply: { native: [call(type, fields)] },
  heldFor: "no-place",
  onWire: `"${output}"`,
});
/** The provider runs the tool, and the model calls a function in the same reply. */
const hosted = (...native) => ({ reply: { ...work(), native } });

const program = { type: "program", id: "p_1", call_id: "program", code: "", fingerprint: "f" };
const fromProgram = { type: "program", caller_id: "program" };
const screenshot = { type: "screenshot" };

export const openai = {
  applyPatch: typed("apply_patch_call", { operation: { type: "delete_file", path: "a.txt" } }),
  computer: typed("computer_call", { action: screenshot, pending_safety_checks: [] }),
  localShell: typed("local_shell_call", { action: { type: "exec", command: ["ls"], env: {} } }),
  shell: typed("shell_call", { action: { commands: ["ls"] } }),
  toolSearch: typed(
    "tool_search_call",
    { execution: "client", arguments: {} },
    "tool_search_output",
  ),
  customTool: {
    reply: { native: [call("custom_tool_call", { name: "built_in", input: "ls" })] },
    onWire: '"custom_tool_call_output"',
  },
  programmaticToolCalling: {
    reply: {
      native: [
        program,
        call("function_call", { name: "work", arguments: '{"part":0}', caller: fromProgram }),
      ],
    },
    outcome: [item("program_output", { call_id: "program", result: "1" })],
    heldFor: "server-tool",
  },
  codeInterpreter: hosted(
    item("code_interpreter_call", { code: "1", container_id: "c", outputs: [] }),
  ),
  fileSearch: hosted(item("file_search_call", { queries: ["a"], results: [] })),
  imageGeneration: hosted(item("image_generation_call", { result: "AAAA" })),
  mcp: hosted(item("mcp_call", { server_label: "m", name: "a", arguments: "{}", output: "1" })),
  webSearch: hosted(item("web_search_call", { action: { type: "search", query: "a" } })),
};

const use = (name, input, fields) => ({ type: "tool_use", id: "built_in", name, input, ...fields });
const serverUse = (name, input) => ({ type: "server_tool_use", id: "srvtoolu_1", name, input });

const client = (name, input, fields) => ({
  name,
  input,
  reply: { native: [use(name, input, fields)] },
});
/** The server tool has no result yet, so the API takes nothing but results. */
const running = (name, input, type = `${name}_tool_result`) => ({
  name,
  outcome: [
    {
      type,
      tool_use_id: "srvtoolu_1",
      content: { type: `${type}_error`, error_code: "unavailable" },
    },
  ],
  ...hosted(serverUse(name, input)),
  heldFor: "server-tool",
});

export const anthropic = {
  bash: client("bash", { command: "ls" }),
  computer: client("computer", { action: "screenshot" }),
  computerToolset: { ...client("screenshot", {}, { toolset_name: "computer" }), name: "computer" },
  memory: client("memory", { command: "view", path: "/memories" }),
  textEditor: client("str_replace_based_edit_tool", { command: "view", path: "/a.txt" }),
  advisor: running("advisor", {}),
  codeExecution: running("code_execution", { code: "1" }),
  toolSearchBm25: running("tool_search_tool_bm25", { query: "a" }, "tool_search_tool_result"),
  toolSearchRegex: running("tool_search_tool_regex", { pattern: "a" }, "tool_search_tool_result"),
  webFetch: running("web_fetch", { url: "https://example.com" }),
  webSearch: running("web_search", { query: "a" }),
  mcpToolset: {
    ...hosted({ type: "mcp_tool_use", id: "mcptoolu_1", name: "a", server_name: "m", input: {} }),
    heldFor: "server-tool",
  },
};

/** The same server tool, with its result in the reply that called it. */
export const finished = ({ name, reply, outcome }) => ({
  name,
  ...hosted(...reply.native, ...outcome),
});

export const finishedSearch = finished(anthropic.webSearch);

/** Code that an earlier reply started calls a function. */
export const anthropicProgram = {
  opening: [serverUse("code_execution", { code: "1" })],
  outcome: anthropic.codeExecution.outcome,
  reply: {
    native: [
      use(
        "work",
        { part: 0 },
        { caller: { type: "code_execution_20260120", tool_id: "srvtoolu_1" } },
      ),
    ],
  },
  heldFor: "server-tool",
};

const googleRuns = (toolType) =>
  hosted(
    { toolCall: { toolType, id: "built_in", args: {} }, thoughtSignature: "c2lnbmVk" },
    { toolResponse: { toolType, id: "built_in", response: {} }, thoughtSignature: "c2lnbmVk" },
  );

export const google = {
  codeExecution: hosted(
    { executableCode: { language: "PYTHON", code: "1" } },
    { codeExecutionResult: { outcome: "OUTCOME_OK", output: "1" } },
  ),
  fileSearch: googleRuns("FILE_SEARCH"),
  googleMaps: googleRuns("GOOGLE_MAPS"),
  googleSearch: googleRuns("GOOGLE_SEARCH_WEB"),
  urlContext: googleRuns("URL_CONTEXT"),
  // These leave no part in a reply.
  enterpriseWebSearch: hosted(),
  mcpServer: hosted(),
  vertexRagStore: hosted(),
};
