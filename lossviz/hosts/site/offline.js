// A service worker, by which a second visit needs no network. The build puts VERSION and FILES above.

const { scope } = registration;
const CACHE = `lossviz ${scope} ${VERSION}`;
const PATIENCE = 3000;

addEventListener("install", (event) => {
  const requests = FILES.map((name) => new Request(name, { cache: name.endsWith(".html") ? "reload" : "default" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const isOld = (name) => name.startsWith(`lossviz ${scope} `) && name !== CACHE;
  const tidied = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(tidied.then(() => clients.claim()));
});

// An asset never changes under its name. A page may, and names the assets of its own build.
addEventListener("fetch", (event) => {
  const name = event.request.url.slice(scope.length).replace(/[?#].*/, "");
  const page = [`${name}index.html`, `${name}/index.html`, name].find((each) => FILES.includes(each));
  if (!event.request.url.startsWith(scope) || !page) return;
  event.respondWith(page.endsWith(".html") ? freshOrKept(event.request, name, page) : keptOrFresh(page));
});

async function keptOrFresh(name) {
  return (await caches.match(name, { cacheName: CACHE })) ?? fetch(name);
}

function freshOrKept({ url }, name, page) {
  if (page === `${name}/index.html`) return Response.redirect(`${scope}${name}/${new URL(url).search}`);
  const fresh = fetch(url, { cache: "no-cache", redirect: "manual", signal: AbortSignal.timeout(PATIENCE) });
  return fresh.catch(() => keptOrFresh(page));
}
