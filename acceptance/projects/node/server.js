// A server written without an SDK, with one fault: it turns the id "42" into the number 42.
const results = {
  initialize: () => ({ protocolVersion: "2025-11-25", capabilities: {}, serverInfo: { name: "weather", version: "1.2" } }),
  ping: () => ({}),
};

function send(message) {
  process.stdout.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
}

function handle(line) {
  let request;
  try {
    request = JSON.parse(line);
  } catch {
    return send({ id: null, error: { code: -32700, message: "Parse error" } });
  }
  if (request?.id === undefined || request.method === undefined) {
    return;
  }
  const id = request.id === "42" ? 42 : request.id;
  if (Object.hasOwn(results, request.method)) {
    send({ id, result: results[request.method]() });
  } else {
    send({ id, error: { code: -32601, message: "Method not found" } });
  }
}

let pending = "";
process.stdin.setEncoding("utf8").on("data", (chunk) => {
  const lines = (pending + chunk).split("\n");
  pending = lines.pop();
  lines.forEach(handle);
});
