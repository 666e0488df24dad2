// A service worker, by which a second visit needs no network. The build puts VERSION and FILES above.

const { scope } = registration;
const CACHE = `lossviz ${scope} ${VERSION}`;
const LONGEST_WAIT = 3000; // For a page, before the kept one is shown.

const isAsset = (file) => file.startsWith(VERSION);

addEventListener("install", (event) => {
  const requests = FILES.map((name) => new Request(name, { cache: isAsset(name) ? "default" : "reload" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(`lossviz ${scope} `) && name !== CACHE;
  const tidied = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(tidied.then(() => clients.claim()));
});

// An asset never changes under its name. A page may, and names the assets of its own build.
addEventListener("fetch", (event) => {
  const { url } = event.request;
  const name = url.slice(scope.length).replace(/[?#].*/, "");
  const file = [`${name}index.html`, `${name}/index.html`, name].find((each) => FILES.includes(each));
  if (url.startsWith(scope) && file) event.respondWith(isAsset(file) ? keptOrFresh(file) : freshOrKept(url, file));
});

/** A copy, since a browser refuses a page that was kept at the end of a redirect. @param {string} file */
async function kept(file) {
  const response = await caches.match(file, { cacheName: CACHE });
  return response && new Response(response.body, response);
}

/** @param {string} file */
async function keptOrFresh(file) {
  return (await caches.match(file, { cacheName: CACHE })) ?? fetch(file);
}

/**
 * The host's redirects and refusals are passed on. Its silence and its failures are not.
 * @param {string} url
 * @param {string} file
 */
async function freshOrKept(url, file) {
  const fresh = fetch(url, { cache: "no-cache", redirect: "manual" });
  const silence = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT));
  const response = await Promise.race([fresh, silence]).catch(() => undefined);
  if (response && response.status < 500 && response.status !== 429) return response;
  return (await kept(file)) ?? fresh;
}
