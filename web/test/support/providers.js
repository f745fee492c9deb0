// The least that each provider's API must answer for the AI SDK to accept it.

export const claudeReply = (...content) => ({
  type: "message",
  id: "m",
  role: "assistant",
  content,
  stop_reason: content.some(({ type }) => type === "tool_use") ? "tool_use" : "end_turn",
  usage: { input_tokens: 1, output_tokens: 1 },
});

export const claudeThinkingStream = [
  { type: "message_start", message: { ...claudeReply(), stop_reason: null } },
  { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hm" } },
  { type: "content_block_delta", index: 0, delta: { type: "signature_delta", signature: "s" } },
  { type: "content_block_stop", index: 0 },
  { type: "content_block_start", index: 1, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 1, delta: { type: "text_delta", text: "ok" } },
  { type: "content_block_stop", index: 1 },
  { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];

export const OK = {
  anthropic: claudeReply({ type: "text", text: "ok" }),
  bedrock: {
    output: { message: { role: "assistant", content: [{ text: "ok" }] } },
    stopReason: "end_turn",
    usage: { inputTokens: 1, outputTokens: 1, totalTokens: 2 },
  },
  chat: {
    choices: [{ index: 0, message: { role: "assistant", content: "ok" }, finish_reason: "stop" }],
  },
  ollama: {
    model: "m",
    created_at: "2027-01-01T00:00:00Z",
    done: true,
    message: { role: "assistant", content: "ok" },
  },
  responses: {
    id: "r",
    created_at: 1,
    model: "m",
    output: [
      {
        type: "message",
        id: "m",
        role: "assistant",
        content: [{ type: "output_text", text: "ok", annotations: [] }],
      },
    ],
    usage: { input_tokens: 1, output_tokens: 1 },
  },
  google: {
    candidates: [{ content: { role: "model", parts: [{ text: "ok" }] }, finishReason: "STOP" }],
  },
};
