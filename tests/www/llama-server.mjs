// A real llama.cpp server on loopback, with a chat template that needs alternating roles. Its model
// has seeded random weights and knows no language, so a test dictates each reply with a grammar.

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ensureLlamaServer } from "../../scripts/toolchain.mjs";

const bytesOf = (numbers) => Buffer.from(numbers.buffer);
const u32 = (number) => bytesOf(Uint32Array.of(number));
const u64 = (number) => bytesOf(BigUint64Array.of(BigInt(number)));
const f32 = (number) => bytesOf(Float32Array.of(number));
const string = (text) => [u64(Buffer.byteLength(text)), Buffer.from(text)];

/** A GGUF value starts with the number of its type. */
const TYPES = new Map([
  [u32, 4],
  [f32, 6],
  [string, 8],
]);
const one = (write, value) => [u32(TYPES.get(write)), write(value)];
const list = (write, all) => [u32(9), u32(TYPES.get(write)), u64(all.length), all.map(write)];

/** A GGUF file of one narrow Llama layer, which reads and writes text byte by byte. */
function randomModel() {
  const width = 32;
  const hex = (byte) => byte.toString(16).toUpperCase().padStart(2, "0");
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${hex(byte)}>`);
  // This kind of tokenizer writes a space as "▁". "<call>" opens a tool call in the template.
  const tokens = ["<unk>", "<s>", "</s>", "▁", "<call>", ...bytes];
  const [normal, unknown, control, added, byte] = [1, 2, 3, 4, 6];
  const kinds = [unknown, control, control, normal, added, ...bytes.map(() => byte)];
  const metadata = Object.entries({
    "general.architecture": one(string, "llama"),
    "general.name": one(string, "random weights"),
    "llama.context_length": one(u32, 16_384),
    "llama.embedding_length": one(u32, width),
    "llama.feed_forward_length": one(u32, width),
    "llama.block_count": one(u32, 1),
    "llama.attention.head_count": one(u32, 1),
    "llama.attention.layer_norm_rms_epsilon": one(f32, 1e-5),
    "tokenizer.ggml.model": one(string, "llama"),
    "tokenizer.ggml.tokens": list(string, tokens),
    "tokenizer.ggml.token_type": [u32(9), u32(5), u64(kinds.length), kinds.map(u32)],
  });
  const matrices = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
  const shapes = [
    ["token_embd", [width, tokens.length]],
    ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) => [name, [width]]),
    ...matrices.map((name) => [`blk.0.${name}`, [width, width]]),
  ];

  let count = 0;
  const tensors = shapes.map(([name, shape]) => {
    const offset = count * Float32Array.BYTES_PER_ELEMENT;
    count += shape.reduce((size, side) => size * side);
    return [string(`${name}.weight`), u32(shape.length), shape.map(u64), u32(0), u64(offset)];
  });
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 0x7fffffff) / 0x7fffffff - 0.5;
  const counts = [u32(3), u64(tensors.length), u64(metadata.length)];
  const entries = metadata.map(([key, value]) => [string(key), value]);
  const head = Buffer.concat([Buffer.from("GGUF"), counts, entries, tensors].flat(Infinity));
  const padding = Buffer.alloc(-head.length & 31);
  return Buffer.concat([head, padding, bytesOf(Float32Array.from({ length: count }, random))]);
}

export async function startLlamaServer() {
  const program = ensureLlamaServer();
  const home = mkdtempSync(join(tmpdir(), "shouldertap-llama-"));
  const model = join(home, "random.gguf");
  writeFileSync(model, randomModel());
  const template = fileURLToPath(new URL("alternating.jinja", import.meta.url));
  const options = [
    ["--model", model, "--jinja", "--chat-template-file", template],
    ["--host", "127.0.0.1", "--port", "0", "--offline", "--parallel", "1", "--threads", "1"],
  ];
  const child = spawn(program, options.flat(), {
    env: { HOME: home },
    stdio: ["ignore", "ignore", "pipe"],
  });
  function close() {
    child.kill("SIGKILL");
    rmSync(home, { recursive: true, force: true });
  }
  process.once("exit", close);

  let log = "";
  const url = await new Promise((resolve, reject) => {
    child.once("error", reject).once("close", () => reject(new Error(`llama-server: ${log}`)));
    child.stderr.on("data", (text) => {
      const [, address] = /server is listening on (\S+)\s/.exec((log += text)) ?? [];
      if (address) resolve(address);
    });
  });
  return {
    url,
    close,
    /** Keeps the server from answering until `thaw`, as a long prompt would. */
    freeze: () => child.kill("SIGSTOP"),
    thaw: () => child.kill("SIGCONT"),
  };
}
