// Runs lossviz's own Python, away from the page, and passes it the page's messages.

import { asset, fetched, scriptAt, unpacked } from "./files.js";
import { forget, forgetOld, keep, recall } from "./shelter.js";

const LIBRARY = "/library";
const known = new Set(); // The tokens of the files that Python holds.
const UNPACK = `
import io, lzma, pathlib, sys, zipfile
archive = pathlib.Path("/library.xz")
zipfile.ZipFile(io.BytesIO(lzma.decompress(archive.read_bytes()))).extractall("${LIBRARY}")
archive.unlink()
sys.path_importer_cache.clear()
`;

const bytesOf = async (name) => (await (await fetched(name)).blob()).arrayBuffer();

/**
 * @param {object} python
 * @param {ArrayBuffer} archive
 */
function install(python, archive) {
  python.FS.writeFile("/library.xz", new Uint8Array(archive));
  python.runPython(UNPACK);
}

// Pyodide asks for its WebAssembly by name, and gets our compressed copy.
function supplyWasm() {
  const plainFetch = fetch;
  const wasm = unpacked("pyodide.wasm.bin", "application/wasm");
  self.fetch = (url, options) => (String(url).endsWith("pyodide.asm.wasm") ? wasm : plainFetch(url, options));
  return wasm;
}

async function start() {
  const scripts = Promise.all([import(asset("pyodide.js")), scriptAt("pyodide.asm.bin").then((url) => import(url))]);
  const lock = fetched("pyodide-lock.json").then((response) => response.json());
  const wasm = supplyWasm();
  const stdlib = unpacked("stdlib.bin").then((response) => response.blob());
  // Each has the line to itself, and arrives while Python is busy with the one before.
  const numpy = stdlib.then(() => bytesOf("numpy.bin"));
  const library = numpy.then(() => bytesOf("library.bin"));
  const [[{ loadPyodide }, glue], lockFileContents] = await Promise.all([scripts, lock, wasm, stdlib]);
  const starting = loadPyodide({
    indexURL: asset("."),
    stdLibURL: URL.createObjectURL(await stdlib),
    lockFileContents,
    createPyodideModule: glue.default,
    env: { PYTHONPATH: LIBRARY, PYTHONOPTIMIZE: "2" }, // As runtime.py compiled it.
  });
  const python = await starting;
  install(python, await numpy);
  python.runPython("import numpy.ma, numpy.polynomial, numpy.random, numpy.typing");
  install(python, await library);
  const responder = python.pyimport("lossviz.hosts.responder").Responder();
  let hasReader = false;
  const answer = (message) => responder.answer(JSON.stringify(message));
  async function needReader() {
    if (hasReader) return;
    install(python, await bytesOf("reader.bin"));
    hasReader = true;
  }
  return { python, answer, needReader };
}

/**
 * After a reload, gives Python a file again, and the one before it if that may yet be needed.
 * @param {string | undefined} token
 * @param {(message: object) => string} answer
 */
async function restore(token, answer) {
  const file = token && !known.has(token) && (await recall(token));
  if (!file) return;
  await restore(file.replaces, answer);
  await (await started).needReader();
  answer({ kind: "upload", replaces: "", ...file, token });
  known.add(token);
}

async function reply(message) {
  const { python, answer, needReader } = await started;
  if (message.kind === "upload") await needReader();
  const { settings = {}, actions = [] } = message.wish ?? message.request ?? message;
  const chosen = actions.filter(([, key]) => key === "upload").map(([, , token]) => token);
  for (const token of [settings.upload, ...chosen]) await restore(token, answer);
  if (message.kind === "download" && settings.solid) { // Such slides carry Plotly.
    python.FS.mkdirTree(`${LIBRARY}/plotly/package_data`);
    python.FS.writeFile(`${LIBRARY}/plotly/package_data/plotly.min.js`, await (await unpacked("plotly.bin")).text());
  }
  const text = answer(message);
  const token = message.kind === "upload" && JSON.parse(text).result;
  if (token) known.add(token);
  if (!known.size) return text;
  // The browser keeps just the files that Python holds.
  const held = JSON.parse(answer({ kind: "held" })).result;
  const gone = [...known].filter((each) => !(each in held));
  for (const each of gone) known.delete(each);
  if (token) await keep(token, { name: message.name, content: message.content, replaces: held[token] });
  await Promise.all(gone.map(forget));
  return text;
}

const started = start();
started.then(() => postMessage({ isReady: true }), (error) => postMessage({ failure: error.message ?? error.name }));
forgetOld();
onmessage = async ({ data: { id, message } }) => {
  const failed = (error) => JSON.stringify({ error: `Python could not do that: ${error.message.trim().split("\n").at(-1)}` });
  postMessage({ id, text: await reply(message).catch(failed) });
};
