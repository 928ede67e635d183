// Downloads and starts the playground, and says so if it cannot.

const loading = document.querySelector("#loading");
const progress = document.querySelector("progress");
const status = document.querySelector("#status");
let hasFailed = false;

// The first failure is the cause of the rest.
function fail(message) {
  if (hasFailed) return;
  hasFailed = true;
  status.textContent = message;
  status.className = "failed";
  progress.hidden = true;
  loading.hidden = false;
}

// The game calls this once it has drawn its first level.
window.showPlayground = () => {
  loading.hidden = !hasFailed;
  document.querySelector("canvas").focus();
};

const stopped = () => fail("The playground has stopped. Reload the page: your unsaved work is kept.");
window.addEventListener("error", (event) => event.error instanceof WebAssembly.RuntimeError && stopped());
document.querySelector("canvas").addEventListener("webglcontextlost", stopped);

// The game cancels every key that reaches it, so the browser's own must not.
function isForBrowser({ key, ctrlKey, metaKey, altKey }) {
  return /^F\d+$/.test(key) || altKey || ((ctrlKey || metaKey) && /^[rlij=+0-]$/i.test(key));
}
window.addEventListener("keydown", (event) => isForBrowser(event) && event.stopPropagation(), true);

const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} could not be downloaded (status ${response.status})`);
  const [reader, parts] = [response.body.getReader(), []];
  for (let part; (part = (await reader.read()).value); parts.push(part)) {
    progress.value += part.length;
    status.textContent = `${megabytes(progress.value)} of ${megabytes(progress.max)} MB`;
  }
  return new Blob(parts);
}

// Some hosts send a `.gz` in such a way that the browser has unpacked it already.
async function unpack(file) {
  const isPacked = new Uint8Array(await file.slice(0, 1).arrayBuffer())[0] === 0x1f;
  return isPacked ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file;
}

// A browser that emulates a tablet gives sizes in the real screen's pixels, and the game would draw
// everything too large. Without such sizes, it works them out from the emulated screen's.
async function hideWrongPixelSizes() {
  const [body] = await new Promise((resolve) => new ResizeObserver(resolve).observe(document.body));
  const ratio = body.devicePixelContentBoxSize?.[0].inlineSize / body.contentRect.width;
  if (Math.abs(ratio - devicePixelRatio) > 0.1) delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
}

// One empty function, which has a local of the type v128.
const MODULE_WITH_A_VECTOR = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11);

async function start() {
  if (!window.WebAssembly || !window.DecompressionStream) {
    throw new Error("this browser is too old, or has WebAssembly switched off");
  }
  if (!WebAssembly.validate(MODULE_WITH_A_VECTOR)) {
    throw new Error("this browser has no WebAssembly SIMD");
  }
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error("this browser has no WebGL2, or has it switched off");
  }
  const [bindings, file] = await Promise.all([import("./playground.js"), download("playground_bg.wasm.gz")]);
  status.textContent = "Starting…";
  await hideWrongPixelSizes();
  const wasm = new Response(await unpack(file), { headers: { "Content-Type": "application/wasm" } });
  await bindings.default({ module_or_path: wasm });
}

start().catch((error) => fail(`The playground cannot start: ${error.message}.`));
