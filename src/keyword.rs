//! The roles and types by which formats tell messages and parts apart.
//!
//! Every message has several. As strings they would be compared again by each format in turn.

macro_rules! keywords {
    ($($name:ident $text:literal)+) => {
        /// A `role` or a `type`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword {
            $(#[doc = concat!("`\"", $text, "\"`")] $name,)+
            /// Any other that ends in `_call`.
            OtherCall,
            /// Any other that ends in `_output`.
            OtherOutput,
            /// Any other that ends in `_result`.
            OtherResult,
            /// Any other at all.
            Other,
        }

        static SPELLINGS: &[(&str, Keyword)] = &[$(($text, Keyword::$name)),+];
    };
}

keywords! {
    Empty ""

    Ai "ai"
    Assistant "assistant"
    BranchSummary "branchSummary"
    CompactionSummary "compactionSummary"
    Developer "developer"
    Function "function"
    Human "human"
    Model "model"
    System "system"
    Tool "tool"
    User "user"

    Compaction "compaction"
    CustomToolCall "custom_tool_call"
    CustomToolCallOutput "custom_tool_call_output"
    FunctionCall "function_call"
    FunctionCallOutput "function_call_output"
    FunctionCallResult "function_call_result"
    ItemReference "item_reference"
    McpApprovalRequest "mcp_approval_request"
    McpApprovalResponse "mcp_approval_response"
    McpListTools "mcp_list_tools"
    MessageItem "message"
    Reasoning "reasoning"

    InputFile "input_file"
    InputImage "input_image"
    InputText "input_text"
    McpToolUse "mcp_tool_use"
    OutputText "output_text"
    ServerToolCall "server_tool_call"
    ServerToolUse "server_tool_use"
    Text "text"
    ToolResult "tool_result"
    ToolUse "tool_use"

    AiSdkApproval "tool-approval-response"
    AiSdkCall "tool-call"
    AiSdkResult "tool-result"
    PiCall "toolCall"
    PiResult "toolResult"
}

impl Keyword {
    /// The one that `text` spells.
    pub fn of(text: &str) -> Self {
        match SPELLINGS.iter().find(|(spelling, _)| *spelling == text) {
            Some((_, keyword)) => *keyword,
            None if text.ends_with("_call") => Self::OtherCall,
            None if text.ends_with("_output") => Self::OtherOutput,
            None if text.ends_with("_result") => Self::OtherResult,
            None => Self::Other,
        }
    }

    /// Whether it ends in `_result`, as the results of tools that a provider runs do.
    pub fn is_result(self) -> bool {
        matches!(self, Self::ToolResult | Self::FunctionCallResult | Self::OtherResult)
    }
}
