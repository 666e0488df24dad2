// Keeps an upload in this browser, so that it outlasts a reload. Only its tab knows its token.

const LIFETIME = 24 * 3600 * 1000;

const finished = (request) =>
  new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }));

// Where storage is refused, an upload lasts only as long as the page, which then says so.
async function withStore(use) {
  try {
    const opening = indexedDB.open("lossviz", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("uploads").createIndex("time", "time");
    const store = (await finished(opening)).transaction("uploads", "readwrite").objectStore("uploads");
    return await finished(use(store));
  } catch {
    return undefined;
  }
}

export const keep = (token, record) => withStore((store) => store.put({ ...record, time: Date.now() }, token));
export const recall = (token) => withStore((store) => store.get(token));
export const forget = (token) => withStore((store) => store.delete(token));

export async function forgetOld() {
  const old = await withStore((store) => store.index("time").getAllKeys(IDBKeyRange.upperBound(Date.now() - LIFETIME)));
  old?.forEach(forget);
}
