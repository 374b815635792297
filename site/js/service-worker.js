// Keeps the whole site for offline use. The build puts the list FILES, with each file's hash, before this script.
import { cacheKey, obtain, openCache, wasmKey } from "./downloads.js";

const site = self.registration.scope;
const keysByUrl = new Map(FILES.map((file) => [new URL(file.path, site).href, cacheKey(site, file)]));
keysByUrl.set(site, keysByUrl.get(`${site}index.html`));
for (const pack of FILES.filter(({ path }) => path.endsWith(".pack"))) keysByUrl.set(wasmKey(site, pack), wasmKey(site, pack));

// A version is installed only when all its files are stored. What a failed attempt stored serves the next one.
self.addEventListener("install", (event) => event.waitUntil(storeAll()));
self.addEventListener("activate", (event) => event.waitUntil(forgetOthers().then(() => self.clients.claim())));
self.addEventListener("message", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  // A request that bypasses caches is one of our own downloads, which may be asking for half a file.
  if (event.request.method !== "GET" || event.request.cache === "no-store") return;
  const { origin, pathname } = new URL(event.request.url);
  const key = keysByUrl.get(origin + pathname);
  if (key) event.respondWith(storedOrFetched(key, event.request));
});

async function storedOrFetched(key, request) {
  const cache = await openCache(site);
  return (await cache?.match(key)) ?? fetch(request);
}

async function storeAll() {
  const cache = await openCache(site);
  for (const file of FILES) {
    await obtain(site, file);
    if (!(await cache.match(cacheKey(site, file)))) throw new Error("There is no room to store the site.");
  }
}

async function forgetOthers() {
  const cache = await openCache(site);
  const wanted = new Set(keysByUrl.values());
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
}
