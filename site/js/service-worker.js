// Keeps the whole site for offline use. The build puts the list FILES, with each file's hash, before this script.
import { cacheKey, obtain, openCache } from "./downloads.js";

const site = self.registration.scope;
const filesByUrl = new Map(FILES.map((file) => [new URL(file.path, site).href, file]));
filesByUrl.set(site, filesByUrl.get(`${site}index.html`));

// A version is installed only when all its files are stored. What a failed attempt stored serves the next one.
self.addEventListener("install", (event) => event.waitUntil(storeAll()));
self.addEventListener("activate", (event) => event.waitUntil(forgetOthers().then(() => self.clients.claim())));
self.addEventListener("message", () => self.skipWaiting());

self.addEventListener("fetch", (event) => {
  // A request that bypasses caches is one of our own downloads, which may be asking for half a file.
  if (event.request.method !== "GET" || event.request.cache === "no-store") return;
  const { origin, pathname } = new URL(event.request.url);
  const file = filesByUrl.get(origin + pathname);
  if (file) event.respondWith(storedOrFetched(file, event.request));
});

async function storedOrFetched(file, request) {
  const cache = await openCache(site);
  return (await cache?.match(cacheKey(site, file))) ?? fetch(request);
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
  const wanted = new Set(FILES.map((file) => cacheKey(site, file)));
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
}
