// The site's own files. They lie beside the page's script, and beside this one in the worker.

const SCRIPT = globalThis.document?.querySelector("script[src$='site.js']").src ?? import.meta.url;

export const asset = (name) => new URL(name, SCRIPT).href;

/** @param {string} name */
export async function fetched(name) {
  const response = await fetch(asset(name));
  if (!response.ok) throw new Error(`the host answered ${response.status} for ${name}`);
  return response;
}

// A response with the content of a file that the build has compressed.
export async function unpacked(name, type = "") {
  const response = await fetched(name);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
}

export async function scriptAt(name) {
  const text = await (await unpacked(name)).text();
  return URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
}
