import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { COMMAND } from "./run.js";

/** Runs the command's `serve` on a free port, for as long as `visit` takes with its URL. */
export async function whileServing(args, visit, command = COMMAND) {
  const server = spawn(process.execPath, [command, "serve", "--port", "0", ...args], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const closed = once(server, "close");
  try {
    for await (const line of createInterface(server.stdout))
      return await visit(/http\S+/.exec(line)[0]);
    throw new Error("The server stopped without printing its address.");
  } finally {
    server.kill();
    await closed;
  }
}
