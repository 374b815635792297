// Verified, resumable downloads into one cache, shared by the engine and the service worker.

const ATTEMPTS = 6;
const STALL_MS = 20_000;

/** All of an owner's sites share an origin, so the cache is named after this site's folder. */
export async function openCache(site) {
  try {
    return await caches.open(`pendweb-files ${new URL(site).pathname}`);
  } catch {
    return null; // Storage is blocked: every visit downloads again.
  }
}

/** A file is stored under its hash, so versions never mix and an unchanged file is never fetched twice. */
export const cacheKey = (site, file) => new URL(`${file.path}?${file.sha256.slice(0, 16)}`, site).href;

/** Where the WebAssembly in a pack is stored unpacked. A pack's path holds its hash. */
export const wasmKey = (site, pack) => new URL(`${pack.path}.wasm`, site).href;

export const responseOf = (bytes, type) => new Response(bytes, { headers: { "Content-Type": type } });

/** The file as a Response, from the cache or else from the network. Only a whole, correct file is stored. */
export async function obtain(site, file, onProgress = () => {}) {
  const key = cacheKey(site, file);
  const cache = await openCache(site);
  const stored = await cache?.match(key).catch(() => null);
  if (stored) return stored;
  const { bytes, type } = await download(key, file, onProgress);
  await cache?.put(key, responseOf(bytes, type)).catch(() => {}); // A full cache must not stop this visit.
  return responseOf(bytes, type);
}

async function download(url, file, onProgress) {
  const part = { bytes: new Uint8Array(file.size), received: 0, type: "" };
  for (let failures = 0; ; ) {
    const before = part.received;
    try {
      await fetchRest(url, part, onProgress);
      if (await matchesHash(part.bytes, file.sha256)) return part;
      part.received = 0;
    } catch {
      // Whatever arrived is kept, and the next attempt asks for the rest.
    }
    failures = part.received > before ? 1 : failures + 1;
    if (failures >= ATTEMPTS) throw new Error(`Could not download ${file.path}`);
    await new Promise((resume) => setTimeout(resume, 125 * 2 ** failures));
  }
}

async function fetchRest(url, part, onProgress) {
  const stall = new AbortController();
  let timer = setTimeout(() => stall.abort(), STALL_MS);
  try {
    const headers = part.received ? { Range: `bytes=${part.received}-` } : {};
    const response = await fetch(url, { headers, signal: stall.signal, cache: "no-store" });
    if (!response.ok) throw new Error(response.statusText);
    part.type = response.headers.get("Content-Type") ?? "";
    let position = response.status === 206 ? part.received : 0;
    for (const reader = response.body.getReader(); ; ) {
      const { done, value } = await reader.read();
      if (done) break;
      clearTimeout(timer);
      timer = setTimeout(() => stall.abort(), STALL_MS);
      part.bytes.set(value, position);
      position += value.length;
      part.received = Math.max(part.received, position);
      onProgress(part.received);
    }
    if (position < part.bytes.length) throw new Error("The connection closed early.");
  } finally {
    clearTimeout(timer);
  }
}

async function matchesHash(bytes, sha256) {
  if (!crypto.subtle) return true; // A page without HTTPS has no way to check.
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === sha256;
}
